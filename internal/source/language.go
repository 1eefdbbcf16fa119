package source

import (
	"regstream/internal/text/language"
	"regstream/schemas"
)

// notEnglish gives a warning if most of some sampled pages are in one other language, and else "".
func notEnglish(pages []schemas.Page) string {
	const mostSampled = 5
	sampled := 0
	counts := map[string]int{}
	for i := 0; i < len(pages); i += 1 + len(pages)/mostSampled {
		sampled++
		if other, ok := language.Foreign(pages[i].Text); ok {
			counts[other.Name]++
		}
	}
	for name, count := range counts {
		if 2*count > sampled {
			return "the text seems to be in " + name + ", and the default model finds provisions only in English"
		}
	}
	return ""
}
