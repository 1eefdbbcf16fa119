// Package duty reads who a provision binds, with rules.
package duty

import (
	"cmp"
	"strings"

	"regstream/internal/page/annotate/prose"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

var (
	modals  = prose.SetOf("shall must should may can cannot ought")
	futures = prose.SetOf("will would could")
	// Before "be", these say what can be so: "a customer may be a trust".
	onlyPossible = prose.SetOf("may can")
	copulas      = prose.SetOf("is are remain remains")
	// These bind the subject after a copula: "is required to", "shall be liable".
	binding = prose.SetOf(`required expected encouraged permitted allowed obliged obligated responsible accountable
		liable prohibited urged advised reminded requested directed empowered authorised authorized guilty exempt exempted
		recommended free eligible punishable bound disqualified barred mandated instructed discouraged
		precluded forbidden compelled supposed invited cautioned answerable`)
	bindingPhrases = prose.PhrasesOf(`at liberty, under an obligation, under obligation, under no obligation,
		under a duty, restricted from, called upon, tasked with, charged with the`)
	// These bind the subject after "has": "has the right to".
	powers = prose.SetOf(`right rights power powers option capacity responsibility duty obligation jurisdiction
		discretion until authority responsibilities duties obligations accountability flexibility freedom`)
	holds     = prose.SetOf("has have bear bears retain retains reserve reserves assume assumes")
	directing = prose.SetOf(`expects expect requires require encourages encourage urges urge reminds obliges directs
		recommends recommend`)
	adverbs    = prose.SetOf("not also still further therefore thus then hereby however always only first now already")
	adverbials = prose.PhrasesOf("at all times, at a minimum, at minimum, at least, in addition, in turn, in general")
	// A party must see to it that it is so, whoever makes it so.
	qualified = prose.SetOf(`registered licensed incorporated established approved prepared satisfied trained qualified
		guided employed governed equipped involved engaged staffed organised organized headed chaired
		committed`)
	sentenced = prose.SetOf("convicted fined punished imprisoned sentenced penalised penalized")
	// After a modal, these say what something is, and bind nobody.
	defining = prose.PhrasesOf(`mean, have the meaning, have the same meaning, be one of, be a, be an, consist`)
	// These only suggest.
	suggesting = prose.PhrasesOf("need to, wish to, be aware")
	// "It is [unlawful] for a firm to"
	judging = prose.SetOf(`unlawful lawful illegal offence offense crime mandatory compulsory obligatory necessary
		important essential imperative prudent advisable permissible desirable`)
	// "It is [advised] that firms"
	advising = prose.SetOf(`advised expected recommended required desirable imperative important essential necessary
		mandatory`)
	// After "will", these foresee what happens to a party.
	foreseeing = prose.SetOf(`have know find see face become vary differ depend often usually typically generally likely
		receive benefit experience get want wish already remain`)
	// The subject follows the modal after these.
	neverAtAll = prose.PhrasesOf("in no event, in no case, under no circumstances, in no circumstances, at no time, nor")
	empowering = prose.PhrasesOf("power is delegated to, power is conferred on, power is conferred upon")
	restsWith  = prose.PhrasesOf("rest with, rests with, lie with, lies with, remains with, resides with")
	burdens    = prose.SetOf("responsibility accountability onus burden duty")
	// What follows these is another instrument's text.
	amending = prose.PhrasesOf(`is amended, are amended, is hereby amended, is replaced by, are replaced by, is inserted,
		are inserted, is added, are added, substitution therefor`)
	dutyOf = prose.PhrasesOf(`the duty of, the responsibility of, the responsibilities of, the duties of,
		the roles and responsibilities of, incumbent on, incumbent upon, onus is on`)
)

// The reach of a search, in words.
const (
	agentReach      = 14 // from a passive to its "by"
	definitionReach = 25 // from the start of a text to its "means"
	asideReach      = 16 // between two commas
)

// reader is a provision's words.
type reader struct{ prose.Words }

// strength says how surely a clause gives the provision's actor.
type strength int

const (
	none strength = iota
	weak          // a subordinate clause, or a verb that only may bind
	sure
)

// Actor gives the first party that a provision binds or empowers, or nil if it names none.
func Actor(text []rune) *schemas.Actor {
	r := reader{prose.Split(text)}
	var best *party
	for i := range r.Words {
		if r.defines(i) || r.Starting(amending, i) > 0 {
			break
		}
		found, how := r.boundAt(i)
		if found == nil || how == none {
			continue
		}
		if best == nil || how == sure {
			best = found
		}
		if how == sure {
			break
		}
	}
	if best == nil {
		return nil
	}
	return r.actor(text, best)
}

func (r reader) actor(text []rune, p *party) *schemas.Actor {
	span := r.Span(p.start, p.end)
	span.End -= prose.FootnoteMark(r.Text(p.end - 1))
	return &schemas.Actor{Span: span, Text: tagging.Words(text, span), Type: p.kind}
}

// defines reports whether a word is the verb of a definition.
func (r reader) defines(i int) bool {
	switch r.At(i) {
	case "means":
		isNoun := r.At(i-1) == "by" || r.At(i+1) == "of" || modals[r.At(i+1)]
		explains := r.At(i-1) == "this" || r.At(i-1) == "which" || r.At(i-1) == "that"
		return i < definitionReach && !isNoun && !explains
	case "mean":
		return i < definitionReach && r.At(i-1) == "shall"
	case "meaning":
		return r.Has(have, i-3, i)
	}
	return false
}

var (
	have         = prose.SetOf("has have")
	dummySubject = prose.SetOf("it")
)

// boundAt gives the party that word i binds, if it is a verb that binds or empowers.
func (r reader) boundAt(i int) (*party, strength) {
	word := r.At(i)
	switch {
	case directing[word] && r.At(i-1) != "to" && r.At(i-1) != "not":
		return r.directed(i + 1), weakUnless(!relatives[r.At(i-1)] && !r.isInCondition(i))
	case r.Starting(empowering, i) > 0:
		return r.directed(i + r.Starting(empowering, i)), sure
	case r.Starting(dutyOf, i) > 0:
		return r.holderOfDuty(i), weak
	case advising[word] && r.At(i+1) == "that" && r.Has(dummySubject, i-4, i):
		return r.advised(i + 2), weak
	case judging[word] && r.At(i+1) == "for" && r.Has(dummySubject, i-6, i):
		return r.directed(i + 2), weak
	case r.Starting(restsWith, i) > 0 && r.Has(burdens, r.SentenceStart(i, definitionReach), i):
		return r.partyAt(i+2, len(r.Words)), sure
	case modals[word] && r.Text(i) != "May", futures[word]:
		return r.boundByModal(i)
	}
	how := r.bindsSubject(i)
	if how == none {
		return nil, none
	}
	found, inClause := r.subject(i)
	return found, min(how, inClause)
}

// holderOfDuty reads "it is the duty of the firm" and "The duties of the board include", which start at word i. A duty
// that a phrase only mentions, as in "without prejudice to the duty of the firm", binds nobody.
func (r reader) holderOfDuty(i int) *party {
	isStated := r.At(i) != "the" || r.HasCapital(i) || r.At(i-1) == "be" || r.Has(copulas, i-2, i)
	if !isStated {
		return nil
	}
	name := i + r.Starting(dutyOf, i)
	return cmp.Or(r.partyAt(name, len(r.Words)), r.opening(name, len(r.Words)))
}

func weakUnless(isSure bool) strength {
	if isSure {
		return sure
	}
	return weak
}

// bindsSubject is for a verb that is no modal: "is required to", "needs to", "commits an offence".
func (r reader) bindsSubject(i int) strength {
	next := r.mainVerb(i)
	switch word := r.At(i); {
	case copulas[word] && r.At(next) == "subject" && r.At(next+1) == "to":
		return weak
	case copulas[word]:
		isPassive := r.At(next+1) == "be" && prose.IsParticiple(r.At(next+2)) && !r.bindsAfterCopula(next+2)
		if r.bindsAfterCopula(next) || (r.At(next) == "to" && !isPassive) {
			return sure
		}
	case word == "need" || word == "needs":
		if r.At(i+1) == "to" || r.At(i+1) == "not" {
			return sure
		}
	case have[word] && r.At(next) == "been":
		if state := r.mainVerb(next); binding[r.At(state)] && r.At(state+1) == "to" {
			return weak
		}
	case holds[word]:
		return r.holdsPower(i)
	case word == "commits" && r.At(i+1) == "an", word == "hereby":
		return sure
	}
	return none
}

// holdsPower reads "has to", "has the right" and "bears the ultimate responsibility".
func (r reader) holdsPower(verb int) strength {
	object := r.Skip(determiners, verb+1)
	switch {
	case have[r.At(verb)] && r.At(verb+1) == "to", powers[r.At(object)]:
		return sure
	case powers[r.At(r.Skip(ofAPower, object))]:
		return weak
	}
	return none
}

var ofAPower = prose.SetOf("ultimate full overall primary sole final following key main legal roles and")

// bindsAfterCopula tells "entitled to demand", a power, from "entitled to leave" or "to a refund", which bind others.
func (r reader) bindsAfterCopula(i int) bool {
	if r.At(i) == "entitled" {
		return r.At(i+1) == "to" && acts[r.At(i+2)]
	}
	return binding[r.At(i)] || r.Starting(bindingPhrases, i) > 0
}

func (r reader) boundByModal(i int) (*party, strength) {
	verb := r.mainVerb(i)
	isAside := r.At(i-1) == "as" || (r.At(i-2) == "as" && r.At(i-1) == "you")
	if isAside || (r.Starting(defining, verb) > 0 && !futures[r.At(i)]) {
		return nil, none
	}
	how := weakUnless(modals[r.At(i)] && r.Starting(suggesting, verb) == 0)
	if r.At(verb) == "be" {
		state := r.mainVerb(verb)
		switch {
		case r.bindsAfterCopula(state), sentenced[r.At(state)]:
			how = sure
		case prose.IsParticiple(r.At(state)):
			return r.boundByPassive(i, state, how)
		case r.At(state) == ":", futures[r.At(i)] && r.At(state) != "subject":
			return nil, none
		case onlyPossible[r.At(i)] && r.At(state) != "subject" && r.At(state) != "able":
			return nil, none
		}
	}
	if r.Ending(neverAtAll, i) > 0 {
		return r.opening(i+1, len(r.Words)), how
	}
	found, inClause := r.subject(i)
	if found != nil && futures[r.At(i)] && r.isForecast(found, i, verb) {
		return nil, none
	}
	return found, min(how, inClause)
}

// isForecast tells "customers will notice" from "the bank will classify", which many regulators write for "shall".
func (r reader) isForecast(subject *party, future, verb int) bool {
	if acts[r.At(verb)] || r.At(verb) == "be" || r.bindsSubject(verb) == sure {
		return false
	}
	isBody := subject.kind == schemas.ActorFirm || subject.kind == schemas.ActorAuthority
	return r.At(future) != "will" || !isBody || subject.guessed || r.Has(foreseeing, future, verb+1)
}

func (r reader) boundByPassive(modal, participle int, how strength) (*party, strength) {
	if agent := r.agent(participle); agent != nil {
		if r.isRelative(modal) {
			return nil, none
		}
		return agent, how
	}
	subject, inClause := r.subject(modal)
	if inClause == sure && qualified[r.At(participle)] {
		return subject, weak // "A firm must be registered"
	}
	return nil, none
}

// mainVerb gives the word after an auxiliary, past adverbs and an aside: "shall, on request, not [give]".
func (r reader) mainVerb(auxiliary int) int {
	verb := r.skipAdverbs(auxiliary + 1)
	if r.At(verb) != "," {
		return verb
	}
	for end := verb + 1; end < verb+asideReach; end++ {
		if r.At(end) == "," {
			return r.skipAdverbs(end + 1)
		}
	}
	return verb
}

func (r reader) skipAdverbs(i int) int {
	const most = 4
	for range most {
		if isAdverb(r.At(i)) {
			i++
		}
		i += r.Starting(adverbials, i)
	}
	return i
}

func isAdverb(word string) bool {
	return adverbs[word] || (strings.HasSuffix(word, "ly") && !strings.HasSuffix(word, "ply"))
}

// directed reads the party of "requires firms to" or "requires that firms".
func (r reader) directed(i int) *party {
	if r.At(i) == "that" {
		return r.opening(i+1, len(r.Words))
	}
	found := r.partyAt(i, len(r.Words))
	if found == nil {
		return nil
	}
	if next := r.At(found.end); next == "to" || relatives[next] || next == "of" {
		return found
	}
	return nil
}

// advised reads the party after "it is advised that". In "that the customer policy is", no verb follows one.
func (r reader) advised(i int) *party {
	found := r.opening(i, len(r.Words))
	if found == nil {
		return nil
	}
	if verb := r.At(r.skipAdverbs(found.end)); acts[verb] || acts[strings.TrimSuffix(verb, "s")] {
		return found
	}
	return nil
}

// agent finds "by the firm" after a passive.
func (r reader) agent(participle int) *party {
	for i := participle + 1; i < participle+agentReach; i++ {
		word := r.At(i)
		isFrequency := word == "once" && (r.At(i-1) == "least" || r.At(i+1) == "a" || r.At(i+1) == "every")
		if stops[word] || relatives[word] || (subordinators[word] && !isFrequency) {
			break
		}
		// In "accepted on the documents provided by the client", the client is not the one who accepts.
		ofAnotherVerb := i > participle+3 && prose.IsParticiple(r.At(i-1)) && r.At(i-2) != "and"
		if word != "by" || ofAnotherVerb {
			continue
		}
		found := r.partyAt(i+1, len(r.Words))
		if found != nil && (!found.guessed || r.endsInInitials(found.end) || r.At(i+1) == "the") {
			return found
		}
	}
	return nil
}
