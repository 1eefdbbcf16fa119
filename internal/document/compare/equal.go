package compare

import (
	"slices"

	"regstream/schemas"
)

// pairEqualClauses pairs the clauses that have the same words and are in the same order, and numbers the gaps between
// them. Footnotes, notes and contents each have an order of their own.
func (a *Alignment) pairEqualClauses() {
	for _, role := range []string{"", schemas.RoleFootnote, schemas.RoleNote, schemas.RoleContents} {
		a.pairInOrder(a.old.withWords(role), a.now.withWords(role), 0)
	}
	for _, s := range []*side{a.old, a.now} {
		gap := 0
		for clause := range s.Clauses {
			if s.floats[clause] {
				s.gap[clause] = None
				continue
			}
			if kin := s.kin[clause]; kin != None && !s.other.floats[kin] {
				gap++
			}
			s.gap[clause] = gap
		}
	}
}

// withWords lists the asides of a role, or for "" the running text, without the clauses that are only a number.
func (s *side) withWords(role string) (clauses []int) {
	for i := range s.Clauses {
		wanted := s.Clauses[i].Role == role || (role == "" && !s.floats[i])
		if wanted && s.keys[i] != "" && s.kin[i] == None {
			clauses = append(clauses, i)
		}
	}
	return clauses
}

// keyOf gives what two clauses must share to be paired.
type keyOf func(s *side, clause int) string

func words(s *side, clause int) string { return s.keys[clause] }

func citedWords(s *side, clause int) string { return s.Clauses[clause].Citation + " " + s.keys[clause] }

// pairInOrder is a patience diff: clauses that each side has once are paired first, and then those between them.
func (a *Alignment) pairInOrder(old, now []int, depth int) {
	const deepest = 8
	if len(old) == 0 || len(now) == 0 {
		return
	}
	anchors := a.uniquePairs(old, now, words)
	if anchors == nil {
		anchors = a.uniquePairs(old, now, citedWords)
	}
	if anchors == nil || depth == deepest {
		a.pairCopies(old, now)
		return
	}
	var next run
	for i, inOrder := range heaviestChain(anchors) {
		if inOrder {
			anchor := anchors[i]
			a.pairInOrder(old[next.a:anchor.a], now[next.b:anchor.b], depth+1)
			a.pairClauses(old[anchor.a], now[anchor.b])
			next = run{a: anchor.a + 1, b: anchor.b + 1}
		}
	}
	a.pairInOrder(old[next.a:], now[next.b:], depth+1)
}

// uniquePairs gives the places in two lists of each key that both have once, and its number of tokens.
func (a *Alignment) uniquePairs(old, now []int, key keyOf) (pairs []run) {
	type sightings struct{ inOld, inNew, at int }
	seen := make(map[string]sightings, len(old))
	for i, clause := range old {
		own := key(a.old, clause)
		seen[own] = sightings{inOld: seen[own].inOld + 1, at: i}
	}
	for _, clause := range now {
		own := key(a.now, clause)
		if s, ok := seen[own]; ok {
			s.inNew++
			seen[own] = s
		}
	}
	for j, clause := range now {
		if s := seen[key(a.now, clause)]; s.inOld == 1 && s.inNew == 1 {
			pairs = append(pairs, run{s.at, j, a.now.body(clause).len()})
		}
	}
	return pairs
}

// pairCopies pairs clauses that only their order tells apart.
func (a *Alignment) pairCopies(old, now []int) {
	texts := lexicon{ids: map[string]int32{}}
	asTokens := func(s *side, clauses []int) []token {
		tokens := make([]token, len(clauses))
		for i, clause := range clauses {
			tokens[i].id = texts.id(s.keys[clause])
		}
		return tokens
	}
	for _, r := range shared(asTokens(a.old, old), asTokens(a.now, now)) {
		for i := range r.n {
			a.pairClauses(old[r.a+i], now[r.b+i])
		}
	}
}

// pairClauses makes kin of two clauses with the same words, and of the bare numbers that open their lines.
func (a *Alignment) pairClauses(old, now int) {
	a.pairAll(a.old.of(a.old.body(old)), a.now.of(a.now.body(now)))
	a.makeKin(old, now)
	for a.old.followsBareNumber(old) && a.now.followsBareNumber(now) {
		old--
		now--
		a.makeKin(old, now)
	}
}

func (s *side) followsBareNumber(clause int) bool {
	before := clause - 1
	return before >= 0 && s.Clauses[clause].Parent == before && s.keys[before] == "" && s.kin[before] == None
}

// makeKin also pairs the clauses' numbers, if they are the same.
func (a *Alignment) makeKin(old, now int) {
	a.old.kin[old] = now
	a.now.kin[now] = old
	x, y := a.old.number(old), a.now.number(now)
	if a.old.isUnpaired(x) && a.now.isUnpaired(y) && a.join(a.old.of(x)) == a.join(a.now.of(y)) {
		a.pairAll(a.old.of(x), a.now.of(y))
	}
}

// pairAll takes tokens that spell the same text. Those that are divided differently become quiet.
func (a *Alignment) pairAll(old, now []token) {
	a.pairShared(old, now, 1)
	a.old.silence(old)
	a.now.silence(now)
}

func (s *side) silence(tokens []token) {
	for _, t := range tokens {
		s.quiet[t.at] = s.match[t.at] == None
	}
}

// pairShared pairs what two lists share in runs of at least so many tokens.
func (a *Alignment) pairShared(old, now []token, least int) (paired bool) {
	for _, r := range shared(old, now) {
		if r.n < least {
			continue
		}
		paired = true
		for i := range r.n {
			a.old.pair(old[r.a+i].at, now[r.b+i].at)
		}
	}
	return paired
}

// pairMovedClauses pairs the equal clauses that are out of order, or that only one version takes for an aside.
func (a *Alignment) pairMovedClauses() {
	waiting, copies := map[string][]int{}, map[string]int{}
	for clause, key := range a.old.keys {
		copies[key]++
		if key != "" && a.old.isFree(clause) {
			waiting[key] = append(waiting[key], clause)
		}
	}
	for now, key := range a.now.keys {
		waiting[key] = dropWhile(waiting[key], func(old int) bool { return !a.old.isFree(old) })
		if len(waiting[key]) == 0 || !a.now.isFree(now) {
			continue
		}
		old := waiting[key][0]
		// A short item that many lists have is more likely deleted from one and added to another.
		isDistinct := copies[key] == 1 || a.now.body(now).len() >= shortestSought
		if a.old.floats[old] || a.now.floats[now] || (isDistinct && !a.isUnseen(old, now)) {
			a.pairClauses(old, now)
			a.pairNeighbours(old, now, 1)
			a.pairNeighbours(old, now, -1)
		}
	}
}

func dropWhile(clauses []int, drops func(int) bool) []int {
	for len(clauses) > 0 && drops(clauses[0]) {
		clauses = clauses[1:]
	}
	return clauses
}

// pairNeighbours pairs the equal clauses that have moved along with two.
func (a *Alignment) pairNeighbours(old, now, step int) {
	for {
		old += step
		now += step
		if min(old, now) < 0 || old == len(a.old.keys) || now == len(a.now.keys) {
			return
		}
		if a.old.keys[old] == "" || a.old.keys[old] != a.now.keys[now] || !a.old.isFree(old) || !a.now.isFree(now) {
			return
		}
		a.pairClauses(old, now)
	}
}

// A clause of fewer tokens is looked for only in its own gap.
const shortestSought = 6

// seek looks for clauses, whole, inside the other side's unpaired text, where paragraphs were split or merged.
func (s *side) seek() {
	var sought []int
	for clause := range s.Clauses {
		if s.body(clause).len() >= 2 && s.isFree(clause) && !s.isContents(clause) {
			sought = append(sought, clause)
		}
	}
	if sought == nil {
		return
	}
	places := s.other.unpairedPlaces()
	slices.SortStableFunc(sought, func(x, y int) int { return s.body(y).len() - s.body(x).len() })
	for _, clause := range sought {
		gaps := []int{s.gap[clause]}
		if s.body(clause).len() >= shortestSought {
			gaps = append(gaps, None)
			if s.floats[clause] {
				gaps = append(gaps, anyGap)
			}
		}
		for _, gap := range gaps {
			if s.find(s.whole(clause), gap, places) || s.find(s.body(clause), gap, places) {
				break
			}
		}
	}
}

// place is two tokens in a row, in a gap. The gap of an aside is None.
type place struct {
	gap           int
	first, second int32
}

const anyGap = -2

func (s *side) unpairedPlaces() map[place][]int {
	places := map[place][]int{}
	for at := range len(s.tokens) - 1 {
		if !s.differs(at) || !s.differs(at+1) || s.isContents(s.clauseOf(at)) {
			continue
		}
		for _, gap := range []int{s.gap[s.clauseOf(at)], anyGap} {
			key := place{gap, s.tokens[at].id, s.tokens[at+1].id}
			places[key] = append(places[key], at)
		}
	}
	return places
}

// find pairs a stretch with its first unpaired copy in a gap of the other side.
func (s *side) find(r stretch, gap int, places map[place][]int) bool {
	if !s.isUnpaired(r) {
		return false
	}
	// Its rarest two tokens say where to look.
	tokens, offset := s.of(r), 0
	var candidates []int
	for i := range len(tokens) - 1 {
		own := places[place{gap, tokens[i].id, tokens[i+1].id}]
		if own == nil {
			return false
		}
		if i == 0 || len(own) < len(candidates) {
			candidates, offset = own, i
		}
	}
	for _, at := range candidates[:min(len(candidates), commonPair)] {
		there := stretch{at - offset, at - offset + r.len()}
		if there.from < 0 || there.to > len(s.other.tokens) {
			continue
		}
		if slices.EqualFunc(tokens, s.other.of(there), sameKey) && s.other.isUnpaired(there) {
			for i, t := range tokens {
				s.pair(t.at, int32(there.from+i))
			}
			return true
		}
	}
	return false
}

func sameKey(x, y token) bool { return x.id == y.id }
