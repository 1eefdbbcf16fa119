package compare

import "iter"

// heaviestChain takes runs in the order of b. It chooses those that are in the order of a too, and have the greatest
// sum of n.
func heaviestChain(runs []run) (chosen []bool) {
	type chain struct{ weight, last int }
	size := 0
	for _, r := range runs {
		size = max(size, r.a+2)
	}
	ends := make([]chain, size) // a Fenwick tree of the heaviest chain that ends before each a
	before := make([]int, len(runs))
	best := chain{last: None}
	for i, r := range runs {
		own := chain{last: None}
		for at := r.a; at > 0; at -= at & -at {
			if ends[at].weight > own.weight {
				own = ends[at]
			}
		}
		before[i] = own.last
		own = chain{own.weight + r.n, i}
		for at := r.a + 1; at < size; at += at & -at {
			if own.weight > ends[at].weight {
				ends[at] = own
			}
		}
		if own.weight > best.weight {
			best = own
		}
	}
	chosen = make([]bool, len(runs))
	for i := best.last; i != None; i = before[i] {
		chosen[i] = true
	}
	return chosen
}

// runs gives the paired stretches of the running text, each within one clause on either side, in the new order.
func (a *Alignment) runs() (all []run) {
	for at, partner := range a.now.match {
		if partner == None {
			continue
		}
		old, now := a.old.clauseOf(int(partner)), a.now.clauseOf(at)
		if a.old.floats[old] || a.now.floats[now] {
			continue
		}
		goesOn := at > a.now.first[now] && int(partner) > a.old.first[old] && a.now.match[at-1] == partner-1
		if goesOn {
			all[len(all)-1].n++
		} else {
			all = append(all, run{int(partner), at, 1})
		}
	}
	return all
}

// untangle leaves the running text's pairs in one order, apart from the clauses that have moved whole. Any other text
// that has moved counts as deleted and inserted.
func (a *Alignment) untangle() {
	const kinWeight = 4
	var runs, weighed []run
	for _, r := range a.runs() {
		old, now := a.old.clauseOf(r.a), a.now.clauseOf(r.b)
		if a.crossesNumber(old, now) {
			a.now.unpair(stretch{r.b, r.b + r.n})
			continue
		}
		runs = append(runs, r)
		if a.now.kin[now] == old {
			r.n *= kinWeight
		}
		weighed = append(weighed, r)
	}
	inOrder := heaviestChain(weighed)
	stays := make([]bool, len(a.now.Clauses))
	for i, r := range runs {
		now := a.now.clauseOf(r.b)
		stays[now] = stays[now] || (inOrder[i] && a.now.kin[now] == a.old.clauseOf(r.a))
	}
	for i, r := range runs {
		old, now := a.old.clauseOf(r.a), a.now.clauseOf(r.b)
		switch {
		case inOrder[i]:
		case a.now.kin[now] == old && !stays[now]:
			a.old.moved[old] = true
			a.now.moved[now] = true
		default:
			a.now.unpair(stretch{r.b, r.b + r.n})
		}
	}
}

// crossesNumber reports whether words that went from one clause to another passed a number that both versions have.
func (a *Alignment) crossesNumber(old, now int) bool {
	ancestor := a.now.kin[now]
	if ancestor == old || ancestor == None || a.old.kin[old] == None {
		return false
	}
	later := max(old, ancestor)
	number := a.old.Clauses[later].Name
	return number != "" && number == a.now.Clauses[a.old.kin[later]].Name
}

// isFixed is true of a new token of the running text that has a partner in the same order.
func (a *Alignment) isFixed(at int) bool {
	old, now := a.now.partnerClause(at), a.now.clauseOf(at)
	if old == None || a.old.floats[old] || a.now.floats[now] {
		return false
	}
	return !a.now.moved[now] || a.now.kin[now] != old
}

// gaps gives what lies between the fixed tokens, wherever either side has something. The pairs must be in one order.
func (a *Alignment) gaps() iter.Seq[hunk] {
	return func(yield func(hunk) bool) {
		var gap hunk
		for at := range a.now.tokens {
			if !a.isFixed(at) {
				continue
			}
			gap.gone.to, gap.come.to = int(a.now.match[at]), at
			next := hunk{gone: stretch{from: gap.gone.to + 1}, come: stretch{from: at + 1}}
			if gap.size() > 0 && !yield(gap) {
				return
			}
			gap = next
		}
		gap.gone.to, gap.come.to = len(a.old.tokens), len(a.now.tokens)
		if gap.size() > 0 {
			yield(gap)
		}
	}
}

// differing lists the tokens of the running text in a stretch that the other version lacks.
func (s *side) differing(r stretch) (tokens []token) {
	for _, t := range s.of(r) {
		if s.differs(int(t.at)) && !s.floats[t.clause] {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// pairEqualGaps pairs the text that is the same, however the two versions divide it into clauses.
func (a *Alignment) pairEqualGaps() {
	for gap := range a.gaps() {
		old, now := a.old.differing(gap.gone), a.now.differing(gap.come)
		if a.join(old) == a.join(now) {
			a.pairAll(old, now)
		}
	}
}
