package pdf

import (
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

	last      layout.Box  // of the last character, turned to read from the left
	struck    bool        // it was struck out
	spaced    bool        // a space came after it
	drawnGap  bool        // and that space was a character
	lastLevel *layout.Box // its host, if it was raised
	lastRun   *pdfium.Run
}

// wordsOf keeps the order in which the characters were drawn.
func wordsOf(characters []pdfium.Character) []layout.Word {
	const usualWord = 5 // characters, with its space
	r := wordReader{words: make([]layout.Word, 0, len(characters)/usualWord)}
	hosts := raised(characters)
	for i, c := range characters {
		if c.Run == nil {
			r.close()
			r.spaced = true
			r.drawnGap = r.drawnGap || !c.Inferred
			continue
		}
		r.add(c, hosts[i])
	}
	r.close()
	return r.words
}

// add takes the box of the text that a character is raised beside, or nil.
func (r *wordReader) add(c pdfium.Character, host *layout.Box) {
	direction := c.Run.Direction
	box := c.Turned(direction)
	if host != nil {
		box.Top, box.Bottom = host.Top, host.Bottom
	}
	struck := c.Rune == visible.Gap
	if !r.open || struck != r.struck || host != r.lastLevel || !r.continues(c) {
		r.close()
		r.open = true
		r.words = append(r.words, layout.Word{
			Box:       box.Turned(-direction),
			Font:      c.Run.Font,
			Direction: direction,
			Joined:    !r.spaced,
			Placed:    !r.drawnGap,
			Raised:    host != nil && !struck,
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
	r.lastLevel = host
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

// stretch is characters on one baseline and of one size.
type stretch struct {
	layout.Box // turned to read from the left
	*pdfium.Run
	start, end int
	letters    int
}

// raised gives each superscript's characters the box of the text beside it, by their index.
func raised(characters []pdfium.Character) map[int]*layout.Box {
	const longestSuperscript = 16
	all := stretches(characters)
	hosts := map[int]*layout.Box{}
	for i, s := range all {
		if s.letters > longestSuperscript || s.Direction == layout.Slanted {
			continue
		}
		var host *layout.Box
		switch {
		case i > 0 && s.isRaisedOver(all[i-1], s.Left-all[i-1].Right, 0.7):
			host = &all[i-1].Box
		case i+1 < len(all) && s.isRaisedBefore(all[i+1]):
			host = &all[i+1].Box
		default:
			host = s.hostAmong(all)
		}
		if host == nil {
			continue
		}
		for index := s.start; index < s.end; index++ {
			hosts[index] = host
		}
	}
	return hosts
}

// hostAmong finds the text that a mark stands in or after, if the two were drawn apart.
func (s *stretch) hostAmong(all []stretch) *layout.Box {
	const longestMark, mostStretches = 4, 2000
	if s.letters > longestMark || len(all) > mostStretches {
		return nil
	}
	for i := range all {
		host := &all[i]
		isSmall := s.Font.Size < 0.8*host.Font.Size
		if isSmall && host.Left < s.Left && s.isRaisedOver(*host, max(s.Left-host.Right, 0), 0.3) {
			return &host.Box
		}
	}
	return nil
}

func stretches(characters []pdfium.Character) []stretch {
	var all []stretch
	for i, c := range characters {
		if c.Run == nil {
			continue
		}
		box := c.Turned(c.Run.Direction)
		if len(all) == 0 || !all[len(all)-1].takes(c.Run, box) {
			all = append(all, stretch{Box: box, Run: c.Run, start: i})
		}
		last := &all[len(all)-1]
		last.Box = last.Union(box)
		last.end = i + 1
		last.letters++
	}
	return all
}

func (s *stretch) takes(run *pdfium.Run, box layout.Box) bool {
	size := s.Font.Size
	sameLine := run.Direction == s.Direction && math.Abs(run.Baseline-s.Baseline) < 0.08*size
	return sameLine && math.Abs(run.Font.Size-size) < 0.05*size && box.Left-s.Right < 1.5*size
}

func (s *stretch) isRaisedBefore(host stretch) bool {
	return s.Font.Size < 0.9*host.Font.Size && s.isRaisedOver(host, host.Left-s.Right, 1.2)
}

// isRaisedOver takes the gap to the other stretch in points, and the widest that it may be in ems.
func (s *stretch) isRaisedOver(host stretch, gap, widest float64) bool {
	em := host.Font.Size
	rise := (host.Baseline - s.Baseline) / em
	isNear := s.Direction == host.Direction && gap > -0.3*em && gap < widest*em
	if s.Font.Size < 0.9*em {
		return isNear && rise > 0.15 && rise < 0.75
	}
	// Text of full size that follows a subscript is not raised.
	return isNear && s.Font.Size < 1.05*em && gap < 0.15*em && rise > 0.25 && rise < 0.6 && s.letters <= 3
}
