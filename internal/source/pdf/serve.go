package pdf

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// workerName is the name that a worker is started under.
const workerName = "regstream-pdf-worker"

// PDFium's memory, in WebAssembly's pages of 64 KiB: 1 GiB.
const memoryPages = 16384

// This is not left to main, so that every program which can read a PDF, a test too, can also be a worker.
func init() {
	if len(os.Args) == 1 && os.Args[0] == workerName {
		serve(bufio.NewReader(os.Stdin), os.Stdout)
		os.Exit(0)
	}
}

// serve answers requests until its input closes. Its first answer says whether it could start.
func serve(in *bufio.Reader, out io.Writer) {
	decoder, encoder := gob.NewDecoder(in), gob.NewEncoder(out)
	pool, err := newPool()
	if err != nil {
		_ = encoder.Encode(response{Refusal: err.Error()})
		return
	}
	debug.FreeOSMemory() // the compiler's
	var open *document
	for answer := (response{}); encoder.Encode(answer) == nil; {
		var r request
		if decoder.Decode(&r) != nil {
			return
		}
		switch {
		case r.Bytes > 0:
			data := make([]byte, r.Bytes)
			if _, err := io.ReadFull(in, data); err != nil {
				return
			}
			open, answer = openDocument(pool, data)
		case r.Close:
			if answer = (response{}); open != nil {
				_ = open.Close() // each document has an instance of its own, and all its memory goes with that
				open = nil
				debug.FreeOSMemory()
			}
		default:
			answer = open.read(r)
		}
	}
}

func newPool() (pdfium.Pool, error) {
	runtime := wazero.NewRuntimeConfig().WithMemoryLimitPages(memoryPages).
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	// go-pdfium mounts the host's root unless it is given a file system, so it gets an empty one.
	settings := webassembly.Config{MaxIdle: 1, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard}
	// The cache saves seconds at each start. It may be missing, read-only or damaged.
	if home, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(home, "regstream", "pdfium")); err == nil {
			settings.RuntimeConfig = runtime.WithCompilationCache(cache)
			if pool, err := webassembly.Init(settings); err == nil {
				return pool, nil
			}
		}
	}
	settings.RuntimeConfig = runtime
	return webassembly.Init(settings)
}

// document is an open PDF in the worker.
type document struct {
	pdfium.Pdfium
	handle references.FPDF_DOCUMENT
}

func openDocument(pool pdfium.Pool, data []byte) (*document, response) {
	instance, err := pool.GetInstance(time.Minute)
	if err != nil {
		return nil, response{Refusal: "cannot start PDFium: " + err.Error()}
	}
	opened, err := instance.OpenDocument(&requests.OpenDocument{FileReader: bytes.NewReader(data), FileReaderSize: int64(len(data))})
	switch {
	case errors.Is(err, pdferrors.ErrPassword):
		return nil, response{Refusal: "is an encrypted PDF that needs a password: save a copy without one"}
	case errors.Is(err, pdferrors.ErrSecurity):
		return nil, response{Refusal: "is a PDF encrypted with a certificate or a rights manager: save a copy without that"}
	case err != nil:
		return nil, response{Refusal: "is a damaged PDF (PDFium says " + err.Error() + ")"}
	}
	d := &document{instance, opened.Document}
	count, err := d.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: d.handle})
	if err != nil {
		return nil, response{Refusal: "is a damaged PDF: " + err.Error()}
	}
	answer := response{Pages: count.PageCount}
	if title, err := d.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: d.handle, Tag: "Title"}); err == nil {
		answer.Title = title.Value
	}
	return d, answer
}
