package annotate

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"regstream/internal/heading"
	"regstream/internal/labelled"
	"regstream/internal/source"
	"regstream/schemas"
)

// Found is all that the annotators find in a text.
type Found struct {
	schemas.Annotations
	Headings []schemas.Heading
}

// Text annotates a whole text as one provision, and finds its headings.
func (a Annotator) Text(ctx context.Context, page heading.Page) (Found, error) {
	ctx, span := a.tracer.Start(ctx, "annotate")
	defer span.End()
	found, err := a.Spans(ctx, page.Text, []schemas.Span{{End: len(page.Text)}})
	if err != nil {
		return Found{}, err
	}
	headings, err := a.Headings(ctx, page)
	return Found{found[0], headings}, err
}

// Job is one run of `regstream annotate`.
type Job struct {
	Annotator Annotator
	Workers   int  // 0 for one per core
	Signals   bool // adds what the ranker is told of every risk
	Out       io.Writer
	Refuse    func(place string, err error)
}

var startsRecord = regexp.MustCompile(`(?m)^\x{feff}?\s*(?:\[\s*)?\{\s*["'}]`)

// Read prints each record of JSON Lines with its annotations, in order. The record's other fields stay.
func (j Job) Read(ctx context.Context, name string, in io.Reader) error {
	buffered := bufio.NewReader(in)
	if start, _ := buffered.Peek(4096); len(bytes.TrimSpace(start)) > 0 && !startsRecord.Match(start) {
		return fmt.Errorf("%s is not JSON Lines of id and text: for a document, use `regstream extract`", name)
	}
	in = buffered
	workers := j.Workers
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	turn := make(chan struct{}) // closed when the record before has been printed
	close(turn)
	_, err := source.EachLine(in, func(number int, line []byte, fault error) bool {
		mine, next := turn, make(chan struct{})
		turn = next
		group.Go(func() (err error) {
			defer close(next)
			var r record
			if fault == nil {
				r, fault = parseRecord(line)
			}
			if fault == nil {
				line, err = j.annotated(ctx, r)
			}
			if <-mine; fault != nil {
				j.Refuse(fmt.Sprintf("%s:%d", name, number), fault)
			} else if err == nil {
				_, err = j.Out.Write(line)
			}
			return err
		})
		return ctx.Err() == nil
	})
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return errors.Join(group.Wait(), err)
}

// maxText is in bytes. A text's tags are held at once, at about 60 bytes for each of them.
const maxText = 4 << 20

type record struct {
	fields map[string]json.RawMessage
	page   schemas.Page
}

func parseRecord(line []byte) (r record, err error) {
	if !utf8.Valid(line) {
		return r, errors.New("the line is not valid UTF-8: save the file as UTF-8")
	} else if err := labelled.Unmarshal(line, &r.fields); err != nil {
		return r, err
	}
	page, err := json.Marshal(map[string]any{"document_id": "text", "page_number": 1, "text": r.fields["text"], "blocks": r.fields["blocks"]})
	if err == nil {
		err = r.page.UnmarshalJSON(page)
	}
	if err != nil {
		return r, err
	} else if len(r.page.Text) > maxText {
		return r, fmt.Errorf("text is over the limit of %d MiB: split it", maxText>>20)
	}
	return r, r.page.Validate(maxText)
}

func (j Job) annotated(ctx context.Context, r record) ([]byte, error) {
	found, err := j.Annotator.Text(ctx, heading.Page{Text: []rune(r.page.Text), Blocks: r.page.Blocks})
	if err != nil {
		return nil, err
	}
	// They are printed as in an event, so they are taken from one.
	var event struct {
		Headings json.RawMessage
		Snippets []map[string]json.RawMessage
	}
	data, err := schemas.PageResult{Snippets: []schemas.Finding{{Annotations: found.Annotations}}, Headings: found.Headings}.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(data, &event)
	}
	if err != nil {
		return nil, err
	}
	event.Snippets[0]["headings"] = event.Headings
	for _, name := range j.Annotator.chosen {
		r.fields[name] = event.Snippets[0][name]
	}
	if j.Signals {
		signals, err := j.Annotator.taggers.Risks.Signals(ctx, r.page.Text)
		if err != nil {
			return nil, err
		} else if r.fields["risk_signals"], err = json.Marshal(signals); err != nil {
			return nil, err
		}
	}
	// id and text come first, and the annotations last.
	line := []byte("{")
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(r.fields)), func(name string) bool { return name == "id" || name == "text" || j.Annotator.has(name) })
	for _, name := range slices.Concat([]string{"id", "text"}, others, j.Annotator.chosen) {
		if value, ok := r.fields[name]; ok {
			key, _ := json.Marshal(name) // a string always has a form
			line = fmt.Appendf(line, "%s:%s,", key, value)
		}
	}
	return append(line[:len(line)-1], "}\n"...), nil
}
