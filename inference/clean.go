package inference

import (
	"strings"
	"unicode"
)

var ligatures = map[rune]string{'ﬀ': "ff", 'ﬁ': "fi", 'ﬂ': "fl", 'ﬃ': "ffi", 'ﬄ': "ffl", 'ﬅ': "st", 'ﬆ': "st"}

// clean returns the text as the tokenizer should see it, with " " and "\n" as its only white space and no NUL, at
// which the tokenizer would silently stop. origin gives, for each byte, the code point of text that it came from.
// training/regstream_training/text.py does the same.
func clean(text string) (cleaned string, origin []int32) {
	var out strings.Builder
	out.Grow(len(text))
	origin = make([]int32, 0, len(text))
	var point int32
	for i, r := range text {
		switch {
		case ' ' <= r && r <= '~':
			out.WriteByte(byte(r))
		case strings.HasPrefix(text[i:], "\r\n"):
		case strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r):
			out.WriteByte('\n')
		case unicode.In(r, unicode.Cc, unicode.Zs):
			out.WriteByte(' ')
		case unicode.Is(unicode.Co, r): // symbol fonts' bullets, which a tokenizer would drop
			out.WriteRune('•')
		case ligatures[r] != "":
			out.WriteString(ligatures[r])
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
