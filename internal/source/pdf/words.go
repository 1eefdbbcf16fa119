package pdf

import (
	"cmp"
	"math"
	"strings"
	"unicode"
	"unicode/utf16"

	"regstream/internal/source/layout"
	"regstream/internal/source/pdf/pdfium"
	"regstream/internal/source/pdf/visible"
	"regstream/internal/source/symbol"
	"regstream/internal/text/chars"
)

var spelling = strings.NewReplacer(append(chars.LigaturePairs(), "\u00ad", "-")...)

// A seam is looked for only so far into a word, in characters.
const longestWord = 64

// wordReader gathers a page's characters into words.
type wordReader struct {
	words []layout.Word
	open  bool
	units []uint16 // of the open word

	last      layout.Box // of the last character, turned to read from the left
	struck    bool       // it was struck out
	spaced    bool       // a space came after it
	drawnGap  bool       // and that space was a character
	lastPlace *script    // if it was raised or lowered
	lastRun   *pdfium.Run
}

// wordsOf keeps the order in which the characters were drawn.
func wordsOf(characters []pdfium.Character) []layout.Word {
	const usualWord = 5 // characters, with its space
	r := wordReader{words: make([]layout.Word, 0, len(characters)/usualWord)}
	places := scripts(characters)
	for i, c := range characters {
		if c.Run == nil {
			r.close()
			r.spaced = true
			r.drawnGap = r.drawnGap || !c.Inferred
			continue
		}
		r.add(c, places[i])
	}
	r.close()
	return r.words
}

// add takes a nil place for a character that is on its line.
func (r *wordReader) add(c pdfium.Character, place *script) {
	direction := c.Run.Direction
	box := c.Turned(direction)
	if place != nil {
		host := cmp.Or(place.outer, place).host
		box.Top, box.Bottom = host.Top, host.Bottom
	}
	struck := c.Rune == visible.Gap
	if !r.open || struck != r.struck || place != r.lastPlace || !r.continues(c) {
		r.close()
		r.open = true
		r.words = append(r.words, layout.Word{
			Box:       box.Turned(-direction),
			Font:      c.Run.Font,
			Direction: direction,
			Joined:    !r.spaced,
			Placed:    !r.drawnGap,
			Raised:    place != nil && !struck && !place.lowered,
			Lowered:   place != nil && !struck && place.lowered,
			Nested:    place != nil && !struck && place.outer != nil,
		})
	}
	word := &r.words[len(r.words)-1]
	if c.Run != r.lastRun && len(r.units) > 0 && len(r.units) < longestWord {
		word.Seam = len(r.text())
		word.SeamAt = box.Left - word.Turned(direction).Left
	}
	r.lastRun = c.Run
	word.Box = word.Union(box.Turned(-direction))
	r.last = c.Turned(word.Direction)
	r.lastPlace = place
	r.struck = struck
	r.spaced = false
	r.drawnGap = false
	switch {
	case struck:
	case c.Rune > 0xffff:
		r.units = utf16.AppendRune(r.units, c.Rune)
	case c.Rune > unicode.MaxLatin1 && unicode.Is(unicode.Co, c.Rune):
		r.units = append(r.units, utf16.Encode([]rune(symbol.DecodePrivate(string(c.Rune), c.Run.Font.Name)))...)
	default:
		r.units = append(r.units, uint16(c.Rune)) // perhaps half of a pair
	}
}

// continues reports whether a character follows on from the last.
func (r *wordReader) continues(c pdfium.Character) bool {
	word := &r.words[len(r.words)-1]
	box := c.Turned(word.Direction)
	if len(r.units) == 1 && word.Size > 1.8*c.Run.Font.Size { // a drop cap, which starts a higher line
		return false
	}
	rise := math.Abs(box.Middle() - r.last.Middle())
	return word.Direction == layout.Slanted ||
		(box.Left-r.last.Right < 0.6*word.Size && box.Left > r.last.Left-word.Size && rise < 0.6*word.Size)
}

func (r *wordReader) text() string {
	ascii := make([]byte, 0, longestWord)
	for _, unit := range r.units {
		if unit > unicode.MaxASCII {
			return spelling.Replace(string(utf16.Decode(r.units)))
		}
		ascii = append(ascii, byte(unit))
	}
	return string(ascii)
}

func (r *wordReader) close() {
	if r.open {
		r.words[len(r.words)-1].Text = r.text()
		r.units = r.units[:0]
		r.open = false
	}
}
