// Package limit has the limits that the readers share, and tells a document that is too much from one that is damaged.
package limit

import (
	"errors"
	"fmt"

	"regstream/config"
	"regstream/internal/text/charset"
)

// With the default files.max_bytes, these keep one document within 1 GB. BenchmarkMemory in package source measures
// the worst that each allows.
const (
	// Markup is the most HTML or XML in a document, which for DOCX is in several parts.
	Markup = 64 * config.MiB
	// Text is the most text that a PDF or markup may give.
	Text = 100 * config.MiB
	// Nodes is the most elements, attributes and runs of text in all of a document's markup.
	Nodes = 3_000_000
	// Blocks is the most paragraphs and table cells in HTML, XML or DOCX, and the most cells in plain text.
	Blocks = 500_000
)

// The errors of those limits.
var (
	ErrMarkup = Errorf("has more than the limit of %s of markup", Markup)
	ErrText   = Errorf("has more than the limit of %s of text", Text)
	ErrNodes  = Errorf("has more than the limit of %d elements, attributes and runs of text", Nodes)
	ErrBlocks = Errorf("has more than the limit of %d paragraphs and cells", Blocks)
)

// TooManyPages is the error for a document whose pages were not counted to the end.
func TooManyPages(most int) error {
	return Errorf("has more than the limit of %d pages (files.max_pages)", most)
}

type exceeded struct{ error }

// Errorf says which limit a document is past.
func Errorf(format string, args ...any) error { return exceeded{fmt.Errorf(format, args...)} }

// Exceeded reports whether an error says that a document is past a limit.
func Exceeded(err error) bool {
	return errors.As(err, new(exceeded)) || errors.Is(err, charset.ErrTooLarge)
}
