package numbering

import (
	"slices"
	"strings"

	"regstream/internal/document/tree/passage"
	"regstream/internal/text/marker"
)

// No outline is deeper than this.
const deepest = 14

// expand offers every move from a state.
func (s *search) expand(from *state) {
	if from.restated != nil {
		s.expandRestated(from)
		return
	}
	s.offer(move{from: from, cost: s.costAsText(from)})
	cost := 0.0
	if s.evidence == passage.Unlikely {
		cost = costUnlikelyNumber
	}
	if s.inline {
		// It is in the number before it on its line, or is none.
		if from.last != nil && from.last.index == s.index-1 {
			s.open(from, from.last, nil, cost)
		}
		return
	}
	// Each turn closes one more level.
	var closed *level
	forcing := 0.0 // what the closing costs more if no series goes on
	for parent := from.last; ; parent = parent.parent {
		s.open(from, parent, closed, cost+forcing)
		if closed != nil && closed.rank == Annex && s.rank <= Paragraph {
			// An appendix may stand in the middle of the text.
			s.resume(from, parent, cost+costAfterAnnex)
		}
		if parent == nil {
			return
		}
		s.restate(from, parent)
		s.descend(from, parent, closed, cost)
		if parent == from.last {
			cost += s.costToLeave(parent)
		}
		s.follow(from, parent, cost)
		cost += s.costToClose(parent)
		forcing += s.costToDisplace(parent)
		closed = parent
	}
}

// follow offers the candidate as the next of an open level's series.
func (s *search) follow(from *state, before *level, cost float64) {
	for i := range s.readings {
		own := &s.readings[i]
		if own.family != before.reading.family || (before.rank == Commentary && s.mark.Name == "") {
			continue
		}
		sameLength := len(own.Counts) == len(before.reading.Counts)
		if !sameLength && (s.rank == Item || before.rank == Item || isPrefix(before.reading.Counts, own.Counts)) {
			continue
		}
		step, fit := s.costOfStep(before, own)
		m := move{from: from, reading: own, parent: before.parent, previous: before, fit: fit}
		m.cost = cost + step + s.costAsSiblings(before, own)
		if s.stated > 0 && before.stated > 0 && s.stated != before.stated {
			m.cost += costAgainstMarkup
		}
		// 6.1 after 5.3 is not in 5.
		for m.parent != nil && isOutline(m.parent, before.reading) && !isOutline(m.parent, own) {
			if m.parent.reading.family == own.family && len(m.parent.reading.Counts) == len(own.Counts) {
				m.previous = m.parent // and 6 is in the series of 5
			}
			m.parent = m.parent.parent
		}
		s.offer(m)
	}
}

// descend offers a number such as 5.1 as the first in the open level that it names.
func (s *search) descend(from *state, parent, closed *level, cost float64) {
	own := &s.readings[0]
	if !isOutline(parent, own) || parent.depth >= deepest {
		return
	}
	step, fit := s.costOfFirsts(own.Counts[len(parent.reading.Counts):]), Starts
	if step > 0 {
		fit = Skips
	}
	if closed != nil && isOutline(parent, closed.reading) {
		step, fit = step+costRepeat, Breaks
	}
	if outer := parent.parent; outer != nil && outer.rank == Dotted && !isOutline(outer, own) && !s.row {
		step += costRestart // 2.1 is not in a list of 1.1
	}
	s.offer(move{from: from, cost: cost + step, reading: own, parent: parent, fit: fit})
}

// isOutline reports whether a number spells out that it is in a level, as 5.1 does of 5 and of Chapter V.
func isOutline(parent *level, own *reading) bool {
	return parent.rank != Item && parent.rank != Annex && parent.rank != Commentary &&
		isPrefix(parent.reading.Counts, own.Counts)
}

func isPrefix(short, long []marker.Count) bool {
	return len(short) < len(long) && slices.Equal(short, long[:len(short)])
}

// open offers the candidate as a parent's first child: the start of a series, or the next of one that was cut off.
// Either level may be nil. Closed is the parent's last child so far.
func (s *search) open(from *state, parent, closed *level, cost float64) {
	if parent != nil && parent.depth >= deepest {
		return
	}
	cost += s.costAsChild(parent, from.last)
	if from.cost+cost > s.best+beamMargin {
		return
	}
	for i := range s.readings {
		own := &s.readings[i]
		start, fit := s.costToStart(own, parent, closed)
		s.offer(move{from: from, cost: cost + start, reading: own, parent: parent, fit: fit})
	}
	if !s.inline {
		s.resume(from, parent, cost)
	}
}

// resume offers the candidate as the next of a series that was cut off, in a parent that may be nil.
func (s *search) resume(from *state, parent *level, cost float64) {
	for _, before := range from.cutOff {
		i := slices.IndexFunc(s.readings, func(own reading) bool { return own.series == before.reading.series })
		isLater := parent == before.parent || (parent != nil && parent.index > before.index)
		isAfterAnnex := parent == nil && from.last.annex() != nil
		isOutOfPlace := before.rank == Item && parent != nil && parent.rank > Division
		if i < 0 || isOutOfPlace || (!isLater && !isAfterAnnex) {
			continue
		}
		own := &s.readings[i]
		step, fit := s.costOfStep(before, own)
		step += s.costAsSiblings(before, own) + costToResume
		if parent.isItem() || before.parent.isItem() {
			step += costResumeInItem
		}
		if before.rank == Heading && before.parent != parent && !strings.HasSuffix(own.Style, "1") {
			step += costResumeLetters
		}
		if before.parent.annex() != parent.annex() {
			step += costAcrossAnnexes
		}
		if fit == Follows || (fit == Skips && s.rank != Item) {
			s.offer(move{from: from, cost: cost + step, reading: own, parent: parent, previous: before, fit: fit})
		}
	}
}
