package reference

import (
	"regexp"
	"strings"
	"unicode"

	"regstream/internal/page/annotate/duty"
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
	oneWord  = regexp.MustCompile(`^[A-Z]?[a-z]+$`)
	// A name that ends in one of these is a body's or a thing's.
	notInstruments = prose.SetOf(`agency authority commission committee council board bank ministry department office
		facility plan procedure account fund`)
	// These initials are a subject's, and no instrument's.
	subjects    = prose.SetOf("kyc aml cft cdd edd ict it gmp sop mou lcr nsfr pep str sar api rba rto rpo")
	currencies  = prose.SetOf("eur usd gbp chf jpy aud cad sgd hkd inr aed")
	inLongTitle = prose.SetOf("on for to")
	articles    = prose.SetOf("a an each every any")
	// Before or after initials, these show that they are a party's.
	actsOnParty = prose.SetOf("notify inform to from tell provide give satisfy")
	partyDoes   = prose.SetOf("may must shall should will can is has expects considers ’ '")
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
	if endsSentence.MatchString(words) {
		return false
	}
	return !r.isOwnNumber(r.wordAt(ref.Start), r.wordAt(ref.End))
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

// isPlausibleAct is false for a title with no name, and for a body or a sort of firm: "the DFSA may", "an LFI".
func (r reader) isPlausibleAct(ref schemas.Reference) bool {
	words := tagging.Words(r.text, ref.Span)
	first, last := r.wordAt(ref.Start), r.wordAt(ref.End-1)
	switch {
	case len(words) < 2, !strings.ContainsFunc(words, unicode.IsLetter), instrumentWord.MatchString(words):
		return false
	case r.isSum(first):
		return false
	case first < last:
		return !r.isOtherName(last) && (!notInstruments[r.At(last)] || r.Has(inLongTitle, first, last)) &&
			r.hasSignOfTitle(first, last+1)
	case oneWord.MatchString(words):
		return words == "Constitution"
	}
	return citation.IsShortName(words) || (!r.isParty(first) && !subjects[r.At(first)] && !r.opensName(first))
}

// isSum is true of the first word of "EUR 2000".
func (r reader) isSum(i int) bool { return currencies[r.At(i)] && prose.StartsWithDigit(r.At(i+1)) }

var otherKinds = prose.SetOf(`rule regulation order policy principles requirements norms terms treaty agreement protocol
	statute bill scheme instrument resolution decision note release rts its gls tariff`)

// hasSignOfTitle is false for capitalised words with no number and no word for a kind of text, unless they are quoted.
func (r reader) hasSignOfTitle(start, end int) bool {
	for i := start; i < end; i++ {
		word := r.At(i)
		isKind := instruments[word] || openers[word] || closers[word] || otherKinds[word]
		if isKind || strings.ContainsFunc(word, unicode.IsDigit) || citation.IsShortName(r.Text(i)) {
			return true
		}
	}
	isQuoted := !r.IsWord(start-1) && r.At(start-1) != "("
	return isQuoted || r.isCited(start, nil) || !r.isTitleCase(end-1)
}

// opensName is true of the initials in "TFSA return" and "CIP Exceptional Circumstances".
func (r reader) opensName(i int) bool {
	return r.qualifiesNoun(i) || (r.isTitleCase(i+1) && !commonUnits[r.At(i+1)] && unitNames[r.At(i+1)] == "")
}

// isParty reports whether some initials are used as a party's.
func (r reader) isParty(i int) bool {
	before := i - 1
	if r.At(before) == "the" {
		before--
	}
	isPossessive := strings.HasSuffix(r.At(i), "’s") || strings.HasSuffix(r.At(i), "'s")
	isOwned := strings.HasSuffix(r.At(i-1), "’s") || r.At(i-1) == "your"
	isObject := actsOnParty[r.At(before)] && r.At(before-1) != "pursuant" && r.At(before-1) != "subject" &&
		!prose.StartsWithDigit(r.At(before-1))
	isSubject := partyDoes[r.At(i+1)] && r.At(before) != "of" && r.At(before) != "under"
	hasUnits := r.At(before) == "of" && commonUnits[r.At(before-2)]
	isRegulator := duty.IsRegulator(r.At(i)) && !hasUnits
	return isRegulator || articles[r.At(i-1)] || isPossessive || isOwned || isObject || isSubject
}
