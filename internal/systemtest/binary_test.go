package systemtest

import (
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

// scratch is the folder in which the tests' processes run.
var scratch string

func TestMain(m *testing.M) {
	var err error
	scratch, err = os.MkdirTemp("", "regstream-system-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	kafkatest.Main(m)
}

// compile builds a command, with the race detector if the tests have it. The program is kept in .build, so that the
// next run, on either broker, links it only if it has changed.
func compile(name, pkg string, flags ...string) (string, error) {
	folder := "plain"
	info, _ := debug.ReadBuildInfo()
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		folder = "race"
		flags = append(flags, "-race")
	}
	path := fixture.Path(".build", "test", folder, name)
	args := slices.Concat([]string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", path}, flags, []string{pkg})
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", pkg, err, out)
	}
	return path, nil
}

var binary = sync.OnceValues(func() (string, error) { return compile("regstream", "regstream/cmd/regstream") })
