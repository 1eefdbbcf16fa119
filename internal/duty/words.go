// Package duty reads who a provision binds, and by when, with rules.
package duty

import (
	"strings"
	"unicode"

	"regstream/internal/tagging"
	"regstream/schemas"
)

// word is a word, a number, or a mark of punctuation.
type word struct {
	schemas.Span
	text, lower string
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// wordsOf keeps "crypto-asset", "AML/CFT", "firm's" and "6.2" whole, and joins a word that a line's end has broken.
func wordsOf(text []rune) []word {
	var words []word
	for i := 0; i < len(text); i++ {
		if tagging.IsBlank(text[i]) {
			continue
		}
		start, own := i, []rune{text[i]}
		for inWord(text[start]) && i+1 < len(text) {
			next := i + 2
			for next < len(text) && tagging.IsBlank(text[next]) {
				next++
			}
			if r := text[i+1]; inWord(r) || (i+2 < len(text) && inWord(text[i+2]) && (strings.ContainsRune("-/'’.&", r) || (r == ',' && unicode.IsDigit(text[i]) && unicode.IsDigit(text[i+2])))) {
				i, own = i+1, append(own, r)
			} else if (r == '-' || r == '\u00ad') && next < len(text) && unicode.IsLower(text[next]) {
				i, own = next, append(own, text[next])
			} else {
				break
			}
		}
		words = append(words, word{schemas.Span{Start: start, End: i + 1}, string(own), strings.ToLower(string(own))})
	}
	return words
}

type set map[string]bool

func setOf(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}
