// Package marked makes page results from marked-up text, for tests of the document tier that need no model.
package marked

import (
	"strings"

	"regstream/schemas"
)

// Pages takes a document whose pages are parted by form feeds, with its snippets in ⟦⟧ and its headings in ⟪⟫. Each
// snippet is an obligation.
func Pages(text string) []*schemas.PageResult {
	texts := strings.Split(text, "\f")
	results := make([]*schemas.PageResult, len(texts))
	for i, own := range texts {
		results[i] = &schemas.PageResult{
			Page:  schemas.Page{DocumentID: "d", PageNumber: i + 1, PageCount: len(texts)},
			Model: "m",
		}
		read(results[i], own)
	}
	return results
}

func read(r *schemas.PageResult, text string) {
	var plain []rune
	start := 0
	for _, c := range text {
		switch c {
		case '⟦', '⟪':
			start = len(plain)
		case '⟧':
			r.Snippets = append(
				r.Snippets,
				schemas.Finding{Start: start, End: len(plain), Confidence: 0.9, Kind: "obligation"},
			)
		case '⟫':
			r.Roles = append(r.Roles, schemas.Role{Start: start, End: len(plain), Role: "heading"})
		default:
			plain = append(plain, c)
		}
	}
	r.Text = string(plain)
}
