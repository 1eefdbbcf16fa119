package index

import (
	"slices"
	"strings"

	"regstream/internal/index/terms"
	"regstream/schemas"
)

// addParties takes those that a provision binds beside its actor.
func (f *facets) addParties(p *schemas.Provision, others []Party, o *outline) {
	if p.Actor == nil {
		return
	}
	for _, party := range append([]Party{{p.Actor.Text, p.Actor.Type, p.Actor.Covers}}, others...) {
		f.add(facetActorType, party.Type)
		f.addPairs(party.Text)
		for _, name := range party.Covers {
			f.addPairs(name)
			f.addSingleWords(name, party.Type)
		}
		for _, member := range o.membersOf(party) {
			f.addSingleWords(member.Text, member.Type)
		}
	}
}

func (f *facets) addPairs(name string) {
	stems := terms.Keywords(name)
	for i := 1; i < len(stems); i++ {
		f.add(facetActor, stems[i-1], stems[i])
	}
}

func (f *facets) addSingleWords(name, actorType string) {
	stems := terms.Keywords(name)
	for i, stem := range stems {
		if !isMisleading(stems, i, actorType) {
			f.add(facetActor, stem)
		}
	}
}

// isMisleading reports whether one word of a party's name would pass it off as another: a non-bank is no bank, and a
// duty on banks is not one on the central bank.
func isMisleading(stems []string, i int, actorType string) bool {
	before := ""
	if i > 0 {
		before = stems[i-1]
	}
	isCentral := actorType == schemas.ActorAuthority || before == "central" || before == "reserv"
	return before == "non" || (stems[i] == "bank" && isCentral)
}

// otherNamesForBank are what the laws of the EU, the US and Australia call one.
var otherNamesForBank = []string{"credit institution", "depository institution", "deposit-taking institution"}

func actorMatch(name string) match {
	stems := terms.Keywords(name)
	if slices.Equal(stems, []string{"bank"}) {
		return anyOf(has(facetActor, "bank"), anyMatch(otherNamesForBank, actorMatch))
	}
	if len(stems) < 2 {
		return anyOf(has(facetActor, stems...), has(facetActorType, strings.ToLower(name)))
	}
	var pairs []match
	for i := range stems[1:] {
		pairs = append(pairs, has(facetActor, stems[i], stems[i+1]))
	}
	return allOf(pairs...)
}
