package tagging

import (
	"regstream/internal/text/chars"
	"regstream/schemas"
)

// Words gives a span's text on one line, with single spaces.
func Words(text []rune, span schemas.Span) string {
	return chars.OneLine(string(text[span.Start:span.End]))
}

// Trim leaves out the blanks at a span's ends.
func Trim(text []rune, start, end int) schemas.Span {
	for start < end && chars.IsBlank(text[start]) {
		start++
	}
	for start < end && chars.IsBlank(text[end-1]) {
		end--
	}
	return schemas.Span{Start: start, End: end}
}
