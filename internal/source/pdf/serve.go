package pdf

import (
	"bufio"
	"encoding/gob"
	"io"
	"os"
	"runtime/debug"

	"regstream/internal/source/pdf/pdfium"
)

// workerName is the name that a worker is started under.
const workerName = "regstream-pdf-worker"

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
	tuneRuntime()
	library, err := pdfium.Start()
	if err != nil {
		_ = encoder.Encode(response{Refusal: err.Error()})
		return
	}
	debug.FreeOSMemory() // the compiler's
	var open *document
	var answer response
	var r request
	for encoder.Encode(answer) == nil {
		if answer.More {
			r.Page++
			r.Carry = answer.Carry
		} else {
			r = request{}
			if decoder.Decode(&r) != nil {
				return
			}
		}
		switch {
		case r.Bytes > 0:
			debug.SetMemoryLimit(int64(r.Bytes) + workerMemory)
			data := make([]byte, r.Bytes)
			if _, err := io.ReadFull(in, data); err != nil {
				return
			}
			open, answer = openDocument(library, data)
		case r.Close:
			answer = response{}
			if open != nil {
				open.Close()
				open = nil
				debug.FreeOSMemory()
			}
		default:
			answer = open.read(r)
			// OCR may change what a scanned page carries over to the next.
			answer.More = r.DPI == 0 && !answer.Scanned && r.Page+1 < open.Pages
		}
	}
}

func openDocument(library *pdfium.Library, data []byte) (*document, response) {
	opened, err := library.Open(data)
	if err != nil {
		return nil, response{Refusal: err.Error()}
	}
	return &document{Document: opened}, response{Pages: opened.Pages, Title: opened.Title}
}
