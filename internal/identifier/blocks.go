package identifier

import (
	"slices"
	"unicode"

	"regstream/internal/tagging"
	"regstream/schemas"
)

// blockEdges gives the starts and ends of a page's blocks (FRIDAY's section 5.1.2). Blank lines part a page that has none.
func blockEdges(page *schemas.Page, text []rune) (cuts []int) {
	for _, block := range page.Blocks {
		cuts = append(cuts, block.Start, block.End)
	}
	if cuts != nil {
		return cuts
	}
	breaks := 0
	for i, r := range text {
		if !tagging.IsBlank(r) {
			breaks = 0
		} else if r == '\n' {
			if breaks++; breaks == 2 {
				cuts = append(cuts, i)
			}
		}
	}
	return cuts
}

// cutAt cuts a text into spans of whole words, in order. It leaves out those with no letter or digit.
func cutAt(text []rune, cuts []int) (spans []schemas.Span) {
	start := 0
	for _, cut := range append(slices.Sorted(slices.Values(cuts)), len(text)) {
		if cut > 0 && cut < len(text) && !tagging.IsBlank(text[cut-1]) && !tagging.IsBlank(text[cut]) {
			continue
		}
		if slices.ContainsFunc(text[start:cut], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			spans = append(spans, tagging.Trim(text, start, cut))
		}
		start = cut
	}
	return spans
}
