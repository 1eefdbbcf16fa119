package flow

import (
	"regexp"
	"strings"
	"unicode"
)

// This file writes raised and lowered text, so that it doesn't run into its neighbours and make another number.

var raisedDigits = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")

// Superscript gives the raised form of a digit, or of the sign of a power. Any other character stays as it is.
func Superscript(char, before rune) rune {
	afterLetter := unicode.IsLetter(before)
	switch {
	case '0' <= char && char <= '9':
		return raisedDigits[char-'0']
	case strings.ContainsRune("-−–", char) && (afterLetter || unicode.IsNumber(before) || before == ')'):
		return '⁻'
	case char == '+' && unicode.IsNumber(before):
		return '⁺'
	}
	return char
}

// Subscript gives the lowered form of a digit. Any other character stays as it is.
func Subscript(char rune) rune {
	if '0' <= char && char <= '9' {
		return char - '0' + '₀'
	}
	return char
}

var (
	innerBase  = regexp.MustCompile(`(?:\d|\)|(?:^|\PL)\pL)$`)
	innerPower = regexp.MustCompile(`^[-−–]?(?:\d|[knt-z](?:\PL|$))`)
)

// IsPowerOfPower takes raised text, and what is raised again after it. The two are then written as in 2^(10³), since
// 2¹⁰³ is another number. It is false for the likes of "1" and "bis", which number a paragraph.
func IsPowerOfPower(first, second string) bool {
	return len(first)+len(second) <= longestScript && innerBase.MatchString(first) && innerPower.MatchString(second)
}

// algebra matches a power that has no raised form: a variable, or a sum or a fraction. Other letters end an ordinal,
// or number an inserted article, as in 1st and 5a.
var algebra = regexp.MustCompile(`^[-−–]?(?:\d*[ntx]|[a-z]?\d+/\d+|\(?[\w.]*\pL[\w.]*(?: ?[-−–+×*/] ?[\w.]+)+\)?|` +
	`\(?[\d.]+ ?[-−–+×*/] ?[\w.]*\pL[\w.]*\)?)$`)

// Caret writes a power that has no raised form as an equation would have it, as in 2^(n+1). It gives "" for any other
// raised text. before is the character that the text stands beside.
func Caret(text string, before rune) string {
	isBase := unicode.IsDigit(before) || before == ')'
	switch {
	case !isBase || !algebra.MatchString(text):
		return ""
	case len(text) == 1 || text[0] == '(':
		return "^" + text
	}
	return "^(" + text + ")"
}
