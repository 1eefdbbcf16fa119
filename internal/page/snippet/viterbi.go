package snippet

import (
	"math"
	"slices"
)

// A piece of fewer tokens has less say on whether it is inside.
const fullSay = 12

// path is a way to tag the pieces so far.
type path struct {
	score float64
	last  *step
}

// step is a snippet of a path.
type step struct {
	run
	before *step
}

func (p path) times(probability float64) path {
	return path{p.score + math.Log(probability+1e-6), p.last}
}

func likelier(a, b path) path {
	if b.score > a.score {
		return b
	}
	return a
}

// viterbi finds the likeliest way to call each piece outside, the start of a snippet, or more of one. It weighs the
// tags on both sides of each joint together with the pieces' bodies, so that one doubtful line doesn't split a list.
func (b boundaries) viterbi() (runs []run) {
	outside := path{}
	inside := path{math.Inf(-1), &step{}}
	for _, piece := range b.pieces {
		here := func(tag string) float64 { return b.head.At(piece.first, tag) }
		last := func(tag string) float64 {
			if piece.first == 0 {
				return 1
			}
			return b.head.At(piece.first-1, tag)
		}
		free := likelier(outside.times(last("O")), inside.times(last("E")+last("S"))) // no snippet is open

		begins := free.times(here("B") + here("S"))
		begins.last = &step{piece, free.last}
		goesOn := inside.times(last("I") + last("B")).times(here("I") + here("E"))
		goesOn.last = &step{run{inside.last.first, piece.end}, inside.last.before}

		outside = free.times(here("O"))
		inside = likelier(begins, goesOn)

		say := float64(min(piece.len(), fullSay)) / fullSay
		within := b.inside(piece)
		outside.score += say * math.Log(1-within+1e-6)
		inside.score += say * math.Log(within+1e-6)
	}
	for s := likelier(outside, inside).last; s != nil; s = s.before {
		runs = append(runs, s.run)
	}
	slices.Reverse(runs)
	return runs
}
