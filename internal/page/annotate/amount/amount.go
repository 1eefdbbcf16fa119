// Package amount finds sums of money, percentages and penalty units, with rules.
package amount

import (
	"math"
	"strings"

	"regstream/internal/page/annotate/prose"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// The units that are no currency.
const (
	percent = "%"
	units   = "units"
)

var (
	percentWords = prose.PhrasesOf("%, ％, percent, per cent, per centum, percentum, percentage point, percentage points")
	basisPoints  = prose.PhrasesOf("basis point, basis points, bps")
	unitWords    = prose.PhrasesOf("penalty unit, penalty units, fee unit, fee units, currency point, currency points")
	rangeWords   = prose.SetOf("to and or – —")
	// Letters that scale a sum which they are joined to, as in £5m.
	suffixes = map[string]float64{"k": 1e3, "m": 1e6, "mn": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9}
)

type reader struct {
	prose.Words
	home string // the jurisdiction's currency
}

// found is an amount, from word start up to word end.
type found struct {
	start, end int
	value      float64
	unit       string
}

// Find gives a text's amounts, in order. jurisdiction, such as SG, settles a bare "$" or "shillings", and may be "".
func Find(text []rune, jurisdiction string) []schemas.Amount {
	r := reader{prose.SplitFine(text), homeCurrency(jurisdiction)}
	var amounts []schemas.Amount
	for i := 0; i < len(r.Words); {
		f, ok := r.amountAt(i)
		if !ok {
			i = max(f.end, i+1)
			continue
		}
		span := r.Span(f.start, r.afterRestatement(f))
		value := math.Round(f.value*1e6) / 1e6
		amounts = append(amounts, schemas.Amount{Span: span, Text: tagging.Words(text, span), Value: value, Unit: f.unit})
		i = r.afterRestatement(f)
	}
	return amounts
}

// amountAt reads the amount that starts at a word. If a number is there but is no amount, found.end is after it.
func (r reader) amountAt(i int) (found, bool) {
	if f, ok := r.currencyFirst(i); ok {
		return f, true
	}
	value, end, ok := r.Number(i)
	if !ok {
		return found{}, false
	}
	if f, ok := r.withUnit(found{start: i, end: end, value: value}); ok {
		return f, true
	}
	// In "between 5 and 10 per cent", the first number has the unit of the second.
	opensRange := r.At(i-1) == "between" || r.At(i-1) == "from"
	if upper, after, ok := r.Number(end + 1); ok && opensRange && rangeWords[r.At(end)] && upper > value {
		if f, ok := r.withUnit(found{end: after, value: value}); ok && f.unit == percent {
			return found{start: i, end: end, value: f.value, unit: percent}, true
		}
	}
	return found{end: end}, false
}

// currencyFirst reads "EUR 10 000", "Rs. 5 crore" or "£5m".
func (r reader) currencyFirst(i int) (found, bool) {
	unit, next, ok := r.currencyBefore(i)
	if !ok {
		return found{}, false
	}
	value, end, ok := r.Number(next)
	if !ok {
		value, ok = scaledFigures(r.At(next))
		end = next + 1
	}
	if !ok {
		return found{}, false
	}
	// "$500 USD" and "$500 Canadian dollars" say which dollar.
	if named, after, ok := r.currencyAfter(end); ok && named != "" && r.At(i) == "$" && !r.isNumber(after) {
		unit, end = named, after
	}
	return found{start: i, end: end, value: value, unit: unit}, true
}

func (r reader) isNumber(i int) bool { return prose.StartsWithDigit(r.At(i)) }

func scaledFigures(word string) (value float64, ok bool) {
	figures := strings.TrimRight(word, "abcdefghijklmnopqrstuvwxyz")
	scale := suffixes[word[len(figures):]]
	if scale == 0 {
		return 0, false
	}
	value, ok = prose.Figures(figures)
	return value * scale, ok
}

// withUnit reads the unit after a number.
func (r reader) withUnit(f found) (found, bool) {
	if length := r.Starting(percentWords, f.end); length > 0 {
		f.unit = percent
		f.end += length
		inAddress := r.Touches(f.end) && r.IsWord(f.end) && r.isNumber(f.end) // such as /a1%20b
		return f, !inAddress
	}
	if length := r.Starting(basisPoints, f.end); length > 0 {
		return found{start: f.start, end: f.end + length, value: f.value / 100, unit: percent}, true
	}
	if length := r.Starting(unitWords, f.end); length > 0 {
		return found{start: f.start, end: f.end + length, value: f.value, unit: units}, true
	}
	// In "in 2020 EUR 500", the currency is the next number's.
	if _, isNext := r.currencyFirst(f.end); isNext {
		return f, false
	}
	unit, end, ok := r.currencyAfter(f.end)
	return found{start: f.start, end: end, value: f.value, unit: unit}, ok
}

// afterRestatement passes over the bracket of "one hundred dollars ($100)" or "Rs. 500 (Rupees five hundred only)".
func (r reader) afterRestatement(f found) int {
	if r.At(f.end) != "(" {
		return f.end
	}
	again, ok := r.amountAt(f.end + 1)
	if r.At(again.end) == "only" {
		again.end++
	}
	if ok && again.value == f.value && r.At(again.end) == ")" {
		return again.end + 1
	}
	return f.end
}
