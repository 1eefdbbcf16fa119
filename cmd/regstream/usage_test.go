package main

import (
	"os"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

// runLine runs a command line in this process, and fails the test unless it has the wanted exit status.
func runLine(t *testing.T, status int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, log strings.Builder
	root := newRoot()
	root.SetIn(strings.NewReader(""))
	root.SetOut(&out)
	root.SetErr(&log)
	root.SetArgs(args)
	if got := execute(t.Context(), root); got != status {
		t.Fatalf("regstream %q exited with %d, want %d:\n%s", args, got, status, &log)
	}
	return out.String(), log.String()
}

// isolate keeps a test from the user's settings, files and broker.
func isolate(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "REGSTREAM_") || strings.HasPrefix(name, "OTEL_") {
			t.Setenv(name, value) // so that it is put back
			fixture.Must(t, os.Unsetenv(name))
		}
	}
	t.Setenv("REGSTREAM_BROKERS", kafkatest.FreeAddress())
}

func TestAnErrorOfUsageIsNamedAndExitsWithTwo(t *testing.T) {
	isolate(t)
	for line, want := range map[string]string{
		"extrakt":                              "Did you mean this?",
		"extract":                              "name at least one file",
		"extract --emit all -":                 "is not one of snippets",
		"extract --workers many -":             "--workers",
		"extract --window 64 --overlap 64 -":   "overlap (64) must be less than window (64)",
		"extract --annotate actors -":          `annotate: "actors" is not one of sentences`,
		"run --sasl-password x":                "unknown flag",
		"config --config missing.yaml":         "missing.yaml",
		"publish " + fixture.Path("README.md"): "needs --publisher or --id",
		"publish --published-at 1/2/2026 -":    "is not a date",
		"feed missing.yaml":                    "missing.yaml: no such file",
		"ingest --listen :0":                   "needs a token",
		"console --listen :0":                  "needs a token",
		"index --listen :0":                    "needs a token",
		"search --as-of yesterday":             "--as-of: ",
		"search --output found.pdf":            "--output must end in",
		"demo --serve --listen :0":             "needs a token",
	} {
		out, log := runLine(t, 2, strings.Fields(line)...)
		if !strings.Contains(log, want) {
			t.Errorf("regstream %s said %q, want %q in it", line, log, want)
		}
		if out != "" {
			t.Errorf("regstream %s printed %q, want nothing on standard output", line, out)
		}
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	commands := newRoot().Commands()
	if len(commands) == 0 {
		t.Fatal("newRoot() has no commands")
	}
	for _, command := range commands {
		out, _ := runLine(t, 0, command.Name(), "--help")
		if want := "Examples:\n  regstream " + command.Name(); !strings.Contains(out, want) {
			t.Errorf("regstream %s --help printed\n%s\nwant %q in it", command.Name(), out, want)
		}
	}
}

func TestTheVersionIsPrinted(t *testing.T) {
	got, _ := runLine(t, 0, "--version")
	if want := "regstream version " + version + "\n"; got != want {
		t.Errorf("regstream --version printed %q, want %q", got, want)
	}
}
