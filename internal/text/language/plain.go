package language

import "strings"

// commonWords are common in English and in no other language. "In", "is" and "for" are not such words.
var commonWords = map[string]bool{
	"the": true, "of": true, "and": true, "to": true, "or": true, "with": true, "that": true, "which": true,
	"this": true, "these": true, "those": true, "such": true, "any": true, "each": true, "other": true, "its": true,
	"their": true, "from": true, "shall": true, "must": true, "may": true, "should": true, "will": true, "not": true,
	"be": true, "been": true, "are": true, "has": true, "where": true, "when": true, "who": true, "if": true,
	"it": true, "than": true, "within": true,
}

const (
	longestCommonWord = len("should")
	fewestCommonWords = 2
	// English law has a common word in about 23 bytes, so this lets through most of it.
	mostBytesForEach = 36
)

// plainlyEnglish reports whether a text is full of English's commonest words. It spares most English text the library,
// which weighs it against every language.
func plainlyEnglish(text string) bool {
	common := 0
	for word := range strings.FieldsSeq(text) {
		if len(word) <= longestCommonWord && commonWords[strings.ToLower(word)] {
			common++
		}
	}
	return common >= fewestCommonWords && len(text) <= common*mostBytesForEach
}
