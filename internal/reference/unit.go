package reference

import (
	"slices"
	"strings"
	"unicode"

	"regstream/internal/marker"
)

// A longer range stays one target.
const longestRange = 100

var unitNames = map[string]string{
	"§": "section", "§§": "section", "s": "section", "ss": "section", "sec": "section", "secs": "section", "subs": "subsection",
	"art": "article", "arts": "article", "¶": "paragraph", "¶¶": "paragraph", "para": "paragraph", "paras": "paragraph", "subpara": "subparagraph",
	"reg": "regulation", "regs": "regulation", "r": "rule", "sch": "schedule", "ch": "chapter", "cl": "clause", "pt": "part",
	"annex": "annex", "annexes": "annex", "appendices": "appendix", "class": "class",
}

// splitUnit parts "Articles 10 to 14" into "article" and "10 to 14". A bare number has no kind.
func splitUnit(words string) (kind, numbers string) {
	words = brokenWord.ReplaceAllString(strings.ReplaceAll(words, "\u00ad ", ""), "$1$2")
	if code := codeCitation.FindString(words); code != "" {
		kind, words = "section", words[len(code):]
	}
	for {
		word := unitWord.FindString(words)
		rest := words[len(word):]
		name := strings.ToLower(strings.NewReplacer(" Nos", "", " No", "", ".", "", " ", "", "-", "").Replace(word))
		apart := strings.ContainsAny(word, " .-") || rest == "" || rest[0] == '('
		known := unitNames[name] != "" && (apart || len(name) > 1 || unicode.IsLower(rune(word[0])))
		isWord := known || (apart && len(name) > 2 && marker.Value(strings.ToUpper(name), "I") == 0)
		if word == "" || !isWord || (kind != "" && len(name) == 1) {
			return kind, words
		}
		if kind, words = strings.TrimSuffix(name, "s"), rest; known {
			kind = unitNames[name]
		}
	}
}

// targets lists the units of "4(4) and (5)" or "10 to 14", each in full.
func targets(numbers string, hyphenIsRange bool) (all []string) {
	var previous []string
	for isRange := false; numbers != ""; {
		found := member.FindStringSubmatch(numbers)
		if found[0] == "" || slices.Contains([]string{"or", "to", "of", "in", "et"}, found[1]) || (found[1] != "" && previous != nil && isRange && unicode.IsUpper(rune(found[1][0])) && strings.Contains(previous[0], ".") && !strings.ContainsAny(found[1], "0123456789")) {
			// Pass over a comma or a joining word.
			skip := strings.IndexAny(numbers, " ,;&/")
			if skip < 0 {
				break
			}
			numbers = numbers[skip+1:]
			continue
		}
		if ends := plainRange.FindStringSubmatch(found[1]); hyphenIsRange && ends != nil && between([]string{ends[1]}, []string{ends[2]}) != nil {
			numbers = ends[1] + " to " + numbers[len(ends[1])+1:]
			continue
		}
		path := complete(previous, found[1], brackets.FindAllString(strings.ReplaceAll(found[2], " ", ""), -1))
		switch inner := between(previous, path); {
		case isRange && inner != nil:
			all = append(all, inner...)
		case isRange:
			all[len(all)-1] += " to " + strings.Join(path, "")
		default:
			all = append(all, strings.Join(path, ""))
		}
		numbers, previous = numbers[len(found[0]):], path
		numbers = numbers[len(statusLetter.FindString(numbers)):]
		joiner := rangeWord.FindString(numbers)
		numbers, isRange = numbers[len(joiner):], joiner != ""
	}
	return all
}

// complete gives a member of a list the leading parts that it leaves out: after 4(1)(a), (b) is 4(1)(b) and (2) is 4(2).
func complete(previous []string, number string, parts []string) []string {
	if number != "" {
		return append([]string{number}, parts...)
	}
	at, least := len(previous)-1, 1<<30
	for i, part := range slices.Backward(previous) {
		if _, step := stepOf(part, parts[0]); part[0] == '(' && step > 0 && step < least {
			at, least = i, step
		} else if part[0] == '(' && least == 1<<30 && isDigit(part[1]) == isDigit(parts[0][1]) {
			at, least = i, 1<<29
		}
	}
	if at < 0 || previous[at][0] != '(' {
		at++
	}
	return slices.Concat(previous[:at], parts)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// stepOf gives the style in which b comes soonest after a, and how many places after. The step is 0 if it never does.
func stepOf(a, b string) (style string, step int) {
	for _, s := range []string{"1", "i", "I", "a", "A"} {
		from, to := marker.Value(strings.Trim(a, "()"), s), marker.Value(strings.Trim(b, "()"), s)
		if from > 0 && to > from && (step == 0 || to-from < step) && (to <= 26 || (s != "a" && s != "A")) {
			style, step = s, to-from
		}
	}
	return style, step
}

// between counts out the units after first, up to last. It is nil if it can't.
func between(first, last []string) (units []string) {
	n := len(first) - 1
	if n < 0 || len(last) != len(first) || !slices.Equal(first[:n], last[:n]) {
		return nil
	}
	prefix, a, b, suffix := strings.Join(first[:n], ""), first[n], last[n], ""
	if a[0] == '(' {
		prefix, a, b, suffix = prefix+"(", strings.Trim(a, "()"), strings.Trim(b, "()"), ")"
	}
	if x, y := lastNumber.FindStringSubmatch(a), lastNumber.FindStringSubmatch(b); x != nil && y != nil && x[1] == y[1] && x[2][0] != '0' {
		prefix, a, b = prefix+x[1], x[2], y[2]
	} else if len(a) > 1 && len(b) == len(a) && isDigit(a[0]) && a[:len(a)-1] == b[:len(b)-1] {
		prefix, a, b = prefix+a[:len(a)-1], a[len(a)-1:], b[len(b)-1:]
	}
	style, step := stepOf(a, b)
	for i := 1; i <= step && step <= longestRange; i++ {
		units = append(units, prefix+marker.Format(marker.Value(a, style)+i, style)+suffix)
	}
	return units
}
