// Package annotate is `regstream annotate`: it prints a user's own texts with their annotations.
package annotate

import (
	"bufio"
	"bytes"
	"cmp"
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

	"regstream/internal/labels/labelled"
	"regstream/internal/page/annotate"
	"regstream/internal/page/annotate/heading"
	"regstream/internal/source"
	"regstream/schemas"
)

// Job is one run of `regstream annotate`.
type Job struct {
	Annotator annotate.Annotator
	Workers   int  // 0 for one per core
	Signals   bool // adds what the ranker is told of every risk
	Out       io.Writer
	Refuse    func(place string, err error)
}

var startsRecord = regexp.MustCompile(`(?m)^\x{feff}?\s*(?:\[\s*)?\{\s*["'}]`)

// Read prints each record of JSON Lines with its annotations, in order. The record's other fields stay.
func (j Job) Read(ctx context.Context, name string, in io.Reader) error {
	buffered := bufio.NewReader(in)
	start, _ := buffered.Peek(4096)
	if len(bytes.TrimSpace(start)) > 0 && !startsRecord.Match(start) {
		return fmt.Errorf("%s is not JSON Lines of id and text: for a document, use `regstream extract`", name)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(j.Workers, runtime.GOMAXPROCS(0)))
	lastPrinted := make(chan struct{}) // closed when the last record that was read has been printed
	close(lastPrinted)
	_, err := source.EachLine(buffered, func(number int, line []byte, fault error) bool {
		turn := lastPrinted
		printed := make(chan struct{})
		lastPrinted = printed
		group.Go(func() error {
			defer close(printed)
			var r record
			if fault == nil {
				r, fault = parseRecord(line)
			}
			if fault != nil {
				<-turn
				j.Refuse(fmt.Sprintf("%s:%d", name, number), fault)
				return nil
			}
			annotated, err := j.annotated(ctx, r)
			<-turn
			if err != nil {
				return err
			}
			_, err = j.Out.Write(annotated)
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
	}
	if err := labelled.Unmarshal(line, &r.fields); err != nil {
		return r, err
	}
	asPage := map[string]any{"document_id": "text", "page_number": 1}
	for _, name := range []string{"text", "blocks", "language", "jurisdiction"} {
		asPage[name] = r.fields[name]
	}
	page, err := json.Marshal(asPage)
	if err != nil {
		return r, err
	}
	if err := r.page.UnmarshalJSON(page); err != nil {
		return r, err
	}
	if len(r.page.Text) > maxText {
		return r, fmt.Errorf("text is over the limit of %d MiB: split it", maxText>>20)
	}
	return r, r.page.Validate(maxText)
}

// annotated gives a record's line of output.
func (j Job) annotated(ctx context.Context, r record) ([]byte, error) {
	page := heading.Page{Text: []rune(r.page.Text), Blocks: r.page.Blocks}
	found, err := j.Annotator.Text(ctx, page, r.page.Metadata)
	if err != nil {
		return nil, err
	}
	annotations, err := asFields(found)
	if err != nil {
		return nil, err
	}
	for _, name := range j.Annotator.Chosen() {
		r.fields[name] = annotations[name]
	}
	if j.Signals {
		signals, err := j.Annotator.RiskSignals(ctx, r.page.Text)
		if err != nil {
			return nil, err
		}
		r.fields["risk_signals"], err = json.Marshal(signals)
		if err != nil {
			return nil, err
		}
	}
	return r.line(j.Annotator.Chosen()), nil
}

// asFields takes annotations from an event, so that they are printed as in one.
func asFields(found annotate.Found) (map[string]json.RawMessage, error) {
	result := schemas.PageResult{Snippets: []schemas.Finding{{Annotations: found.Annotations}}, Headings: found.Headings}
	data, err := result.MarshalJSON()
	if err != nil {
		return nil, err
	}
	var event struct {
		Headings json.RawMessage
		Snippets []map[string]json.RawMessage
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return nil, err
	}
	fields := event.Snippets[0]
	fields["headings"] = event.Headings
	return fields, nil
}

// line prints id and text first, then the record's other fields, and the annotations last.
func (r record) line(annotations []string) []byte {
	first := []string{"id", "text"}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(r.fields)), func(name string) bool {
		return slices.Contains(first, name) || slices.Contains(annotations, name)
	})
	var members [][]byte
	for _, name := range slices.Concat(first, others, annotations) {
		if value, ok := r.fields[name]; ok {
			key, _ := json.Marshal(name) // a string always has a form
			members = append(members, fmt.Appendf(nil, "%s:%s", key, value))
		}
	}
	return fmt.Appendf(nil, "{%s}\n", bytes.Join(members, []byte(",")))
}
