package duty

import (
	"slices"
	"strings"

	"regstream/internal/marker"
	"regstream/internal/tagging"
	"regstream/schemas"
)

var (
	modals  = setOf("shall must should may can cannot ought")
	copulas = setOf("is are be remain remains")
	// These bind the subject after a copula: "is required to", "shall be liable".
	binding = setOf(`required expected encouraged permitted allowed entitled obliged obligated responsible accountable liable prohibited urged advised
		reminded requested directed empowered authorised authorized guilty exempt exempted recommended free`)
	directing   = setOf("expects requires allows encourages urges permits")
	adverbs     = setOf("not also still further therefore thus then hereby however always only first now")
	determiners = setOf("a an the each every any all no such that those these this its their both either other another")
	// A clause that opens with one of these is not the main one.
	subordinators = setOf("where if when whenever unless while although though once because since until whether provided except as before after")
	stops         = setOf(". ; :")
	relatives     = setOf("that which who whom whose where")
	linking       = setOf("and or but however therefore accordingly further furthermore moreover also then so thus additionally similarly yes")
	// These end the name of a party.
	nameEnds = setOf(`of in on at to for from with by under within without that which who whom whose where when if as other than such is are has have
		referred mentioned described specified established subject acting providing offering using operating seeking applying intending carrying
		engaged involved covered having after before upon through not there it they be will among between behind including`)
)

// A subject is looked for in so many words before its verb, and the agent of a passive in so many after.
const (
	longestSubject = 120
	agentReach     = 14
)

// Actor gives the first party that a provision binds or empowers, or nil if it names none.
func Actor(text []rune) *schemas.Actor {
	words := prose(wordsOf(text))
	var fallback *schemas.Actor
	for i, w := range words {
		if (w.lower == "means" && words.at(i-1) != "by" && words.at(i+1) != "of" && !modals[words.at(i+1)] && i < 25) || (w.lower == "meaning" && slices.ContainsFunc(words[max(i-3, 0):i], isHave)) {
			break // a definition
		}
		var actor *schemas.Actor
		main := true
		switch verb := words.skipAdverbs(i + 1); {
		case directing[w.lower]:
			if party := words.party(i+1, len(words)); party != nil && words.at(words.after(party)) == "to" {
				actor = party
			}
		case !words.isVerb(i, verb):
		case modals[w.lower] && words.at(verb) == "be" && !binding[words.at(words.skipAdverbs(verb+1))] && isParticiple(words.at(words.skipAdverbs(verb+1))):
			if actor = words.agent(verb); actor == nil {
				if party, isMain := words.subject(i); isMain && fallback == nil && party != nil && qualified[words.at(words.skipAdverbs(verb+1))] {
					fallback = party // "A firm must be registered"
				}
			}
		default:
			actor, main = words.subject(i)
		}
		if actor != nil && main {
			fallback = actor
			break
		} else if fallback == nil {
			fallback = actor
		}
	}
	if fallback != nil {
		fallback.Text = tagging.Words(text, fallback.Span)
	}
	return fallback
}

func isHave(w word) bool { return w.lower == "has" || w.lower == "have" }

func isParticiple(w string) bool {
	return strings.HasSuffix(w, "ed") || irregular[w]
}

// A party must see to it that it is so, whoever makes it so.
var qualified = setOf("registered licensed incorporated established approved prepared satisfied trained qualified guided")

var irregular = setOf("made done taken given kept held paid sent set met put shown drawn undertaken borne brought laid read written chosen sought built understood")

type prose []word

func (p prose) at(i int) string {
	if i < 0 || i >= len(p) {
		return ""
	}
	return p[i].lower
}

func (p prose) skipAdverbs(i int) int {
	for most := i + 4; i < most && (adverbs[p.at(i)] || (strings.HasSuffix(p.at(i), "ly") && !strings.HasSuffix(p.at(i), "ply"))); {
		i++
	}
	return i
}

func (p prose) after(a *schemas.Actor) int {
	i, _ := slices.BinarySearchFunc(p, a.End, func(w word, end int) int { return w.Start - end })
	return i
}

// isVerb reports whether word i opens a verb that binds or empowers. next is the word after it and its adverbs.
func (p prose) isVerb(i, next int) bool {
	switch w := p.at(i); {
	case modals[w]:
		return p[i].text != "May"
	case copulas[w] && w != "be":
		return binding[p.at(next)] || p.at(next) == "to"
	case w == "need" || w == "needs" || w == "has" || w == "have":
		return p.at(i+1) == "to" || (w == "need" && p.at(i+1) == "not") || (p.at(i+1) == "the" && slices.Contains([]string{"right", "power"}, p.at(i+2)))
	case w == "will" || w == "would":
		return p.at(next) == "be" && binding[p.at(next+1)]
	}
	return p.at(i) == "commits" && p.at(i+1) == "an"
}

// agent finds "by the firm" after a passive.
func (p prose) agent(verb int) *schemas.Actor {
	for i := verb + 2; i < min(verb+agentReach, len(p)) && !stops[p.at(i)] && !relatives[p.at(i)] && !subordinators[p.at(i)]; i++ {
		// In "accepted on the documents provided by the client", the client is not the one who accepts.
		if p.at(i) == "by" && (i <= verb+3 || !isParticiple(p.at(i-1))) {
			if party := p.party(i+1, len(p)); party != nil {
				return party
			}
		}
	}
	return nil
}

// subject finds the party in front of a verb, and says whether that is in a main clause.
func (p prose) subject(verb int) (party *schemas.Actor, main bool) {
	for least := verb - 4; verb > least && adverbs[p.at(verb-1)]; {
		verb--
	}
	if relatives[p.at(verb-1)] || p.at(verb-1) == "as" {
		return nil, false
	}
	starts := p.phrases(verb)
	if len(starts) == 0 {
		return nil, false
	}
	first, last := starts[0], starts[len(starts)-1]
	if pronoun := p.at(verb - 1); last == verb-1 && (pronoun == "it" || pronoun == "they") && subordinators[p.at(first)] {
		return p.opening(first+1, verb), true
	}
	if party := p.party(first, verb); party != nil && !slices.ContainsFunc(p[first:verb], func(w word) bool { return modals[w.lower] }) {
		return party, true
	}
	for k, start := range slices.Backward(starts) {
		if party := p.party(start, verb); party != nil {
			// "Firms, the Authority or a court may" has one subject.
			return party, k > 0 || start == last
		} else if start == last && determiners[p.at(start)] && !relatives[p.at(start)] {
			break
		}
	}
	// With no comma, as in "If it is late the firm must" or "ensure that firms shall", the party is next to the verb.
	for start := verb - 1; start > max(last, verb-7); start-- {
		if opens := determiners[p.at(start)] || p.at(start-1) == "that"; opens && !nameEnds[p.at(start-1)] || p.at(start-1) == "that" {
			if party := p.party(start, verb); party != nil && p.after(party) == verb {
				return party, false
			}
		}
	}
	return nil, false
}

// opening gives the party that a clause starts with, though a verb follows with nothing to mark it.
func (p prose) opening(start, limit int) (party *schemas.Actor) {
	for end := start + 1; end < min(start+7, limit); end++ {
		if longer := p.party(start, end); longer != nil {
			party = longer
		} else if party != nil {
			break
		}
	}
	return party
}

// phrases gives where each phrase of a verb's sentence starts, up to the verb. It leaves out numbers and linking words.
func (p prose) phrases(verb int) (starts []int) {
	open := verb
	for ; open > max(verb-longestSubject, 0); open-- {
		if w := p.at(open - 1); w == ":" || w == "•" || (w == ";" && p.at(open) != "and" && p.at(open) != "or") || (w == "." && p[open].text != p[open].lower) || (w == "—" && p.at(open-2) == ".") {
			break
		}
	}
	depth := 0
	for i, waiting := open, true; i < verb; i++ {
		switch w := p[i]; {
		case w.text == "(":
			depth++
		case w.text == ")":
			depth = max(depth-1, 0)
		case depth > 0:
		case w.text == "," || w.text == ";" || w.text == "—" || w.text == "–":
			waiting = true
		case !waiting || linking[w.lower] || !inWord([]rune(w.text)[0]):
		case i+1 < verb && isInitials(w.text) && strings.Contains(p.at(i+1), ".") && startsWithDigit(p.at(i+1)): // SYSC 7.1.5
		case marker.Is(w.text) && (w.lower != "a" || slices.Contains([]string{".", ")"}, p.at(i+1))), len(w.text) <= 4 && (p.at(i+1) == "." || p.at(i+1) == ")"):
		default:
			starts, waiting = append(starts, i), false
		}
	}
	return starts
}

// party reads the name that starts at a word, and gives it if it is a party's.
func (p prose) party(start, limit int) *schemas.Actor {
	for start < limit && (determiners[p.at(start)] || p.at(start) == "‘" || p.at(start) == "“") {
		start++
	}
	var party *schemas.Actor
	from := start // of the name in hand, among several that "and" or "or" join
	for end := start; end <= limit && end-start < 16; end++ {
		w := p.at(end)
		joins := end < limit && (w == "and" || w == "or" || w == "and/or")
		if end < limit && !joins && !nameEnds[w] && !modals[w] && !adverbs[w] && !subordinators[w] && inWord([]rune(w)[0]) && (!determiners[w] || end == from) &&
			(end == from || !p.describes(from, end)) {
			continue
		}
		if end == from {
			break
		}
		kind, ok := sortOf(p[from:end], p.at(from-1))
		switch {
		case ok && party == nil:
			party = &schemas.Actor{Span: schemas.Span{Start: p[start].Start, End: p[end-1].End}, Type: kind}
		case ok:
			party.End = p[end-1].End
		}
		if party != nil && w == "of" && end+1 < limit && (p.at(end+1) == "directors" || (p[end-1].text != p[end-1].lower && p[end+1].text != p[end+1].lower && party.Type != "")) {
			// "board of directors", "Bank of Canada"
			if party.End = p[end+1].End; p.at(end+1) == "directors" {
				party.Type = "individual"
			} else if p[end-1].text == "Bank" && centralBanks[p.at(end+1)] {
				party.Type = "authority"
			}
		}
		if from = end + 1; !joins {
			break
		}
	}
	return party
}

// describes is true of a participle after a party's name, unless it is in a longer name: "bank holding company".
func (p prose) describes(from, at int) bool {
	if w := p.at(at); (!isParticiple(w) && !strings.HasSuffix(w, "ing")) || (w == "holding" && singular(p.at(at+1)) == "company") {
		return false
	}
	_, ok := sortOf(p[from:at], p.at(from-1))
	return ok && !isInitials(p[at-1].text)
}
