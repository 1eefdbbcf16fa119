package systemtest

import (
	"slices"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

func TestASubscriberNeedsNoCgoAndNothingElseOfOurs(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	const oursOrCgo = "{{if and (not .Standard) (or .CgoFiles .Module.Main)}}{{.ImportPath}}{{end}}"
	sh := newShell(t, nil).running("go")
	out, _ := sh.run(0, "list", "-C", fixture.Path(), "-deps", "-f", oursOrCgo, "./schemas", "./config")
	want := []string{"regstream/config", "regstream/schemas"}
	if got := sorted(strings.Fields(out)); !slices.Equal(got, want) {
		t.Errorf("go list -deps gave %q as ours or with cgo, want %q", got, want)
	}
}
