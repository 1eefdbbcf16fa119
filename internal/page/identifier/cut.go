package identifier

import (
	"slices"
	"unicode"

	"regstream/internal/text/chars"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// cutAt cuts a text into spans of whole words, in order. It leaves out those with no letter or digit.
func cutAt(text []rune, cuts []int) (spans []schemas.Span) {
	start := 0
	for _, cut := range append(slices.Sorted(slices.Values(cuts)), len(text)) {
		if cut > 0 && cut < len(text) && !chars.IsBlank(text[cut-1]) && !chars.IsBlank(text[cut]) {
			continue
		}
		if slices.ContainsFunc(text[start:cut], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			spans = append(spans, tagging.Trim(text, start, cut))
		}
		start = cut
	}
	return spans
}
