// Package source reads what publishers have as pages: JSON Lines as they are, and documents through the reader for
// their format, each of which has a package below this one.
package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"reflect"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/trace"

	"regstream/config"
	"regstream/internal/fetch"
	"regstream/internal/tracing"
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
var ErrNoOwner = errors.New("a document needs --publisher or --id, so that it can't pass for a version of another regulator's")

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
		if r.lacksOwner() && in.err == nil && !in.piped && (in.url != nil || isDocumentFile(in.path)) {
			return nil, fmt.Errorf("%s: %w", in.path, ErrNoOwner)
		}
	}
	items := make(chan Item, 64)
	go func() {
		defer close(items)
		w := &walk{Reader: r, ctx: ctx, items: items, inputs: len(inputs), reported: time.Now()}
		w.client = fetch.New(r.Config, typedAddresses(inputs)...)
		defer w.client.Close()
		for i, in := range inputs {
			if w.done = i; ctx.Err() == nil {
				w.report(in.path, w.input(in))
			}
		}
	}()
	return items, nil
}

func (r Reader) lacksOwner() bool { return r.NeedsOwner && r.ID == "" && r.Metadata.Publisher == "" }

// isDocumentFile is false for what can't be looked at without using it up.
func isDocumentFile(path string) bool {
	if isSpecial(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	in, name, err := unzipped(file, path)
	return err == nil && asJSONLines(in, name) == nil
}

// walk is the state of one call of Read.
type walk struct {
	Reader
	ctx          context.Context
	items        chan<- Item
	client       *fetch.Client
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
	if path, ok := errors.AsType[*fs.PathError](err); ok && path == err { //nolint:errorlint // a wrapped one is of another file
		err = path.Err
	}
	if err != nil && w.ctx.Err() == nil {
		w.send(Item{Place: place, Err: err})
	}
}

func (w *walk) progress(place string, page, of int) {
	const every = 5 * time.Second
	if time.Since(w.reported) >= every {
		w.reported = time.Now()
		w.Log.Info("reading", "file", place, "page", fmt.Sprintf("%d/%d", page, of), "files", fmt.Sprintf("%d/%d", w.done+1, w.inputs))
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
		return w.stream(ctx, in, bytes.NewReader(got.Body), File{Name: got.URL.Path, ContentType: got.ContentType})
	}
	file, err := os.Open(in.path)
	if err != nil {
		return err
	}
	defer file.Close()
	return w.stream(w.ctx, in, file, File{Name: in.path})
}

// stream reads one input, as JSON Lines or else as a document.
func (w *walk) stream(ctx context.Context, in input, raw io.Reader, file File) (err error) {
	var buffered *bufio.Reader
	if buffered, file.Name, err = unzipped(raw, file.Name); err != nil {
		return err
	}
	if lines := asJSONLines(buffered, file.Name); lines != nil {
		if w.ID != "" || !reflect.ValueOf(w.Metadata).IsZero() {
			w.Log.Warn("pages in JSON Lines are taken as they are, so --id and the metadata flags don't apply", "file", in.path)
		}
		count, err := EachLine(lines, func(number int, line []byte, err error) bool {
			item := Item{Place: fmt.Sprintf("%s:%d", in.path, number), Err: err}
			if err == nil {
				item.Page, item.Err = JSONPage(line, w.Config)
			}
			return w.send(item)
		})
		if count == 0 && err == nil {
			w.Log.Warn("the file has no pages", "file", in.path)
		}
		return err
	}
	if w.lacksOwner() {
		return ErrNoOwner
	}
	if in.size > int64(w.Config.Files.MaxBytes) {
		return tooLarge(w.Config, "is")
	}
	if file.Data, err = readAll(buffered, in.size, w.Config); err != nil {
		return err
	}
	return w.document(ctx, in, file)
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
	id, metadata := w.ID, w.Metadata
	if id == "" && in.name == "" { // so that two piped documents never pass for versions of one
		id = ID(metadata.Publisher, "stdin-"+document.Digest[:12])
	} else if id == "" {
		id = ID(metadata.Publisher, in.name)
	}
	if in.url != nil && metadata.URL == "" {
		metadata.URL = fetch.Public(in.url)
	}
	pages, err := document.Pages(id, metadata)
	for i, page := range pages {
		if !w.send(Item{Place: fmt.Sprintf("%s: page %d", in.path, i+1), Page: page, Extracted: true, Trace: document.Trace}) {
			break
		}
		w.progress(in.path, i+1, len(pages))
	}
	return err
}
