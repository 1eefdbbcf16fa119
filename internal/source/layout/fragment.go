package layout

import (
	"cmp"
	"math"
	"slices"

	"regstream/internal/text/marker"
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
	table *table  // it only keeps the place of this
}

func newFragment(words []Word, drawn int) fragment {
	f := fragment{Box: words[0].Box, words: words, drawn: drawn}
	longest := words[0]
	for _, word := range words {
		f.Box = f.Union(word.Box)
		if !word.isScript() && (longest.isScript() || len(word.Text) > len(longest.Text)) {
			longest = word
		}
	}
	f.size = longest.Size
	f.level = longest.Middle()
	f.hangs = words[0].Raised && words[0].Text != "" && len(words) > 1
	return f
}

// followsOn reports whether a word is the next on a line, with no wide gap before it.
func followsOn(last, next Word) bool {
	gap := (next.Left - last.Right) / max(last.Size, next.Size)
	return gap > -0.5 && (gap < wideGap || next.stretched) && beside(last.Middle(), last.Size, next.Middle(), next.Size)
}

// beside reports whether two things are on one line.
func beside(levelA, sizeA, levelB, sizeB float64) bool {
	return max(levelA-levelB, levelB-levelA) < 0.5*min(max(sizeA, sizeB), 1.5*min(sizeA, sizeB))
}

// fragments groups the words as they were drawn, so that a stamp over a line doesn't get mixed into it.
func fragments(words []Word) []fragment {
	all := cut(words, func(i int) bool { return !followsOn(words[i-1], words[i]) })
	raiseLabels(all)
	var tied []fragment
	for _, row := range rows(all) {
		tied = append(tied, tieMarkers(joinNeighbours(row))...)
	}
	return tied
}

// cut groups words in their order, and starts a fragment at each index for which opens is true.
func cut(words []Word, opens func(index int) bool) []fragment {
	var all []fragment
	start := 0
	for end := 1; end <= len(words); end++ {
		if end == len(words) || opens(end) {
			all = append(all, newFragment(words[start:end:end], len(all)))
			start = end
		}
	}
	return all
}

// raiseLabels moves a table's label that is centred beside a cell up to that cell's first line.
func raiseLabels(drawn []fragment) {
	for i, label := range drawn {
		if len(label.words) > 4 {
			continue
		}
		cell := cellBeside(label, drawn[i+1:])
		if len(cell) < 2 {
			continue
		}
		first, last := cell[0], cell[len(cell)-1]
		isSecondLine := i > 0 && drawn[i-1].Right < last.Left && label.level-drawn[i-1].level < 1.5*label.size
		isNear := first.Left-label.Right < longestHang*first.size
		isCentred := math.Abs(label.level-(first.level+last.level)/2) < 0.8*label.size
		if isSecondLine || !isNear || !isCentred || startsLower(first.words[0].Text) {
			continue
		}
		// Where a list's numbers are drawn apart from its text, one of them may be halfway down by chance.
		isOtherLabel := func(f fragment) bool {
			isBeside := f.level > first.Top && f.level < last.Bottom
			return f.drawn != label.drawn && isBeside && f.sharesColumn(label.Box)
		}
		if !slices.ContainsFunc(drawn, isOtherLabel) {
			drawn[i].level = first.level
		}
	}
}

// cellBeside gives those of the fragments drawn after a label that go down the page on its right.
func cellBeside(label fragment, after []fragment) []fragment {
	const longestCell = 59
	after = after[:min(len(after), longestCell)]
	for i, f := range after {
		inCell := f.Left > label.Right && f.level > after[0].level-label.size
		if !inCell {
			return after[:i]
		}
	}
	return after
}

// rows sorts fragments into rows from the top, each from the left.
func rows(all []fragment) [][]fragment {
	sorted := sortedBy(all, func(f fragment) float64 { return f.level })
	var out [][]fragment
	var lead fragment // the row's widest
	start := 0
	for i, f := range sorted {
		// A line of the next column, half a step down, must not chain two rows together.
		if i == 0 || !sameRow(lead, f) || f.level-sorted[start].level > 0.75*max(lead.size, f.size) {
			out = append(out, nil)
			lead, start = f, i
		} else if f.Width() > lead.Width() {
			lead = f
		}
		out[len(out)-1] = sorted[start : i+1 : i+1]
	}
	for _, row := range out {
		slices.SortStableFunc(row, func(a, b fragment) int { return cmp.Compare(a.Left, b.Left) })
	}
	return out
}

// join makes one fragment of several. It takes its size and its place in the drawing from the widest.
func join(parts ...fragment) fragment {
	whole := parts[0]
	if len(parts) == 1 {
		return whole
	}
	box := parts[0].Box
	var words []Word
	for _, part := range parts {
		box = box.Union(part.Box)
		words = append(words, part.words...)
		if part.Width() > whole.Width() {
			whole = part
		}
	}
	whole.Box = box
	whole.words = words
	whole.hangs = parts[0].hangs
	return whole
}

// joinNeighbours mends a line that was drawn out of order.
func joinNeighbours(row []fragment) []fragment {
	var out []fragment
	start := 0
	for i := 1; i <= len(row); i++ {
		if i == len(row) || row[i].Left-row[i-1].Right >= wideGap*max(row[i].size, row[i-1].size) {
			out = append(out, join(row[start:i]...))
			start = i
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
