// Package duties reads what a search needs to know of a provision beyond its own fields: whom else it binds, and
// which of its time limits are deadlines.
package duties

import (
	"strings"

	"regstream/internal/page/annotate/duty"
	"regstream/internal/page/annotate/prose"
	"regstream/schemas"
)

var (
	modals = prose.SetOf("shall must should may can cannot")
	// An authority passes a duty on with these: "shall require firms to", "shall prohibit firms from".
	compelling = prose.SetOf("require oblige compel direct order instruct prohibit forbid allow permit")
	// And with these before "that": "shall ensure that firms".
	securing = prose.SetOf("require ensure provide stipulate prescribe")
	// A clause that opens with one of these has its subject later.
	conditions = prose.SetOf("where when whenever if before after once unless in for with upon on as")
	copulas    = prose.SetOf("is are")
	// What follows a party that is only given something: "shall ensure that firms have access".
	receiving = prose.PhrasesOf(`have access, has access, have the right, has the right, have a right, has a right,
		receive, receives, benefit, benefits, enjoy, enjoys`)
	afterSubject = prose.SetOf("which that who of in to from referred , (")
	beforeObject = prose.SetOf("a an the its")
	// These may stand just before the verb of a sentence's actor, beside a modal.
	beforeVerb = prose.SetOf(", ) : — and or to also")
	commas     = prose.SetOf(",")
)

// Parties gives all that a provision binds or empowers, beginning with its actor. The others are the actors of its
// later sentences, and those to whom an authority is to pass a duty on, as in "Member States shall ensure that firms
// report". They have a text and a type only, and one may come twice.
func Parties(p *schemas.Provision) []*schemas.Actor {
	var all []*schemas.Actor
	add := func(party *schemas.Actor) {
		if party != nil {
			all = append(all, party)
		}
	}
	add(p.Actor)
	if p.Actor == nil || len(p.Amends) > 0 { // it binds nobody, or has the words of another instrument
		return all
	}
	for _, sentence := range sentencesOf(p) {
		actor := p.Actor
		if !holds(sentence.Span, p.Actor.Span) {
			actor = duty.Actor(sentence.text)
			add(actor)
		}
		if actor != nil && actor.Type == schemas.ActorAuthority {
			for _, party := range newReader(sentence.text).passedOn() {
				add(party)
			}
		}
	}
	return all
}

type sentence struct {
	schemas.Span
	text []rune
}

// sentencesOf takes a provision for one sentence if it has none.
func sentencesOf(p *schemas.Provision) []sentence {
	text := []rune(p.Text)
	whole := schemas.Span{End: len(text)}
	var all []sentence
	for _, span := range p.Sentences {
		if holds(whole, span) {
			all = append(all, sentence{span, text[span.Start:span.End]})
		}
	}
	if all == nil {
		return []sentence{{whole, text}}
	}
	return all
}

func holds(outer, inner schemas.Span) bool {
	return outer.Start <= inner.Start && inner.Start <= inner.End && inner.End <= outer.End
}

// reader is a sentence's words.
type reader struct {
	prose.Words
	text []rune
}

func newReader(text []rune) reader { return reader{prose.Split(text), text} }

// A party and its verb are looked for in so many words.
const reach = 80

// between gives the text from one word up to another.
func (r reader) between(start, end int) string {
	end = min(end, len(r.Words))
	if start >= end {
		return ""
	}
	span := r.Span(start, end)
	return string(r.text[span.Start:span.End])
}

// passedOn gives the parties that the sentence's actor is to bind. Some may be nil.
func (r reader) passedOn() (parties []*schemas.Actor) {
	for i := range r.Words {
		switch word := r.At(i); {
		case !securing[word] && !compelling[word], !r.isMainVerb(i):
		case securing[word] && r.At(r.afterAside(i+1)) == "that":
			parties = append(parties, r.boundInClause(r.afterAside(i+1)+1))
		case compelling[word]:
			party, _ := r.subjectAt(r.afterAside(i + 1))
			parties = append(parties, party)
		}
	}
	return parties
}

// isMainVerb tells "shall, on request, require" from "in order", "shall not require" and "laws that require".
func (r reader) isMainVerb(i int) bool {
	return modals[r.At(i-1)] || (beforeVerb[r.At(i-1)] && r.Has(modals, i-reach, i))
}

// afterAside passes over ", where applicable," if that starts at a word.
func (r reader) afterAside(i int) int {
	for end := i + 1; r.At(i) == "," && end < i+reach; end++ {
		if r.At(end) == "," {
			return end + 1
		}
	}
	return i
}

// boundInClause gives the party that is bound by the clause which starts at a word, after "that".
func (r reader) boundInClause(start int) *schemas.Actor {
	if r.At(start) != "," && !conditions[r.At(start)] {
		return r.boundAt(start)
	}
	// The subject follows the comma that ends the condition, or "it" stands for that of the condition.
	for i := start + 1; i < start+reach; i++ {
		if r.At(i) != "," {
			continue
		}
		if next := r.At(i + 1); next == "it" || next == "they" {
			return r.boundAt(r.Skip(conditions, r.Skip(commas, start)))
		}
		if party := r.boundAt(i + 1); party != nil {
			return party
		}
	}
	return nil
}

// boundAt reads a clause such as "firms keep records" or "records are kept by firms" as if it had "shall".
func (r reader) boundAt(start int) *schemas.Actor {
	party, verb := r.subjectAt(start)
	if party != nil && !copulas[r.At(verb)] && !modals[r.At(verb)] {
		if r.Starting(receiving, verb) > 0 {
			return nil
		}
		return party
	}
	for verb = start; verb < start+reach && r.IsWord(verb); verb++ {
		switch {
		case modals[r.At(verb)]:
			return duty.Actor([]rune(r.between(start, verb+reach)))
		case copulas[r.At(verb)]:
			return duty.Actor([]rune(r.between(start, verb) + " shall be " + r.between(verb+1, verb+reach)))
		}
	}
	return nil
}

// subjectAt gives the party, or the list of parties, whose name starts at a word, and the word after that.
func (r reader) subjectAt(start int) (party *schemas.Actor, next int) {
	const longest = 10 // words
	for end := start + 1; end <= start+longest && !modals[r.At(end-1)] && !copulas[r.At(end-1)]; end++ {
		// The annotator knows a subject by its verb, so it is given one.
		name := r.between(start, end)
		longer := duty.Actor([]rune("It requires that " + name))
		if longer != nil && strings.HasSuffix(name, longer.Text) {
			party, next = longer, end
		}
	}
	if party == nil || !r.endsSubject(next) {
		return nil, start
	}
	return party, next
}

// endsSubject reports whether a party's name, which ends before a word, is a whole subject. In "bank accounts are" and
// "customer due diligence", it only describes a thing.
func (r reader) endsSubject(i int) bool {
	isPlural := strings.HasSuffix(r.At(i-1), "s")
	isVerbInS := strings.HasSuffix(r.At(i), "s") && !copulas[r.At(i+1)] && r.At(i+1) != "of"
	return isPlural || isVerbInS || afterSubject[r.At(i)] || modals[r.At(i)] || beforeObject[r.At(i+1)]
}
