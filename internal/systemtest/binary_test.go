package systemtest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"regstream/config"
	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
)

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "regstream-system-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	kafkatest.Main(m)
}

// compile builds a command, with the race detector if the tests have it.
func compile(name, pkg string, flags ...string) (string, error) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		flags = append(flags, "-race")
	}
	path := filepath.Join(scratch, name)
	out, err := exec.Command("go", slices.Concat([]string{"build", "-o", path}, flags, []string{pkg})...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", pkg, err, out)
	}
	return path, nil
}

var binary = sync.OnceValues(func() (string, error) { return compile("regstream", "regstream/cmd/regstream") })

// shell runs programs in a folder of its own, with the settings of a test's topics.
type shell struct {
	t       *testing.T
	program string
	env     []string
	stdin   string
}

func newShell(t *testing.T, cfg *config.Config) shell {
	t.Helper()
	path, err := binary()
	fixture.Must(t, err)
	sh := shell{t: t, program: path}
	for _, entry := range os.Environ() {
		if !strings.HasPrefix(entry, "REGSTREAM_") && !strings.HasPrefix(entry, "OTEL_") {
			sh.env = append(sh.env, entry)
		}
	}
	sh = sh.with("GORACE=halt_on_error=1 atexit_sleep_ms=0", "REGSTREAM_DEVICE=cpu")
	if cfg != nil {
		var text strings.Builder
		fixture.Must(t, cfg.WriteYAML(&text))
		sh = sh.with(config.FileVariable + "=" + fixture.Write(t, "regstream.yaml", text.String()))
	}
	return sh
}

func (sh shell) with(variables ...string) shell {
	sh.env = slices.Concat(sh.env, variables)
	return sh
}

func (sh shell) running(program string) shell {
	sh.program = program
	return sh
}

func (sh shell) fed(stdin string) shell {
	sh.stdin = stdin
	return sh
}

type process struct {
	*exec.Cmd
	stdout, stderr *buffer
	exited         chan struct{}
}

// start leaves a process running, until the test ends at the latest.
func (sh shell) start(args ...string) *process {
	sh.t.Helper()
	p := &process{Cmd: exec.Command(sh.program, args...), stdout: &buffer{}, stderr: &buffer{}, exited: make(chan struct{})}
	p.Dir, p.Env, p.Stdin, p.Stdout, p.Stderr = scratch, sh.env, strings.NewReader(sh.stdin), p.stdout, p.stderr
	p.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	fixture.Must(sh.t, p.Start())
	go func() {
		_ = p.Wait()
		close(p.exited)
	}()
	sh.t.Cleanup(func() {
		p.signal(syscall.SIGKILL)
		if <-p.exited; sh.t.Failed() && !p.ProcessState.Success() {
			log := p.stderr.String()
			sh.t.Logf("%s, process %d, %s:\n%s", args, p.Process.Pid, p.ProcessState, log[max(0, len(log)-3000):])
		}
	})
	return p
}

// run waits for a process, and fails the test unless it has the wanted exit status.
func (sh shell) run(status int, args ...string) (stdout, stderr string) {
	sh.t.Helper()
	p := sh.start(args...)
	p.await(sh.t, status)
	return p.stdout.String(), p.stderr.String()
}

func (p *process) signal(s syscall.Signal) { _ = p.Process.Signal(s) }

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) await(t *testing.T, status int) {
	t.Helper()
	kafkatest.Eventually(t, fmt.Sprint(p.Args[1:], " to exit"), func() bool { return !p.alive() })
	if got := p.ProcessState.ExitCode(); got != status {
		t.Fatalf("%s exited with %d, want %d", p.Args[1:], got, status)
	}
}

// stop sends SIGTERM, and expects a clean exit.
func (p *process) stop(t *testing.T) {
	t.Helper()
	p.signal(syscall.SIGTERM)
	p.await(t, 0)
}

func (p *process) awaitLog(t *testing.T, text string) {
	t.Helper()
	kafkatest.Eventually(t, "a log of "+text, func() bool { return !p.alive() || strings.Contains(p.stderr.String(), text) })
	wantText(t, p.stderr.String(), text)
}

type buffer struct {
	mutex sync.Mutex
	data  bytes.Buffer
}

func (b *buffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.data.Write(data)
}

func (b *buffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.data.String()
}

func wantText(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%.3000s", want, got)
		}
	}
}

func sortedLines(text string) []string { return slices.Sorted(strings.Lines(text)) }

// tailAll prints a topic that has stopped growing. It waits for the count, since an idle time could be a slow start.
func tailAll(sh shell, s *kafkatest.Space, topic string) string {
	sh.t.Helper()
	p, count := sh.start("tail", "--topic", topic, "--from-beginning"), len(s.Records(topic))
	kafkatest.Eventually(sh.t, "tail", func() bool { return !p.alive() || strings.Count(p.stdout.String(), "\n") >= count })
	p.stop(sh.t)
	return p.stdout.String()
}
