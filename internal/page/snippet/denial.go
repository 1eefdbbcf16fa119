package snippet

import (
	"regexp"
	"slices"
	"strings"
)

// training/regstream_training/denial.py has the same patterns.
var (
	// "May" with a capital is the month.
	modal = regexp.MustCompile(`\b(?:may|(?i:shall|must|should|need|can|cannot))\b`)
	// A clause that opens with "no", and the word after it.
	noSubject = regexp.MustCompile(`(?i)(?:^|[.:,—)\d]\s*)no\s+(\pL+)`)
	noDegree  = regexp.MustCompile(`(?i)^(?:later|earlier|more|less|fewer|longer|matter|doubt)$`)
	// What shows that the subject has had another verb, unless a relative clause opens first.
	ownVerb   = regexp.MustCompile(`\b(?:(who|whose|which|that|where|while)|is|are|was|were|has|have|lies?|applies)\b`)
	clauseEnd = regexp.MustCompile(`;|\.\s+[A-Z]`)
	// The verb's own subject, as in ", no reply having come, the Office may".
	laterSubject = regexp.MustCompile(`,\s+(?:the|an?|it|he|she|they)\s[^,]*$`)

	// An opening that denies a duty or a ban: "No firm is required to", "Nothing in this Part prevents".
	waiver = regexp.MustCompile(`^(?:[^\pL]|\([a-z]+\))*` +
		`(?:Nothing\s+in\s[^.;:]{0,80}\s(?:prevent|prohibit|preclude)s?|` +
		`No(?:\s+\pL+){1,3}\s+(?:is|are|shall\s+be)\s+(?:required|obliged)\s+to)\s`)
	relative = regexp.MustCompile(`\b(?:who|which|that)\s+(?:is|are|shall)\b`)

	// A capital after any numbers. Without one, the subject may be on the page before.
	sentenceOpening = regexp.MustCompile(`^(?:[^\pL]|\([a-z]+\))*\p{Lu}`)
	restriction     = regexp.MustCompile(`(?i)n['’]t\b|\b(?:no|not|non|none|nor|neither|never|nobody|nothing|nowhere|` +
		`only|solely|exclusively|alone|unless|until|except|without|bans?|banned|barred|most|maximum)\b|` +
		`\b(?:prohibit|forbid|restrict|limit|refrain|unlawful|illegal|offen[cs]e)`)
)

// withDenial gives the kinds' scores of a text. "No person ... may" forbids, however far the verb is from its subject,
// so there the belief in a permission is one in a prohibition. The reverse holds for a waiver, and for a "may" that
// nothing denies, which a model can take for one more of the prohibitions around it.
func withDenial(scores []float64, kinds []string, text []rune) []float64 {
	permission, prohibition := slices.Index(kinds, "permission"), slices.Index(kinds, "prohibition")
	if permission < 0 || prohibition < 0 {
		return scores
	}
	isMisread := false
	switch words := string(text); largest(scores) {
	case permission:
		isMisread = isDenial(words)
	case prohibition:
		isMisread = isPlainGrant(words) || isWaiver(words)
	}
	if !isMisread {
		return scores
	}
	swapped := slices.Clone(scores)
	swapped[permission], swapped[prohibition] = scores[prohibition], scores[permission]
	return swapped
}

// isDenial reports whether the first modal verb is a "may" whose subject opens with "no".
func isDenial(text string) bool {
	verb := modal.FindStringIndex(text)
	if verb == nil || text[verb[0]:verb[1]] != "may" {
		return false
	}
	before := text[:verb[0]]
	for _, no := range noSubject.FindAllStringSubmatchIndex(before, -1) {
		word, rest := before[no[2]:no[3]], before[no[3]:]
		other := ownVerb.FindStringSubmatch(rest)
		hasOwnVerb := other != nil && other[1] == ""
		isOtherClause := hasOwnVerb || clauseEnd.MatchString(rest) || laterSubject.MatchString(rest)
		if !noDegree.MatchString(word) && !isOtherClause {
			return true
		}
	}
	return false
}

// isPlainGrant reports whether a text is whole sentences, with no modal verb but "may" and no word that restricts it.
func isPlainGrant(text string) bool {
	verbs := modal.FindAllString(text, -1)
	hasOnlyMay := slices.Equal(slices.Compact(verbs), []string{"may"})
	isWhole := sentenceOpening.MatchString(text) && strings.HasSuffix(text, ".")
	return hasOnlyMay && isWhole && !restriction.MatchString(text)
}

// isWaiver is false for "No person who is required to ...", where the words only say who is meant.
func isWaiver(text string) bool {
	opening := waiver.FindString(text)
	return opening != "" && !relative.MatchString(opening)
}
