package provision

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"regstream/internal/document/identity"
	"regstream/schemas"
)

// mayBeProvision is true of a group that has a snippet, was a provision, is an item of one or is known by its
// form, and of one that the model never saw whole.
func (f *finder) mayBeProvision(g *group, leadIn *schemas.Provision) bool {
	switch {
	case g.past != nil, f.isKnownByForm(g), f.isPolish(g):
		return true
	case f.Clauses[g.head].Role == schemas.RoleHeading || f.Clauses[g.head].Words() == "" && len(g.clauses) == 1:
		return false
	case f.onlyAnnouncesDefinitions(g):
		return false
	}
	return len(g.cover) > 0 || (leadIn != nil && leadIn.Kind != "") || f.isCutSentence(g)
}

// isKnownByForm is true of a group that amends another instrument, or brings its own into force.
func (f *finder) isKnownByForm(g *group) bool {
	return f.amendsOf(g) != nil || identity.Commences(f.Clauses[g.head].Text)
}

// onlyAnnouncesDefinitions is true of "In this Act:".
func (f *finder) onlyAnnouncesDefinitions(g *group) bool {
	head, next := &f.Clauses[g.head], g.last()+1
	isBare := g.head == g.last() && !head.EndsSentence() && head.Term() == ""
	return isBare && next < len(f.Clauses) && f.Clauses[next].Term() != ""
}

// isCutSentence is true of a sentence that a page break cuts. Each half may be too little for the model.
func (f *finder) isCutSentence(g *group) bool {
	first, last := f.Clauses[g.clauses[0]].Parts, f.Clauses[g.last()].Parts
	if len(first) == 0 || len(last) == 0 || f.isPartlyUnseen(g) || f.pageOf(g.head).SkippedLanguage != "" {
		return false
	}
	return first[0].PageNumber != last[len(last)-1].PageNumber && hasModal(f.Clauses[g.head].Text)
}

// onlySnippet gives the snippet that is the whole of a group and nothing else, but for its number, or nil.
func (f *finder) onlySnippet(g *group, p *schemas.Provision) *schemas.Finding {
	if len(g.cover) != 1 || len(p.Parts) != 1 || f.isPartlyUnseen(g) {
		return nil
	}
	s, part, head := g.cover[0].Finding, p.Parts[0], &f.Clauses[g.head]
	firstWord := head.Parts[0].Start + head.Lead
	if s.Start < part.Start || s.Start > firstWord || s.End != part.End {
		return nil
	}
	return s
}

// label gives a group's kind and label, or nil if the model says that it is no provision. A fragment never decides
// them: the model reads whatever is not just a snippet.
func (f *finder) label(ctx context.Context, g *group, p, leadIn *schemas.Provision) (*schemas.Finding, error) {
	if s := f.onlySnippet(g, p); s != nil {
		return s, nil
	}
	if f.isPolish(g) {
		return new(schemas.Finding), nil
	}
	if g.past != nil && g.past.Model == p.Model && g.past.Text == p.Text {
		return labelsOf(g.past), nil
	}
	if len(g.cover) == 0 && leadIn != nil && !hasModal(p.Text) {
		return labelsOf(leadIn), nil
	}
	whole, err := f.judge.Label(ctx, p.Text, p.Title)
	if err != nil {
		return nil, err
	}
	switch {
	case len(g.cover) > 0:
		whole.Confidence = g.cover.confidence()
	case g.past != nil:
		whole.Confidence = g.past.Confidence
	case leadIn != nil:
		whole.Confidence = leadIn.Confidence
	case whole.Confidence < 0.5 && !f.isKnownByForm(g):
		return nil, nil
	}
	return &whole, nil
}

// confidence is the mean of the snippets', weighed by their length.
func (c cover) confidence() float64 {
	sum := 0.0
	for _, s := range c {
		sum += s.Confidence * float64(s.length)
	}
	return math.Round(sum/float64(max(c.length(), 1))*1e4) / 1e4
}

func labelsOf(p *schemas.Provision) *schemas.Finding {
	return &schemas.Finding{
		Confidence: p.Confidence, Kind: p.Kind, KindConfidence: p.KindConfidence,
		Label: p.Label, Theme: p.Theme, Topic: p.Topic, Subtopic: p.Subtopic, LabelConfidence: p.LabelConfidence,
	}
}

func setLabels(p *schemas.Provision, f *schemas.Finding) {
	p.Confidence = f.Confidence
	p.Kind, p.KindConfidence = f.Kind, f.KindConfidence
	p.Label, p.LabelConfidence = f.Label, f.LabelConfidence
	p.Theme, p.Topic, p.Subtopic = f.Theme, f.Topic, f.Subtopic
}

// inherit gives an item that is no sentence of its own the kind and the actor of its lead-in, which may be nil. The
// actor's span is empty, since the item's text doesn't name it.
func inherit(item, leadIn *schemas.Provision) {
	if leadIn == nil || (hasModal(item.Text) && (item.Actor != nil || leadIn.Actor == nil)) {
		return
	}
	if !hasModal(item.Text) {
		item.Kind, item.KindConfidence = leadIn.Kind, leadIn.KindConfidence
	}
	if leadIn.Actor != nil {
		item.Actor = new(*leadIn.Actor)
		item.Actor.Span = schemas.Span{}
	}
}

// agreeOnTheme gives the document's theme to each provision whose topic is common to all themes. One page often can't
// say what a rule on records or penalties is about.
func (f *finder) agreeOnTheme(all []Found) {
	support := map[string]float64{}
	for _, p := range all {
		support[p.Theme] += p.LabelConfidence
	}
	if len(support) < 2 {
		return
	}
	bySupport := func(x, y string) int { return cmp.Compare(support[x], support[y]) }
	theme := slices.MaxFunc(slices.Sorted(maps.Keys(support)), bySupport)
	for _, p := range all {
		if p.Theme != theme && f.judge.HasLabel(theme, p.Topic, p.Subtopic) {
			p.Theme = theme
			p.Label = theme + "-" + p.Topic + "-" + p.Subtopic
		}
	}
}
