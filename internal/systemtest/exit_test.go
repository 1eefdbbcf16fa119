package systemtest

import (
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

// The tests of cmd/regstream have the errors of usage. These cases need a process, since most of them load the runtime.
func TestTheExitStatusIsTwoForMisuseAndOneForAFailure(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	sh := newShell(t, nil)
	for _, c := range []struct {
		args    string
		status  int
		message string
	}{
		{"extrakt", 2, "Did you mean this?"},
		{"annotate --taggers-spans " + fixture.Path("models", "regions") + " -", 1, "has no head named sentence"},
		{"extract missing.txt", 1, "missing.txt: no such file"},
		{"extract --model missing -", 1, "model missing: no such folder"},
		{"extract --onnxruntime /missing.so -", 1, "load ONNX Runtime"},
		{
			"publish --connect-timeout 300ms --brokers " + kafkatest.FreeAddress() + " -",
			1, "start one with `regstream broker`",
		},
	} {
		out, log := sh.run(c.status, strings.Fields(c.args)...)
		wantText(t, log, c.message)
		if out != "" {
			t.Errorf("%s printed %q, want nothing on standard output", c.args, out)
		}
	}
}
