package revision

import (
	"slices"
	"strings"

	"regstream/schemas"
)

// mostMissing is how many missing pages a document's event lists.
const mostMissing = 10000

// IsConfirmed reports whether the publisher has said that the pages replace the current text, whatever they lack of it.
func IsConfirmed(pages []*schemas.PageResult) bool {
	return slices.ContainsFunc(pages, func(page *schemas.PageResult) bool { return page.Replace })
}

func hasText(page *schemas.PageResult) bool { return strings.TrimSpace(page.Text) != "" }

// readable leaves out the pages that count as missing. In a version with no text at all that is every page, since it is
// a failed export far more often than a repeal.
func readable(pages []*schemas.PageResult) []*schemas.PageResult {
	if !slices.ContainsFunc(pages, hasText) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(pages), func(page *schemas.PageResult) bool {
		return page.TextSource == "unreadable"
	})
}

// withoutEmptied leaves out the empty pages that had text in the previous revision, or that it did not have.
// A page that was blank before is blank by design, and so is one that the publisher has confirmed.
func withoutEmptied(pages []*schemas.PageResult, previous *Revision) []*schemas.PageResult {
	hadText := map[int]bool{}
	for i := range previous.Version.Clauses {
		for _, part := range previous.Version.Clauses[i].Parts {
			hadText[part.PageNumber] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(pages), func(page *schemas.PageResult) bool {
		isNew := page.PageNumber > previous.Document.PageCount
		return !hasText(page) && !page.Replace && (hadText[page.PageNumber] || isNew)
	})
}

// notePages sets the document's page count, missing pages and state. present is the pages that don't count as missing.
func (r *Revision) notePages(pages, present []*schemas.PageResult) {
	d := &r.Document
	for _, page := range pages {
		d.PageCount = max(d.PageCount, page.PageCount)
	}
	isPresent := map[int]bool{}
	for _, page := range present {
		isPresent[page.PageNumber] = true
	}
	last := max(d.PageCount, pages[len(pages)-1].PageNumber)
	for n := 1; n <= last && len(d.MissingPages) < mostMissing; n++ {
		if !isPresent[n] {
			d.MissingPages = append(d.MissingPages, n)
		}
	}
	d.State = schemas.StateCurrent
	if d.PageCount == 0 || d.MissingPages != nil {
		d.State = schemas.StateIncomplete
	}
}
