// Package document joins the results of a version's pages into whole provisions.
//
// Pages become lines, and furniture is set aside. Lines become paragraphs, across page and column breaks, and each gets
// clean text and its place in the outline. A [Version] keeps all paragraphs, and not only the provisions, so that a
// comparison can tell a new text from a new opinion of the model's.
package document

import (
	"context"
	"strings"

	"regstream/internal/outline"
	"regstream/schemas"
)

// Judge is the models, for text that no one page has.
type Judge interface {
	// Label takes a text as one provision. The confidence is that it is one.
	Label(ctx context.Context, text, title string) (schemas.Finding, error)
	Annotate(ctx context.Context, text string) (schemas.Annotations, error)
	// IsWord reports whether lower-case letters are a common word.
	IsWord(word string) bool
}

// Version is a document's text. Its JSON is stored, so a change to it needs a migration.
type Version struct {
	Units []Unit `json:"units"`

	paragraphs []*paragraph // of each unit, unless the version was stored
	judge      Judge
}

// Unit is a provision, or another paragraph.
type Unit struct {
	Provision *schemas.Provision `json:"provision,omitempty"`
	Other     string             `json:"text,omitempty"` // its text, if it is no provision
	// Aside is true of a heading, a footnote, or whatever else the model set apart from the body.
	Aside bool `json:"aside,omitempty"`
	outline.Place
	// Cut is true of a unit that touches a missing page, and may go on there.
	Cut bool `json:"cut,omitempty"`
}

// Text is the unit's clean text.
func (u Unit) Text() string {
	if u.Provision != nil {
		return u.Provision.Text
	}
	return u.Other
}

// Build takes the results of one version, in the order of their pages. Some may be missing. The provisions have no id
// or revision yet.
func Build(ctx context.Context, pages []*schemas.PageResult, judge Judge) (*Version, error) {
	lines := linesOf(pages)
	markFurniture(lines, len(pages))
	markInterruptions(lines)
	v := &Version{paragraphs: paragraphsOf(lines, pages), judge: judge}
	words, places := newDictionary(lines, judge.IsWord), new(outline.Reader)
	v.Units = make([]Unit, len(v.paragraphs))
	for i, p := range v.paragraphs {
		p.text, p.origins = clean(p.lines, words)
		v.Units[i] = Unit{Other: p.text, Aside: p.lines[0].role != body, Place: places.Read(p.outlined()), Cut: p.cut}
		if err := v.judgeUnit(ctx, i); err != nil {
			return nil, err
		}
	}
	return v, ctx.Err()
}

// Provisions lists the provisions in order.
func (v *Version) Provisions() (all []*schemas.Provision) {
	for _, u := range v.Units {
		if u.Provision != nil {
			all = append(all, u.Provision)
		}
	}
	return all
}

// Promote makes one provision of units that are none, from first to last, with the labels of another. It leaves the
// other units empty, so that no index moves.
func (v *Version) Promote(ctx context.Context, first, last int, like *schemas.Provision) error {
	p := v.paragraphs[first]
	for i := first + 1; i <= last; i++ {
		if !v.Units[i].Aside {
			p.lines, p.text = append(p.lines, v.paragraphs[i].lines...), strings.TrimSpace(p.text+" "+v.paragraphs[i].text)
			v.Units[i].Other = ""
		}
	}
	provision := p.provision(v.Units[first].Place, schemas.Finding{
		Confidence: like.Confidence, Kind: like.Kind, Label: like.Label, Theme: like.Theme, Topic: like.Topic, Subtopic: like.Subtopic, LabelConfidence: like.LabelConfidence,
	})
	annotations, err := v.judge.Annotate(ctx, p.text)
	v.Units[first].Provision, v.Units[first].Other, v.Units[first].Aside = annotated(provision, annotations), "", false
	return err
}
