package systemtest

import (
	"os/exec"
	"path/filepath"
	"sync"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

// These build or fetch what the examples need, once for all tests.
var (
	goExample = sync.OnceValues(func() (string, error) {
		return compile("subscriber", "regstream/examples/subscriber")
	})
	pythonClient = sync.OnceValues(func() (string, error) { return kafkatest.Provide("python.sh", "client") })
	javaExample  = sync.OnceValues(func() (string, error) { return kafkatest.Provide("java-example.sh") })
)

func python(sh shell) shell {
	sh.t.Helper()
	env, err := pythonClient()
	fixture.Must(sh.t, err)
	return sh.running(filepath.Join(env, "bin", "python"))
}

func pythonExample(name string) string { return fixture.Path("examples", "python", name) }

// runJava runs a class or a source file, with the Java example's classes and libraries.
func runJava(sh shell, status int, args ...string) (stdout, stderr string) {
	sh.t.Helper()
	if _, err := exec.LookPath("mvn"); err != nil {
		sh.t.Skip("needs Java and Maven")
	}
	built, err := javaExample()
	fixture.Must(sh.t, err)
	classPath := filepath.Join(built, "classes") + ":" + filepath.Join(built, "dependency", "*")
	options := []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath}
	return sh.running("java").run(status, append(options, args...)...)
}
