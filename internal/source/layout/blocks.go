package layout

import (
	"math"
	"regexp"

	"regstream/internal/marker"
)

type line struct {
	fragment
	opensArea bool // it is the first of a column or a cell
	spaced    bool // it stands apart from the line above
}

// closed matches the end of a line after which a new item may start.
var closed = regexp.MustCompile(`(?:[.:;—–\-]["'’”)\]]*\d{0,3}|[;,] ?(?:and|or|but))$`)

// blocks groups lines into paragraphs.
func blocks(lines []line) [][]line {
	var pitches []float64
	for i, l := range lines {
		if !l.opensArea && l.width() > 8*l.size && l.level > lines[i-1].level+0.8*l.size {
			pitches = append(pitches, (l.level-lines[i-1].level)/l.size)
		}
	}
	// The usual distance between the lines of a paragraph, in ems. Some regulators double-space.
	pitch := min(max(quantile(pitches, 0.3), 1), 2.4)
	if len(pitches) < 4 {
		pitch = min(max(pitch, 1.2), 1.5)
	}
	var out [][]line
	for i, l := range lines {
		if l.spaced = l.opensArea || spaced(lines[i-1], l, pitch); l.spaced || opensParagraph(lines[i-1], l) {
			out = append(out, nil)
		}
		out[len(out)-1] = append(out[len(out)-1], l)
	}
	return out
}

func spaced(above, l line, pitch float64) bool {
	size := max(above.size, l.size)
	return l.level-above.level > (pitch+0.25)*size || math.Abs(above.size-l.size) > 0.12*size
}

func opensParagraph(above, l line) bool {
	size := max(above.size, l.size)
	ended, short := closed.MatchString(above.text()), above.Right < l.Right-6*size
	switch {
	case l.hangs && (ended || short || l.Left < above.Left-size), marker.Opens(l.text()) && (ended || short):
		return true
	case allBold(above) != allBold(l):
		return ended || short
	}
	// An indented first line.
	return ended && above.Right < l.Right-2*size && l.Left > above.Left+0.6*size && !marker.Opens(above.text())
}

func allBold(l line) bool {
	for _, word := range l.words {
		if !word.Bold {
			return false
		}
	}
	return true
}
