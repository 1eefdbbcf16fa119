package evaluate

import "regstream/internal/labels/labelled"

// countHeadings scores a page's headings against its lines whose role is heading. Page numbers are furniture there.
func (p Page) countHeadings(c comparison, n *counts) {
	if p.Roles == nil || p.Headings == nil {
		return
	}
	var want, got []labelled.Region
	for _, role := range p.Roles {
		if role.Role == "heading" {
			want = c.joined(want, role.Start, role.End)
		}
	}
	for _, h := range p.Headings {
		if h.Type != "page_number" {
			got = c.joined(got, h.Start, h.End)
		}
	}
	c.regions = want
	c.snippets = nil
	for _, span := range got {
		c.snippets = append(c.snippets, Snippet{Region: span})
	}
	n[trueHeadings] = float64(len(want))
	n[saidHeadings] = float64(len(got))
	n[pairedHeadings] = float64(len(c.pairs()))
}

// joined adds a span, or lengthens the last if only white space is between them, as it is in a role.
func (c comparison) joined(spans []labelled.Region, start, end int) []labelled.Region {
	if last := len(spans) - 1; last >= 0 && c.ink[start] == c.ink[spans[last].End] {
		spans[last].End = end
		return spans
	}
	return append(spans, labelled.Region{Start: start, End: end})
}
