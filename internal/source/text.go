package source

import (
	"strings"

	"regstream/internal/source/flow"
	"regstream/internal/source/limit"
	"regstream/schemas"
)

// textPages reads plain text or Markdown, unchanged. Its pages end at form feeds, and are made up if it has none.
func textPages(text string, pageBytes, maxPages int) ([]schemas.Page, error) {
	if feeds := strings.Count(text, "\f"); feeds > maxPages || len(text)/flow.LongestPage > maxPages {
		return nil, limit.Errorf("has more than the limit of %d pages (files.max_pages)", maxPages)
	}
	sheets := strings.Split(text, "\f")
	paged := len(sheets) > 1
	if last := len(sheets) - 1; paged && strings.TrimSpace(sheets[last]) == "" { // pdftotext ends the last page too
		sheets = sheets[:last]
	}
	var pages []schemas.Page
	for _, sheet := range sheets {
		pieces := []string{sheet}
		if !paged || len(sheet) > pageBytes {
			pieces = flow.CutText(sheet, pageBytes)
		}
		for _, piece := range pieces {
			pages = append(pages, schemas.Page{Text: piece})
		}
	}
	return pages, nil
}
