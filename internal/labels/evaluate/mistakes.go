package evaluate

import (
	"slices"

	"regstream/internal/labels/labelled"
)

// Mistake is a region or a snippet that found no partner.
type Mistake struct {
	// A region is "missed", "merged" into a longer snippet or "split" over shorter ones. A snippet is "spurious" if it
	// touches no region, and else has a "wrong span".
	Type  string `json:"type"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Kind  string `json:"kind"`
	Text  string `json:"text"`
}

// PageErrors is a page's mistakes, in the order of its text.
type PageErrors struct {
	DocumentID string    `json:"document_id"`
	PageNumber int       `json:"page_number"`
	Regions    int       `json:"regions"`
	Mistakes   []Mistake `json:"mistakes"`
}

func (g *Gold) worstPages(most int) (worst []PageErrors) {
	for _, page := range g.pages {
		if mistakes := page.compare().mistakes(); len(mistakes) > 0 {
			worst = append(worst, PageErrors{page.DocumentID, page.PageNumber, len(page.Regions), mistakes})
		}
	}
	slices.SortStableFunc(worst, func(a, b PageErrors) int { return len(b.Mistakes) - len(a.Mistakes) })
	return worst[:min(len(worst), most)]
}

func (c comparison) mistakes() (all []Mistake) {
	pairs := c.pairs()
	add := func(what string, r labelled.Region) {
		all = append(all, Mistake{what, r.Start, r.End, r.Kind, string(c.text[r.Start:r.End])})
	}
	for i, r := range c.regions {
		if !slices.ContainsFunc(pairs, func(p pair) bool { return p.region == i }) {
			add(c.whyUnpaired(r), r)
		}
	}
	for i, s := range c.snippets {
		switch {
		case slices.ContainsFunc(pairs, func(p pair) bool { return p.snippet == i }):
		case slices.ContainsFunc(c.regions, func(r labelled.Region) bool { return c.shared(s.Region, r) > 0 }):
			add("wrong span", s.Region)
		default:
			add("spurious", s.Region)
		}
	}
	slices.SortStableFunc(all, func(a, b Mistake) int { return a.Start - b.Start })
	return all
}

// whyUnpaired names the mistake of a region that has no snippet.
func (c comparison) whyUnpaired(r labelled.Region) string {
	what := "missed"
	for _, s := range c.snippets {
		if c.shared(s.Region, r) == 0 {
			continue
		}
		if s.End-s.Start > r.End-r.Start {
			return "merged"
		}
		what = "split"
	}
	return what
}
