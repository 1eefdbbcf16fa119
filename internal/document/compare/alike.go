package compare

import (
	"cmp"
	"maps"
	"slices"
)

const (
	commonPair = 100 // places of a pair of tokens, past which it says nothing
	// The share of the longer one's pairs of tokens that two texts need, to be one clause:
	alike        = 0.6
	alikeInPlace = 0.2 // if they have one citation, or no number and the same neighbours
)

// piece is a stretch of one clause's body that has no partner.
type piece struct {
	stretch
	clause int
	name   string
	whole  bool              // it is all of the body
	pairs  map[[2]int32]bool // of tokens in a row
}

func (s *side) pieces() (all []piece) {
	const shortest = 3
	for clause := range s.Clauses {
		body := s.body(clause)
		for from := body.from; from < body.to; from++ {
			to := from
			for to < body.to && s.differs(to) {
				to++
			}
			if r := (stretch{from, to}); r.len() >= shortest {
				all = append(all, piece{r, clause, s.name(clause), r == body, s.tokenPairs(r)})
			}
			from = to
		}
	}
	return all
}

func (s *side) tokenPairs(r stretch) map[[2]int32]bool {
	pairs := make(map[[2]int32]bool, r.len())
	for at := r.from; at+1 < r.to; at++ {
		pairs[[2]int32{s.tokens[at].id, s.tokens[at+1].id}] = true
	}
	return pairs
}

// pairAlike pairs what the most alike pieces share.
func (a *Alignment) pairAlike() {
	const rounds = 4 // what is left of a piece may be like another
	for range rounds {
		if !a.pairAlikeOnce() {
			return
		}
	}
}

func (a *Alignment) pairAlikeOnce() (found bool) {
	olds, news := a.old.pieces(), a.now.pieces()
	byPair, byName := map[[2]int32][]int{}, map[string][]int{}
	for i, p := range olds {
		if p.name != "" {
			byName[p.name] = append(byName[p.name], i)
		}
		for pair := range p.pairs {
			byPair[pair] = append(byPair[pair], i)
		}
	}
	type candidate struct {
		old, now int
		score    float64
	}
	var candidates []candidate
	for j, p := range news {
		for _, i := range likeliest(p, byPair, byName[p.name]) {
			if score := a.likeness(olds[i], p); score > 0 {
				candidates = append(candidates, candidate{i, j, score})
			}
		}
	}
	slices.SortFunc(candidates, func(x, y candidate) int {
		return cmp.Or(cmp.Compare(y.score, x.score), x.now-y.now, x.old-y.old)
	})
	for _, c := range candidates {
		old, now := olds[c.old].stretch, news[c.now].stretch
		shortestRun := min(3, old.len()/4+1, now.len()/4+1)
		if a.old.isUnpaired(old) && a.now.isUnpaired(now) && a.pairShared(a.old.of(old), a.now.of(now), shortestRun) {
			found = true
		}
	}
	return found
}

// likeliest gives the few old pieces that share most uncommon pairs of tokens with a new one, and a few of its name.
func likeliest(p piece, byPair map[[2]int32][]int, namesakes []int) []int {
	const few = 6
	votes := map[int]int{}
	for pair := range p.pairs {
		if holders := byPair[pair]; len(holders) <= commonPair {
			for _, i := range holders {
				votes[i]++
			}
		}
	}
	best := slices.SortedFunc(maps.Keys(votes), func(x, y int) int { return cmp.Or(votes[y]-votes[x], x-y) })
	return append(best[:min(len(best), few)], namesakes[:min(len(namesakes), few)]...)
}

// likeness is 0 for two pieces that are not of one text, and otherwise higher for a likelier pair.
func (a *Alignment) likeness(old, now piece) float64 {
	const bonus = 0.15
	isContents := a.old.isContents(old.clause) || a.now.isContents(now.clause)
	if a.isUnseen(old.clause, now.clause) || (isContents && !a.areSuspect(old.clause, now.clause)) {
		return 0
	}
	common := 0.0
	for pair := range now.pairs {
		if old.pairs[pair] {
			common++
		}
	}
	shorter, longer := min(len(old.pairs), len(now.pairs)), max(len(old.pairs), len(now.pairs))
	share, shareOfShorter := common/float64(longer), common/float64(shorter)
	x, y := &a.old.Clauses[old.clause], &a.now.Clauses[now.clause]
	sameGap := a.old.gap[old.clause] == a.now.gap[now.clause]
	sameName := now.name != "" && now.name == old.name
	isUnnumbered := x.Number+y.Number == "" && x.Term() == y.Term()
	inPlace := (sameName && (sameGap || !isUnnumbered)) || (sameGap && isUnnumbered && !y.IsAside())
	// One may be a part of the other, where paragraphs were split or merged.
	isInside := shorter >= 8 && shareOfShorter >= 0.75 && (sameGap || x.IsAside() || y.IsAside())
	isElsewhere := !sameGap && (shorter < shortestSought || !old.whole || !now.whole)
	if !isInside && !(inPlace && share >= alikeInPlace) && (share < alike || isElsewhere) {
		return 0
	}
	if sameName {
		share += bonus
	}
	if sameGap {
		share += bonus
	}
	return share
}
