package pdf

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"regstream/internal/source/layout"
	"regstream/internal/source/ocr"
	"regstream/internal/source/pdf/visible"
	"regstream/schemas"
)

// request opens a document if it has Bytes, which follow it raw; closes it if it has Close; and else asks for a page,
// and those after it.
type request struct {
	Bytes   int
	Close   bool
	Page    int
	Picture bool    // a scanned page's picture is wanted
	DPI     float64 // if not 0, only the page's picture is wanted
	Carry   layout.Carry
}

type response struct {
	Refusal string // why the document can't be read
	Pages   int
	Title   string

	Page     schemas.Page
	Carry    layout.Carry // for the next page
	LeftOut  visible.Count
	Problem  string // why the page can't be read
	TooDense bool   // it is past pdfium.MostCharacters
	More     bool   // the next page follows unasked
	Scanned  bool
	Picture  ocr.Picture
}

// The first start on a machine compiles PDFium.
const startTimeout = 5 * time.Minute

var (
	// Two at least, so that one long document doesn't hold up all others.
	slots = make(chan struct{}, max(2, runtime.GOMAXPROCS(0)))
	// A worker is kept for the next document.
	spare = make(chan *worker, 1)
)

// worker is the parent's end of a worker process.
type worker struct {
	process       *exec.Cmd
	input         io.WriteCloser
	requests      *gob.Encoder
	answers       *gob.Decoder
	stopped       bool
	readsAhead    bool // a page is on its way
	releaseThread func()
}

func borrow(ctx context.Context) (*worker, error) {
	select {
	case slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	select {
	case w := <-spare:
		// It may have been killed meanwhile.
		if _, err := w.ask(ctx, request{Close: true}, startTimeout); err == nil {
			return w, nil
		}
	default:
	}
	w, err := start(ctx)
	if err != nil {
		<-slots
		return nil, fmt.Errorf("%w: %w", ErrNoWorker, err)
	}
	return w, nil
}

// ErrNoWorker is a fault of the machine, and not of the document.
var ErrNoWorker = errors.New("cannot start the PDF reader")

func (w *worker) giveBack() {
	defer func() { <-slots }()
	if w.readsAhead {
		w.stop()
		return
	}
	if _, err := w.ask(context.Background(), request{Close: true}, 10*time.Second); err != nil {
		return
	}
	select {
	case spare <- w:
	default:
		w.stop()
	}
}

func start(ctx context.Context) (*worker, error) {
	// This name still leads to the running program after an upgrade has replaced its file.
	process := &exec.Cmd{Path: "/proc/self/exe", Args: []string{workerName}}
	if _, err := os.Stat(process.Path); err != nil {
		process.Path, err = os.Executable()
		if err != nil {
			return nil, err
		}
	}
	// In a group of its own, it outlives a Ctrl-C for as long as the parent needs to finish.
	// One that loops would never see its input close, so the kernel kills it when the parent dies.
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	input, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	w := &worker{process: process, input: input, requests: gob.NewEncoder(input), answers: gob.NewDecoder(output)}
	w.releaseThread, err = startFromOwnThread(process)
	if err != nil {
		return nil, err
	}
	_, err = w.exchange(ctx, startTimeout, sendNothing)
	return w, err
}

// startFromOwnThread keeps a thread until release is called. Pdeathsig comes when the thread that started a process
// ends, and Go may end a thread that any goroutine can use.
func startFromOwnThread(process *exec.Cmd) (release func(), err error) {
	started, released := make(chan error), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := process.Start()
		started <- err
		if err == nil {
			<-released
		}
	}()
	return func() { close(released) }, <-started
}

func (w *worker) stop() {
	if !w.stopped {
		w.stopped = true
		_ = w.process.Process.Kill() // it may have died already
		_ = w.process.Wait()         // of the kill
		w.releaseThread()
	}
}

func (w *worker) open(ctx context.Context, data []byte, timeout time.Duration) (response, error) {
	return w.exchange(ctx, timeout, func() error {
		if err := w.requests.Encode(request{Bytes: len(data)}); err != nil {
			return err
		}
		_, err := w.input.Write(data)
		return err
	})
}

func (w *worker) ask(ctx context.Context, r request, timeout time.Duration) (response, error) {
	return w.exchange(ctx, timeout, func() error { return w.requests.Encode(r) })
}

// page gives the next page of those that are read in order. It asks only if the worker is waiting.
func (w *worker) page(ctx context.Context, r request, timeout time.Duration) (response, error) {
	if w.readsAhead {
		return w.exchange(ctx, timeout, sendNothing)
	}
	return w.ask(ctx, r, timeout)
}

func sendNothing() error { return nil }

// exchange sends something and waits for the answer. After any error the worker is gone.
func (w *worker) exchange(ctx context.Context, timeout time.Duration, send func() error) (got response, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, tookOver(timeout))
	defer cancel()
	cancelKill := context.AfterFunc(ctx, func() { _ = w.process.Process.Kill() })
	err = send()
	if err == nil {
		err = w.answers.Decode(&got)
	}
	killed := !cancelKill()
	if !killed && err == nil && got.Refusal == "" {
		w.readsAhead = got.More
		return got, nil
	}
	w.stop()
	switch {
	case killed:
		return got, context.Cause(ctx)
	case err != nil:
		return got, fmt.Errorf("the PDF reader stopped (%s): the file may be damaged, or need too much memory",
			w.process.ProcessState)
	}
	return got, errors.New(got.Refusal)
}

func tookOver(timeout time.Duration) error {
	return fmt.Errorf("took over %s to read (files.page_timeout)", timeout)
}
