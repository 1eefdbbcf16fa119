package layout

import (
	"math"
	"regexp"

	"regstream/internal/text/marker"
	"regstream/schemas"
)

type line struct {
	fragment
	opensArea bool // it is the first of a column or a cell
}

// closed matches the end of a line after which a new item may start.
var closed = regexp.MustCompile(`(?:[.:;—–\-]["'’”)\]]*\d{0,3}|[;,] ?(?:and|or|but))$`)

// isClosed matches only the end of a long line, which is many times quicker.
func isClosed(text string) bool { return closed.MatchString(text[max(len(text)-24, 0):]) }

// paragraph becomes a block.
type paragraph struct {
	lines []line
	gap   string // before it in the page's text
	cell  *schemas.Cell
	note  string
	tag   string
}

func (p *paragraph) box() Box {
	box := p.lines[0].Box
	for _, l := range p.lines {
		box = box.Union(l.Box)
	}
	return box
}

// group makes paragraphs of lines.
func group(lines []line, pitch float64) []paragraph {
	var out []paragraph
	for i, l := range lines {
		if l.opensArea || spaced(lines[i-1], l, pitch) {
			out = append(out, paragraph{gap: blankLine})
		} else if opensParagraph(lines[i-1], l) {
			out = append(out, paragraph{gap: nextLine})
		}
		last := &out[len(out)-1]
		last.lines = append(last.lines, l)
	}
	return out
}

// usualPitch is the distance between the lines of a paragraph, in ems. Some regulators double-space.
func usualPitch(lines []line) float64 {
	var pitches []float64
	for i, l := range lines {
		if !l.opensArea && l.Width() > 8*l.size && l.level > lines[i-1].level+0.8*l.size {
			pitches = append(pitches, (l.level-lines[i-1].level)/l.size)
		}
	}
	pitch := quantile(pitches, 0.3)
	if len(pitches) < 4 { // too few to trust far
		return min(max(pitch, 1.2), 1.5)
	}
	return min(max(pitch, 1), 2.4)
}

func spaced(above, l line, pitch float64) bool {
	size := max(above.size, l.size)
	return l.level-above.level > (pitch+0.25)*size || math.Abs(above.size-l.size) > 0.12*size
}

func opensParagraph(above, l line) bool {
	size := max(above.size, l.size)
	ended := isClosed(above.text())
	short := above.Right < l.Right-6*size
	outdented := l.Left < above.Left-size
	if l.hangs && (ended || short || outdented) {
		return true
	}
	if (ended || short) && (marker.Opens(l.text()) || allBold(above) != allBold(l)) {
		return true
	}
	indented := l.Left > above.Left+0.6*size
	return ended && indented && above.Right < l.Right-2*size && !marker.Opens(above.text())
}

func allBold(l line) bool {
	for _, word := range l.words {
		if !word.Bold && word.Text != "" {
			return false
		}
	}
	return true
}
