package prose

import (
	"regexp"
	"strconv"
	"strings"
)

var cardinals = map[string]float64{
	"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
	"ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16,
	"seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50,
	"sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
}

var ordinals = map[string]float64{
	"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9,
	"tenth": 10, "eleventh": 11, "twelfth": 12, "thirteenth": 13, "fourteenth": 14, "fifteenth": 15, "sixteenth": 16,
	"seventeenth": 17, "eighteenth": 18, "nineteenth": 19, "twentieth": 20, "thirtieth": 30, "fortieth": 40,
	"fiftieth": 50, "sixtieth": 60, "seventieth": 70, "eightieth": 80, "ninetieth": 90,
}

var scales = map[string]float64{
	"thousand": 1e3, "lakh": 1e5, "lakhs": 1e5, "lac": 1e5, "lacs": 1e5, "million": 1e6, "millions": 1e6, "mn": 1e6,
	"crore": 1e7, "crores": 1e7, "billion": 1e9, "billions": 1e9, "bn": 1e9, "trillion": 1e12,
}

var denominators = map[string]float64{
	"half": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4, "fourth": 4, "fourths": 4, "fifth": 5,
	"fifths": 5, "eighth": 8, "eighths": 8, "tenth": 10, "tenths": 10,
}

var fractionSigns = map[string]float64{
	"½": 0.5, "¼": 0.25, "¾": 0.75, "⅓": 1.0 / 3, "⅔": 2.0 / 3,
	"1/2": 0.5, "1/4": 0.25, "3/4": 0.75, "1/3": 1.0 / 3, "2/3": 2.0 / 3,
}

var (
	ofOne         = PhrasesOf("a, an, of a, of an, of one, of 1")
	commaGroups   = regexp.MustCompile(`^[1-9][0-9]{0,2}(?:,[0-9]{2,3})*,[0-9]{3}(?:\.[0-9]+)?$`) // or India's 1,00,000
	pointGroups   = regexp.MustCompile(`^[0-9]{1,3}(?:(?:\.[0-9]{3}){2,}(?:,[0-9]+)?|\.[0-9]{3},[0-9]+)$`)
	plainFigures  = regexp.MustCompile(`^[0-9]+(?:[.,][0-9]+)?$`)
	spacedGroup   = regexp.MustCompile(`^[0-9]{3}(?:[.,][0-9]{1,2})?$`)
	ordinalFigure = regexp.MustCompile(`^([0-9]{1,3})(?:st|nd|rd|th)$`)
)

// What a number has at most.
const (
	mostGroups = 5 // of figures, such as 000
	mostScales = 2 // after its figures, as in "5 lakh crore"
)

var opensNumber = openersOfNumbers()

func openersOfNumbers() Set {
	openers := SetOf("a half hundred (")
	for _, values := range []map[string]float64{cardinals, ordinals, fractionSigns} {
		for word := range values {
			openers[word] = true
		}
	}
	return openers
}

// mayOpenNumber spares most words the search for a number, which every annotator makes at every word.
func (w Words) mayOpenNumber(i int) bool { return StartsWithDigit(w.At(i)) || opensNumber[w.At(i)] }

// Number reads the number that starts at word i of [SplitFine], and gives the word after it. It may be in figures, in
// words or in both: "10 000", "2.5 million", "two and one-half", "half an", "seven (7)".
func (w Words) Number(i int) (value float64, end int, ok bool) {
	if !w.mayOpenNumber(i) {
		return 0, i, false
	}
	if part, end, ok := w.fraction(i); ok {
		return part, end + w.Starting(ofOne, end), true
	}
	if w.At(i) == "(" {
		return w.bracketed(i)
	}
	value, end, ok = w.wholeNumber(i)
	if !ok {
		return 0, i, false
	}
	next := end
	if w.At(next) == "and" {
		next++
	}
	if part, after, ok := w.fraction(next); ok {
		value += part
		end = after
	}
	for last := end + mostScales; end < last && scales[w.At(end)] > 0; {
		value *= scales[w.At(end)]
		end++
	}
	return value, w.afterRestatement(end, value), true
}

func (w Words) wholeNumber(i int) (value float64, end int, ok bool) {
	if StartsWithDigit(w.At(i)) {
		return w.figures(i)
	}
	return w.spelled(i)
}

// bracketed reads "(7) seven", whose figures come first.
func (w Words) bracketed(i int) (value float64, end int, ok bool) {
	if w.At(i+2) != ")" || !StartsWithDigit(w.At(i+1)) {
		return 0, i, false
	}
	figures, _ := Figures(w.At(i + 1))
	value, end, ok = w.spelled(i + 3)
	if !ok || value != figures {
		return 0, i, false
	}
	return value, end, true
}

// afterRestatement passes over the "(7)" of "seven (7)".
func (w Words) afterRestatement(i int, value float64) int {
	if w.At(i) != "(" {
		return i
	}
	again, end, ok := w.wholeNumber(i + 1)
	if ok && again == value && w.At(end) == ")" {
		return end + 1
	}
	return i
}

func (w Words) fraction(i int) (value float64, end int, ok bool) {
	word := w.At(i)
	if value, ok := fractionSigns[word]; ok {
		return value, i + 1, true
	}
	if word == "half" {
		return 0.5, i + 1, true
	}
	denominator := denominators[w.At(i+1)]
	numerator := cardinals[word]
	if word == "a" && (denominator == 2 || w.At(i-1) == "and" || w.At(i+2) == "of") {
		numerator = 1
	}
	if numerator == 0 || numerator >= denominator {
		return 0, i, false
	}
	return numerator / denominator, i + 2, true
}

func (w Words) figures(i int) (value float64, end int, ok bool) {
	digits := w.At(i)
	end = i + 1
	if len(digits) <= 3 && !strings.ContainsAny(digits, ".,") {
		for end < i+mostGroups && spacedGroup.MatchString(w.At(end)) && w[end].Start == w[end-1].End+1 {
			digits += w.At(end)
			end++
		}
	}
	value, ok = Figures(digits)
	return value, end, ok
}

// Figures reads one word of figures, with commas or points between its groups.
func Figures(digits string) (value float64, ok bool) {
	const longest = 24
	switch {
	case len(digits) > longest:
		return 0, false
	case commaGroups.MatchString(digits):
		digits = strings.ReplaceAll(digits, ",", "")
	case pointGroups.MatchString(digits):
		digits = strings.ReplaceAll(digits, ".", "")
	case !plainFigures.MatchString(digits):
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	return value, err == nil
}

// spelled reads "two hundred and fifty thousand" or "one lakh twenty-five thousand".
func (w Words) spelled(i int) (value float64, end int, ok bool) {
	value, end, ok = w.BelowThousand(i)
	if !ok {
		return 0, i, false
	}
	total, lastScale := 0.0, 1e15
	for scale := scales[w.At(end)]; scale > 0 && scale < lastScale; scale = scales[w.At(end)] {
		total += value * scale
		lastScale = scale
		end++
		more, after, ok := w.BelowThousand(w.afterAnd(end))
		if !ok || scales[w.At(after)] >= scale {
			return total, end, true
		}
		value, end = more, after
	}
	return total + value, end, true
}

func (w Words) afterAnd(i int) int {
	if w.At(i) == "and" {
		return i + 1
	}
	return i
}

// BelowThousand reads a number in words, such as "one hundred and eighty", and gives the word after it.
func (w Words) BelowThousand(i int) (value float64, end int, ok bool) {
	value, end, ok = w.belowHundred(i)
	if !ok && w.At(i) == "a" && (w.At(i+1) == "hundred" || scales[w.At(i+1)] > 0) {
		value, end, ok = 1, i+1, true
	}
	if w.At(end) != "hundred" {
		return value, end, ok
	}
	value = max(value, 1) * 100
	end++
	if rest, after, ok := w.belowHundred(w.afterAnd(end)); ok && w.At(after) != "hundred" {
		return value + rest, after, true
	}
	return value, end, true
}

func (w Words) belowHundred(i int) (value float64, end int, ok bool) {
	value, ok = cardinals[w.At(i)]
	if !ok {
		return 0, i, false
	}
	if ones := cardinals[w.At(i+1)]; value >= 20 && ones > 0 && ones < 10 {
		return value + ones, i + 2, true
	}
	return value, i + 1, true
}

// Ordinal reads "21st" or "twenty-first" at word i of [SplitFine], and gives the word after it.
func (w Words) Ordinal(i int) (value float64, end int, ok bool) {
	if !w.mayOpenNumber(i) {
		return 0, i, false
	}
	if StartsWithDigit(w.At(i)) {
		found := ordinalFigure.FindStringSubmatch(w.At(i))
		if found == nil {
			return 0, i, false
		}
		value, _ = Figures(found[1])
		return value, i + 1, true
	}
	leading, next, ok := w.BelowThousand(i)
	if ok && leading >= 100 {
		next = w.afterAnd(next)
	}
	last := ordinals[w.At(next)]
	if last == 0 || (ok && leading < 20) {
		return 0, i, false
	}
	return leading + last, next + 1, true
}
