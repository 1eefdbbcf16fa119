package pdf

import (
	"runtime"
	"runtime/debug"

	"regstream/internal/source/limit"
	"regstream/internal/source/pdf/pdfium"
	"regstream/schemas"
)

const (
	// workerMemory is what a worker's Go heap aims to stay within, besides the file.
	workerMemory = 128 << 20
	// compilerMemory is the same for its start, when it may have to compile PDFium.
	compilerMemory = 256 << 20
	// Pages can share their content, so a small file may give any number of lines.
	mostLines = 1_500_000
)

var errManyCharacters = limit.Errorf("has more than the limit of %d characters on one page", pdfium.MostCharacters)

// tuneRuntime is for a worker. Its heap is small and mostly garbage, so it collects seldom. It does so on its one
// thread, because another would spin until PDFium returned.
func tuneRuntime() {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(300)
	debug.SetMemoryLimit(compilerMemory)
}

// documentSize is what the pages that have been read hold.
type documentSize struct{ bytes, lines int }

// add fails once the document is past a limit.
func (s *documentSize) add(page schemas.Page) error {
	s.bytes += len(page.Text)
	for _, block := range page.Blocks {
		s.bytes += len(block.Font)
		s.lines += 1 + len(block.Lines)
	}
	switch {
	case s.bytes > int(limit.Text):
		return limit.ErrText
	case s.lines > mostLines:
		return limit.Errorf("has more than the limit of %d paragraphs and lines", mostLines)
	}
	return nil
}
