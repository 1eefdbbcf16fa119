package compare

import (
	"cmp"
	"slices"

	"regstream/schemas"
)

// alignment pairs the tokens of two versions, wherever they have moved. A token has one partner at most, so a stock
// phrase in a new provision finds none once its other uses have found theirs.
type alignment struct {
	lexicon
	old, now *side
	missing  []int // pages of the new version
}

const (
	shortestSought = 6   // tokens in a unit that is looked for inside others
	commonPair     = 100 // places of a pair of tokens, past which it says nothing
	alike          = 0.6 // the share of the longer one's pairs of tokens that two texts need, to be one provision
	alikeByName    = 0.2 // the same, if they have one citation
)

func (a *alignment) align() {
	named := func(s *side, unit int) string { return s.name(unit) + "\x00" + a.join(s.of(s.whole(unit))) }
	a.pairEqual(named, true, false)
	a.pairEqual(func(s *side, unit int) string { return a.join(s.of(s.body(unit))) }, true, true)
	a.pairEqual(func(s *side, unit int) string { return a.join(s.of(s.whole(unit))) }, false, false)
	a.pairEqual(func(s *side, unit int) string { return a.join(s.of(s.body(unit))) }, true, false)
	a.seek(a.now, a.old)
	a.seek(a.old, a.now)
	for range 4 { // what is left of a piece may be like another
		if !a.pairAlike() {
			break
		}
	}
}

// unseen is true of an old provision that was on pages which the new version lacks. It is most likely still there, so
// its like under another citation is another provision.
func (a *alignment) unseen(old int) bool {
	p := a.old.units[old].Provision
	return p != nil && len(p.Parts) > 0 && !slices.ContainsFunc(p.Parts, func(part schemas.Part) bool {
		_, lacking := slices.BinarySearch(a.missing, part.PageNumber)
		return !lacking
	})
}

func (a *alignment) pair(old, now, n int) {
	for i := range n {
		a.old.match[old+i], a.now.match[now+i] = int32(now+i), int32(old+i)
	}
}

// pairShared pairs what two stretches share in runs of at least so many tokens.
func (a *alignment) pairShared(old, now stretch, least int) (paired bool) {
	for _, r := range shared(a.old.of(old), a.now.of(now)) {
		if r.n >= least {
			a.pair(old.from+r.a, now.from+r.b, r.n)
			paired = true
		}
	}
	return paired
}

// pairEqual pairs units that have no partner yet and the same key, in their order.
func (a *alignment) pairEqual(key func(s *side, unit int) string, onlyProvisions, onlyUnique bool) {
	groups := map[string]*[2][]int{}
	var ordered []*[2][]int // since each pairing sways the next
	for k, s := range []*side{a.old, a.now} {
		for unit, u := range s.units {
			if r := s.whole(unit); r.len() == 0 || s.matched(r) > 0 || (onlyProvisions && u.Provision == nil) {
				continue
			}
			own := key(s, unit)
			if groups[own] == nil {
				groups[own] = &[2][]int{}
				ordered = append(ordered, groups[own])
			}
			groups[own][k] = append(groups[own][k], unit)
		}
	}
	for _, units := range ordered {
		old, now := units[0], units[1]
		if onlyUnique && len(old)+len(now) != 2 {
			continue
		}
		for len(old) > 0 && len(now) > 0 {
			// If one has more copies, pass over those whose neighbours are elsewhere.
			switch {
			case a.unseen(old[0]) && a.old.name(old[0]) != a.now.name(now[0]):
				old = old[1:]
			case len(now) > len(old) && a.distance(old[0], now[1]) < a.distance(old[0], now[0]):
				now = now[1:]
			case len(old) > len(now) && a.distance(old[1], now[0]) < a.distance(old[0], now[0]):
				old = old[1:]
			default:
				a.pairShared(a.old.whole(old[0]), a.now.whole(now[0]), 1)
				old, now = old[1:], now[1:]
			}
		}
	}
}

// distance is how far a new unit is from where the text before an old one has gone, in tokens.
func (a *alignment) distance(old, now int) int {
	at := a.old.first[old]
	for back := at - 1; back >= max(at-5000, 0); back-- {
		if partner := int(a.old.match[back]); partner >= 0 {
			at += partner - back
			break
		}
	}
	return max(at-a.now.first[now], a.now.first[now]-at)
}

// seek looks for one side's units, whole, in the free text of the other, where the model drew other boundaries.
func (a *alignment) seek(from, in *side) {
	type trigram [3]int32
	start := func(t []token) trigram { return trigram{t[0].id, t[1].id, t[2].id} }
	places := map[trigram][]int{}
	for i := 0; i+3 <= len(in.tokens); i++ {
		if in.match[i] < 0 {
			places[start(in.tokens[i:])] = append(places[start(in.tokens[i:])], i)
		}
	}
	var sought []stretch
	for unit := range from.units {
		if r := from.whole(unit); from.body(unit).len() >= shortestSought && from.matched(r) == 0 {
			sought = append(sought, r)
		}
	}
	slices.SortStableFunc(sought, func(x, y stretch) int { return y.len() - x.len() })
	for _, r := range sought {
		// Its rarest three tokens say where to look.
		tokens, offset := from.of(r), 0
		for i := range len(tokens) - 2 {
			if len(places[start(tokens[i:])]) < len(places[start(tokens[offset:])]) {
				offset = i
			}
		}
		for _, at := range places[start(tokens[offset:])] {
			there := stretch{at - offset, at - offset + r.len()}
			if there.from < 0 || there.to > len(in.tokens) || in.match[there.from] >= 0 ||
				!slices.EqualFunc(tokens, in.of(there), func(x, y token) bool { return x.id == y.id }) || in.matched(there) > 0 {
				continue
			}
			if from == a.old {
				a.pair(r.from, there.from, r.len())
			} else {
				a.pair(there.from, r.from, r.len())
			}
			break
		}
	}
}

// piece is a stretch with no partner: of one provision, or of neighbouring paragraphs that are none.
type piece struct {
	stretch
	name  string
	whole bool // it is all of a provision
}

func (s *side) pieces() (all []piece) {
	const longest = 2000
	for from := 0; from < len(s.tokens); {
		unit, to := int(s.tokens[from].unit), from
		isProvision := s.units[unit].Provision != nil
		for to < len(s.tokens) && s.match[to] < 0 {
			if other := int(s.tokens[to].unit); other != unit && (isProvision || s.units[other].Provision != nil || to-from >= longest) {
				break
			}
			to++
		}
		if r := (stretch{from, to}); r.len() >= 4 {
			all = append(all, piece{r, s.name(unit), isProvision && r.len() >= s.body(unit).len()})
		}
		from = max(to, from+1)
	}
	return all
}

func (s *side) tokenPairs(r stretch) map[[2]int32]bool {
	pairs := make(map[[2]int32]bool, r.len())
	for i := r.from; i+1 < r.to; i++ {
		pairs[[2]int32{s.tokens[i].id, s.tokens[i+1].id}] = true
	}
	return pairs
}

// pairAlike pairs the pieces that are most alike, each once, and reports whether it found any.
func (a *alignment) pairAlike() (found bool) {
	olds, news := a.old.pieces(), a.now.pieces()
	index, byName, pairs := map[[2]int32][]int{}, map[string][]int{}, make([]map[[2]int32]bool, len(olds))
	for i, p := range olds {
		pairs[i], byName[p.name] = a.old.tokenPairs(p.stretch), append(byName[p.name], i)
		for pair := range pairs[i] {
			index[pair] = append(index[pair], i)
		}
	}
	type candidate struct {
		old, now int
		score    float64
	}
	var candidates []candidate
	for j, p := range news {
		own := a.now.tokenPairs(p.stretch)
		for _, i := range likeliest(own, index, byName[p.name], p.name != "") {
			common := 0.0
			for pair := range own {
				if pairs[i][pair] {
					common++
				}
			}
			score, least := common/float64(max(len(own), len(pairs[i]))), alike
			// One may be a part of the other, where the model joined or missed something.
			shorter := min(len(own), len(pairs[i]))
			inside := shorter >= 8 && common >= 0.75*float64(shorter) && (!p.whole || !olds[i].whole || (p.name == olds[i].name && common >= 0.9*float64(shorter)))
			if p.name != "" && p.name == olds[i].name {
				score, least = score+0.15, alikeByName+0.15
			}
			if (score >= least || inside) && (p.name == olds[i].name || !a.unseen(int(a.old.tokens[olds[i].from].unit))) {
				candidates = append(candidates, candidate{i, j, score})
			}
		}
	}
	slices.SortFunc(candidates, func(x, y candidate) int { return cmp.Or(cmp.Compare(y.score, x.score), x.now-y.now, x.old-y.old) })
	for _, c := range candidates {
		if old, now := olds[c.old].stretch, news[c.now].stretch; a.old.matched(old)+a.now.matched(now) == 0 {
			found = a.pairShared(old, now, min(3, old.len()/4+1, now.len()/4+1)) || found
		}
	}
	return found
}

// likeliest gives the few old pieces that share most uncommon pairs of tokens with a new one, and those of its name.
func likeliest(pairs map[[2]int32]bool, index map[[2]int32][]int, namesakes []int, named bool) []int {
	const few = 6
	votes := map[int]int{}
	for pair := range pairs {
		if holders := index[pair]; len(holders) <= commonPair {
			for _, i := range holders {
				votes[i]++
			}
		}
	}
	var best []int
	for i := range votes {
		best = append(best, i)
	}
	slices.SortFunc(best, func(x, y int) int { return cmp.Or(votes[y]-votes[x], x-y) })
	if best = best[:min(len(best), few)]; named {
		best = append(best, namesakes[:min(len(namesakes), few)]...)
	}
	return best
}
