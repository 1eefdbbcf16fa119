package document

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"regstream/internal/outline"
	"regstream/internal/snippet"
	"regstream/internal/tagging"
	"regstream/schemas"
)

// A first part of this many bytes has the main clause, and so the kind, of its provision.
const wholeClause = 200

var (
	// What is left in the place of a provision that is gone.
	stub  = regexp.MustCompile(`^(?i)(?:[^.\[]{0,80}\[(?:repealed|revoked|reserved|deleted|omitted|removed)\b[^\]]*\]|\(?(?:repealed|revoked|reserved|deleted|omitted)\)?|[—.… ]*)\.?$`)
	modal = regexp.MustCompile(`\b(?:shall|must|should|may)\b`)
)

// judgeUnit makes a paragraph a provision if it is one.
func (v *Version) judgeUnit(ctx context.Context, i int) error {
	p, u := v.paragraphs[i], &v.Units[i]
	found, lengths := p.snippets()
	// Each half of a short sentence may be too little for the model.
	unseen := found == nil && p.lines[0].page != p.last().page && modal.MatchString(p.text)
	if u.Aside || (found == nil && !unseen) || (len(p.text) < 250 && stub.MatchString(p.text[u.Lead:])) {
		return nil
	}
	labels := vote(found, lengths)
	if unseen || (lengths[0] < wholeClause && 4*lengths[0] < 3*p.bytes) || (p.lines[0].snippet == nil && p.bytes > lengths[0]+20) {
		whole, err := v.judge.Label(ctx, p.text, p.lines[0].page.Title)
		if err != nil || (unseen && whole.Confidence < 0.5) {
			return err
		}
		whole.Confidence = cmp.Or(labels.Confidence, whole.Confidence)
		labels = whole
	}
	var annotations schemas.Annotations
	var err error
	if len(found) == 1 && p.lines[0].Start == found[0].Start && p.last().End == found[0].End && lengths[0] == p.bytes && len(p.parts()) == 1 {
		annotations = p.moved(found[0].Annotations)
	} else {
		annotations, err = v.judge.Annotate(ctx, p.text)
	}
	u.Provision, u.Other = annotated(p.provision(u.Place, labels), annotations), ""
	return err
}

// snippets gives those that the paragraph has lines of, and how many bytes of each.
func (p *paragraph) snippets() (found []*schemas.Finding, lengths []int) {
	for _, l := range p.lines {
		if l.snippet != nil && (found == nil || found[len(found)-1] != l.snippet) {
			found, lengths = append(found, l.snippet), append(lengths, 0)
		}
		if l.snippet != nil {
			lengths[len(lengths)-1] += len(l.text)
		}
	}
	return found, lengths
}

// vote takes the first part's kind, and the label that the parts are surest of. The first counts double, since it says
// what the rest is about.
func vote(found []*schemas.Finding, lengths []int) (whole schemas.Finding) {
	if found == nil {
		return whole
	}
	support, best, confidence, total := map[string]float64{}, found[0], 0.0, 0.0
	for i, f := range found {
		support[f.Label] += f.LabelConfidence * math.Sqrt(float64(lengths[i])) * float64(1+count(i == 0))
		if confidence, total = confidence+f.Confidence*float64(lengths[i]), total+float64(lengths[i]); support[f.Label] > support[best.Label] {
			best = f
		}
	}
	whole = *best
	whole.Kind, whole.Confidence = found[0].Kind, math.Round(confidence/total*1e4)/1e4
	return whole
}

// parts has a span for each stretch of lines that nothing interrupts.
func (p *paragraph) parts() (parts []schemas.Part) {
	for i, l := range p.lines {
		if i == 0 || p.lines[i-1].page != l.page || p.lines[i-1].index+1 != l.index {
			parts = append(parts, schemas.Part{PageNumber: l.page.PageNumber, Span: l.Span})
		}
		part := &parts[len(parts)-1]
		if part.End = l.End; i == len(p.lines)-1 || p.lines[i+1].page != l.page || p.lines[i+1].index != l.index+1 {
			part.Boxes = snippet.Boxes(l.page.Blocks, part.Start, part.End)
		}
	}
	return parts
}

func (p *paragraph) provision(place outline.Place, f schemas.Finding) *schemas.Provision {
	page := p.lines[0].page
	provision := &schemas.Provision{
		DocumentID: page.DocumentID, Citation: place.Citation(), SectionPath: place.Path, Text: p.text, Parts: p.parts(), SourceURL: sourceURL(p.lines[0]),
		Confidence: f.Confidence, Kind: f.Kind, Label: f.Label, Theme: f.Theme, Topic: f.Topic, Subtopic: f.Subtopic, LabelConfidence: f.LabelConfidence,
		Model: page.Model, Metadata: page.Metadata,
	}
	if f.Kind == "definition" || !modal.MatchString(p.text[:min(len(p.text), 200)]) {
		provision.Term = outline.Term(p.text[place.Lead:])
	}
	return provision
}

func sourceURL(l *line) string {
	address, _, _ := strings.Cut(l.page.URL, "#")
	switch {
	case address == "":
		return ""
	case l.block != nil && l.block.Anchor != "":
		return address + "#" + (&url.URL{Fragment: l.block.Anchor}).EscapedFragment()
	case l.page.Width > 0 || (l.block != nil && l.block.BBox != nil) || strings.HasSuffix(strings.ToLower(address), ".pdf"):
		return fmt.Sprintf("%s#page=%d", address, l.page.PageNumber)
	}
	return l.page.URL
}

// moved gives a snippet's annotations with offsets into the clean text.
func (p *paragraph) moved(a schemas.Annotations) schemas.Annotations {
	a.Sentences, a.References, a.TimeLimits = slices.Clone(a.Sentences), slices.Clone(a.References), slices.Clone(a.TimeLimits)
	text := []rune(p.text)
	move := func(span *schemas.Span) string {
		start, _ := slices.BinarySearch(p.origins, span.Start)
		end, _ := slices.BinarySearch(p.origins, span.End)
		*span = tagging.Trim(text, start, max(start, end))
		return string(text[span.Start:span.End])
	}
	for i := range a.Sentences {
		move(&a.Sentences[i])
	}
	a.Sentences = slices.DeleteFunc(a.Sentences, func(s schemas.Span) bool { return s.Start == s.End })
	for i := range a.References {
		a.References[i].Text = move(&a.References[i].Span)
	}
	for i := range a.TimeLimits {
		a.TimeLimits[i].Text = move(&a.TimeLimits[i].Span)
	}
	if a.Actor != nil {
		a.Actor = new(*a.Actor)
		a.Actor.Text = move(&a.Actor.Span)
	}
	return a
}

func annotated(p *schemas.Provision, a schemas.Annotations) *schemas.Provision {
	p.Sentences, p.Actor, p.TimeLimits, p.Risks = a.Sentences, a.Actor, a.TimeLimits, a.Risks
	for _, reference := range a.References {
		p.References = append(p.References, schemas.Link{Reference: reference})
	}
	return p
}
