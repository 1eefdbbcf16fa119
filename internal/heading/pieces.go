package heading

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"regstream/schemas"
)

// training/regstream_training/taggers/pieces.py cuts lines in the same way.
const unitWords = `article|section|sec\.|part|chapter|title|schedule|annex|appendix|division|book|exhibit|rule|regulation|principle`

var (
	number = regexp.MustCompile(`^[‘“]*(?:(?:(?i:(?:sub-?)?(?:` + unitWords + `))|§+) *(?:[0-9][0-9A-Za-z]*|[IVXLC]+[A-Za-z]?|[A-Z])(?:[.-][0-9]+[A-Za-z]?)*` +
		`|\(?(?:[0-9]{1,3}[A-Za-z]?|[A-Za-z]{1,2}|[ivx]{1,6}|[IVX]{1,6})\)|(?:[A-Za-z]|[ivx]{1,6}|[IVX]{1,6})\.` +
		`|[A-Z]{0,2}[0-9]{1,4}[A-Z]?(?:[.-][0-9]+[A-Z]?)*)[.:]?(?: *[—–] *| +- +| +|$)`)
	pageNumber = regexp.MustCompile(`^(?i)[-–— \[(|]*(?:page |p\. ?)?(?:[a-z]-)?([0-9]{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?[0-9]{1,4})?[-–— \])|]*$`)
)

// piece is a line, or its number, its run-in title or the rest of it.
type piece struct {
	schemas.Span
	text     string // with plain spaces
	line     schemas.Span
	isNumber bool
}

func isBreak(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) }

func plainSpace(r rune) rune {
	if r == '\t' || (r > '~' && strings.ContainsRune("\u00a0\u2002\u2003\u2009\u202f", r)) {
		return ' '
	}
	return r
}

func split(text []rune) []piece {
	var pieces []piece
	for start, end := 0, 0; end <= len(text); end++ {
		if end < len(text) && (text[end] >= ' ' && text[end] <= '~' || !isBreak(text[end])) {
			continue
		}
		raw := strings.Map(plainSpace, string(text[start:end]))
		rest := strings.Trim(raw, " ")
		at := start + len(raw) - len(strings.TrimLeft(raw, " "))
		line := schemas.Span{Start: at, End: at + utf8.RuneCountInString(rest)}
		take := func(whole string, isNumber bool) {
			if own := strings.TrimRight(whole, " —–-"); whole != "" {
				pieces = append(pieces, piece{schemas.Span{Start: at, End: at + utf8.RuneCountInString(own)}, own, line, isNumber})
				at, rest = at+utf8.RuneCountInString(whole), rest[len(whole):]
			}
		}
		lone := pageNumber.MatchString(rest)
		if !lone {
			take(number.FindString(rest), true)
			take(runIn(rest), false)
		}
		if rest != "" {
			pieces = append(pieces, piece{schemas.Span{Start: at, End: line.End}, rest, line, lone && number.FindString(rest) == rest})
		}
		start = end + 1
	}
	return pieces
}

// runIn gives a short first sentence that has more text after it, with the space or the dash between them.
func runIn(line string) string {
	title, rest, _ := strings.Cut(line, ".")
	if n := utf8.RuneCountInString(title); n < 3 || n > 111 || title[0] < 'A' || title[0] > 'Z' {
		return ""
	}
	after := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(rest, " "), "—"), " ")
	if after == rest {
		return ""
	}
	return line[:len(line)-len(after)]
}

// abridged is as much of a piece as the tagger's tokens need.
func abridged(text []rune) string {
	if len(text) <= 96 {
		return string(text)
	}
	return string(text[:72]) + " " + string(text[len(text)-23:])
}
