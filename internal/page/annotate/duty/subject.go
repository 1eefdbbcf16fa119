package duty

import (
	"slices"
	"strings"

	"regstream/internal/page/annotate/prose"
	"regstream/internal/text/marker"
)

var (
	// A clause that opens with one of these is not the main one.
	subordinators = prose.SetOf(`where if when whenever unless while although though once because since until whether
		provided except as before after`)
	conditions = prose.PhrasesOf("where, if, when, whenever, once, unless, in case, in the event that, as soon as")
	// These too open a sentence with the party that "it" then stands for.
	topics    = prose.PhrasesOf("before, after, while, although, because, for")
	stops     = prose.SetOf(". ; :")
	relatives = prose.SetOf("that which who whom whose where")
	pronouns  = prose.SetOf("it they he she he/she")
	objectOf  = prose.SetOf("to by of for on with")
	linking   = prose.SetOf(`and or but however therefore accordingly further furthermore moreover also then so thus
		additionally similarly yes only`)
	phraseEnds = prose.SetOf(", ; — – - : ]")
)

// The reach of a search, in words.
const (
	longestSubject = 120
	longestOpening = 7
)

// subject finds the party in front of a verb. It is sure of one in a main clause.
func (r reader) subject(verb int) (*party, strength) {
	start, does := r.startOfVerb(verb), r.mainVerb(verb)
	found, how := r.subjectBefore(start)
	switch {
	case found == nil && onlyPartiesDo[r.At(does)]:
		return r.unlisted(start), weak
	case found == nil && namedPartiesDo[r.At(does)] && r.isTitleCase(start-1) && !texts[r.head(start)]:
		return r.unlisted(start), weak
	case found != nil && found.guessed && !r.actsAsParty(found, does):
		return nil, none
	}
	return found, how
}

// isTitleCase is true of a word whose capital is its own, and not that of a sentence.
func (r reader) isTitleCase(i int) bool {
	return r.HasCapital(i) && r.IsWord(i-1) && !isInitials(r.Text(i))
}

// actsAsParty reports whether a verb bears out the guess that a name is a party's.
func (r reader) actsAsParty(guess *party, verb int) bool {
	if r.At(verb) == "be" {
		state := r.mainVerb(verb)
		return binding[r.At(state)] && (r.At(state) != "required" || r.At(state+1) == "to")
	}
	if r.endsInInitials(guess.end) {
		isPlural := strings.HasSuffix(r.Text(guess.end-1), "s")
		return !onlyThingsDo[r.At(verb)] && (isPlural || !thingsDo[r.At(verb)])
	}
	return acts[r.At(verb)] || binding[r.At(verb)]
}

// unlisted takes the name just before a verb for a party's, if it is all of the subject.
func (r reader) unlisted(verb int) *party {
	starts := r.phrases(verb)
	if len(starts) == 0 {
		return nil
	}
	start := r.nameStart(starts[len(starts)-1], verb)
	if start == verb || r.nameEnd(start, verb) != verb {
		return nil
	}
	return &party{start: start, end: verb, guessed: true}
}

// startOfVerb goes back over the adverbs of "also may", and over the item's number in "an officer: (a) may".
func (r reader) startOfVerb(verb int) int {
	const most = 4
	start := verb
	for start > verb-most && adverbs[r.At(start-1)] {
		start--
	}
	if r.At(start-1) == ")" && r.At(start-3) == "(" && phraseEnds[r.At(start-4)] && r.At(start-4) != ";" {
		return start - 4
	}
	if r.At(start-1) == "." && len(r.At(start-2)) == 1 && r.At(start-3) == ":" {
		return start - 3
	}
	return start
}

// isInCondition is true of the verb in "When a supervisor requires".
func (r reader) isInCondition(verb int) bool {
	starts := r.phrases(verb)
	return len(starts) > 0 && r.Starting(conditions, starts[len(starts)-1]) > 0
}

func (r reader) isRelative(verb int) bool { return relatives[r.At(r.startOfVerb(verb)-1)] }

func (r reader) subjectBefore(verb int) (*party, strength) {
	if relatives[r.At(verb-1)] || r.At(verb-1) == "as" {
		return nil, none
	}
	starts := r.phrases(verb)
	if len(starts) == 0 {
		return nil, none
	}
	if pronouns[r.At(verb-1)] && !objectOf[r.At(verb-2)] {
		return r.antecedent(starts[0], verb-1), sure
	}
	first, last := starts[0], starts[len(starts)-1]
	if found := r.partyAt(first, verb); found != nil && !r.Has(modals, first, verb) {
		return found, sure
	}
	for k, start := range slices.Backward(starts) {
		if found := r.partyAt(start, verb); found != nil && (!found.guessed || !r.Has(relatives, found.end, verb)) {
			return r.wholeList(found, starts[:k], verb), weakUnless(k > 0 || start == last)
		}
		if start == last && determiners[r.At(start)] && !relatives[r.At(start)] {
			break
		}
	}
	return r.nextToVerb(last, verb), weak
}

// wholeList gives all of "agents, brokers or traders" for its last member. starts are the phrases before that one.
func (r reader) wholeList(member *party, starts []int, verb int) *party {
	for _, start := range slices.Backward(starts) {
		longer := r.partyAt(start, verb)
		if longer != nil && longer.end == member.end {
			member = longer
		}
	}
	return member
}

// nextToVerb is for a clause that no comma opens, as in "If it is late the firm must" or "ensure that firms shall".
func (r reader) nextToVerb(phrase, verb int) *party {
	for start := verb - 1; start > max(phrase, verb-longestOpening); start-- {
		before := r.At(start - 1)
		isAfterTitle := start == verb-1 && r.HasCapital(start) && !r.HasCapital(start-1) && !nameEnds[before] &&
			!determiners[before]
		if start == verb-1 && !isAfterTitle && r.isBarePlural(start, phrase) {
			return r.partyAt(r.startOfCompound(start), verb)
		}
		opensClause := isAfterTitle || before == "that" || r.At(start) == "you" ||
			(determiners[r.At(start)] && !nameEnds[before])
		if !opensClause || r.opensRelativeClause(start, verb) {
			continue
		}
		if found := r.partyAt(start, verb); found != nil && found.end == verb {
			return found
		}
	}
	return nil
}

// isBarePlural is true of the subject in "In case of doubt firms should" and "While opening accounts banks shall".
func (r reader) isBarePlural(i, phrase int) bool {
	isPlural := firms[singular(r.At(i))] && !firms[r.At(i)]
	opening := r.At(phrase)
	isAside := nameEnds[opening] || (subordinators[opening] && strings.HasSuffix(r.At(phrase+1), "ing"))
	return isPlural && isAside && !nameEnds[r.At(i-1)] && r.At(i-2) != "that"
}

var inCompound = prose.SetOf("financial credit payment service insurance investment commercial")

// startOfCompound goes back from "institutions" over "financial" or "reporting".
func (r reader) startOfCompound(head int) int {
	start := head
	for inCompound[r.At(start-1)] || firmWords[r.At(start-1)] {
		start--
	}
	return start
}

// opensRelativeClause is true of the subject from word start up to a verb in "the shares that [the] banks may hold".
// The "that" of "if so that person must" is the subject's own.
func (r reader) opensRelativeClause(start, verb int) bool {
	if r.At(start) != "that" {
		return r.At(start-1) == "that" && r.describesNoun(start-1)
	}
	isOwn := !determiners[r.At(start+1)] && r.At(start+1) != "you" && r.head(verb) == r.At(verb-1)
	return !isOwn && !orders[r.At(verb)] && r.describesNoun(start)
}

// These bind a party even there: "the risks that a firm must weigh".
var orders = prose.SetOf("shall must should")

// describesNoun tells "guidelines that the Authority may issue" from "provides that".
func (r reader) describesNoun(that int) bool {
	return !reporting[strings.TrimSuffix(r.At(that-1), "s")] && !prose.IsParticiple(r.At(that-1))
}

var reporting = prose.SetOf(`ensure require provide state mean consider expect recommend say note is except so
	important essential ,`)

// antecedent gives the party that "it" stands for in "If a firm finds an error, it must".
func (r reader) antecedent(start, pronoun int) *party {
	for i := start; i < pronoun; i++ {
		length := r.Starting(conditions, i)
		if i == start {
			length = max(length, r.Starting(topics, i))
		}
		if length == 0 {
			continue
		}
		if found := r.opening(i+length, pronoun); found != nil {
			return found
		}
		// "If, within two months, the Commission considers"
		for next := i + length; next < pronoun && !determiners[r.At(i+length)]; next++ {
			if found := r.opening(next+1, pronoun); r.At(next) == "," && found != nil {
				return found
			}
		}
	}
	return nil
}

// opening gives the party that a clause starts with, though a verb follows with nothing to mark it.
func (r reader) opening(start, limit int) *party {
	var found *party
	for end := start + 1; end <= min(start+longestOpening, limit); end++ {
		longer := r.partyAt(start, end)
		switch {
		case longer != nil && !longer.guessed:
			found = longer
		case found != nil:
			return found
		}
	}
	return found
}

// phrases gives where each phrase of a verb's sentence starts, up to the verb. It leaves out numbers and linking words.
func (r reader) phrases(verb int) (starts []int) {
	depth := 0 // of brackets
	waiting := true
	for i := r.clauseStart(verb); i < verb; i++ {
		switch word := r.At(i); {
		case word == "(":
			depth++
		case word == ")":
			depth = max(depth-1, 0)
		case depth > 0:
		case phraseEnds[word]:
			waiting = true
		case waiting && r.IsWord(i) && !linking[word] && !r.isNumbering(i):
			starts = append(starts, i)
			waiting = false
		}
	}
	return starts
}

// clauseStart gives the first word of a verb's sentence, or of its item in a list.
func (r reader) clauseStart(verb int) int {
	start := verb
	for start > max(verb-longestSubject, 0) && !r.opensClause(start, verb) {
		start--
	}
	return start
}

func (r reader) opensClause(i, verb int) bool {
	switch r.At(i - 1) {
	case "•":
		return true
	case ":":
		// The items of "A person who: (a) lies, or (b) steals, must" are part of its subject.
		return i < verb && !relatives[r.At(i-2)]
	case ";":
		return r.At(i) != "and" && r.At(i) != "or" && i < verb && !r.inRelativeList(i)
	case ".":
		return r.HasCapital(i)
	case ")":
		return r.At(i-4) == "." && r.At(i-3) == "(" && r.HasCapital(i)
	case "—":
		return r.At(i-2) == "."
	}
	return false
}

// inRelativeList reports whether a word is in a list that "who—" or "which:" opens.
func (r reader) inRelativeList(i int) bool {
	for at := i - 1; at > r.SentenceStart(i, longestSubject) && !modals[r.At(at)]; at-- {
		if relatives[r.At(at-1)] && !r.IsWord(at) && r.At(at) != "," {
			return true
		}
	}
	return false
}

// isNumbering is true of a provision's number: "6.2", "a)", or the SYSC of "SYSC 7.1.5".
func (r reader) isNumbering(i int) bool {
	next := r.At(i + 1)
	closed := next == "." || next == ")"
	switch {
	case isInitials(r.Text(i)) && prose.StartsWithDigit(next) && strings.Contains(next, "."):
		return true
	case r.At(i) == "o":
		return true // a bullet
	case r.At(i) == "a":
		return closed
	}
	return marker.Is(r.Text(i)) || strings.Trim(r.At(i), "0123456789.") == "" || (closed && len(r.At(i)) <= 4)
}
