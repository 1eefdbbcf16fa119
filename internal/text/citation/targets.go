package citation

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/marker"
)

// A longer range stays one target.
const longestRange = 100

// Bracket is the pattern of a number in brackets, such as (a) or (iv).
const Bracket = `\( ?[0-9A-Za-z]{1,6}(?:\.[0-9]+)? ?\)`

const number = `(?:[A-Z]{0,4}[0-9][0-9A-Za-z]*|[IVXLC]+[A-Za-z]?\b|[ivx]+\b|[A-Za-z]{1,2}\b)(?:[.\-‑][0-9A-Za-z]+)*`

var (
	member       = regexp.MustCompile(`^(` + number + `)?((?: ?` + Bracket + `)*)`)
	brackets     = regexp.MustCompile(Bracket)
	lastNumber   = regexp.MustCompile(`^(.*?)([0-9]+)$`)
	rangeWord    = regexp.MustCompile(`^ ?(?:to |through |[–—] ?|- ?)`)
	plainRange   = regexp.MustCompile(`^([0-9.]+)-([0-9.]+)$`)
	statusLetter = regexp.MustCompile(`^ [RGE]\b`) // in the FCA's Handbook, it tells a rule from guidance
	joiningWords = []string{"or", "to", "of", "in", "et"}
)

// Targets lists the units of "4(4) and (5)" or "10 to 14", each in full. In "240.10b-5" or "section 5-10" a hyphen is
// part of the number, so the caller says whether one can make a range.
func Targets(numbers string, hyphenIsRange bool) []string {
	var all, previous []string
	isRange := false
	for numbers != "" {
		found := member.FindStringSubmatch(numbers)
		whole, lead := found[0], found[1]
		if whole == "" || slices.Contains(joiningWords, lead) || (isRange && isRepeatedName(lead, previous)) {
			skip := strings.IndexAny(numbers, " ,;&/")
			if skip < 0 {
				break
			}
			numbers = numbers[skip+1:]
			continue
		}
		if first, ok := startOfRange(lead); ok && hyphenIsRange {
			numbers = first + " to " + numbers[len(first)+len("-"):]
			continue
		}
		path := complete(previous, lead, brackets.FindAllString(strings.ReplaceAll(found[2], " ", ""), -1))
		switch inner := between(previous, path); {
		case isRange && inner != nil:
			all = append(all, inner...)
		case isRange:
			all[len(all)-1] += " to " + strings.Join(path, "")
		default:
			all = append(all, strings.Join(path, ""))
		}
		previous = path
		numbers = numbers[len(whole):]
		numbers = numbers[len(statusLetter.FindString(numbers)):]
		joiner := rangeWord.FindString(numbers)
		numbers = numbers[len(joiner):]
		isRange = joiner != ""
	}
	return all
}

// isRepeatedName is true of the second SYSC in "SYSC 7.1.2 to SYSC 7.1.4".
func isRepeatedName(word string, previous []string) bool {
	isName := word != "" && unicode.IsUpper(rune(word[0])) && !strings.ContainsAny(word, "0123456789")
	return isName && previous != nil && strings.Contains(previous[0], ".")
}

// startOfRange gives the 6.2 of "6.2-6.4".
func startOfRange(text string) (first string, ok bool) {
	ends := plainRange.FindStringSubmatch(text)
	if ends == nil {
		return "", false
	}
	return ends[1], between(ends[1:2], ends[2:3]) != nil
}

// complete gives a member of a list the leading parts that it leaves out. After 4(1)(a), (b) is 4(1)(b), and (2) is
// 4(2).
func complete(previous []string, number string, parts []string) []string {
	if number != "" {
		return append([]string{number}, parts...)
	}
	return slices.Concat(previous[:levelOf(parts[0], previous)], parts)
}

// levelOf gives the part of a path that a bracket takes the place of: the one that it follows soonest, or else the last
// of its kind.
func levelOf(bracket string, path []string) int {
	level, sameKind := -1, -1
	soonest := math.MaxInt
	for i, part := range slices.Backward(path) {
		if part[0] != '(' {
			continue
		}
		if _, step := stepOf(part, bracket); step > 0 && step < soonest {
			level, soonest = i, step
		}
		if sameKind < 0 && isDigit(part[1]) == isDigit(bracket[1]) {
			sameKind = i
		}
	}
	switch last := len(path) - 1; {
	case level >= 0:
		return level
	case sameKind >= 0:
		return sameKind
	case last >= 0 && path[last][0] == '(':
		return last
	}
	return len(path)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// stepOf gives the style in which b comes soonest after a, and how many places after. The step is 0 if it never does.
func stepOf(a, b string) (style string, step int) {
	const letters = 26
	for _, s := range []string{"1", "i", "I", "a", "A"} {
		from, to := marker.Value(strings.Trim(a, "()"), s), marker.Value(strings.Trim(b, "()"), s)
		if from == 0 || to <= from || (to > letters && (s == "a" || s == "A")) {
			continue
		}
		if step == 0 || to-from < step {
			style, step = s, to-from
		}
	}
	return style, step
}

// between counts out the units after first, up to last. It is nil if it can't.
func between(first, last []string) []string {
	n := len(first) - 1
	if n < 0 || len(last) != len(first) || !slices.Equal(first[:n], last[:n]) {
		return nil
	}
	prefix, suffix := strings.Join(first[:n], ""), ""
	a, b := first[n], last[n]
	if a[0] == '(' {
		prefix += "("
		suffix = ")"
		a, b = strings.Trim(a, "()"), strings.Trim(b, "()")
	}
	stem := sharedStem(a, b)
	a, b = a[len(stem):], b[len(stem):]
	style, step := stepOf(a, b)
	if step > longestRange {
		return nil
	}
	var units []string
	for i := range step {
		units = append(units, prefix+stem+marker.Format(marker.Value(a, style)+i+1, style)+suffix)
	}
	return units
}

// sharedStem gives what stands before the part that counts: the "6." of 6.2 and 6.4, or the 5 of 5A and 5C.
func sharedStem(a, b string) string {
	x, y := lastNumber.FindStringSubmatch(a), lastNumber.FindStringSubmatch(b)
	if x != nil && y != nil && x[1] == y[1] && x[2][0] != '0' {
		return x[1]
	}
	if len(a) > 1 && len(b) == len(a) && isDigit(a[0]) && a[:len(a)-1] == b[:len(b)-1] {
		return a[:len(a)-1]
	}
	return ""
}
