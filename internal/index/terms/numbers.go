package terms

import (
	"strconv"

	"regstream/internal/page/annotate/prose"
)

// withFigures gives "thirty", "30" and "thirty (30)" one form. Words such as "million" stay, as they do after figures.
func withFigures(words []string) []string {
	spelled := make(prose.Words, len(words))
	for i, word := range words {
		spelled[i].Lower = word
	}
	written := make([]string, 0, len(words))
	for i := 0; i < len(words); {
		value, end, isNumber := spelled.BelowThousand(i)
		if !isNumber {
			written = append(written, words[i])
			i++
			continue
		}
		figures := strconv.Itoa(int(value))
		if isRestated := spelled.At(i-1) == figures || spelled.At(end) == figures; !isRestated {
			written = append(written, figures)
		}
		i = end
	}
	return written
}
