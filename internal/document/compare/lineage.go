package compare

import (
	"cmp"
	"slices"
)

// findKin pairs clauses one to one by the words that they share, so that ids can be handed down.
func (a *Alignment) findKin() {
	type link struct{ old, now, weight int }
	var links []link
	for now := range a.now.Clauses {
		if a.now.kin[now] != None {
			continue
		}
		r, common := a.now.wordsOrNumber(now), map[int]int{}
		for at := r.from; at < r.to; at++ {
			common[a.now.partnerClause(at)]++
		}
		for old, tokens := range common {
			if old == None || a.old.kin[old] != None || (a.old.keys[old] == "") != (a.now.keys[now] == "") {
				continue
			}
			if weight := a.kinship(old, now, tokens); weight > 0 {
				links = append(links, link{old, now, weight})
			}
		}
	}
	slices.SortFunc(links, func(x, y link) int { return cmp.Or(y.weight-x.weight, x.now-y.now, x.old-y.old) })
	for _, l := range links {
		if a.old.kin[l.old] == None && a.now.kin[l.now] == None {
			a.old.kin[l.old] = l.now
			a.now.kin[l.now] = l.old
		}
	}
}

func (s *side) wordsOrNumber(clause int) stretch {
	if body := s.body(clause); body.len() > 0 {
		return body
	}
	return s.number(clause)
}

// kinship weighs the claim of two clauses that share so many tokens. Of a clause that is now two, the half that starts
// as it did is its heir.
func (a *Alignment) kinship(old, now, tokens int) int {
	const favoured = 4
	x, y := a.old.wordsOrNumber(old), a.now.wordsOrNumber(now)
	name := a.now.name(now)
	sameName := name != "" && name == a.old.name(old)
	switch {
	case !sameName && 4*tokens < min(x.len(), y.len()):
		return 0
	case a.old.partnerClause(x.from) == now && a.now.partnerClause(y.from) == old:
		return favoured * max(tokens, x.len(), y.len())
	case sameName:
		return favoured * tokens
	}
	return tokens
}

// findRewritten pairs the clauses that were written anew under the same number, or with no number in the same place.
func (a *Alignment) findRewritten() {
	olds, news := a.old.freeByName(), a.now.freeByName()
	for name, now := range news {
		if old := olds[name]; len(old) == 1 && len(now) == 1 {
			a.makeKin(old[0], now[0])
		}
	}
	for gap := range a.gaps() {
		old, now := a.old.freeIn(gap.gone), a.now.freeIn(gap.come)
		if len(old) != len(now) || a.missingIn(gap) != None {
			continue
		}
		for i := range now {
			x, y := &a.old.Clauses[old[i]], &a.now.Clauses[now[i]]
			isBare := a.old.keys[old[i]] == "" && a.now.keys[now[i]] == ""
			if isBare || (x.Role == y.Role && x.Name == y.Name && x.Term() == y.Term()) {
				a.makeKin(old[i], now[i])
			}
		}
	}
	for now, old := range a.now.kin {
		if old != None {
			a.makeKin(old, now)
		}
	}
}

// findRewrittenAsides pairs the notes and entries with no number that follow the same clause.
func (a *Alignment) findRewrittenAsides() {
	for now := 1; now < len(a.now.Clauses); now++ {
		old := a.now.kin[now-1] + 1
		if old == 0 || old == len(a.old.Clauses) || !a.now.floats[now] || !a.now.isFree(now) || !a.old.isFree(old) {
			continue
		}
		x, y := &a.old.Clauses[old], &a.now.Clauses[now]
		areAlike := x.Role == y.Role && x.Name == y.Name && !x.Stray && !y.Stray
		if areAlike && (!a.now.isContents(now) || a.areSuspect(old, now)) {
			a.makeKin(old, now)
		}
	}
}

// findRetitled pairs the first entry of the contents with the clause that is now in its place. The tree takes it for
// a heading once its words have changed.
func (a *Alignment) findRetitled() {
	for old := range len(a.old.Clauses) - 1 {
		now := a.old.kin[old+1] - 1
		if now >= 0 && a.old.suspect[old] && a.old.isFree(old) && a.now.isFree(now) {
			a.makeKin(old, now)
		}
	}
}

// freeByName lists the free clauses that have a number or a term of their own.
func (s *side) freeByName() map[string][]int {
	clauses := map[string][]int{}
	for clause := range s.Clauses {
		c := &s.Clauses[clause]
		if s.isFree(clause) && !s.floats[clause] && (c.Number != "" || c.Term() != "") {
			clauses[s.name(clause)] = append(clauses[s.name(clause)], clause)
		}
	}
	return clauses
}

// freeIn lists the free clauses of the running text that end in a stretch and have something that differs.
func (s *side) freeIn(r stretch) (clauses []int) {
	for _, t := range s.of(r) {
		clause := int(t.clause)
		isLast := int(t.at) == s.first[clause+1]-1
		if isLast && s.differs(int(t.at)) && !s.floats[clause] && s.isFree(clause) {
			clauses = append(clauses, clause)
		}
	}
	return clauses
}
