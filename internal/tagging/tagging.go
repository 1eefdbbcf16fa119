// Package tagging is what a tagger says of a text, in the form that the annotators read.
package tagging

import (
	"slices"
	"strings"
	"unicode"

	"regstream/schemas"
)

// Head is a probability for each class of each row: a token, or a piece of a line.
type Head struct {
	Classes       []string
	Probabilities []float32 // row by row
}

// At is the probability that a row has one of the classes.
func (h Head) At(row int, classes ...string) (sum float64) {
	for _, class := range classes {
		if column := slices.Index(h.Classes, class); column >= 0 {
			sum += float64(h.Probabilities[row*len(h.Classes)+column])
		}
	}
	return sum
}

// Text is a text and its tokens.
type Text struct {
	Runes      []rune
	Start, End []int // of each token
}

// InsideWord reports whether a token goes on with the word or the number of the one before it.
func (t Text) InsideWord(token int) bool {
	if token == 0 {
		return false
	}
	at := t.Start[token]
	return at < t.End[token-1] || (at > 0 && inWord(t.Runes[at-1]) && inWord(t.Runes[at]))
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// IsBlank reports whether a character shows nothing.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

// Words gives a span's text on one line, with single spaces.
func Words(text []rune, span schemas.Span) string {
	return strings.Join(strings.FieldsFunc(string(text[span.Start:span.End]), IsBlank), " ")
}

// Trim leaves out the blanks at a span's ends.
func Trim(text []rune, start, end int) schemas.Span {
	for start < end && IsBlank(text[start]) {
		start++
	}
	for start < end && IsBlank(text[end-1]) {
		end--
	}
	return schemas.Span{Start: start, End: end}
}
