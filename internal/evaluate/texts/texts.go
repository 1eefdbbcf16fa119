// Package texts is the part of `regstream eval` that scores the annotators against labelled texts.
package texts

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"regstream/internal/annotate"
	"regstream/internal/heading"
	"regstream/internal/labelled"
	"regstream/internal/risk"
	"regstream/internal/source"
	"regstream/schemas"
)

// mark is a labelled or a predicted span.
type mark struct {
	schemas.Span
	Type           string
	Duration, Date string
	Number         string // of a heading
	Depth          int
}

// marks are a text's labels, or what was found in it. A nil list was not labelled.
type marks struct {
	Sentences, References, Headings []mark
	Actor                           *mark
	TimeLimits                      []mark         `json:"time_limits"`
	Risks                           []schemas.Risk // found
}

type record struct {
	ID    json.RawMessage
	Split string
	Text  *string
	marks
	Spans []mark // of a public set, in its own types
	Nodes []node // of MarkupMnA

	text         []rune
	risks        []string // nil if they were not labelled
	hasActor     bool
	found, plain marks // plain is without the markup
}

// Gold is labelled texts, and what has been found in them.
type Gold struct {
	Split string // if not "", the only one to take
	// The risks that would be emitted, of those that were found.
	RiskTop      int
	RiskMinScore float64

	records []*record
	byID    map[string]*record
}

// Takes reports whether a line is a labelled text, and not a labelled page.
func Takes(line []byte) bool {
	var fields map[string]json.RawMessage
	return json.Unmarshal(line, &fields) == nil && fields["regions"] == nil && fields["page_number"] == nil &&
		(fields["id"] != nil || (fields["text"] != nil && fields["document_id"] == nil))
}

// Add takes a line.
func (g *Gold) Add(line []byte) error {
	r := new(record)
	if err := r.label(line); err != nil || cmp.Or(g.Split, r.Split) != r.Split {
		return err
	} else if r.ID == nil {
		return errors.New("id is missing")
	} else if g.byID[string(r.ID)] != nil {
		return fmt.Errorf("the id %.80s is there twice", r.ID)
	}
	if g.byID == nil {
		g.byID = map[string]*record{}
	}
	r.text, g.records, g.byID[string(r.ID)] = []rune(*r.Text), append(g.records, r), r
	return nil
}

// Len is the number of texts.
func (g *Gold) Len() int { return len(g.records) }

// label takes the fields that a line has, and keeps the others.
func (r *record) label(line []byte) error {
	var has struct {
		Actor json.RawMessage
		Risks json.RawMessage `json:"risk_ids"`
	}
	if err := cmp.Or(labelled.Unmarshal(line, r), labelled.Unmarshal(line, &has)); err != nil {
		return err
	} else if r.Text == nil {
		return errors.New("text is missing; labels without their texts go in --labels")
	}
	if has.Risks != nil {
		ids, err := risk.IDs(has.Risks)
		if has.Risks[0] == '"' && err == nil { // a cell of a spreadsheet
			ids = idSeparators.Split(strings.Trim(ids[0], ";,| "), -1)
			ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" })
		}
		if r.risks = append([]string{}, slices.Compact(slices.Sorted(slices.Values(ids)))...); err != nil {
			return err
		}
	}
	r.hasActor = r.hasActor || has.Actor != nil
	others := slices.Clone(r.Spans)
	for _, n := range r.Nodes {
		others = append(others, mark{Span: n.Span})
	}
	return r.check(r.marks, others...)
}

func (r *record) check(m marks, others ...mark) error {
	length := utf8.RuneCountInString(*r.Text)
	if m.Actor != nil {
		others = append(others, *m.Actor)
	}
	for _, s := range slices.Concat(m.Sentences, m.References, m.Headings, m.TimeLimits, others) {
		if s.Start < 0 || s.Start > s.End || s.End > length {
			return fmt.Errorf("the span %d-%d is outside the text, which has %d code points", s.Start, s.End, length)
		}
	}
	return nil
}

// each gives use the lines of a file, each with the text that has its id, and passes over other lines.
func (g *Gold) each(path string, stdin io.Reader, use func(r *record, line []byte) error) error {
	matched := false
	err := source.EachRecord(path, stdin, func(line []byte) error {
		var own struct{ ID json.RawMessage }
		if err := labelled.Unmarshal(line, &own); err != nil || g.byID[string(own.ID)] == nil {
			return err
		}
		matched = true
		return use(g.byID[string(own.ID)], line)
	})
	if err == nil && !matched {
		err = fmt.Errorf("%s: no line has the id of a labelled text", path)
	}
	return err
}

// ReadLabels adds labels that are kept apart from their texts.
func (g *Gold) ReadLabels(path string, stdin io.Reader) error {
	return g.each(path, stdin, (*record).label)
}

// ReadFound takes the predictions from a file, as annotate prints them.
func (g *Gold) ReadFound(path string, stdin io.Reader) error {
	return g.each(path, stdin, func(r *record, line []byte) error {
		return cmp.Or(labelled.Unmarshal(line, &r.found), r.check(r.found))
	})
}

// Predict runs the annotators.
func (g *Gold) Predict(ctx context.Context, a annotate.Annotator) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, r := range g.records {
		group.Go(func() error {
			if r.Nodes == nil {
				found, err := a.Text(ctx, heading.Page{Text: r.text})
				return cmp.Or(err, ctx.Err(), convert(found, &r.found))
			}
			marked, err := a.Headings(ctx, markup(r.text, r.Nodes))
			plain, plainErr := a.Headings(ctx, heading.Page{Text: r.text})
			return cmp.Or(err, plainErr, ctx.Err(), convert(annotate.Found{Headings: marked}, &r.found), convert(annotate.Found{Headings: plain}, &r.plain))
		})
	}
	return group.Wait()
}

func convert(found annotate.Found, into *marks) error {
	data, err := json.Marshal(struct {
		annotate.Found
		Limits []schemas.TimeLimit `json:"time_limits"`
	}{found, found.TimeLimits})
	return cmp.Or(err, json.Unmarshal(data, into))
}
