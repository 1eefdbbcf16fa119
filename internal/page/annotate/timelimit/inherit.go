package timelimit

import (
	"regstream/internal/page/annotate/prose"
	"regstream/schemas"
)

// inheritedRelation is for a period whose governor stands apart from it: "within— (a) 21 days; or (b) 28 days" and
// "within such period, not exceeding 60 days".
func (r reader) inheritedRelation(s setting) string {
	const reach = 60
	isItem := r.isBracketedNumber(s.lead - 3)
	isAside := s.upper && r.At(s.lead-1) == ","
	if isAside && r.At(s.lead-4) == "within" && nouns[r.At(s.lead-2)] {
		return schemas.RelationWithin
	}
	for at := s.lead - 3; isItem && at > r.SentenceStart(s.lead, reach); at-- {
		if r.At(at) != "(" || !firstItems[r.At(at+1)] || !r.isBracketedNumber(at) {
			continue
		}
		lead := at
		if !r.IsWord(lead - 1) {
			lead--
		}
		lead -= r.Ending(oneOf, lead)
		switch {
		case r.Ending(deadlineWords, lead) > 0:
			return schemas.RelationWithin
		case r.At(lead-1) == "for":
			return schemas.RelationFor
		}
	}
	return ""
}

var (
	firstItems = prose.SetOf("a i 1")
	oneOf      = prose.PhrasesOf("the earlier of, the later of, the earliest of, the latest of, the longer of")
)
