package heading

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"regstream/internal/text/chars"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// training/regstream_training/taggers/pieces.py cuts lines in the same way.
const (
	unitWords = `article|section|sec\.|part|chapter|title|schedule|annex|appendix|division|book|exhibit|rule|` +
		`regulation|principle`
	namedUnit = `(?:(?i:(?:sub-?)?(?:` + unitWords + `))|§+) *` +
		`(?:[0-9][0-9A-Za-z]*|[IVXLC]+[A-Za-z]?|[A-Z])(?:[.-][0-9]+[A-Za-z]?)*` // Article 5a
	bracketed   = `\(?(?:[0-9]{1,3}[A-Za-z]?|[A-Za-z]{1,2}|[ivx]{1,6}|[IVX]{1,6})\)` // (iv)
	lettered    = `(?:[A-Za-z]|[ivx]{1,6}|[IVX]{1,6})\.`                             // B.
	decimal     = `[A-Z]{0,2}[0-9]{1,4}[A-Z]?(?:[.-][0-9]+[A-Z]?)*`                  // 6.2
	afterNumber = `[.:]?(?: *[—–] *| +- +| +|$)`
)

var number = regexp.MustCompile(
	`^[‘“]*(?:` + namedUnit + `|` + bracketed + `|` + lettered + `|` + decimal + `)` + afterNumber)

// piece is a line, or its number, its run-in title or the rest of it.
type piece struct {
	schemas.Span
	text     string // with plain spaces
	line     schemas.Span
	isNumber bool
}

func plainSpace(r rune) rune {
	if r == '\t' || (r > '~' && strings.ContainsRune("\u00a0\u2002\u2003\u2009\u202f", r)) {
		return ' '
	}
	return r
}

func split(text []rune) []piece {
	var pieces []piece
	start := 0
	for end := range len(text) + 1 {
		if end == len(text) || chars.IsLineBreak(text[end]) {
			pieces = append(pieces, splitLine(text[start:end], start)...)
			start = end + 1
		}
	}
	return pieces
}

// splitLine takes a line, and where it starts on its page.
func splitLine(text []rune, start int) (pieces []piece) {
	raw := strings.Map(plainSpace, string(text))
	rest := strings.Trim(raw, " ")
	at := start + len(raw) - len(strings.TrimLeft(raw, " "))
	line := schemas.Span{Start: at, End: at + utf8.RuneCountInString(rest)}
	take := func(whole string, isNumber bool) {
		if whole == "" {
			return
		}
		own := strings.TrimRight(whole, " —–-")
		pieces = append(pieces, piece{schemas.Span{Start: at, End: at + utf8.RuneCountInString(own)}, own, line, isNumber})
		at += utf8.RuneCountInString(whole)
		rest = rest[len(whole):]
	}
	if rest == "" {
		return nil
	}
	_, lone := marker.ReadPageNumber(rest)
	if !lone {
		take(number.FindString(rest), true)
		take(runIn(rest), false)
	}
	if rest == "" {
		return pieces
	}
	isNumber := lone && number.FindString(rest) == rest
	return append(pieces, piece{schemas.Span{Start: at, End: line.End}, rest, line, isNumber})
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
