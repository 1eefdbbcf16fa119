package document

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/text/marker"
	"regstream/schemas"
)

// A short document has too few pages for the tree to know a header or a footer by its repeats. It is still known where
// it stands in the way of a sentence that runs from one page to the next, or where it opens every page. Such a stray
// line becomes a note.

// markStrays replaces the pages that have stray lines with copies in which they are notes, and gives their spans.
func markStrays(pages []*schemas.Page) map[int][]schemas.Span {
	strays := map[int][]schemas.Span{}
	if slices.ContainsFunc(pages, isMarkup) {
		return strays
	}
	lines := make([][]line, len(pages))
	for i, page := range pages {
		lines[i] = linesOf(page.Text)
	}
	hasHeader := opensEveryPage(lines)
	for i, page := range pages {
		if hasHeader {
			strays[page.PageNumber] = append(strays[page.PageNumber], lines[i][0].Span)
		}
		if i == 0 || page.PageNumber != pages[i-1].PageNumber+1 {
			continue
		}
		fromBottom := slices.Clone(lines[i-1])
		slices.Reverse(fromBottom)
		footer, last := peel(fromBottom, isFooter)
		header, first := peel(lines[i], isTitle)
		if runsOn(last, first) {
			strays[page.PageNumber-1] = append(strays[page.PageNumber-1], footer...)
			strays[page.PageNumber] = append(strays[page.PageNumber], header...)
		}
	}
	for i, page := range pages {
		if spans := strays[page.PageNumber]; len(spans) > 0 {
			pages[i] = withNotes(page, spans)
		}
	}
	return strays
}

// keepLastWords joins a page's last line to the one before it, in a copy, if a sentence needs it and can't go on
// overleaf. Otherwise a figure that ends a rule on page after page would be taken for a footer.
func keepLastWords(pages []*schemas.Page) {
	for i, page := range pages {
		cut := strings.LastIndexByte(strings.TrimRight(page.Text, "\n"), '\n')
		if cut < 0 || len(page.Blocks) > 0 {
			continue
		}
		before, last := page.Text[:cut], page.Text[cut+1:]
		needsMore := slices.Contains(prepositions, before[strings.LastIndexByte(before, ' ')+1:])
		_, isPageNumber := marker.ReadPageNumber(strings.TrimSpace(last))
		endsHere := page.PageNumber == page.PageCount
		if i+1 < len(pages) {
			_, _, endsHere = marker.Cut(pages[i+1].Text)
		}
		if needsMore && endsHere && !isPageNumber {
			pages[i] = new(*page)
			pages[i].Text = before + " " + last
		}
	}
}

var prepositions = []string{"of", "to", "at", "by", "for", "than", "within"}

// opensEveryPage reports whether several pages all start with one title, and a blank line after it.
func opensEveryPage(pages [][]line) bool {
	return len(pages) > 1 && !slices.ContainsFunc(pages, func(lines []line) bool {
		return len(lines) < 2 || lines[0].touches(lines[1]) || !isTitle(lines[0].text) ||
			lines[0].text != pages[0][0].text
	})
}

// runsOn reports whether a sentence goes on from one line to another.
func runsOn(last, first string) bool {
	end, _ := utf8.DecodeLastRuneInString(last)
	start, _ := utf8.DecodeRuneInString(first)
	return (unicode.IsLetter(end) || end == ',' || end == '-') && unicode.IsLower(start) && !marker.Opens(first)
}

func isMarkup(page *schemas.Page) bool {
	return len(page.Blocks) > 0 && page.Blocks[0].Tag != "" && page.Blocks[0].BBox == nil
}

// peel takes a page's lines from an edge. It gives the titles there that a blank line parts from the text, and the
// text's nearest line.
func peel(lines []line, mayBeStray func(string) bool) (titles []schemas.Span, text string) {
	const mostLines = 4
	var seen []schemas.Span
	next := 0
	for i, l := range lines[:min(max(len(lines)-1, 0), mostLines)] {
		_, isPageNumber := marker.ReadPageNumber(l.text)
		if !isPageNumber && !mayBeStray(l.text) {
			break
		}
		if !isPageNumber {
			seen = append(seen, l.Span)
		}
		if !l.touches(lines[i+1]) || (isPageNumber && seen == nil) {
			titles, next = seen, i+1
		}
	}
	if len(lines) == 0 {
		return nil, ""
	}
	return titles, lines[next].text
}

// isTitle is true of a short line with a capital, which has no closing punctuation and numbers nothing.
func isTitle(text string) bool {
	const longestTitle = 120
	first, _ := utf8.DecodeRuneInString(text)
	if len(text) >= longestTitle || !unicode.IsUpper(first) || strings.ContainsAny(text[len(text)-1:], ".,;:-") {
		return false
	}
	_, _, isNumbered := marker.Cut(text)
	return !isNumbered
}

// isFooter is false of a title that ends in a plain word, since a paragraph's first line does too.
func isFooter(text string) bool {
	lastWord := text[strings.LastIndexByte(text, ' ')+1:]
	return isTitle(text) && strings.ContainsFunc(lastWord, func(r rune) bool { return !unicode.IsLower(r) })
}

// withNotes gives a copy of a page on which some lines are notes, unless they share a block with other text.
func withNotes(page *schemas.Page, lines []schemas.Span) *schemas.Page {
	page = new(*page)
	page.Blocks = slices.Clone(page.Blocks)
	isInLines := func(offset int) bool { return slices.ContainsFunc(lines, holds(offset)) }
	for _, l := range lines {
		i := slices.IndexFunc(page.Blocks, func(b schemas.Block) bool { return b.Start < l.End && l.Start < b.End })
		if i < 0 {
			page.Blocks = append(page.Blocks, schemas.Block{Start: l.Start, End: l.End, Note: schemas.NoteMarginal})
		} else if b := &page.Blocks[i]; isInLines(b.Start) && isInLines(b.End-1) && b.Cell == nil {
			b.Note = schemas.NoteMarginal
		}
	}
	return page
}

func holds(offset int) func(schemas.Span) bool {
	return func(s schemas.Span) bool { return s.Start <= offset && offset < s.End }
}
