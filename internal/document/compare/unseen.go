package compare

import (
	"slices"
	"strings"

	"regstream/schemas"
)

// Unseen is old text that the new version doesn't show, and that could stand on a page which it lacks.
type Unseen struct {
	// Clauses lists the old clauses that would stand before each new clause, or at the end for the number of clauses.
	Clauses map[int][]int
	// Heads and Tails have the words with which a new clause would begin on a missing page, or go on.
	Heads, Tails map[int]Words
}

// Words is a part of an old clause's text.
type Words struct {
	Clause int
	Text   string
	// Replaces is how many bytes at the new clause's edge the text stands in for, since a page can end in half a word.
	Replaces int
}

// Unseen finds the old text that has a missing page between the text before it and the text after it.
func (a *Alignment) Unseen() Unseen {
	u := Unseen{Clauses: map[int][]int{}, Heads: map[int]Words{}, Tails: map[int]Words{}}
	pages := map[int]bool{} // of the old version, that have unseen text
	for gap := range a.gaps() {
		next := a.missingIn(gap)
		if next == None {
			continue
		}
		for _, old := range a.old.goneIn(gap.gone) {
			u.Clauses[next] = append(u.Clauses[next], old)
			for _, part := range a.old.Clauses[old].Parts {
				pages[part.PageNumber] = true
			}
		}
		a.findCuts(gap, &u)
	}
	for _, page := range a.now.Missing {
		pages[page] = true
	}
	a.addAsides(&u, pages)
	return u
}

// missingIn gives the first new clause after the missing pages in a gap, which may be the number of clauses, or None.
func (a *Alignment) missingIn(gap hunk) int {
	first, last, lacked := 0, len(a.now.Clauses), 0
	if gap.come.from > 0 {
		first = a.now.clauseOf(gap.come.from - 1)
		lacked = a.now.Clauses[first].MissingBefore
	}
	if gap.come.to < len(a.now.tokens) {
		last = a.now.clauseOf(gap.come.to)
	}
	end := first
	for clause := first; clause <= last && clause < len(a.now.Clauses); clause++ {
		if a.now.Clauses[clause].Role == schemas.RoleFootnote {
			continue
		}
		if a.now.Clauses[clause].MissingBefore != lacked {
			return clause
		}
		end = clause + 1
	}
	if last == len(a.now.Clauses) && lacked != a.now.Lacks {
		return end
	}
	return None
}

// goneIn lists the clauses in a stretch of which nothing is on the other side. Footnotes have no place in the order.
func (s *side) goneIn(r stretch) (clauses []int) {
	for _, t := range s.of(r) {
		clause := int(t.clause)
		if int(t.at) == s.first[clause] && s.isFree(clause) && s.Clauses[clause].Role != schemas.RoleFootnote {
			clauses = append(clauses, clause)
		}
	}
	return clauses
}

// findCuts finds the rest of the clauses that run into a gap with missing pages.
func (a *Alignment) findCuts(gap hunk, u *Unseen) {
	if gap.come.from > 0 {
		old, now := a.old.clauseOf(gap.gone.from-1), a.now.clauseOf(gap.come.from-1)
		gone := stretch{gap.gone.from, min(gap.gone.to, a.old.whole(old).to)}
		come := stretch{gap.come.from, a.now.whole(now).to}
		if come.len() <= 1 && gone.len() > come.len() && a.now.touchesMissing(now, 1) {
			replaces := len(a.now.spell(a.now.of(come)))
			u.Tails[now] = Words{old, a.old.spell(a.old.of(gone)), max(replaces-1, 0)}
			gap.gone.from = gone.to
		}
	}
	if gap.come.to == len(a.now.tokens) {
		return
	}
	old, now := a.old.clauseOf(gap.gone.to), a.now.clauseOf(gap.come.to)
	gone := stretch{max(gap.gone.from, a.old.whole(old).from), gap.gone.to}
	come := stretch{a.now.whole(now).from, gap.come.to}
	if come.len() <= 1 && gone.len() > come.len() && a.now.touchesMissing(now, -1) {
		u.Heads[now] = Words{old, a.old.spell(a.old.of(gone)), len(a.now.spell(a.now.of(come)))}
	}
}

// touchesMissing reports whether no running text comes between a clause and a missing page, in a direction.
func (s *side) touchesMissing(clause, step int) bool {
	lacked := s.Clauses[clause].MissingBefore
	for next := clause + step; next >= 0 && next < len(s.Clauses); next += step {
		paired, differing := s.count(s.whole(next))
		if !s.floats[next] && paired+differing > 0 {
			return s.Clauses[next].MissingBefore != lacked
		}
	}
	if step < 0 {
		return lacked > 0
	}
	return lacked != s.Lacks
}

// addAsides adds the old footnotes that are gone from some pages, each after the one that it followed.
func (a *Alignment) addAsides(u *Unseen, pages map[int]bool) {
	isFootnote := func(s *side, clause int) bool { return s.Clauses[clause].Role == schemas.RoleFootnote }
	next := len(a.now.Clauses)
	for next > 0 && isFootnote(a.now, next-1) {
		next--
	}
	for old := range a.old.Clauses {
		if !isFootnote(a.old, old) {
			continue
		}
		if heir := a.old.kin[old]; heir != None && isFootnote(a.now, heir) {
			next = heir + 1
		}
		onPage := slices.ContainsFunc(
			a.old.Clauses[old].Parts,
			func(p schemas.Part) bool { return pages[p.PageNumber] },
		)
		if onPage && a.old.isFree(old) {
			u.Clauses[next] = append(u.Clauses[next], old)
		}
	}
}

// isUnseen is true of an old clause that was on pages which the new version lacks. It is most likely still there, so a
// new clause that is like it but has another citation is another clause.
func (a *Alignment) isUnseen(old, now int) bool {
	x, y := &a.old.Clauses[old], &a.now.Clauses[now]
	if len(a.now.Missing) == 0 || len(x.Parts) == 0 || x.Citation == y.Citation {
		return false
	}
	return !slices.ContainsFunc(x.Parts, func(part schemas.Part) bool {
		_, isMissing := slices.BinarySearch(a.now.Missing, part.PageNumber)
		return !isMissing
	})
}

// spell gives the text of tokens, each up to the next. A clause's last token is followed by a space.
func (s *side) spell(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		own := s.Clauses[t.clause].Text
		start := int(t.start)
		if int(t.at) == s.first[t.clause] {
			start = 0
		}
		if next := int(t.at) + 1; next < s.first[t.clause+1] {
			text.WriteString(own[start:s.tokens[next].start])
		} else {
			text.WriteString(own[start:] + " ")
		}
	}
	return text.String()
}
