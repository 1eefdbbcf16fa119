package source

import (
	"slices"
	"strings"

	"regstream/internal/source/flow"
	"regstream/internal/source/limit"
	"regstream/internal/source/plain"
	"regstream/schemas"
)

// Each line is weighed as a place to cut, so without this limit it could take a minute to find too many pages.
const linesToAPage = 2000

// textPages reads plain text or Markdown. Its pages end at form feeds, and are made up if it has none.
func textPages(text string, pageBytes, maxPages int) ([]schemas.Page, error) {
	if strings.Count(text, "\f") > maxPages || len(text)/flow.LongestPage > maxPages {
		return nil, limit.TooManyPages(maxPages)
	}
	if max(strings.Count(text, "\n"), strings.Count(text, "\r")) > linesToAPage*maxPages {
		return nil, limit.Errorf("has more than the limit of %d lines for each of %d pages (files.max_pages)",
			linesToAPage, maxPages)
	}
	sheets := strings.Split(text, "\f")
	paged := len(sheets) > 1
	last := len(sheets) - 1
	if paged && strings.TrimSpace(sheets[last]) == "" { // pdftotext ends the last page too
		sheets = sheets[:last]
	}
	tables, err := plain.FindTables(text)
	if err != nil {
		return nil, err
	}
	var pages []schemas.Page
	start := 0
	for _, sheet := range sheets {
		pieces := slices.Values([]string{sheet})
		if !paged || len(sheet) > pageBytes {
			pieces = flow.CutText(sheet, pageBytes)
		}
		for piece := range pieces {
			if len(pages) == maxPages {
				return nil, limit.TooManyPages(maxPages)
			}
			pages = append(pages, schemas.Page{Text: piece, Blocks: tables.Blocks(start, piece)})
			start += len(piece)
		}
		start += len("\f")
	}
	return pages, nil
}
