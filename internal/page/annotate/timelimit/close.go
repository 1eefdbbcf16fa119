package timelimit

import (
	"strings"

	"regstream/internal/page/annotate/prose"
	"regstream/schemas"
)

var (
	closeOf = prose.PhrasesOf(`end of, close of, last day of, last business day of, last working day of,
		close of business on, close of business of, close of business, end of business on`)
	// Between "end of" and its unit: "the end of [each following calendar] month".
	whichPeriod = prose.SetOf(`the a an that each every same next following succeeding subsequent current relevant
		calendar financial fiscal accounting reporting business working trading banking`)
	laterPeriod = prose.SetOf("next following succeeding subsequent")
	everyPeriod = prose.SetOf("each every")
	byTime      = prose.PhrasesOf(`by, before, within, prior to, on or before, no later than, not later than,
		by no later than, by not later than, latest by, at the latest by`)
	atTime = prose.PhrasesOf("at, on")
)

// closing is the end of a day, a month or the like that has no date, from word start up to word end.
type closing struct {
	start, end int
	period     period // one of its unit
}

// closingAt reads "end of the day", "close of business", "last day of each quarter" or "year-end".
func (r reader) closingAt(i int) (closing, bool) {
	if r.At(i+1) == "end" {
		if p, ok := (period{count: 1}).in(r.At(i)); ok {
			return closing{start: i, end: i + 2, period: p}, true
		}
	}
	length := r.Starting(closeOf, i)
	if length == 0 {
		return closing{}, false
	}
	unit := r.Skip(whichPeriod, i+length)
	if p, ok := (period{count: 1}).in(r.At(unit)); ok && !strings.HasSuffix(r.At(unit), "s") {
		p.businessDays = p.unit == "day" && r.Has(businessDays, i+length, unit)
		return closing{start: i, end: unit + 1, period: p}, true
	}
	// With no day after it, "close of business" is today's.
	return closing{start: i, end: i + length, period: period{count: 1, unit: "day"}}, r.At(i+length-1) == "business"
}

// closingLimit reads "by the end of the month" and "at the end of each day". It gives none where the words only start
// another limit, as in "within a week of the end of the year", or say when something is measured.
func (r reader) closingLimit(c closing) (match, bool) {
	if _, isDated := r.dateAt(c.end + 1); isDated && r.At(c.end) == "on" {
		return match{}, false
	}
	m := match{start: r.withThe(c.start), end: c.end}
	by, at := r.Ending(byTime, m.start), r.Ending(atTime, m.start)
	recurs := r.Has(everyPeriod, c.start, c.end)
	isDeadline := by > 0 && !r.startsAnotherLimit(m.start-by)
	isRoutine := by == 0 && at > 0 && recurs && r.isDuty(m.start-at)
	switch {
	case !isDeadline && !isRoutine:
		return match{}, false
	case isRoutine, recurs && c.period.unit == "day":
		m.Relation, m.Duration = schemas.RelationEvery, c.period.duration()
	case c.period.unit == "day":
		m.Relation, m.Duration = schemas.RelationWithin, "P0D"
		if r.Has(laterPeriod, c.start, c.end) || r.At(c.end) == "after" || r.At(c.end) == "following" {
			m.Duration = "P1D"
		}
	default:
		m.Relation = schemas.RelationBy
		if c.period.unit == "year" && r.At(c.end-2) == "calendar" {
			m.DayOfYear = "--12-31"
		}
	}
	m.start -= max(by, at)
	m.BusinessDays = c.period.businessDays
	if length := r.Starting(since, m.end); length > 0 && m.Relation == schemas.RelationWithin {
		m.Trigger = r.trigger(m.end + length)
	}
	return m, true
}

// startsAnotherLimit is true of the "before" in "three months before the end of the year". i is that word.
func (r reader) startsAnotherLimit(i int) bool {
	_, isUnit := period{}.in(r.At(i - 1))
	return isUnit || r.At(i-1) == "immediately"
}
