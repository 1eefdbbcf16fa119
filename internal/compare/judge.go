package compare

import (
	"slices"
	"strings"

	"regstream/internal/document"
	"regstream/internal/outline"
	"regstream/schemas"
)

// judge holds a new provision against the old text that it stands on.
func (a *alignment) judge(unit, ancestor int) Outcome {
	outcome, body := Outcome{Old: ancestor, New: unit, Source: ancestor}, a.now.body(unit)
	if body.len() == 0 || (ancestor < 0 && 2*a.now.matched(body) < body.len()) {
		if ancestor < 0 {
			outcome.Type = schemas.ChangeAdded
		}
		return outcome
	}
	before := a.footing(unit, ancestor)
	outcome.Source = int(a.old.tokens[before.from].unit)
	edits := slices.DeleteFunc(hunks(a.old.of(before), a.now.of(body)), func(h hunk) bool {
		// What is on a missing page is not known to be gone.
		first, last := h.gone.from == 0 && h.come.from == 0, h.gone.to == before.len() && h.come.to == body.len()
		if a.now.units[unit].Cut && (first || last) && h.come.len() <= 1 && h.gone.len() > h.come.len() {
			if gone := (stretch{before.from + h.gone.from, before.from + h.gone.to}); last {
				outcome.Unseen[1] = a.old.spell(stretch{gone.from + h.come.len(), gone.to}) // one token may be half a word
			} else {
				outcome.Unseen[0] = a.old.spell(stretch{gone.from, gone.to - h.come.len()})
			}
			return true
		}
		return a.same(before, body, h)
	})
	switch {
	case len(edits) > 0:
		outcome.Type = schemas.ChangeAmended
		outcome.Before, outcome.Diff = a.redline(unit, before, edits)
	case ancestor >= 0 && before.from == a.old.bodyOrWhole(ancestor).from && a.renumbered(ancestor, unit):
		outcome.Type = schemas.ChangeRenumbered
	}
	return outcome
}

// farApart is how many tokens may lie between two of a provision's partners, outside its ancestor.
const farApart = 600

// footing is the old text of a new provision: from its first partner to its last, and on through what has gone from
// the units at its ends.
func (a *alignment) footing(unit, ancestor int) stretch {
	body := a.now.bodyOrWhole(unit)
	partners := slices.DeleteFunc(slices.Clone(a.now.match[body.from:body.to]), func(partner int32) bool { return partner < 0 })
	if len(partners) == 0 && ancestor < 0 {
		return stretch{}
	} else if len(partners) == 0 {
		return a.old.bodyOrWhole(ancestor)
	}
	slices.Sort(partners)
	var best, group stretch
	var most, weight int
	for i, partner := range partners {
		at := int(partner)
		if i == 0 || (a.old.tokens[at].unit != a.old.tokens[group.to-1].unit && (at-group.to > farApart || a.takenBetween(group.to, at))) {
			group.from, weight = at, 0
		}
		if weight++; int(a.old.tokens[at].unit) == ancestor {
			weight += len(partners)
		}
		if group.to = at + 1; weight > most {
			best, most = group, weight
		}
	}
	if ancestor >= 0 && most <= len(partners) {
		return a.old.bodyOrWhole(ancestor)
	}
	first, last := a.old.bodyOrWhole(int(a.old.tokens[best.from].unit)), a.old.whole(int(a.old.tokens[best.to-1].unit))
	for best.from > first.from && !a.stayed(best.from-1, body.from-1, -1) {
		best.from--
	}
	for best.to < last.to && !a.stayed(best.to, body.to, 1) {
		best.to++
	}
	return best
}

func (s *side) bodyOrWhole(unit int) stretch {
	if body := s.body(unit); body.len() > 0 {
		return body
	}
	return s.whole(unit)
}

// takenBetween reports whether old text of the body between two places has gone to other provisions.
func (a *alignment) takenBetween(from, to int) bool {
	for i := from; i < to; i++ {
		if partner := a.old.match[i]; partner >= 0 && !a.old.tokens[i].soft && !a.now.tokens[partner].soft {
			return true
		}
	}
	return false
}

// stayed reports whether an old token is still beside a provision: its partner is the first of the body that has one,
// going from a place in the new text in a direction.
func (a *alignment) stayed(old, from, step int) bool {
	partner := int(a.old.match[old])
	if partner < 0 || a.now.tokens[partner].soft {
		return partner >= 0
	}
	for i := from; i >= 0 && i < len(a.now.tokens) && (i-from)*step < farApart; i += step {
		if i == partner {
			return true
		} else if a.now.match[i] >= 0 && !a.now.tokens[i].soft && !a.old.tokens[a.now.match[i]].soft {
			break
		}
	}
	return false
}

// same reports whether a hunk changes no word: it has other spaces, or what one version sets aside.
func (a *alignment) same(old, now stretch, h hunk) bool {
	gone, come := stretch{old.from + h.gone.from, old.from + h.gone.to}, stretch{now.from + h.come.from, now.from + h.come.to}
	if x, y := a.join(a.old.of(gone)), a.join(a.now.of(come)); x == y {
		return true
	}
	return a.firm(a.old, a.now, gone) == a.firm(a.now, a.old, come)
}

// firm is a stretch without the tokens that either version has set aside.
func (a *alignment) firm(s, other *side, r stretch) string {
	var tokens []token
	for i := r.from; i < r.to; i++ {
		partner := s.match[i]
		if !s.units[s.tokens[i].unit].Aside && (partner < 0 || !other.units[other.tokens[partner].unit].Aside) {
			tokens = append(tokens, s.tokens[i])
		}
	}
	text := a.join(tokens)
	if other.asides[text] && !s.asides[text] {
		return ""
	}
	return text
}

// renumbered reports whether a provision's number has changed in the text, and not only in how the outline was read.
func (a *alignment) renumbered(old, now int) bool {
	x, y := a.old.units[old], a.now.units[now]
	own := func(u document.Unit) string {
		marks, _ := outline.Marks(u.Text())
		return strings.TrimSuffix(strings.Join(marks, ""), ".")
	}
	switch {
	case x.Citation() == y.Citation():
		return false
	case !strings.HasSuffix(own(x), own(y)) && !strings.HasSuffix(own(y), own(x)):
		return true
	case x.Section == y.Section && len(x.Items) > 0 && len(x.Items) == len(y.Items) && slices.Equal(x.Items[:len(x.Items)-1], y.Items[:len(y.Items)-1]) && own(x) != "":
		return false // it has the same number of its own
	case x.Section != y.Section && x.Section != "" && y.Section != "":
		return !a.old.opens(old, y.Section) && !a.now.opens(now, x.Section)
	}
	return x.Section == y.Section && x.Annex == y.Annex && len(x.Items) == len(y.Items) && !a.old.opensItem(old, x.Items, y.Items) && !a.now.opensItem(now, y.Items, x.Items)
}

// opens reports whether a section's name stands between a unit and the start of the section that it was taken to be in.
func (s *side) opens(unit int, section string) bool {
	name := strings.ToLower(section)
	for i := unit; i >= 0 && s.units[i].Section == s.units[unit].Section; i-- {
		text := strings.ToLower(s.units[i].Text())
		if rest, ok := strings.CutPrefix(text, name); (ok && (rest == "" || rest[0] == ' ' || strings.HasPrefix(rest, ". "))) || strings.HasSuffix(text, ". "+name) {
			return true
		}
	}
	return false
}

// opensItem is the same for the first item at which two citations part.
func (s *side) opensItem(unit int, own, other []string) bool {
	n := 0
	for n < len(own)-1 && own[n] == other[n] {
		n++
	}
	for i := unit; i >= 0 && s.units[i].Section == s.units[unit].Section && len(s.units[i].Items) > n && s.units[i].Items[n] == own[n]; i-- {
		if text := " " + s.units[i].Text(); strings.Contains(text, ". "+other[n]+". ") || strings.Contains(text, ". ("+other[n]+") ") || strings.HasPrefix(text, " "+other[n]+". ") || strings.HasPrefix(text, " ("+other[n]+") ") {
			return true
		}
	}
	return false
}
