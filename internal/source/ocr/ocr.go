// Package ocr reads the words in a picture of a page, with the Tesseract program.
package ocr

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"go.opentelemetry.io/otel"

	"regstream/internal/source/layout"
	"regstream/internal/telemetry/tracing"
)

// Picture is a page in shades of grey, row by row from the top.
type Picture struct {
	Width, Height int
	DPI           float64
	Grey          []byte
}

// Engine is Tesseract, unless Missing says why it can't be used and what to do about that.
type Engine struct {
	Missing error
	path    string
}

// Find looks for the program by its name or path.
func Find(program string) Engine {
	if program == "off" {
		return Engine{Missing: errors.New("OCR with Tesseract is off (files.tesseract)")}
	}
	path, err := exec.LookPath(program)
	if err != nil {
		const advice = "install Tesseract for OCR (on Debian, `apt install tesseract-ocr`)"
		return Engine{Missing: fmt.Errorf("%s was not found: %s", program, advice)}
	}
	return Engine{path: path}
}

// Read gives the words with their boxes in points.
func (e Engine) Read(ctx context.Context, picture Picture) (_ []layout.Word, err error) {
	ctx, span := otel.Tracer("regstream/source").Start(ctx, "ocr")
	defer func() { tracing.End(span, err) }()

	// Mode 1 also finds which way up the page is.
	cmd := exec.CommandContext(ctx, e.path, "stdin", "stdout", "-l", "eng", "--psm", "1",
		"--dpi", strconv.Itoa(int(picture.DPI)), "-c", "tessedit_create_tsv=1")
	// Its threads spin, and make it far slower on a busy machine.
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	pgmHeader := fmt.Sprintf("P5 %d %d 255\n", picture.Width, picture.Height)
	cmd.Stdin = io.MultiReader(strings.NewReader(pgmHeader), bytes.NewReader(picture.Grey))
	cmd.WaitDelay = time.Second
	// The kernel kills it if we die. That goes by the thread which started it, so we keep this one.
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	table, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("%w: %.300s", err, strings.Join(strings.Fields(string(exit.Stderr)), " "))
	}
	return parse(string(table), 72/picture.DPI), err
}
