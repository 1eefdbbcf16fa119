package provision

import (
	"context"
	"slices"
	"unicode"
	"unicode/utf8"

	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// annotate takes the annotations of a provision's one snippet, or else has its whole text annotated.
func (f *finder) annotate(ctx context.Context, g *group, p *schemas.Provision) (err error) {
	var a schemas.Annotations
	hasRows := slices.ContainsFunc(
		g.clauses,
		func(clause int) bool { return f.Clauses[clause].Role == schemas.RoleRow },
	)
	if s := f.onlySnippet(g, p); s != nil && !hasRows && !f.hasStrayFigures(s, p) {
		a = moved(s.Annotations, []rune(p.Text), func(offset int) int { return f.locate(g, offset) })
	} else {
		about := p.Metadata
		if f.isPolish(g) {
			about.Language = polish
		}
		a, err = f.judge.Annotate(ctx, p.Text, about)
	}
	p.Sentences, p.Actor, p.TimeLimits, p.Risks = a.Sentences, a.Actor, a.TimeLimits, a.Risks
	p.Amounts = a.Amounts
	for _, reference := range a.References {
		p.References = append(p.References, schemas.Link{Reference: reference})
	}
	return err
}

// hasStrayFigures reports whether a snippet has figures that its provision's text lacks, such as line numbers. Its
// annotations may have taken them for the number of a section or of days.
func (f *finder) hasStrayFigures(s *schemas.Finding, p *schemas.Provision) bool {
	page := f.pages[p.Parts[0].PageNumber]
	if page == nil {
		return false
	}
	digits, offset := 0, 0
	for _, r := range page.Text {
		if p.Parts[0].Start <= offset && offset < s.End && unicode.IsDigit(r) {
			digits++
		}
		offset++
	}
	for _, r := range p.Text {
		if unicode.IsDigit(r) {
			digits--
		}
	}
	return digits > 0
}

// locate gives the offset in a group's text of one in the text of its only page.
func (f *finder) locate(g *group, offset int) int {
	before := 0
	for _, clause := range g.clauses {
		c := &f.Clauses[clause]
		if last := c.Parts[len(c.Parts)-1]; offset <= last.End || clause == g.last() {
			return before + c.Locate(last.PageNumber, offset)
		}
		before += utf8.RuneCountInString(c.Text) + len(" ")
	}
	return before
}

// moved gives annotations with their offsets in another text.
func moved(a schemas.Annotations, text []rune, locate func(int) int) schemas.Annotations {
	move := func(span *schemas.Span) string {
		start, end := locate(span.Start), locate(span.End)
		*span = tagging.Trim(text, start, max(start, end))
		return string(text[span.Start:span.End])
	}
	a.Sentences = slices.Clone(a.Sentences)
	for i := range a.Sentences {
		move(&a.Sentences[i])
	}
	a.Sentences = slices.DeleteFunc(a.Sentences, func(s schemas.Span) bool { return s.Start == s.End })
	a.References = slices.Clone(a.References)
	for i := range a.References {
		a.References[i].Text = move(&a.References[i].Span)
	}
	a.TimeLimits = slices.Clone(a.TimeLimits)
	for i := range a.TimeLimits {
		limit := &a.TimeLimits[i]
		limit.Text = move(&limit.Span)
		if limit.Trigger != nil {
			limit.Trigger = new(*limit.Trigger)
			limit.Trigger.Text = move(&limit.Trigger.Span)
		}
	}
	a.Amounts = slices.Clone(a.Amounts)
	for i := range a.Amounts {
		a.Amounts[i].Text = move(&a.Amounts[i].Span)
	}
	if a.Actor != nil {
		a.Actor = new(*a.Actor)
		a.Actor.Text = move(&a.Actor.Span)
	}
	return a
}
