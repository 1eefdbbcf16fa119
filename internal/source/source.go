// Package source reads what publishers have as pages: JSON Lines as they are, and documents through the reader for
// their format, each of which has a package below this one.
package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"reflect"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/trace"

	"regstream/config"
	"regstream/internal/source/fetch"
	"regstream/internal/telemetry/tracing"
	"regstream/internal/text/charset"
	"regstream/schemas"
)

// Item is a valid page, or the reason why a file or a line gave none.
type Item struct {
	Place string // the file, with the line or page
	Page  *schemas.Page
	Err   error
	// Extracted is set if we made the page from a document, and Trace is then the span of reading that. A page from
	// JSON Lines is to be taken as it is.
	Extracted bool
	Trace     trace.SpanContext
}

// Reader reads files, folders, URLs and, for "-", Stdin.
type Reader struct {
	Config config.Config
	Log    *slog.Logger
	Stdin  io.Reader
	// ID and Metadata are for documents, and replace what they would be given.
	ID       string
	Metadata schemas.Metadata
	// NeedsOwner refuses a document that has neither an ID nor a publisher.
	NeedsOwner bool
}

// ErrNoOwner is the refusal of NeedsOwner.
var ErrNoOwner = errors.New(
	"a document needs --publisher or --id, so that it can't pass for a version of another regulator's")

// Read sends the items of each path in turn, and closes the channel after the last or when ctx ends. A bad file or
// line doesn't stop the rest. Don't wait for the close after ctx has ended: a read of Stdin can't be interrupted.
//
// It fails, before anything is read, if the paths don't go with ID or NeedsOwner.
func (r Reader) Read(ctx context.Context, paths []string) (<-chan Item, error) {
	inputs := list(paths, r.Log)
	if r.ID != "" && len(inputs) > 1 {
		return nil, fmt.Errorf("--id names one document, but there are %d: use --publisher", len(inputs))
	}
	for _, in := range inputs {
		if r.lacksOwner() && in.isDocument() {
			return nil, fmt.Errorf("%s: %w", in.path, ErrNoOwner)
		}
	}
	items := make(chan Item, 64)
	go func() {
		defer close(items)
		w := &walk{Reader: r, ctx: ctx, items: items, inputs: len(inputs), reported: time.Now()}
		w.client = fetch.New(r.Config, typedAddresses(inputs)...)
		defer w.client.Close()
		w.sheets = NewSheets(w.client, nil)
		for i, in := range inputs {
			w.done = i
			if ctx.Err() == nil {
				w.report(in.path, w.input(in))
			}
		}
	}()
	return items, nil
}

func (r Reader) lacksOwner() bool { return r.NeedsOwner && r.ID == "" && r.Metadata.Publisher == "" }

// isDocument is false for JSON Lines, and for what can't be looked at without using it up.
func (in input) isDocument() bool {
	switch {
	case in.err != nil || in.piped:
		return false
	case in.url != nil:
		return true
	case isSpecial(in.path):
		return false
	}
	file, err := os.Open(in.path)
	if err != nil {
		return false
	}
	defer file.Close()
	content, name, err := unzipped(file, in.path)
	return err == nil && !isJSON(peek(content), name)
}

// walk is the state of one call of Read.
type walk struct {
	Reader
	ctx          context.Context
	items        chan<- Item
	client       *fetch.Client
	sheets       *Sheets
	done, inputs int
	reported     time.Time
}

func (w *walk) send(item Item) (goOn bool) {
	select {
	case w.items <- item:
		return w.ctx.Err() == nil
	case <-w.ctx.Done():
		return false
	}
}

func (w *walk) report(place string, err error) {
	// The place names the file already. A wrapped error is of another file.
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // see above
		err = pathErr.Err
	}
	if err != nil && w.ctx.Err() == nil {
		w.send(Item{Place: place, Err: err})
	}
}

func (w *walk) progress(place string, page, of int) {
	const every = 5 * time.Second
	if time.Since(w.reported) >= every {
		w.reported = time.Now()
		w.Log.Info("reading", "file", place,
			"page", fmt.Sprintf("%d/%d", page, of), "files", fmt.Sprintf("%d/%d", w.done+1, w.inputs))
	}
}

func (w *walk) input(in input) (err error) {
	switch {
	case in.err != nil:
		return in.err
	case in.piped:
		return w.stream(w.ctx, in, w.Stdin, File{})
	case in.url != nil:
		ctx, span := otel.Tracer(tracerName).Start(w.ctx, "fetch")
		defer func() { tracing.End(span, err) }()
		got, err := w.client.Get(ctx, in.url.String(), fetch.Validators{})
		if err != nil {
			return err
		}
		file, _ := w.sheets.File(ctx, got)
		return w.stream(ctx, in, bytes.NewReader(got.Body), file)
	}
	file, err := os.Open(in.path)
	if err != nil {
		return err
	}
	defer file.Close()
	return w.stream(w.ctx, in, file, File{Name: in.path, site: savedSite(strings.TrimSuffix(in.path, ".gz"))})
}

// stream reads one input, as JSON Lines or else as a document.
func (w *walk) stream(ctx context.Context, in input, raw io.Reader, file File) error {
	content, name, err := unzipped(raw, file.Name)
	if err != nil {
		return err
	}
	if isJSON(peek(content), name) {
		return w.jsonLines(in.path, charset.NewReader(content))
	}
	if w.lacksOwner() {
		return ErrNoOwner
	}
	maxBytes := w.Config.Files.MaxBytes
	if in.size > int64(maxBytes) {
		return tooLarge("is", maxBytes)
	}
	file.Name = name
	file.Data, err = readAll(content, in.size, maxBytes)
	if err != nil {
		return err
	}
	return w.document(ctx, in, file)
}

func (w *walk) jsonLines(path string, lines io.Reader) error {
	if w.ID != "" || !reflect.ValueOf(w.Metadata).IsZero() {
		w.Log.Warn("pages in JSON Lines are taken as they are, so --id and the metadata flags don't apply",
			"file", path)
	}
	count, err := EachLine(lines, func(number int, line []byte, err error) bool {
		item := Item{Place: fmt.Sprintf("%s:%d", path, number), Err: err}
		if err == nil {
			item.Page, item.Err = JSONPage(line, w.Config)
		}
		return w.send(item)
	})
	if count == 0 && err == nil {
		w.Log.Warn("the file has no pages", "file", path)
	}
	return err
}

func (w *walk) documentID(in input, document *Document) string {
	switch {
	case w.ID != "":
		return w.ID
	case in.name == "": // so that two piped documents never pass for versions of one
		return ID(w.Metadata.Publisher, "stdin-"+document.Digest[:12])
	}
	return ID(w.Metadata.Publisher, in.name)
}

func (w *walk) document(ctx context.Context, in input, file File) error {
	file.Progress = func(page, of int) { w.progress(in.path, page, of) }
	document, err := Parse(ctx, file, w.Config)
	if err != nil {
		return err
	}
	for _, warning := range document.Warnings {
		w.Log.Warn(warning, "file", in.path)
	}
	metadata := w.Metadata
	if in.url != nil && metadata.URL == "" {
		metadata.URL = fetch.Public(in.url)
	}
	pages, err := document.Pages(w.documentID(in, document), metadata)
	for i, page := range pages {
		place := fmt.Sprintf("%s: page %d", in.path, i+1)
		if !w.send(Item{Place: place, Page: page, Extracted: true, Trace: document.Trace}) {
			break
		}
		w.progress(in.path, i+1, len(pages))
	}
	return err
}
