package evaluate

import (
	"io"
	"slices"

	"regstream/internal/export/web"
	"regstream/internal/labels/labelled"
)

// shownSpan is a region or a snippet as the report's script reads it.
type shownSpan struct {
	labelled.Region
	Confidence float64 `json:"confidence,omitempty"`
	Mistake    string  `json:"mistake,omitempty"`
}

// WriteHTML writes the console's view of each page, with its labelled regions beside its snippets.
func (g *Gold) WriteHTML(w io.Writer) error {
	var pages []map[string]any
	for _, page := range g.pages {
		pages = append(pages, page.view())
	}
	return web.WriteReport(w, map[string]any{"figures": g.Report(0).fields(), "pages": pages})
}

func (p Page) view() map[string]any {
	c := p.compare()
	mistakes := c.mistakes()
	// A region and a snippet with the same span are a pair, so a span names one mistake at most.
	wrong := map[[2]int]string{}
	for _, m := range mistakes {
		wrong[[2]int{m.Start, m.End}] = m.Type
	}
	regions := []shownSpan{}
	for _, r := range p.Regions {
		regions = append(regions, shownSpan{Region: r, Mistake: wrong[[2]int{r.Start, r.End}]})
	}
	snippets := []shownSpan{}
	for _, s := range p.Snippets {
		snippets = append(snippets, shownSpan{s.Region, s.Confidence, wrong[[2]int{s.Start, s.End}]})
	}
	count := len(mistakes)
	for _, paired := range c.pairs() {
		got := &snippets[paired.snippet]
		want := regions[paired.region]
		switch {
		case differs(want.Kind, got.Kind):
			got.Mistake = "other kind"
			count++
		case differs(want.Label, got.Label):
			got.Mistake = "other label" // too common to order the pages by
		}
	}
	slices.SortFunc(regions, func(a, b shownSpan) int { return a.Start - b.Start })
	return map[string]any{
		"document_id": p.DocumentID,
		"page_number": p.PageNumber,
		"text":        p.Text,
		"regions":     regions,
		"snippets":    snippets,
		"mistakes":    count,
	}
}
