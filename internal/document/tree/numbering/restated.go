package numbering

import (
	"unicode"
	"unicode/utf8"

	"regstream/internal/document/tree/passage"
)

// A line may spell out its whole path, as "(b)(2)" does after "(b)(1)". Its first numbers then only restate levels that
// are open, and its last is the one that counts.

// mayRestate is true of a text's first passage if that is a number with no words, and another comes after it on its
// line. A sentence that runs on after them, as in "(b)(2) is met", shows a reference.
func mayRestate(text []*passage.Passage) bool {
	last := 0
	for last+1 < len(text) && text[last+1].Inline && text[last].Opening() == "" {
		last++
	}
	if last == 0 || text[0].Evidence != passage.Likely || text[0].Mark.Unit.Class != 0 {
		return false
	}
	first, _ := utf8.DecodeRuneInString(text[last].Opening())
	return unicode.IsUpper(first)
}

// restate offers the candidate as the number of an open level again.
func (s *search) restate(from *state, open *level) {
	if s.mayRestate && open.mark.Name == s.mark.Name && open.mark.Form == s.mark.Form {
		s.offer(move{from: from, cost: costToRestate, restated: open})
	}
}

// expandRestated offers every move for a number that follows a restated one, and so is in that level.
func (s *search) expandRestated(from *state) {
	s.offer(move{from: from, cost: costStatedAsText})
	var child *level // the open one
	for l := from.last; l != from.restated; l = l.parent {
		child = l
	}
	s.open(from, from.restated, child, 0)
	if child != nil {
		s.restate(from, child)
		s.follow(from, child, 0)
	}
}
