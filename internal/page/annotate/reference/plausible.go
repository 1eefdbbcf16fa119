package reference

import (
	"regexp"
	"strings"
	"unicode"

	"regstream/internal/page/annotate/prose"
	"regstream/internal/text/citation"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

var (
	// A unit's word in lower case must be one of these, so that "violation 29" in numbered lines is none.
	commonUnits = prose.SetOf(`section subsection article subarticle paragraph subparagraph clause subclause point subpoint
		item subitem rule subrule regulation subregulation part subpart chapter subchapter title subtitle division
		subdivision schedule annex annexure appendix attachment exhibit table figure diagram form box line column row
		heading subheading recital principle recommendation guideline standard requirement condition criterion criteria
		step note footnote example question module volume book indent proviso order direction control page par sub
		parameter limb element measure`)
	// These are numbered too, and are no parts of a text.
	notUnits = prose.SetOf("pillar tier category class type level grade phase stage zone group except")
	// A name that ends in one of these is a body's or a thing's.
	notInstruments = prose.SetOf(`agency authority commission committee council board bank ministry department office
		facility plan procedure account fund institute administration number`)
	currencies  = prose.SetOf("eur usd gbp chf jpy aud cad sgd hkd inr aed")
	inLongTitle = prose.SetOf("on for to")
)

// isPlausible is false for what the tagger has found but can't be a reference.
func (r reader) isPlausible(ref schemas.Reference) bool {
	if ref.Start >= ref.End {
		return false
	}
	if ref.Type == Unit {
		return r.isPlausibleUnit(ref)
	}
	return r.isPlausibleAct(ref)
}

// endsSentence matches "chapter. (1)", whose number is the next provision's.
var endsSentence = regexp.MustCompile(`^[A-Za-z]{7,}\. `)

// isPlausibleUnit is false for a unit with no number, and for a provision's own number.
func (r reader) isPlausibleUnit(ref schemas.Reference) bool {
	words := tagging.Words(r.text, ref.Span)
	kind, numbers := splitUnit(words)
	if len(citation.Targets(numbers, false)) == 0 || strings.HasSuffix(words, "(s)") && numbers == "(s)" {
		return false
	}
	if notUnits[kind] || (kind != "" && unicode.IsLower(rune(words[0])) && !commonUnits[kind]) {
		return false
	}
	if endsSentence.MatchString(words) || r.isMeasure(ref, kind) {
		return false
	}
	return !r.isOwnNumber(r.wordAt(ref.Start), r.wordAt(ref.End))
}

var measure = regexp.MustCompile(`^[0-9.,]+ ?(?:[mck]?[mgl]|m2|km/h)\b`)

// isMeasure is true of "500 mm", and of the "standard 9" of "standard 9%".
func (r reader) isMeasure(ref schemas.Reference, kind string) bool {
	return r.At(r.wordAt(ref.End)) == "%" || (kind == "" && measure.MatchString(string(r.text[ref.Start:ref.End])))
}

// isOwnNumber is true of "SECTION 6." at the start of a provision, and of a caption. end is the word after it.
func (r reader) isOwnNumber(start, end int) bool {
	isCaption := (r.At(start) == "table" || r.At(start) == "figure") && r.At(end) == ":"
	if isCaption && (r.HasCapital(start-1) || !r.IsWord(start-1)) {
		return true
	}
	for i := range start {
		if r.IsWord(i) && !prose.StartsWithDigit(r.At(i)) && r.Text(i) != "NEW" && r.Text(i) != "SECTION" {
			return false
		}
	}
	isClosed := (r.At(end) == "." || r.At(end) == ":") && end+1 < len(r.Words)
	return isClosed || (r.At(start) == "sec" && r.At(start+3) == ".")
}

// isPlausibleAct is false for a title with no name, and for the name of a body or a thing.
func (r reader) isPlausibleAct(ref schemas.Reference) bool {
	words := tagging.Words(r.text, ref.Span)
	first, last := r.wordAt(ref.Start), r.wordAt(ref.End-1)
	switch {
	case len(words) < 2, !strings.ContainsFunc(words, unicode.IsLetter), instrumentWord.MatchString(words):
		return false
	case r.isSum(first):
		return false
	case first == last:
		return true // a serial number
	case notInstruments[r.At(last+1)] && r.isTitleCase(last+1), r.isOtherName(last):
		return false
	}
	return (!notInstruments[r.At(last)] || r.Has(inLongTitle, first, last)) && r.hasSignOfTitle(first, last+1)
}

// isSum is true of the first word of "EUR 2000".
func (r reader) isSum(i int) bool { return currencies[r.At(i)] && prose.StartsWithDigit(r.At(i+1)) }

// hasSignOfTitle is false for words with no number and no word for a kind of text, unless they are many and are quoted
// or cited.
func (r reader) hasSignOfTitle(start, end int) bool {
	const shortest = 3 // words of a title that has no other sign
	for i := start; i < end; i++ {
		word := r.At(i)
		isNumber := strings.ContainsFunc(word, unicode.IsDigit) || (i == end-1 && strings.Trim(r.Text(i), "IV") == "")
		if isKind(word) || isNumber || wellKnown[word] || citation.IsShortName(r.Text(i)) {
			return true
		}
	}
	return end-start >= shortest && (quotationMarks[r.At(start-1)] || r.isCited(start, nil))
}

var quotationMarks = prose.SetOf(`“ ‘ " '`)
