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

	"regstream/internal/source/ocr"
	"regstream/schemas"
)

// request opens a document if it has Bytes, which follow it raw; closes it if it has Close; and else asks for a page.
type request struct {
	Bytes   int
	Close   bool
	Page    int
	Picture bool    // a scanned page's picture is wanted
	DPI     float64 // if not 0, only the page's picture is wanted
}

type response struct {
	Refusal string // why the document can't be read
	Pages   int
	Title   string

	Page    schemas.Page
	Problem string // why the page can't be read
	Scanned bool
	Picture ocr.Picture
}

// The first start on a machine compiles PDFium.
const startTimeout = 5 * time.Minute

var (
	// Two at least, so that one long document doesn't hold up all others.
	slots = make(chan struct{}, max(2, runtime.GOMAXPROCS(0)))
	// A worker is kept for the next document. It exits when this process does, since its input then closes.
	spare = make(chan *worker, 1)
)

// worker is the parent's end of a worker process.
type worker struct {
	process  *exec.Cmd
	input    io.WriteCloser
	requests *gob.Encoder
	answers  *gob.Decoder
	stopped  bool
}

func borrow(ctx context.Context) (*worker, error) {
	select {
	case slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	select {
	case w := <-spare:
		if _, err := w.ask(ctx, request{Close: true}, startTimeout); err == nil { // it may have been killed meanwhile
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
		if process.Path, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	// In a group of its own, it outlives a Ctrl-C for as long as the parent needs to finish.
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	w := &worker{process: process, input: input, requests: gob.NewEncoder(input), answers: gob.NewDecoder(output)}
	_, err = w.exchange(ctx, startTimeout, func() error { return nil })
	return w, err
}

func (w *worker) stop() {
	if !w.stopped {
		w.stopped = true
		_ = w.process.Process.Kill() // it may have died already
		_ = w.process.Wait()         // of the kill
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

// exchange sends something and waits for the answer. After any error the worker is gone.
func (w *worker) exchange(ctx context.Context, timeout time.Duration, send func() error) (got response, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, tookOver(timeout))
	defer cancel()
	spared := context.AfterFunc(ctx, func() { _ = w.process.Process.Kill() })
	if err = send(); err == nil {
		err = w.answers.Decode(&got)
	}
	if killed := !spared(); killed || err != nil || got.Refusal != "" {
		w.stop()
		switch {
		case killed:
			return got, context.Cause(ctx)
		case err != nil:
			return got, fmt.Errorf("the PDF reader stopped (%s): the file may be damaged, or need too much memory", w.process.ProcessState)
		}
		return got, errors.New(got.Refusal)
	}
	return got, nil
}

func tookOver(timeout time.Duration) error {
	return fmt.Errorf("took over %s to read (files.page_timeout)", timeout)
}
