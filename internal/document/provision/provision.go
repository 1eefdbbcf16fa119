// Package provision maps the model's snippets onto a version's clauses.
//
// A provision is whole clauses. The snippets say which clauses state rules, and the tree mends what one page can't
// show: it joins a provision across page and column breaks, keeps headings and notes out of it, and parts numbered
// siblings. The model reads again only the provisions that then differ from a snippet.
package provision

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"regstream/internal/document"
	"regstream/internal/document/amend"
	"regstream/internal/document/glossary"
	"regstream/internal/document/tree"
	"regstream/schemas"
)

// Judge is the models, for text that no one page has.
type Judge interface {
	tree.Dictionary

	// Label takes a text as one provision. The confidence is that it is one.
	Label(ctx context.Context, text, title string) (schemas.Finding, error)
	Annotate(ctx context.Context, text string, about schemas.Metadata) (schemas.Annotations, error)
	// HasLabel reports whether the ontology has a label. A common topic goes with every theme.
	HasLabel(theme, topic, subtopic string) bool
	// Party gives the party whose name opens a phrase, or nil.
	Party(phrase string) *schemas.Actor
}

// Past is what a clause was in the previous version. A provision is never dropped, or joined to another, while its
// text stands.
type Past struct {
	Provision *schemas.Provision // that it was part of, or nil
	// HasID is true of one clause of that provision. The provision that has this clause inherits the id.
	HasID bool
}

// Found is a provision and its clauses. It has the id of the provision that it goes on from, or none.
type Found struct {
	*schemas.Provision
	Clauses []int
}

// finder finds one version's provisions.
type finder struct {
	*document.Version
	judge  Judge
	pages  map[int]*schemas.PageResult
	first  *schemas.PageResult
	past   []Past
	covers []cover
	points []bool // by clause: it is an amending point that stands on its own
}

// Find gives a version's provisions in order. pages are those that it was read from. past has an entry for each clause.
// It fills in the clauses' Amends.
func Find(
	ctx context.Context, v *document.Version, pages []*schemas.PageResult, past []Past, judge Judge,
) ([]Found, error) {
	f := &finder{Version: v, judge: judge, pages: map[int]*schemas.PageResult{}, first: pages[0], past: past}
	for _, page := range pages {
		f.pages[page.PageNumber] = page
	}
	f.covers = f.coverClauses()
	definitions := glossary.Read(v.Nodes())
	amends := amend.Find(v.Nodes(), definitions.Instrument)
	for i := range v.Clauses {
		v.Clauses[i].Amends = amends[i]
	}
	f.points = f.amendingPoints()
	var all []Found
	byClause := map[int]*schemas.Provision{}
	for _, g := range f.groups() {
		p, err := f.provisionOf(ctx, g, byClause)
		if err != nil {
			return nil, err
		}
		if p == nil {
			continue
		}
		all = append(all, Found{p, g.clauses})
		for _, clause := range g.clauses {
			byClause[clause] = p
		}
	}
	f.agreeOnTheme(all)
	provisions := make([]*schemas.Provision, len(all))
	for i := range all {
		provisions[i] = all[i].Provision
	}
	definitions.Resolve(provisions, judge.Party)
	return all, ctx.Err()
}

// provisionOf gives nil for a group that states no rule. byClause has the provisions before it.
func (f *finder) provisionOf(
	ctx context.Context, g *group, byClause map[int]*schemas.Provision,
) (*schemas.Provision, error) {
	leadIn := byClause[f.leadInOf(g)]
	if !f.mayBeProvision(g, leadIn) {
		return nil, nil
	}
	p := Describe(f.Version, g.clauses, f.pageOf(g.clauses[0]))
	if g.past != nil && g.past.Text == p.Text && f.isPartlyUnseen(g) {
		return copyOf(g.past), nil
	}
	p.Amends = f.amendsOf(g)
	labels, err := f.label(ctx, g, p, leadIn)
	if err != nil || labels == nil {
		return nil, err
	}
	setLabels(p, labels)
	if err := f.annotate(ctx, g, p); err != nil {
		return nil, err
	}
	if g.past != nil {
		p.ID = g.past.ID
	}
	if p.Kind != "definition" && hasModal(p.Text) {
		p.Term = ""
	}
	inherit(p, leadIn)
	return p, nil
}

func (f *finder) amendsOf(g *group) (amends []schemas.Amendment) {
	for _, clause := range g.clauses {
		amends = append(amends, f.Clauses[clause].Amends...)
	}
	return amends
}

func (f *finder) isPartlyUnseen(g *group) bool {
	return slices.ContainsFunc(
		g.clauses,
		func(clause int) bool { return f.Clauses[clause].Unseen || f.Clauses[clause].Cut },
	)
}

// pageOf gives the page on which a clause starts, or the first if that is missing.
func (f *finder) pageOf(clause int) *schemas.PageResult {
	if parts := f.Clauses[clause].Parts; len(parts) > 0 && f.pages[parts[0].PageNumber] != nil {
		return f.pages[parts[0].PageNumber]
	}
	return f.first
}

// copyOf copies a provision as deeply as a revision changes it.
func copyOf(p *schemas.Provision) *schemas.Provision {
	p = new(*p)
	p.References = slices.Clone(p.References)
	return p
}

// Describe gives some clauses as a provision with no id, kind, label or annotation. page is the one that they start on.
func Describe(v *document.Version, clauses []int, page *schemas.PageResult) *schemas.Provision {
	head := headOf(v, clauses)
	c := &v.Clauses[head]
	p := &schemas.Provision{
		DocumentID:      page.DocumentID,
		Citation:        c.Citation,
		CitationCertain: c.Certain,
		Term:            c.Term(),
		SectionPath:     v.SectionPath(head),
		Text:            v.Text(clauses),
		Parts:           partsOf(v, clauses),
		Model:           page.Model,
		Metadata:        page.Metadata,
	}
	p.SourceURL = sourceURL(page, &v.Clauses[clauses[0]])
	return p
}

// headOf passes over the numbers and the title that are run into a provision's first line.
func headOf(v *document.Version, clauses []int) int {
	for len(clauses) > 1 && isRunIn(v, clauses[0], clauses[1]) {
		clauses = clauses[1:]
	}
	return clauses[0]
}

// isRunIn reports whether a clause only opens the line of the next, as "9" does in "9 (1) A bank must".
func isRunIn(v *document.Version, clause, next int) bool {
	c := &v.Clauses[clause]
	isOpening := c.Words() == "" || c.Role == schemas.RoleHeading || !hasModal(c.Text)
	return v.Clauses[next].Inline && v.Clauses[next].Parent == clause && isOpening
}

// partsOf joins the parts of neighbouring clauses.
func partsOf(v *document.Version, clauses []int) (parts []schemas.Part) {
	const longestBreak = 4 // code points between two lines, which no other text fits in
	for _, clause := range clauses {
		for _, part := range v.Clauses[clause].Parts {
			last := len(parts) - 1
			follows := last >= 0 && parts[last].PageNumber == part.PageNumber && parts[last].End <= part.Start
			if follows && part.Start-parts[last].End <= longestBreak {
				parts[last].End = part.End
				parts[last].Boxes = append(parts[last].Boxes, part.Boxes...)
				continue
			}
			part.Boxes = slices.Clone(part.Boxes)
			parts = append(parts, part)
		}
	}
	return parts
}

func sourceURL(page *schemas.PageResult, c *document.Clause) string {
	address, _, _ := strings.Cut(page.URL, "#")
	switch {
	case address == "" || len(c.Parts) == 0:
		return page.URL
	case c.Anchor != "":
		return address + "#" + (&url.URL{Fragment: c.Anchor}).EscapedFragment()
	case page.Width > 0 || c.Parts[0].Boxes != nil || strings.HasSuffix(strings.ToLower(address), ".pdf"):
		return fmt.Sprintf("%s#page=%d", address, c.Parts[0].PageNumber)
	}
	return page.URL
}
