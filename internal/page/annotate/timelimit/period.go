package timelimit

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"regstream/internal/page/annotate/prose"
)

// unit is a unit of time.
type unit struct {
	letter  string  // in ISO 8601
	ofDay   bool    // it follows the T
	smaller string  // the unit that a fraction of it is given in
	parts   float64 // how many of those it has
}

var units = map[string]unit{
	"second": {letter: "S", ofDay: true},
	"minute": {letter: "M", ofDay: true, smaller: "second", parts: 60},
	"hour":   {letter: "H", ofDay: true, smaller: "minute", parts: 60},
	"day":    {letter: "D", smaller: "hour", parts: 24},
	"week":   {letter: "W", smaller: "day", parts: 7},
	"month":  {letter: "M"},
	"year":   {letter: "Y", smaller: "month", parts: 12},
}

var (
	businessDays = prose.SetOf("business working trading banking work dealing market office")
	kindsOfUnit  = prose.SetOf(`business working trading banking work dealing calendar clear consecutive continuous full
		complete successive financial fiscal additional further more sitting sittings bank market office official whole`)
	weekdaysOnly = prose.PhrasesOf("excluding weekends, excluding saturdays, excluding saturday, excluding sundays")
	nextDay      = prose.SetOf("next following same")
)

// period is a length of time, from word start up to word end.
type period struct {
	start, end   int
	count        float64
	unit         string
	more         *period // the months of "one year and six months"
	businessDays bool
	ordinal      bool // "the tenth day"
	vague        bool // "a year", which is as often no measure
	garbled      bool // a line's number has got into its count: "90 148 days"
}

const longestCount = 9999

// periodAt reads "30 days", "half an hour", "a year", "twentieth day" or "next working day".
func (r reader) periodAt(i int) (period, bool) {
	if count, end, ok := r.Ordinal(i); ok {
		return r.unitAfter(period{start: i, count: count, ordinal: true}, end)
	}
	if count, end, ok := r.countAt(i); ok {
		if second, ok := r.secondEnd(i, end); ok {
			return period{start: i, end: end, count: count, unit: second.unit, businessDays: second.businessDays}, true
		}
		p, ok := r.unitAfter(period{start: i, count: count}, end)
		p.garbled = count > longestCount
		return r.withMore(p), ok
	}
	if r.At(i) == "a" || r.At(i) == "an" {
		p, ok := r.unitAfter(period{start: i, count: 1, vague: true}, i+1)
		return r.withMore(p), ok && (p.end == i+2 || p.businessDays || r.At(i+1) == "further")
	}
	if p, ok := r.figuresBesideUnit(i); ok {
		return p, true
	}
	if nextDay[r.At(i)] && (r.At(i-1) == "the" || r.Ending(byWords, i) > 0) {
		p := period{start: i, count: 1, ordinal: true}
		if r.At(i) == "same" {
			p.count = 0
		}
		p, ok := r.unitAfter(p, i+1)
		return p, ok && p.unit == "day"
	}
	return period{}, false
}

var numericRange = regexp.MustCompile(`^[0-9]{1,3}-([0-9]{1,3})$`)

// countAt reads a number. Of a range after "within", such as "2-3" or "two to three", it gives the end.
func (r reader) countAt(i int) (count float64, end int, ok bool) {
	count, end, ok = r.Number(i)
	if r.At(i-1) != "within" {
		return count, end, ok
	}
	if found := numericRange.FindStringSubmatch(r.At(i)); found != nil {
		return float64(number(found[1])), i + 1, true
	}
	if ok && r.At(end) == "to" {
		return r.Number(end + 1)
	}
	return count, end, ok
}

// figuresBesideUnit reads figures that are no word of their own: "(30) days", "24hours" and "T+2 days".
func (r reader) figuresBesideUnit(i int) (period, bool) {
	figures, next := "", 0
	switch word := r.At(i); {
	case word == "(" && r.At(i+2) == ")":
		figures, next = r.At(i+1), i+3
	case word == "t" && r.At(i+1) == "+":
		figures, next = r.At(i+2), i+3
	case prose.StartsWithDigit(word):
		name := strings.TrimLeft(word, "0123456789")
		count, _ := prose.Figures(strings.TrimSuffix(word, name))
		return period{start: i, end: i + 1, count: count}.in(name)
	default:
		return period{}, false
	}
	count, ok := prose.Figures(figures)
	if !ok {
		return period{}, false
	}
	return r.unitAfter(period{start: i, count: count}, next)
}

// unitAfter completes a period whose count ends before word i.
func (r reader) unitAfter(p period, i int) (period, bool) {
	at := r.Skip(kindsOfUnit, i)
	p.end = at + 1
	p, ok := p.in(r.At(at))
	if !ok {
		return period{}, false
	}
	p.businessDays = p.unit == "day" && (r.Has(businessDays, i, at) || r.HasPhrase(weekdaysOnly, p.end, p.end+2))
	return p, true
}

// in gives a period its unit, if the word names one.
func (p period) in(word string) (period, bool) {
	p.unit = strings.TrimSuffix(word, "s")
	switch p.unit {
	case "hr":
		p.unit = "hour"
	case "fortnight":
		p.unit = "week"
		p.count *= 2
	case "quarter":
		p.unit = "month"
		p.count *= 3
	}
	_, ok := units[p.unit]
	return p, ok && word != "second"
}

// withMore adds the rest of "one year and six months" or "a year and a half".
func (r reader) withMore(p period) period {
	if p.unit == "" || r.At(p.end) != "and" {
		return p
	}
	count, end, ok := r.Number(p.end + 1)
	if !ok {
		return p
	}
	more, hasUnit := r.unitAfter(period{count: count}, end)
	switch {
	case !hasUnit && count < 1:
		p.count += count
		p.end = end
	case hasUnit && (more.unit == units[p.unit].smaller || p.unit == "month" && more.unit == "day"):
		p.more = &more
		p.end = more.end
	}
	return p
}

func (p period) dividedBy(times float64) period {
	p.count /= times
	return p
}

// duration is in ISO 8601. It has a fraction only where a smaller unit can't say the same: P2.5M.
func (p period) duration() string {
	own := units[p.unit]
	if !isWhole(p.count) && own.smaller != "" && !p.businessDays && p.more == nil && isWhole(p.count*own.parts) {
		return period{count: p.count * own.parts, unit: own.smaller}.duration()
	}
	text := "P"
	if own.ofDay {
		text += "T"
	}
	text += p.countAndLetter()
	if p.more == nil {
		return text
	}
	if !own.ofDay && units[p.more.unit].ofDay {
		text += "T"
	}
	return text + p.more.countAndLetter()
}

func (p period) countAndLetter() string {
	return strconv.FormatFloat(math.Round(p.count*1000)/1000, 'f', -1, 64) + units[p.unit].letter
}

func isWhole(count float64) bool { return math.Abs(count-math.Round(count)) < 1e-9 }
