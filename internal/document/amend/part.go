package amend

import (
	"regexp"
	"strings"

	"regstream/schemas"
)

// The ways to name less than a numbered unit.
const (
	// "the words “x” and “y”", "the definition of “x”", "“x” and all that follows through “y”"
	quotedWords = `(?:the (?:[a-z]+,? ){1,5}?)?` + maskedQuote + `(?:(?:,| and| or) ` + maskedQuote + `)*` +
		`(?: and all that follows(?: through (?:` + maskedQuote + `|the [a-z]+))?| to (?:` + maskedQuote + `|the end))?`
	// "the first and second subparagraphs"
	countedPart = `the (?:first|second|third|fourth|fifth|sixth|last|final|opening|introductory|closing) ` +
		`(?:(?:and|or) [a-z]+ )?(?:(?:sub-?)?paragraph|sentence|indent|part|portion|word|wording|phrase|proviso)s?\b`
	// "the section heading", "the entry for rule 4"
	unnumberedPart = `the (?:(?:[a-z]+ )?heading|title|table|proviso|period|comma|semi-?colon|full stop|entry|entries|` +
		`item|definitions?)\b(?: (?:for|to|relating to) [a-z]+ [0-9][0-9A-Z()]*)?`
	forms = `forms? [0-9]+[A-Z]?(?:(?:,|,? and| to) [0-9]+[A-Z]?)*`
)

// namedPart has the part as its second group. The first is a word that makes it only the place of something else.
var namedPart = regexp.MustCompile(`(?i)(\b(?:in|of|to|at|after|before|following|preceding|under|from) )?` +
	`(` + quotedWords + `|` + countedPart + `|` + unnumberedPart + `|` + forms + `)`)

// readPart notes what an edit takes out, if that is less than its target. old is the words of its sentence that say so.
func (e *edit) readPart(old string, quotes []string) {
	if e.action == schemas.ActionInsert {
		return
	}
	for _, found := range namedPart.FindAllStringSubmatch(old, -1) {
		isPlace, part := found[1] != "", found[2]
		isNew := e.words != "" && lastQuote(part, quotes) == e.words
		if !isPlace && !isNew {
			e.part = withQuotes(part, quotes)
		}
	}
}

// oldIn gives the words after an edit's verb that say what goes. A deletion has no others.
func (e edit) oldIn(rest string) string {
	if e.action == schemas.ActionDelete {
		return rest
	}
	return beforeNew(rest)
}

// withQuotes puts the quoted words back.
func withQuotes(masked string, quotes []string) string {
	var text strings.Builder
	for _, r := range masked {
		if isQuoteMark(r) {
			text.WriteString("“" + quotes[r-quoteMark] + "”")
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}
