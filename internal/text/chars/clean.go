package chars

import (
	"strings"
	"unicode"
)

// Clean returns a text as a tokenizer should see it, with " " and "\n" as its only white space and no NUL, at which
// the tokenizer would silently stop. origin gives, for each byte, the code point of text that it came from.
// training/regstream_training/text.py does the same.
func Clean(text string) (cleaned string, origin []int32) {
	var out strings.Builder
	out.Grow(len(text))
	origin = make([]int32, 0, len(text))
	var point int32
	for i, r := range text {
		switch {
		case ' ' <= r && r <= '~':
			out.WriteByte(byte(r))
		case strings.HasPrefix(text[i:], "\r\n"):
		case IsLineBreak(r):
			out.WriteByte('\n')
		case unicode.In(r, unicode.Cc, unicode.Zs):
			out.WriteByte(' ')
		case IsSymbolBullet(r): // a tokenizer would drop it
			out.WriteRune('•')
		case Ligature(r) != "":
			out.WriteString(Ligature(r))
		default:
			out.WriteRune(r)
		}
		for len(origin) < out.Len() {
			origin = append(origin, point)
		}
		point++
	}
	return out.String(), origin
}
