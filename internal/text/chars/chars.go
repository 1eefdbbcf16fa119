// Package chars is the one place that says what a character counts as: a blank, a line break, a bullet or a ligature.
package chars

import (
	"strings"
	"unicode"
)

// IsBlank reports whether a character is white space or a control character.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

// IsZeroWidth reports whether a character takes no room and means nothing, though editors leave it in a text.
func IsZeroWidth(r rune) bool { return r == '\u200b' || r == '\ufeff' }

// IsLineBreak reports whether a character ends a line.
func IsLineBreak(r rune) bool {
	return ('\n' <= r && r <= '\r') || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// IsSymbolBullet reports whether a character is in the private range, where symbol fonts put their bullets.
func IsSymbolBullet(r rune) bool { return unicode.Is(unicode.Co, r) }

// Fields splits a text at its blanks.
func Fields(text string) []string { return strings.FieldsFunc(text, IsBlank) }

// OneLine gives a text's words with single spaces between them.
func OneLine(text string) string { return strings.Join(Fields(text), " ") }

// The ligatures are U+FB00 to U+FB06.
var ligatures = [...]string{"ff", "fi", "fl", "ffi", "ffl", "st", "st"}

// Ligature gives the letters of a ligature such as ﬁ, or "" for any other character.
func Ligature(r rune) string {
	if i := int(r - 'ﬀ'); i >= 0 && i < len(ligatures) {
		return ligatures[i]
	}
	return ""
}

// LigaturePairs gives each ligature and then its letters, for [strings.NewReplacer].
func LigaturePairs() (pairs []string) {
	for i, letters := range ligatures {
		pairs = append(pairs, string('ﬀ'+rune(i)), letters)
	}
	return pairs
}
