// Package annotate runs the annotators: on a page's snippets for the pipeline, and on plain texts for
// `regstream annotate`.
package annotate

import (
	"context"
	"fmt"
	"slices"
	"unicode"

	"go.opentelemetry.io/otel/trace"

	"regstream/config"
	"regstream/internal/page/annotate/amount"
	"regstream/internal/page/annotate/duty"
	"regstream/internal/page/annotate/heading"
	"regstream/internal/page/annotate/polish"
	"regstream/internal/page/annotate/reference"
	"regstream/internal/page/annotate/sentence"
	"regstream/internal/page/annotate/timelimit"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// rules is part of the model's digest. Raise it when the same tags would give other annotations.
const rules = 5

// Annotator is the chosen annotators. It is safe for concurrent use.
type Annotator struct {
	chosen []string
	models Models
	tracer trace.Tracer
	risk   config.Risk
}

// New checks that the models are those that the settings need.
func New(cfg config.Config, models Models, tracer trace.Tracer) (Annotator, error) {
	need := needsOf(cfg)
	models, err := models.only(need)
	if err != nil {
		return Annotator{}, err
	}
	chosen := cfg.Annotators()
	if need.risks {
		chosen = append(chosen, "risks")
	}
	return Annotator{chosen: chosen, models: models, tracer: tracer, risk: cfg.Risk}, nil
}

// Chosen names the annotators, as their fields in an event are named.
func (a Annotator) Chosen() []string { return a.chosen }

// Batches reports whether the annotators gain from many calls at once, as they do on a GPU.
func (a Annotator) Batches() bool {
	spans, headings := a.models.Spans, a.models.Headings
	return (spans != nil && spans.Batches()) || (headings != nil && headings.Batches())
}

func (a Annotator) has(name string) bool { return slices.Contains(a.chosen, name) }

// Digest names all that the annotations depend on.
func (a Annotator) Digest() string {
	digest := fmt.Sprint(rules, a.chosen)
	if a.models.Spans != nil {
		digest += fmt.Sprintf(" %x", a.models.Spans.Digest())
	}
	if a.models.Headings != nil {
		digest += fmt.Sprintf(" %x", a.models.Headings.Digest())
	}
	if a.models.Risks != nil {
		digest += fmt.Sprintf(" %x %d %g", a.models.Risks.Digest(), a.risk.Top, a.risk.MinScore)
	}
	return digest
}

// Page gives a result with its headings and its snippets' annotations. text is the result's.
func (a Annotator) Page(
	ctx context.Context, result schemas.PageResult, text []rune, lines []heading.Line,
) (*schemas.PageResult, error) {
	spans := make([]schemas.Span, len(result.Snippets))
	for i, snippet := range result.Snippets {
		spans[i] = schemas.Span{Start: snippet.Start, End: snippet.End}
	}
	found, err := a.Spans(ctx, text, spans, result.Metadata)
	if err != nil {
		return nil, err
	}
	result.Snippets = slices.Clone(result.Snippets)
	for i := range found {
		result.Snippets[i].Annotations = found[i]
	}
	page := heading.Page{Text: text, Blocks: result.Blocks, Lines: lines, Roles: result.Roles, Snippets: result.Snippets}
	result.Headings, err = a.Headings(ctx, page)
	return &result, err
}

// Found is all that the annotators find in a text.
type Found struct {
	schemas.Annotations
	Headings []schemas.Heading
}

// Text annotates a whole text as one provision, and finds its headings.
func (a Annotator) Text(ctx context.Context, page heading.Page, about schemas.Metadata) (Found, error) {
	ctx, span := a.tracer.Start(ctx, "annotate")
	defer span.End()
	found, err := a.Spans(ctx, page.Text, []schemas.Span{{End: len(page.Text)}}, about)
	if err != nil {
		return Found{}, err
	}
	headings, err := a.Headings(ctx, page)
	return Found{found[0], headings}, err
}

// RiskSignals gives what the ranker is told of each risk. It needs a register.
func (a Annotator) RiskSignals(ctx context.Context, text string) (map[string]map[string]float32, error) {
	return a.models.Risks.Signals(ctx, text)
}

// Headings gives a page's headings.
func (a Annotator) Headings(ctx context.Context, page heading.Page) ([]schemas.Heading, error) {
	if a.models.Headings == nil {
		return nil, nil
	}
	ctx, span := a.tracer.Start(ctx, "headings")
	defer span.End()
	return heading.Find(ctx, page, a.models.Headings.TagRows)
}

// provision is a span of a text while it is annotated. Its offsets count from its own start.
type provision struct {
	schemas.Annotations
	text  tagging.Text
	heads map[string]tagging.Head
	about *schemas.Metadata
}

// Spans annotates each span of a text as a provision by itself. Offsets count from the start of the text. Of the
// metadata, it reads the language and the jurisdiction.
func (a Annotator) Spans(
	ctx context.Context, text []rune, spans []schemas.Span, about schemas.Metadata,
) ([]schemas.Annotations, error) {
	provisions := make([]provision, len(spans))
	for i, span := range spans {
		provisions[i].text.Runes = withoutDirectionMarks(text[span.Start:span.End])
		provisions[i].about = &about
	}
	if err := a.tag(ctx, provisions); err != nil {
		return nil, err
	}
	for _, step := range steps {
		if len(provisions) == 0 || !a.has(step.name) {
			continue
		}
		if err := a.run(ctx, step, provisions); err != nil {
			return nil, err
		}
	}
	found := make([]schemas.Annotations, len(spans))
	for i, span := range spans {
		found[i] = provisions[i].Annotations
		for _, inner := range spansOf(&found[i]) {
			inner.Start += span.Start
			inner.End += span.Start
		}
	}
	return found, nil
}

// withoutDirectionMarks puts a space for each unseen mark of the direction of writing. Word leaves one before the
// number of a cross-reference.
func withoutDirectionMarks(text []rune) []rune {
	isMark := func(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r) }
	if !slices.ContainsFunc(text, isMark) {
		return text
	}
	plain := slices.Clone(text)
	for i, r := range plain {
		if isMark(r) {
			plain[i] = ' '
		}
	}
	return plain
}

// tag runs the one tagger that sentences and references share.
func (a Annotator) tag(ctx context.Context, provisions []provision) error {
	if a.models.Spans == nil || len(provisions) == 0 {
		return nil
	}
	ctx, span := a.tracer.Start(ctx, "tag")
	defer span.End()
	texts := make([][]rune, len(provisions))
	for i := range provisions {
		texts[i] = provisions[i].text.Runes
	}
	tagged, err := a.models.Spans.Tag(ctx, texts...)
	for i, t := range tagged {
		provisions[i].text, provisions[i].heads = t.Text, t.Heads
	}
	return err
}

// step is an annotator. Its name is that of its span in a trace.
type step struct {
	name     string
	annotate func(ctx context.Context, a Annotator, p *provision) error
}

var steps = []step{
	{"sentences", byRule(func(p *provision) { p.Sentences = sentence.Split(p.text, p.heads["sentence"]) })},
	{"references", byRule(findReferences)},
	{"actor", byRule(func(p *provision) { p.Actor = duty.Actor(p.text.Runes) })},
	{"time_limits", byRule(func(p *provision) { p.TimeLimits = timelimit.Find(p.text.Runes, p.about.Jurisdiction) })},
	{"amounts", byRule(func(p *provision) { p.Amounts = amount.Find(p.text.Runes, p.about.Jurisdiction) })},
	{"risks", func(ctx context.Context, a Annotator, p *provision) (err error) {
		p.Risks, err = a.models.Risks.Map(ctx, string(p.text.Runes), a.risk.Top, a.risk.MinScore)
		return err
	}},
}

func findReferences(p *provision) {
	if polish.Is(p.text.Runes, p.about.Language) {
		p.References = polish.References(p.text.Runes)
		return
	}
	p.References = reference.Find(p.text, p.heads["reference"])
}

// byRule makes a step of code that needs no model and can't fail.
func byRule(annotate func(*provision)) func(context.Context, Annotator, *provision) error {
	return func(_ context.Context, _ Annotator, p *provision) error {
		annotate(p)
		return nil
	}
}

func (a Annotator) run(ctx context.Context, s step, provisions []provision) error {
	ctx, span := a.tracer.Start(ctx, s.name)
	defer span.End()
	for i := range provisions {
		if err := s.annotate(ctx, a, &provisions[i]); err != nil {
			return err
		}
	}
	return nil
}

// spansOf gives every span of some annotations, to be moved.
func spansOf(a *schemas.Annotations) (spans []*schemas.Span) {
	for i := range a.Sentences {
		spans = append(spans, &a.Sentences[i])
	}
	for i := range a.References {
		spans = append(spans, &a.References[i].Span)
	}
	for i := range a.TimeLimits {
		spans = append(spans, &a.TimeLimits[i].Span)
		if trigger := a.TimeLimits[i].Trigger; trigger != nil {
			spans = append(spans, &trigger.Span)
		}
	}
	for i := range a.Amounts {
		spans = append(spans, &a.Amounts[i].Span)
	}
	if a.Actor != nil {
		spans = append(spans, &a.Actor.Span)
	}
	return spans
}
