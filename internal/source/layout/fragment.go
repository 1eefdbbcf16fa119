package layout

import (
	"math"
	"slices"
	"strings"

	"regstream/internal/marker"
)

// Distances in ems.
const (
	wideGap     = 0.7  // more than a space, even in a monospaced font, and less than any gutter
	longestHang = 10   // from a hanging number to its text
	touching    = 0.08 // words this close are one that was drawn in pieces
)

// fragment is words that stand side by side.
type fragment struct {
	Box
	words []Word
	size  float64
	level float64 // the height of its main text, which a superscript doesn't move
	drawn int     // its place in the order of drawing
	hangs bool    // it starts with a marker that stands apart
}

func newFragment(words []Word, drawn int) fragment {
	f, longest := fragment{Box: words[0].Box, words: words, drawn: drawn}, words[0]
	for _, word := range words {
		if f.Box = f.Union(word.Box); len(word.Text) > len(longest.Text) {
			longest = word
		}
	}
	f.size, f.level = longest.Size, longest.middle()
	return f
}

func (f fragment) text() string {
	var text strings.Builder
	for i, word := range f.words {
		if i > 0 && !(word.Joined && word.Left-f.words[i-1].Right < touching*word.Size) {
			text.WriteByte(' ')
		}
		text.WriteString(word.Text)
	}
	return text.String()
}

// beside reports whether two things are on one line.
func beside(levelA, sizeA, levelB, sizeB float64) bool {
	return max(levelA-levelB, levelB-levelA) < 0.5*min(max(sizeA, sizeB), 1.5*min(sizeA, sizeB))
}

// fragments groups the words as they were drawn, so that a stamp over a line doesn't get mixed into it.
func fragments(words []Word) []fragment {
	var all []fragment
	for start, i := 0, 1; i <= len(words); i++ {
		if i < len(words) {
			last, next := words[i-1], words[i]
			if gap := (next.Left - last.Right) / max(last.Size, next.Size); gap > -0.5 && gap < wideGap && beside(last.middle(), last.Size, next.middle(), next.Size) {
				continue
			}
		}
		all, start = append(all, newFragment(words[start:i:i], len(all))), i
	}
	raiseLabels(all)
	var tied []fragment
	for _, row := range rows(all) {
		tied = append(tied, tieMarkers(joinNeighbours(row))...)
	}
	return tied
}

// raiseLabels moves a table's label that is centred beside a cell up to that cell's first line.
func raiseLabels(drawn []fragment) {
	const longestCell = 60
	for i, label := range drawn {
		end := i + 1
		for end < min(len(drawn), i+longestCell) && len(label.words) <= 4 && drawn[end].Left > label.Right && drawn[end].level > drawn[i+1].level-label.size {
			end++
		}
		if secondLine := i > 0 && drawn[i-1].Right < drawn[end-1].Left && label.level-drawn[i-1].level < 1.5*label.size; end-i < 3 || secondLine {
			continue
		}
		first, last := drawn[i+1], drawn[end-1]
		if first.Left-label.Right < longestHang*first.size && math.Abs(label.level-(first.level+last.level)/2) < 0.8*label.size {
			drawn[i].level = first.level
		}
	}
}

// rows sorts fragments into rows from the top, each from the left.
func rows(all []fragment) [][]fragment {
	var out [][]fragment
	var lead fragment // the row's widest
	for _, f := range sortedBy(all, func(f fragment) float64 { return f.level }) {
		// A line of the next column, half a step down, must not chain two rows together.
		if len(out) == 0 || !sameRow(lead, f) || f.level-out[len(out)-1][0].level > 0.75*max(lead.size, f.size) {
			out, lead = append(out, nil), f
		} else if f.width() > lead.width() {
			lead = f
		}
		out[len(out)-1] = append(out[len(out)-1], f)
	}
	for i, row := range out {
		out[i] = sortedBy(row, func(f fragment) float64 { return f.Left })
	}
	return out
}

// join makes one fragment of several. It takes its size and its place in the drawing from the widest.
func join(parts ...fragment) fragment {
	whole, box := parts[0], parts[0].Box
	var words []Word
	for _, part := range parts {
		if box, words = box.Union(part.Box), append(words, part.words...); part.width() > whole.width() {
			whole = part
		}
	}
	whole.Box, whole.words, whole.hangs = box, words, parts[0].hangs
	return whole
}

// joinNeighbours mends a line that was drawn out of order.
func joinNeighbours(row []fragment) []fragment {
	var out []fragment
	for start, i := 0, 1; i <= len(row); i++ {
		if i == len(row) || row[i].Left-row[i-1].Right >= wideGap*max(row[i].size, row[i-1].size) {
			out, start = append(out, join(row[start:i]...)), i
		}
	}
	return out
}

// tieMarkers joins each hanging number to the text on its right, so that no gutter is found between them.
func tieMarkers(row []fragment) []fragment {
	for i := len(row) - 2; i >= 0; i-- {
		f, next := row[i], row[i+1]
		if len(f.words) > 4 || next.Left-f.Right > longestHang*next.size || !marker.Is(f.text()) {
			continue
		}
		// The last word of a loosely justified line, such as "2009.", is no marker for the next column.
		if i > 0 && f.drawn == row[i-1].drawn+1 && next.drawn != f.drawn+1 && !marker.Is(row[i-1].text()) {
			continue
		}
		f.hangs = true
		row = slices.Replace(row, i, i+2, join(f, next))
	}
	return row
}
