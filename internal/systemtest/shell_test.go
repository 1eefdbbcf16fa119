package systemtest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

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
	p := &process{
		Cmd:    exec.Command(sh.program, args...),
		stdout: &buffer{},
		stderr: &buffer{},
		exited: make(chan struct{}),
	}
	p.Dir = scratch
	p.Env = sh.env
	p.Stdin = strings.NewReader(sh.stdin)
	p.Stdout = p.stdout
	p.Stderr = p.stderr
	p.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	fixture.Must(sh.t, p.Start())
	go func() {
		_ = p.Wait()
		close(p.exited)
	}()
	sh.t.Cleanup(func() {
		p.signal(syscall.SIGKILL)
		<-p.exited
		if sh.t.Failed() && !p.ProcessState.Success() {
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
	kafkatest.Eventually(t, "a log of "+text, func() bool {
		return !p.alive() || strings.Contains(p.stderr.String(), text)
	})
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
