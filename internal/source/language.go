package source

import (
	"regexp"
	"strings"
	"unicode"

	"regstream/schemas"
)

// These make up about a quarter of English legal text, and are hardly words of another language.
var english = regexp.MustCompile(`^(?:the|of|and|to|that|shall|must|should|with|which|by|or|for|any|not|this|from|may|its|are|be|is)$`)

// notEnglish gives a warning if the model can't be expected to read the pages, and else "".
func notEnglish(pages []schemas.Page) string {
	const sampled = 200
	var letters, latin, words, common int
	for i := 0; i < len(pages); i += 1 + len(pages)/sampled {
		for word := range strings.FieldsFuncSeq(pages[i].Text, func(r rune) bool { return !unicode.IsLetter(r) }) {
			if words++; len(word) <= 6 && english.MatchString(strings.ToLower(word)) {
				common++
			}
			for _, r := range word {
				if letters++; unicode.Is(unicode.Latin, r) {
					latin++
				}
			}
		}
	}
	if (letters >= 20 && 2*latin < letters) || (words >= 15 && common == 0) || (words >= 60 && 20*common < words) {
		return "the text does not seem to be in English, which is all that the default model reads"
	}
	return ""
}
