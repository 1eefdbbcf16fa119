// Package source reads users' files as pages: JSON Lines, or plain text, either of them gzipped.
package source

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"regstream/schemas"
)

// Item is a valid page, or the reason why a file or a line gave none.
type Item struct {
	Place string // the file, with the line or page
	Page  *schemas.Page
	Err   error
	// Extracted is set if we made the page from a document. A page from JSON Lines is to be taken as it is.
	Extracted bool
}

// Reader reads files, folders and, for "-", Stdin.
type Reader struct {
	Stdin     io.Reader
	StdinName string // the document id of plain text on Stdin; by default it is made from the text
	PageBytes int
	Log       *slog.Logger // for warnings, if not nil
}

// Read sends the items of each path in turn, and closes the channel after the last or when ctx ends. A bad file or
// line doesn't stop the rest. Don't wait for the close after ctx has ended: a read of Stdin can't be interrupted.
func (r Reader) Read(ctx context.Context, paths []string) <-chan Item {
	items := make(chan Item, 64)
	go func() {
		defer close(items)
		w := walk{Reader: r, ctx: ctx, items: items, owners: map[string]string{}}
		for _, path := range paths {
			w.path(path)
		}
	}()
	return items
}

// walk is the state of one call of Read.
type walk struct {
	Reader
	ctx    context.Context
	items  chan<- Item
	owners map[string]string // the file that each document id was made from
}

// send validates and sends an item, and reports whether to go on.
func (w walk) send(item Item) bool {
	if item.Err == nil {
		if item.Err = item.Page.Validate(w.PageBytes); item.Err != nil {
			item.Page = nil
		}
	}
	select {
	case w.items <- item:
		return w.ctx.Err() == nil
	case <-w.ctx.Done():
		return false
	}
}

func (w walk) report(place string, err error) {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	if err != nil {
		w.send(Item{Place: place, Err: err})
	}
}

func (w walk) warn(place, message string) {
	if w.Log != nil {
		w.Log.Warn(message, "file", place)
	}
}

// startsAsJSON also matches pages under a stray first line, which must be reported and not taken for prose.
var startsAsJSON = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"|\n\{.*"document_id"`)

// stream reads one file. name is what its document id is made from.
func (w walk) stream(path, name string, raw io.Reader) error {
	in := bufio.NewReader(raw)
	if bytes.HasPrefix(peek(in), []byte("\x1f\x8b")) {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return fmt.Errorf("damaged gzip: %w", err)
		}
		in, name = bufio.NewReader(unzipped), strings.TrimSuffix(name, ".gz")
	}
	start := peek(in)
	if bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff")) {
		in = bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	} else if bytes.HasPrefix(start, []byte("\ufeff")) {
		_, _ = in.Discard(len("\ufeff")) // it is in the buffer
	}
	if slices.Contains([]string{".jsonl", ".ndjson", ".json"}, strings.ToLower(filepath.Ext(name))) || startsAsJSON.Match(peek(in)) {
		return w.jsonLines(path, in)
	}
	return w.text(path, name, in)
}

// peek returns the start of the input, without waiting for more than a few bytes of a pipe.
func peek(in *bufio.Reader) []byte {
	start, err := in.Peek(3)
	if err == nil {
		start, _ = in.Peek(in.Buffered())
	}
	return start
}
