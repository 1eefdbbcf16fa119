// Package annotate runs the annotators: on a page's snippets for the pipeline, and on plain texts for
// `regstream annotate`.
package annotate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"go.opentelemetry.io/otel/trace"

	"regstream/config"
	"regstream/internal/companion"
	"regstream/internal/duty"
	"regstream/internal/heading"
	"regstream/internal/reference"
	"regstream/internal/sentence"
	"regstream/internal/tagging"
	"regstream/schemas"
)

// rules is part of the model's digest. Raise it when the same tags would give other annotations.
const rules = 1

// Annotator is the chosen annotators. It is safe for concurrent use.
type Annotator struct {
	chosen  []string
	taggers companion.Set
	tracer  trace.Tracer
	risk    config.Risk
}

// New checks that the taggers are those that the settings need.
func New(cfg config.Config, taggers companion.Set, tracer trace.Tracer) (Annotator, error) {
	a := Annotator{cfg.Annotators(), taggers, tracer, cfg.Risk}
	if cfg.Risk.Register == "" {
		a.taggers.Risks = nil
	} else if a.chosen = append(a.chosen, "risks"); taggers.Risks == nil {
		return a, errors.New("risk.register is set, but the model was opened without it")
	}
	if !a.has("sentences") && !a.has("references") {
		a.taggers.Spans = nil
	} else if taggers.Spans == nil {
		return a, errors.New("annotate has sentences or references, but the model was opened without them")
	}
	if !a.has("headings") {
		a.taggers.Headings = nil
	} else if taggers.Headings == nil {
		return a, errors.New("annotate has headings, but the model was opened without them")
	}
	return a, nil
}

func (a Annotator) has(name string) bool { return slices.Contains(a.chosen, name) }

// Any is false if all are switched off.
func (a Annotator) Any() bool { return len(a.chosen) > 0 }

// Digest names all that the annotations depend on.
func (a Annotator) Digest() string {
	digest := fmt.Sprint(rules, a.chosen)
	for _, tagger := range []companion.Tagger{a.taggers.Spans, a.taggers.Headings} {
		if tagger != nil {
			digest += fmt.Sprintf(" %x", tagger.Digest())
		}
	}
	if a.has("risks") {
		digest += fmt.Sprintf(" %x %d %g", a.taggers.Risks.Digest(), a.risk.Top, a.risk.MinScore)
	}
	return digest
}

// Page gives a result with its headings and its snippets' annotations.
func (a Annotator) Page(ctx context.Context, result schemas.PageResult, lines []heading.Line) (*schemas.PageResult, error) {
	text, spans := []rune(result.Text), make([]schemas.Span, len(result.Snippets))
	for i, s := range result.Snippets {
		spans[i] = schemas.Span{Start: s.Start, End: s.End}
	}
	found, err := a.Spans(ctx, text, spans)
	if err != nil {
		return nil, err
	}
	result.Snippets = slices.Clone(result.Snippets)
	for i := range found {
		result.Snippets[i].Annotations = found[i]
	}
	result.Headings, err = a.Headings(ctx, heading.Page{Text: text, Blocks: result.Blocks, Lines: lines, Roles: result.Roles, Snippets: result.Snippets})
	return &result, err
}

// Headings gives a page's headings.
func (a Annotator) Headings(ctx context.Context, page heading.Page) ([]schemas.Heading, error) {
	if !a.has("headings") {
		return nil, nil
	}
	ctx, span := a.tracer.Start(ctx, "headings")
	defer span.End()
	return heading.Find(ctx, page, a.taggers.Headings.TagRows)
}

// Spans annotates each span of a text as a provision by itself. Offsets count from the start of the text.
func (a Annotator) Spans(ctx context.Context, text []rune, spans []schemas.Span) ([]schemas.Annotations, error) {
	found, texts, heads := make([]schemas.Annotations, len(spans)), make([]tagging.Text, len(spans)), make([]map[string]tagging.Head, len(spans))
	for i, span := range spans {
		texts[i].Runes = text[span.Start:span.End]
	}
	if err := a.tag(ctx, texts, heads); err != nil {
		return nil, err
	}
	each := func(name string, annotate func(i int)) {
		if a.has(name) && len(spans) > 0 {
			_, span := a.tracer.Start(ctx, name)
			defer span.End()
			for i := range spans {
				annotate(i)
			}
		}
	}
	each("sentences", func(i int) { found[i].Sentences = sentence.Split(texts[i], heads[i]["sentence"]) })
	each("references", func(i int) { found[i].References = reference.Find(texts[i], heads[i]["reference"]) })
	each("actor", func(i int) { found[i].Actor = duty.Actor(texts[i].Runes) })
	each("time_limits", func(i int) { found[i].TimeLimits = duty.TimeLimits(texts[i].Runes) })
	var err error
	each("risks", func(i int) {
		if err == nil {
			found[i].Risks, err = a.taggers.Risks.Map(ctx, string(texts[i].Runes), a.risk.Top, a.risk.MinScore)
		}
	})
	for i, span := range spans {
		for _, s := range SpansOf(&found[i]) {
			s.Start, s.End = s.Start+span.Start, s.End+span.Start
		}
	}
	return found, err
}

// tag runs the one tagger that sentences and references share.
func (a Annotator) tag(ctx context.Context, texts []tagging.Text, heads []map[string]tagging.Head) error {
	if a.taggers.Spans == nil || len(texts) == 0 {
		return nil
	}
	ctx, span := a.tracer.Start(ctx, "tag")
	defer span.End()
	for i := range texts {
		var err error
		if texts[i], heads[i], err = a.taggers.Spans.Tag(ctx, texts[i].Runes); err != nil {
			return err
		}
	}
	return nil
}

// SpansOf gives every span of some annotations, to be moved.
func SpansOf(a *schemas.Annotations) (spans []*schemas.Span) {
	for i := range a.Sentences {
		spans = append(spans, &a.Sentences[i])
	}
	for i := range a.References {
		spans = append(spans, &a.References[i].Span)
	}
	for i := range a.TimeLimits {
		spans = append(spans, &a.TimeLimits[i].Span)
	}
	if a.Actor != nil {
		spans = append(spans, &a.Actor.Span)
	}
	return spans
}
