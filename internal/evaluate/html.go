package evaluate

import (
	"cmp"
	"io"
	"slices"

	"regstream/internal/console/web"
	"regstream/internal/labelled"
)

// WriteHTML writes the console's view of each page, with its labelled regions beside its snippets.
func (g *Gold) WriteHTML(w io.Writer) error {
	type span struct {
		labelled.Region
		Confidence float64 `json:"confidence,omitempty"`
		Mistake    string  `json:"mistake,omitempty"`
	}
	var pages []map[string]any
	for _, page := range g.pages {
		c := page.compare()
		mistakes := c.mistakes()
		// A region and a snippet with the same span are a pair, so a span names one mistake at most.
		wrong := map[[2]int]string{}
		for _, m := range mistakes {
			wrong[[2]int{m.Start, m.End}] = m.Type
		}
		regions, snippets := []span{}, []span{}
		for _, r := range page.Regions {
			regions = append(regions, span{r, 0, wrong[[2]int{r.Start, r.End}]})
		}
		for _, s := range page.Snippets {
			snippets = append(snippets, span{s.Region, s.Confidence, wrong[[2]int{s.Start, s.End}]})
		}
		count := len(mistakes)
		for _, p := range c.pairs() {
			if got, want := &snippets[p.snippet], regions[p.region]; cmp.Or(want.Kind, got.Kind) != got.Kind {
				got.Mistake, count = "other kind", count+1
			} else if cmp.Or(want.Label, got.Label) != got.Label {
				got.Mistake = "other label" // too common to order the pages by
			}
		}
		slices.SortFunc(regions, func(a, b span) int { return a.Start - b.Start })
		pages = append(pages, map[string]any{
			"document_id": page.DocumentID, "page_number": page.PageNumber, "text": page.Text,
			"regions": regions, "snippets": snippets, "mistakes": count,
		})
	}
	return web.WriteReport(w, map[string]any{"figures": g.Report(0).fields(), "pages": pages})
}
