package amend

import (
	"regexp"
	"slices"
	"strings"

	"regstream/internal/text/citation"
	"regstream/schemas"
)

// sentence is an instruction, or a lead-in to some.
type sentence struct {
	instruments []citation.Instrument
	shortName   string // such as "the principal Act"
	thatUnit    string // the unit of "in that rule"
	place       path

	edits         []edit // nil for a lead-in
	saysAmended   bool
	announcesText bool // the new words come after it
	ends          bool // its verb is "repealed" or "revoked"
}

func (s sentence) isRepeal() bool {
	return s.ends && len(s.place) == 0 && !s.edits[0].namesUnit() && (s.instruments != nil || s.shortName != "")
}

const (
	be      = `\b(?:is|are|be|stands?) (?:(?:hereby|further|each|both) )?`
	gerunds = `striking|inserting|adding|redesignating|designating|renumbering|revising|removing|repealing|deleting|` +
		`omitting|replacing|substituting|amending|the (?:deletion|insertion|addition|substitution|repeal|omission|` +
		`renumbering|revocation)`
)

// The verbs of each style of drafting.
var (
	// "Section 5 is amended by striking", "Amend § 5 by revising", and the item "by adding at the end".
	amended = regexp.MustCompile(be + `(?:amended|modified)\b|\b(?:[Aa]mend|amends)\b`)
	byDoing = regexp.MustCompile(`(?:^|\b(?:[Bb]y|and) )(?i:(` + gerunds + `))\b`)
	// "Paragraph 2 is replaced by", "the following shall be inserted".
	passive = regexp.MustCompile(be + `(replaced|substituted|inserted|added|deleted|omitted|repealed|revoked|removed|` +
		`revised|renumbered|redesignated|(?:amended|modified) to read)\b`)
	// "For paragraph (4) substitute", "Omit rule 34".
	imperative = regexp.MustCompile(`(?:^|[ ,])(?i:(substitute|insert|omit|repeal|delete|remove|revise|add|replace|` +
		`renumber|redesignate))\b`)

	asFollows = regexp.MustCompile(`^,? ?(?:(?:by)?[—–:-]|$|as follows|as under|in the following|` +
		`in accordance with (?:this|these|` +
		`the following|(?:regulation|article|paragraph|rule|section)s)|as (?:set out|specified))`)
	opensPlace = regexp.MustCompile(`^(?:[Ii]n|[Aa]t) .*[—–:-]$`)
	announces  = regexp.MustCompile(`(?:[—–:-]|follows\.?|following\.?)$`)
)

// A longer sentence, without its quotations, is no instruction.
const longestSentence = 1200 // bytes

// parse reads a sentence. With no instrument in sight, it doesn't look at one that has no verb.
func parse(text string, isAmending bool) (s sentence, ok bool) {
	mayLeadIn := isAmending && opensPlace.MatchString(text)
	if !mayLeadIn && !mayAmend(text) {
		return s, false
	}
	masked, quotes := withoutQuotes(text)
	masked = withoutAsides(masked)
	if len(masked) > longestSentence {
		return s, false
	}
	s.announcesText = announces.MatchString(masked) || (len(quotes) > 0 && strings.HasSuffix(text, quotes[len(quotes)-1]))
	subject, ok := s.readVerbs(masked, quotes)
	if !ok {
		return s, false
	}
	subject = s.readInstruments(subject)
	var strays int
	s.place, s.thatUnit, strays = readPlace(subject)
	if strays > mostStrays {
		s.place = nil // a preamble's units are those that give the power to amend
	}
	if len(s.place) == 0 && len(quotes) > 0 && strings.Contains(subject, "existing "+string(quoteMark)) {
		s.place, _, _ = readPlace(quotes[0])
	}
	for i := range s.edits {
		s.edits[i].readAnchor(subject)
	}
	isOwn := ofThisInstrument.MatchString(subject)
	switch {
	case s.saysAmended && s.edits == nil && s.instruments != nil:
		return s, !isConditional(subject)
	case s.ends:
		return s, !isOwn && strays == 0
	}
	return s, !isOwn && strays <= mostStrays && !isConditional(subject)
}

// mostStrays is how many words of an instruction's subject may be unknown to the grammar.
const mostStrays = 3

var (
	ofThisInstrument = regexp.MustCompile(`\b(?:[Tt]his|[Tt]hese) (?:Act|Regulations?|Directive|Rules|Order|Law)\b`)
	conditional      = regexp.MustCompile(`(?i)\b(?:if|when|unless|until|may|must|should|would|not|which|who)\b|^Where\b`)
	shortName        = regexp.MustCompile(`\b(?:[Tt]he|[Tt]hat|[Ss]uch) (?:[Pp]rincipal |said |same |Master )?` +
		`(?:Act|Regulations?|Directive|Directions?|Rules|Order|Ordinance|Law|Code|Circular|[A-Z]{3,6})\b`)
)

func isConditional(subject string) bool { return conditional.MatchString(subject) }

// verbStems are in every sentence that amends. Looking for them first keeps a long document quick.
var verbStems = strings.Fields(`mend modifi trik nsert add Add esignat enumber evis emov epeal elet omit Omit omiss
	eplac ubstitut evok evoc`)

func mayAmend(text string) bool {
	return slices.ContainsFunc(verbStems, func(stem string) bool { return strings.Contains(text, stem) })
}

// readVerbs reads what a sentence does, and gives the words that say where.
func (s *sentence) readVerbs(text string, quotes []string) (subject string, ok bool) {
	verb, says := passive.FindStringSubmatchIndex(text), amended.FindStringIndex(text)
	if verb != nil && (says == nil || verb[0] <= says[0]) {
		word := text[verb[2]:verb[3]]
		s.ends = word == "repealed" || word == "revoked"
		s.edits = []edit{passiveEdit(word, text[:verb[0]], text[verb[1]:], quotes)}
		return text[:verb[0]], true
	}
	subject = text
	if doing := byDoing.FindStringIndex(text); doing != nil && !strings.HasPrefix(text[doing[0]:], "and") {
		subject = text[:doing[0]]
		s.edits = gerundEdits(text[doing[0]:], quotes)
	}
	if says != nil && says[1] <= len(subject) {
		s.saysAmended = true
		isActive := !strings.HasSuffix(text[:says[1]], "ed")
		isLeadIn := asFollows.MatchString(text[says[1]:]) || (isActive && s.announcesText)
		return subject[:says[0]] + " " + withoutManner(subject[says[1]:]), s.edits != nil || isLeadIn
	}
	if s.edits != nil {
		return subject, true
	}
	if order := imperative.FindStringSubmatchIndex(text); order != nil {
		word := strings.ToLower(text[order[2]:order[3]])
		subject, object := text[:order[0]], text[order[1]:]
		s.edits = []edit{imperativeEdit(word, subject, object, quotes)}
		return subject, isOrder(word, subject, object)
	}
	return text, opensPlace.MatchString(text)
}

// isOrder tells "In § 5, revise paragraph (a)" from an order to revise something that is no law.
func isOrder(verb, subject, object string) bool {
	_, _, strays := readPlace(new(sentence).readInstruments(subject))
	if verb == "substitute" || verb == "insert" || verb == "omit" {
		return strays <= mostStrays
	}
	_, _, more := readPlace(new(sentence).readInstruments(beforeNew(object)))
	return strays == 0 && more <= 1
}

var manner = regexp.MustCompile(`(?:as follows|as under|in the following|in accordance with|as set out|as specified).*`)

func withoutManner(text string) string { return manner.ReplaceAllString(text, "") }

// readInstruments gives a subject without the names of instruments.
func (s *sentence) readInstruments(subject string) string {
	s.instruments = citation.Instruments(subject)
	for _, named := range slices.Backward(s.instruments) {
		subject = subject[:named.Start] + "," + subject[named.End:]
	}
	if at := shortName.FindStringIndex(subject); at != nil {
		name := subject[at[0]:at[1]]
		s.shortName = strings.ToLower(name[:1]) + name[1:]
		subject = subject[:at[0]] + "," + subject[at[1]:]
	}
	return subject
}

// actionOf goes by a verb's stem.
func actionOf(verb string) string {
	has := func(stems ...string) bool {
		return slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(verb, stem) })
	}
	switch {
	case has("insert", "add"):
		return schemas.ActionInsert
	case has("strik", "delet", "omi", "repeal", "revo", "remov"):
		return schemas.ActionDelete
	}
	return schemas.ActionReplace
}
