package timelimit

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"regstream/internal/page/annotate/prose"
	"regstream/schemas"
)

var months = monthsByName()

func monthsByName() map[string]int {
	names := map[string]int{"sept": 9}
	for month := time.January; month <= time.December; month++ {
		name := strings.ToLower(month.String())
		names[name] = int(month)
		names[name[:3]] = int(month)
	}
	return names
}

var (
	isoDate     = regexp.MustCompile(`^([0-9]{4})-([0-9]{2})-([0-9]{2})$`)
	numericDate = regexp.MustCompile(`^([0-9]{1,2})[./-]([0-9]{1,2})[./-]((?:19|20)[0-9]{2})$`)
	endOfMonth  = prose.PhrasesOf("end of, last day of, end, end of the month of")
	dayOf       = prose.PhrasesOf("day of, of")
	eachYear    = prose.PhrasesOf(`each year, every year, of each year, of every year, in each year, in every year,
		of each calendar year, each calendar year, annually`)
	// Both orders of day and month are in use in these.
	eitherOrder = prose.SetOf("ca ph ke gh za intl")
)

// date is a day or a month, from word start up to word end. What the text leaves open is 0.
type date struct {
	start, end       int
	year, month, day int
	lastDay          bool // "the end of September"
}

// dateAt reads "1st day of March, 2027", "March 1", "31/03/2027" or "end of September".
func (r reader) dateAt(i int) (date, bool) {
	if prose.StartsWithDigit(r.At(i)) && len(r.At(i)) >= len("1/1/2000") {
		return r.dateInFigures(i)
	}
	d := date{start: i}
	at := i
	if day, end, ok := r.dayAt(i); ok {
		d.day = day
		at = end + r.Starting(dayOf, end)
	} else if length := r.Starting(endOfMonth, i); length > 0 {
		d.lastDay = true
		at += length
		if year := number(r.At(at)); isYear(year) {
			return date{start: i, end: at + 1, year: year, month: 12, lastDay: true}, true
		}
	}
	d.month = months[r.At(at)]
	isVerb := r.At(at) == "may" || r.At(at) == "march"
	if d.month == 0 || (isVerb && !r.HasCapital(at)) {
		return date{}, false
	}
	d.end = at + 1
	next := d.end
	if r.At(next) == "." && len(r.At(at)) <= 4 && !r.EndsSentence(next) {
		next++
	}
	if day, end, ok := r.dayAt(next); ok && at == i {
		d.day = day
		d.end, next = end, end
	}
	next = r.Skip(comma, next)
	if year := number(r.At(next)); isYear(year) {
		d.year = year
		d.end = next + 1
	}
	return d, true
}

func (r reader) dayAt(i int) (day, end int, ok bool) {
	if value, end, ok := r.Ordinal(i); ok {
		return int(value), end, value <= 31
	}
	if len(r.At(i)) > 2 || !prose.StartsWithDigit(r.At(i)) {
		return 0, i, false
	}
	day, err := strconv.Atoi(r.At(i))
	return day, i + 1, err == nil && day >= 1 && day <= 31
}

func (r reader) dateInFigures(i int) (date, bool) {
	d := date{start: i, end: i + 1}
	if parts := isoDate.FindStringSubmatch(r.At(i)); parts != nil {
		d.year, d.month, d.day = number(parts[1]), number(parts[2]), number(parts[3])
		return d, true
	}
	parts := numericDate.FindStringSubmatch(r.At(i))
	if parts == nil {
		return date{}, false
	}
	first, second := number(parts[1]), number(parts[2])
	country, _, _ := strings.Cut(strings.ToLower(r.jurisdiction), "-")
	d.year = number(parts[3])
	switch {
	case first > 12, first == second:
		d.day, d.month = first, second
	case second > 12, country == "us":
		d.month, d.day = first, second
	case len(country) == 2 && !eitherOrder[country]:
		d.day, d.month = first, second
	}
	return d, true
}

func isYear(number int) bool { return number >= 1800 && number < 2200 }

// number gives 0 for a word that is not digits.
func number(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}

// format gives a date or a day of the year in ISO 8601. It gives neither for a whole month, or a day that is not on
// the calendar.
func (d date) format() (full, dayOfYear string) {
	const commonYear, leapYear = 2001, 2004
	year := d.year
	switch {
	case year == 0 && d.lastDay:
		year = commonYear
	case year == 0:
		year = leapYear
	}
	day := time.Date(year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	if d.lastDay {
		day = time.Date(year, time.Month(d.month+1), 0, 0, 0, 0, 0, time.UTC)
	}
	switch {
	case int(day.Month()) != d.month:
		return "", ""
	case d.year == 0:
		return "", day.Format("--01-02")
	}
	return day.Format(time.DateOnly), ""
}

var (
	byWords = prose.PhrasesOf(`by, before, until, till, prior to, on or before, on or prior to, no later than,
		not later than, by no later than, by not later than, no later than on, no later than by, at the latest by,
		at the latest on, at the latest, latest by, up to, due on, deadline of, deadline is, expires on, expire on,
		expires, within, not beyond, upto, up till, ceases to have effect on, by close of business on,
		by the close of business on, before close of business on, before the close of business on,
		by the end of the day on, by the end of business on, on or by, valid until, inoperative on,
		cease to have effect on, cease to be effective on, ceases to be effective on, cease to apply on,
		ceases to apply on, will end on, shall end on`)
	fromWords = prose.PhrasesOf(`from, as from, as of, beginning, beginning on, beginning from, starting, starting on,
		starting from, commencing, commencing on, commencing from, effective, effective on, effective from,
		effective as of, with effect from, w . e . f ., on and after, on and from, on or after`)
	takesEffect = prose.PhrasesOf(`take effect, takes effect, into force, into effect, into operation, in force,
		commence, commences, become effective, becomes effective, be effective, is effective, apply, applies,
		be introduced, become operative, becomes operative, be operative, is operative, be applicable, is applicable,
		effective date is, effective date shall be`)
	between = prose.SetOf("between")
)

// withThe gives the word before i if that is "the", and otherwise i.
func (r reader) withThe(i int) int {
	if r.At(i-1) == "the" {
		return i - 1
	}
	return i
}

// dateLimit gives a date its relation, if it is a time limit.
func (r reader) dateLimit(d date) match {
	m := match{start: r.withThe(d.start), end: d.end}
	by, from := r.Ending(byWords, m.start), r.Ending(fromWords, m.start)
	switch {
	case by > 0:
		m.Relation = schemas.RelationBy
		m.start -= by
	case from > 0:
		m.Relation = schemas.RelationFrom
		m.start -= from
	case r.Ending(takesEffect, m.start) > 0:
		m.Relation = schemas.RelationFrom
	case r.At(m.start-1) == "on" && r.HasPhrase(takesEffect, m.start-6, m.start):
		m.Relation = schemas.RelationFrom
		m.start--
	case r.isLastDay(m):
		m.Relation = schemas.RelationBy
	}
	isWholeMonth := d.day == 0 && !d.lastDay && d.month != 0
	if isWholeMonth && (m.Relation == schemas.RelationFrom || r.At(m.start) == "before") {
		d.day = 1
	}
	m.Date, m.DayOfYear = d.format()
	m.end += r.Starting(eachYear, m.end)
	if r.datesAnEvent(m.start) || (m.Relation == schemas.RelationFrom && d.year == 0) {
		m.Relation = ""
	}
	return m
}

// isLastDay is true in "extended to 1 April", "shall file between 1 and 15 April" and "shall pay on 1 April each year".
func (r reader) isLastDay(m match) bool {
	sentence := r.SentenceStart(m.start, 20)
	switch r.At(m.start - 1) {
	case "to":
		return r.Has(extensions, sentence, m.start)
	case "and":
		return r.Has(between, m.start-6, m.start) && r.Has(deliveries, sentence, m.start)
	case "on":
		return r.Starting(eachYear, m.end) > 0 && r.Has(modals, sentence, m.start)
	}
	return false
}

// datesAnEvent is true in "cards issued before 1 May 2019" and "for periods beginning on 1 January 2020".
func (r reader) datesAnEvent(i int) bool {
	if r.At(i) == "by" || r.At(i) == "no" || r.At(i) == "not" || r.At(i) == "until" || r.At(i) == "with" ||
		r.At(i) == "starting" {
		return false
	}
	verb := i - 1
	if r.At(verb) == "immediately" {
		return true // "as it read immediately before"
	}
	if r.At(verb) == "into" {
		verb--
	}
	if prose.IsParticiple(r.At(verb)) {
		return r.At(verb-1) != "be" && r.At(verb-2) != "be" && r.At(verb-1) != "is"
	}
	return calendarUnits[strings.TrimSuffix(r.At(verb), "s")] || r.At(verb) == "periods" ||
		r.At(verb) == "beginning" || r.At(verb) == "existing" || r.isInPast(i)
}

var pastTense = prose.SetOf("was were had")

// isInPast reports whether the verb before word i tells what happened: "a form that was filed with the court".
func (r reader) isInPast(i int) bool {
	const reach = 10
	for at := i - 1; at >= i-reach && r.IsWord(at) && !modals[r.At(at)]; at-- {
		if pastTense[r.At(at)] {
			return true
		}
	}
	return false
}
