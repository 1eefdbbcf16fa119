// Package texts is the part of `regstream eval` that scores the annotators against labelled texts.
package texts

import (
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

	"regstream/internal/labels/labelled"
	"regstream/internal/page/annotate"
	"regstream/internal/page/annotate/heading"
	"regstream/internal/source"
	"regstream/schemas"
)

// mark is a labelled or a predicted span.
type mark struct {
	schemas.Span
	Type           string
	Duration, Date string
	DayOfYear      string `json:"day_of_year"`
	Relation       string
	Value          any    // an amount's number. A labelled time limit may have its duration, date or day here
	Unit           string // of an amount
	Number         string // of a heading
	Depth          int
}

// marks are a text's labels, or what was found in it. A nil list was not labelled.
type marks struct {
	Sentences, References, Headings []mark
	Amounts                         []mark
	Actor                           *mark
	TimeLimits                      []mark         `json:"time_limits"`
	Risks                           []schemas.Risk // found
}

type record struct {
	ID    json.RawMessage
	Split string
	Text  *string

	Language, Jurisdiction string

	marks
	Spans []mark // of a public set, in its own types
	Nodes []node // of MarkupMnA

	text         []rune
	risks        []string // nil if they were not labelled
	hasActor     bool
	found, plain marks // plain is without the markup
}

// name is the id, without the quotes of a string.
func (r *record) name() string { return strings.Trim(string(r.ID), `"`) }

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
	if err := json.Unmarshal(line, &fields); err != nil {
		return false
	}
	has := func(name string) bool { return fields[name] != nil }
	if has("regions") || has("page_number") {
		return false
	}
	return has("id") || (has("text") && !has("document_id"))
}

// Add takes a line.
func (g *Gold) Add(line []byte) error {
	r := new(record)
	if err := r.label(line); err != nil {
		return err
	}
	switch {
	case g.Split != "" && g.Split != r.Split:
		return nil
	case r.ID == nil:
		return errors.New("id is missing")
	case g.byID[string(r.ID)] != nil:
		return fmt.Errorf("the id %.80s is there twice", r.ID)
	}
	if g.byID == nil {
		g.byID = map[string]*record{}
	}
	r.text = []rune(*r.Text)
	g.records = append(g.records, r)
	g.byID[string(r.ID)] = r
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
	if err := labelled.Unmarshal(line, r); err != nil {
		return err
	}
	if err := labelled.Unmarshal(line, &has); err != nil {
		return err
	}
	if r.Text == nil {
		return errors.New("text is missing; labels without their texts go in --labels")
	}
	if has.Risks != nil {
		ids, err := riskIDs(has.Risks)
		if err != nil {
			return err
		}
		r.risks = ids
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
	for _, s := range slices.Concat(m.Sentences, m.References, m.Headings, m.TimeLimits, m.Amounts, others) {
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
		if err := labelled.Unmarshal(line, &own); err != nil {
			return err
		}
		r := g.byID[string(own.ID)]
		if r == nil {
			return nil
		}
		matched = true
		return use(r, line)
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
		if err := labelled.Unmarshal(line, &r.found); err != nil {
			return err
		}
		return r.check(r.found)
	})
}

// Predict runs the annotators.
func (g *Gold) Predict(ctx context.Context, a annotate.Annotator) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, r := range g.records {
		group.Go(func() error {
			if err := r.predict(ctx, a); err != nil {
				return err
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (r *record) predict(ctx context.Context, a annotate.Annotator) error {
	if r.Nodes == nil {
		about := schemas.Metadata{Language: r.Language, Jurisdiction: r.Jurisdiction}
		found, err := a.Text(ctx, heading.Page{Text: r.text}, about)
		if err != nil {
			return err
		}
		return convert(found, &r.found)
	}
	marked, err := a.Headings(ctx, markup(r.text, r.Nodes))
	if err != nil {
		return err
	}
	if err := convert(annotate.Found{Headings: marked}, &r.found); err != nil {
		return err
	}
	plain, err := a.Headings(ctx, heading.Page{Text: r.text})
	if err != nil {
		return err
	}
	return convert(annotate.Found{Headings: plain}, &r.plain)
}

func convert(found annotate.Found, into *marks) error {
	data, err := json.Marshal(struct {
		annotate.Found
		Limits []schemas.TimeLimit `json:"time_limits"`
	}{found, found.TimeLimits})
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return err
	}
	for i, limit := range found.TimeLimits {
		into.TimeLimits[i].DayOfYear = limit.DayOfYear
	}
	return nil
}
