package timelimit

import "regstream/internal/page/annotate/prose"

var toSecondEnd = prose.PhrasesOf(`nor more than, or more than, and not more than, and no more than, but not more than,
	but no more than, and not later than, and no later than, but not later than, but no later than, nor later than,
	and at most, but at most, and not exceeding, but not exceeding`)

// secondEnd reads the 60 days of "not less than 10 nor more than 60 days". The first end has the words from start up
// to end.
func (r reader) secondEnd(start, end int) (period, bool) {
	if r.Ending(lowerBounds, start) == 0 {
		return period{}, false
	}
	end = r.Skip(comma, end)
	length := r.Starting(toSecondEnd, end)
	count, afterCount, ok := r.Number(end + length)
	if length == 0 || !ok {
		return period{}, false
	}
	return r.unitAfter(period{start: end + length, count: count}, afterCount)
}
