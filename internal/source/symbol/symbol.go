// Package symbol gives the real characters of text that is set in a symbol font, where "m" shows as μ and "³" as ≥.
package symbol

import (
	"regexp"
	"strings"
)

// adobe has the Symbol font's characters from code 0x20 to 0xff, sixteen to a line. A space is a code that has none,
// or only a piece of a tall bracket.
var adobe = []rune("" +
	" !∀#∃%&∋()∗+,−./" +
	"0123456789:;<=>?" +
	"≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟ" +
	"ΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_" +
	"‾αβχδεφγηιϕκλμνο" +
	"πθρστυϖωξψζ{|}∼ " +
	"                " +
	"                " +
	"€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓" +
	"°±″≥×∝∂•÷≠≡≈…⏐⎯↵" +
	"ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉" +
	"∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓" +
	"◊⟨®©™∑          " +
	" ⟩∫             ")

// dingbats has the ticks, crosses, boxes and arrows, which can be all that a cell says.
var dingbats = map[string]map[rune]rune{
	"wingdings": {
		0x6c: '●', 0x6e: '■', 0x6f: '☐', 0x71: '☐', 0x78: '☒', 0x9f: '•', 0xa7: '▪', 0xa8: '☐', 0xd8: '➢',
		0xdf: '←', 0xe0: '→', 0xe1: '↑', 0xe2: '↓', 0xe7: '←', 0xe8: '→', 0xfb: '✗', 0xfc: '✓', 0xfd: '☒', 0xfe: '☑',
	},
	"wingdings2": {0x4f: '✗', 0x50: '✓', 0x51: '☒', 0x52: '☑', 0x53: '☒', 0x54: '☒', 0xa3: '☐'},
}

// Word keeps a symbol font's characters at their codes plus this.
const privateUse = 0xf000

// IsFont reports whether Decode changes text in a font.
func IsFont(font string) bool { return family(font) != "" }

var fontName = regexp.MustCompile(`^(symbol|wingdings(?: ?2)?)(?:mt)?(?:[-,]\w+)*$`)

// family takes a name as a word processor or a PDF has it, such as "Wingdings 2" or "SymbolMT".
func family(font string) string {
	if font == "" || !strings.ContainsRune("SsWw", rune(font[0])) { // most fonts, without the cost of a match
		return ""
	}
	match := fontName.FindStringSubmatch(strings.ToLower(font))
	if match == nil {
		return ""
	}
	return strings.ReplaceAll(match[1], " ", "")
}

// Decode gives what a text shows in a font. A character that it doesn't know stays as it is.
func Decode(text, font string) string { return decode(text, font, false) }

// DecodePrivate is like Decode, but only for the characters that have no meaning outside a symbol font.
func DecodePrivate(text, font string) string { return decode(text, font, true) }

func decode(text, font string, privateOnly bool) string {
	font = family(font)
	if font == "" {
		return text
	}
	return strings.Map(func(char rune) rune {
		code := char
		if char&^0xff == privateUse {
			code -= privateUse
		} else if privateOnly {
			return char
		}
		switch {
		case code == ' ' || char == '\u00a0':
			return ' '
		case font == "symbol" && code > ' ' && code <= 0xff && adobe[code-' '] != ' ':
			return adobe[code-' ']
		case dingbats[font][code] != 0:
			return dingbats[font][code]
		}
		return char
	}, text)
}
