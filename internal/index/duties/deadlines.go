package duties

import (
	"regexp"

	"regstream/internal/page/annotate/duty"
	"regstream/internal/page/annotate/prose"
	"regstream/schemas"
)

var (
	// The first release stored no relation, so its deadlines are known by their words.
	startsAsDeadline = regexp.MustCompile(`(?i)^(?:within|not? later than)\b`)
	// A limit with none of these names a day, as "on the twentieth day" and "30 days after" do.
	namesLastDay = regexp.MustCompile(`(?i)\b(?:within|later than|latest|by|before)\b`)
	// These happen on a day, with nobody doing anything.
	happenings = prose.PhrasesOf(`into force, into effect, into operation, take effect, takes effect, have effect,
		has effect, effective, apply, applies, applicable, expire, expires, lapse, lapses, end, ends, begin, begins,
		commence, commences, cease, ceases, repealed, deemed`)
)

// IsDeadline reports whether one of a provision's time limits is for something that must be done, or may be. The day on
// which a law starts or an order lapses is not.
func IsDeadline(p *schemas.Provision, limit schemas.TimeLimit) bool {
	isWithin := limit.Relation == schemas.RelationWithin
	if limit.Relation == "" {
		isWithin = startsAsDeadline.MatchString(limit.Text)
	}
	if !isWithin {
		return false
	}
	for _, s := range sentencesOf(p) {
		if !holds(s.Span, limit.Span) {
			continue
		}
		if !namesLastDay.MatchString(limit.Text) && endsInHappening(s.text[:limit.Start-s.Start]) {
			return false
		}
		if p.Kind == "scope" || p.Kind == "definition" {
			return hasDuty(s.text, limit.Start-s.Start)
		}
	}
	return true
}

// endsInHappening is true of "shall enter into force", and of "shall be deemed to have been received".
func endsInHappening(text []rune) bool {
	const reach = 6
	words := prose.Split(text)
	for i := len(words) - 1; i >= len(words)-reach && words.IsWord(i) && !modals[words.At(i)]; i-- {
		if words.Starting(happenings, i) > 0 {
			return true
		}
	}
	return false
}

// hasDuty reports whether a sentence binds a party, or the item of its list that has an offset does.
func hasDuty(sentence []rune, at int) bool {
	item := at
	for item > 0 && sentence[item-1] != ';' {
		item--
	}
	return duty.Actor(sentence[item:]) != nil || duty.Actor(sentence) != nil
}
