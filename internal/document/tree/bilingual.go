package tree

import (
	"slices"
	"strings"

	"regstream/internal/document/tree/passage"
	"regstream/internal/text/marker"
)

// doubtTwoLanguages checks the citations of a plain text in two languages, where a line may have gone to the wrong one.
// A citation stays certain only if the other language has it too. None does if over a fifth are in one language only.
func doubtTwoLanguages(clauses []Clause, document passage.Document) {
	if !document.Entangled && !isPlainAndTranslated(document) {
		return
	}
	type citation struct {
		translation bool
		numbers     string
	}
	known := map[citation]bool{}
	for i := range clauses {
		known[citation{clauses[i].Translation, clauses[i].numbers()}] = true
	}
	alone := 0
	for c := range known {
		if !known[citation{!c.translation, c.numbers}] {
			alone++
		}
	}
	isMuddled := document.Entangled || 5*alone > len(known)
	for i := range clauses {
		c := &clauses[i]
		c.Certain = c.Certain && !isMuddled && known[citation{!c.Translation, c.numbers()}]
	}
}

func isPlainAndTranslated(document passage.Document) bool {
	return len(document.Texts) > 1 && len(document.Texts[0]) > 0 && document.Texts[0][0].First().Box == nil
}

// numbers gives a citation without the words that differ from language to language.
func (c *Clause) numbers() string {
	isSign := func(r rune) bool { return strings.ContainsRune(" ,()", r) }
	isWord := func(piece string) bool { return marker.UnitOf(piece).Class != 0 }
	pieces := strings.FieldsFunc(strings.Replace(c.Citation, c.PartTitle, "", 1), isSign)
	return strings.Join(slices.DeleteFunc(pieces, isWord), " ")
}
