package index

import (
	"slices"
	"strings"

	"regstream/internal/index/terms"
	"regstream/schemas"
)

func (f *facets) addActor(actor *schemas.Actor) {
	f.add(facetActorType, actor.Type)
	for _, name := range append([]string{actor.Text}, actor.Covers...) {
		stems := terms.Keywords(name)
		for i, stem := range stems {
			if i > 0 {
				f.add(facetActor, stems[i-1], stem)
			}
			if !isMisleading(stems, i, actor.Type) {
				f.add(facetActor, stem)
			}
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
