// Package numbering finds the most likely outline of a document's numbers.
//
// Each passage that opens with a mark may go on with an open list, start a list, take up one that a heading cut off,
// or be no number at all. Every such move has a cost, from the sequence, the indentation, the font and the markup. A
// beam search keeps the cheapest few readings of the document so far, so a bad line is paid for once, and what comes
// after it can overturn a choice. It is a transition parser, as in Koreeda and Manning (NLLP 2021), with set costs.
package numbering

import (
	"cmp"
	"slices"

	"regstream/internal/document/tree/passage"
	"regstream/internal/text/marker"
)

// None is the index of no passage.
const None = -1

// Fit is how a number stands to those before it.
type Fit uint8

// The ways that a number fits.
const (
	Follows  Fit = iota // it is the next of its series
	Starts              // it is the first of a new series
	Restarts            // it is a first again, after text with no number
	Skips               // numbers before it are missing
	Breaks              // it repeats a number, goes back, or starts a series in the middle
)

// Number is a passage's place in the outline.
type Number struct {
	Parent   int // the passage that it is numbered under, or None
	Previous int // the passage before it in its series, or None. That may have another parent
	Fit      Fit
	Rank     Rank
	Reading  marker.Reading
	// Contested says that a reading of the document which costs hardly more puts it elsewhere.
	Contested bool
}

const (
	beamWidth  = 10
	beamMargin = 9.0 // a reading that costs this much more than the best is given up
)

// Read gives each passage's number, or nil where it has none.
func Read(text []*passage.Passage) []*Number {
	beam := []*state{{}}
	var s search
	for _, c := range candidatesOf(text) {
		s.begin(c)
		for _, from := range beam {
			s.expand(from)
		}
		beam = s.survivors()
	}
	numbers := make([]*Number, len(text))
	best := slices.MinFunc(beam, func(a, b *state) int { return cmp.Compare(a.costAtEnd(), b.costAtEnd()) })
	for l := best.last; l != nil; l = l.earlier {
		numbers[l.index] = &Number{
			Parent: l.parent.place(), Previous: l.previous.place(),
			Fit: l.fit, Rank: l.rank, Reading: l.reading.Reading,
		}
	}
	for r := best.rivals; r != nil; r = r.earlier {
		r.contest(numbers)
	}
	return numbers
}

// level is a number as one reading of the document has it. Levels are shared between readings, and never change.
type level struct {
	*candidate
	reading  *reading
	parent   *level
	previous *level // in its series
	earlier  *level // the number before it in the document
	fit      Fit
	depth    int
	hash     uint64 // of it and its parents
	heads    bool   // it is a heading, or is in a series of them
}

func (l *level) place() int {
	if l == nil {
		return None
	}
	return l.index
}

// isItem is true of a level such as "(a)" that is no heading.
func (l *level) isItem() bool { return l != nil && l.rank == Item && !l.heading }

// isInHeadings is true of a heading such as "B. Reports", and of those after it that are too long to look like one.
func (l *level) isInHeadings() bool {
	return l != nil && l.heads && (l.rank == Heading || !l.heading)
}

// isIn reports whether a level is a unit of some kind, or is in one.
func (l *level) isIn(unit marker.Unit) bool {
	for l != nil && l.mark.Unit != unit {
		l = l.parent
	}
	return l != nil
}

// annex gives the innermost annex that a level is in or is, or nil.
func (l *level) annex() *candidate {
	for ; l != nil; l = l.parent {
		if l.rank == Annex {
			return l.candidate
		}
	}
	return nil
}

// state is one reading of the document so far.
type state struct {
	cost float64
	last *level // the innermost open level
	// cutOff has the last numbers of the series that a heading closed, from the latest. They may go on under it.
	cutOff []*level
	rivals *rival // from the latest
	// restated is the open level whose number the latest candidate only repeats, or nil.
	restated *level
}

// move is a way to take a candidate. It has no reading if it takes the mark for text, or for a restated one.
type move struct {
	from     *state
	cost     float64 // in all
	reading  *reading
	parent   *level
	previous *level
	restated *level
	fit      Fit
}

// search gathers the moves for one candidate.
type search struct {
	*candidate
	moves []move
	best  float64
}

func (s *search) begin(c *candidate) {
	s.candidate, s.moves = c, s.moves[:0]
}

func (s *search) offer(m move) {
	m.cost += m.from.cost
	if len(s.moves) == 0 || m.cost < s.best {
		s.best = m.cost
	}
	if m.cost <= s.best+beamMargin {
		s.moves = append(s.moves, m)
	}
}

// survivors makes states of the cheapest moves. Of those that leave the same lists open, it keeps one.
func (s *search) survivors() []*state {
	slices.SortStableFunc(s.moves, func(a, b move) int { return cmp.Compare(a.cost, b.cost) })
	beam := make([]*state, 0, beamWidth)
	seen := make([]uint64, 0, beamWidth)
	for _, m := range s.moves {
		if len(beam) == beamWidth || m.cost > s.best+beamMargin {
			break
		}
		hash := s.hashAfter(m)
		same := slices.Index(seen, hash)
		if same < 0 {
			seen = append(seen, hash)
			beam = append(beam, s.apply(m, hash))
		} else if kept := beam[same]; m.cost-kept.cost < closeCall {
			kept.rivals = &rival{won: kept.last, lost: s.apply(m, hash).last, earlier: kept.rivals}
		}
	}
	return beam
}

func (s *search) hashAfter(m move) uint64 {
	const prime = 1099511628211
	open := m.parent
	if m.reading == nil {
		open = m.from.last
	}
	var hash uint64
	if open != nil {
		hash = open.hash
	}
	if m.restated != nil {
		return (hash ^ uint64(m.restated.depth+1)<<48) * prime
	}
	if m.reading == nil {
		return hash
	}
	hash = (hash ^ uint64(s.index+1)) * prime
	return (hash ^ uint64(m.reading.series)<<32) * prime
}

func (s *search) apply(m move, hash uint64) *state {
	if m.reading == nil {
		return &state{cost: m.cost, last: m.from.last, cutOff: m.from.cutOff, rivals: m.from.rivals, restated: m.restated}
	}
	l := &level{
		candidate: s.candidate, reading: m.reading, parent: m.parent, previous: m.previous, earlier: m.from.last,
		fit: m.fit, hash: hash,
	}
	l.heads = s.heading || (s.rank == Item && m.previous.isInHeadings())
	if m.parent != nil {
		l.depth = m.parent.depth + 1
	}
	return &state{cost: m.cost, last: l, cutOff: cutOffAfter(m, l), rivals: m.from.rivals}
}

// cutOffAfter adds the series that a move closes to those that may go on, and drops the one that it takes up.
func cutOffAfter(m move, taken *level) []*level {
	const mostOfASeries, most = 2, 12
	var closed []*level
	if taken.rank <= Dotted || taken.heads {
		for l := m.from.last; l != m.parent; l = l.parent {
			if l != m.previous && l.mayGoOn() {
				closed = append(closed, l)
			}
		}
	}
	if closed == nil && !slices.Contains(m.from.cutOff, m.previous) {
		return m.from.cutOff
	}
	slices.Reverse(closed)
	kept := make([]*level, 0, most)
	for _, l := range append(closed, m.from.cutOff...) {
		alike := 0
		for _, other := range kept {
			if other.reading.series == l.reading.series && other.rank == l.rank {
				alike++
			}
		}
		if l != m.previous && alike < mostOfASeries && len(kept) < most {
			kept = append(kept, l)
		}
	}
	return kept
}

// mayGoOn is true of the kinds of number that can run on under later headings.
func (l *level) mayGoOn() bool {
	if l.rank == Item {
		return l.reading.Style == "1" && (l.parent == nil || l.parent.rank == Division || l.parent.rank == Annex)
	}
	return l.rank != Commentary
}
