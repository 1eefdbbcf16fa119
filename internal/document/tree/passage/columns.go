package passage

import (
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/marker"
)

// Plain text that keeps its printed layout has a line of each column on each of its own lines.

const (
	narrowestColumn = 28 // code points of a full line
	fewestBeside    = 6  // full lines that stand beside one another
)

// untangleColumns puts the lines of plain text in reading order, if most of its pages are in columns. A table of
// prose looks much the same, but has its numbers in the first column only.
func untangleColumns(sheets []*sheet) {
	gutters := map[*sheet]int{}
	var numbers [2]int // on the left and on the right
	for _, s := range sheets {
		if gutter := gutterOf(s.lines); gutter > 0 {
			gutters[s] = gutter
			countNumbers(s.lines, gutter, &numbers)
		}
	}
	if 3*len(gutters) < len(sheets) || 5*numbers[1] < numbers[0] {
		return
	}
	for _, s := range sheets {
		gutter := gutters[s]
		if gutter == 0 {
			gutter = gutterBeforeTwins(s.lines)
		}
		if gutter == 0 || len(s.lines) < 2 {
			continue
		}
		header := 0 // lines, which the columns don't part
		if gutters[s] > 0 && s.lines[1].apart && strings.ContainsFunc(s.lines[0].Text, unicode.IsDigit) {
			header = 1
		}
		s.lines = slices.Concat(s.lines[:header], inReadingOrder(s.lines[header:], gutter))
		// Index stays in the order of the page's text, so that no clause's part has another column's words.
		byStart := slices.SortedFunc(slices.Values(s.lines), func(a, b *Line) int { return a.Start - b.Start })
		for i, line := range byStart {
			line.Index = i
		}
	}
}

// gutterOf gives the first column of the page before which many full lines end and after which others start, or 0.
func gutterOf(lines []*Line) int {
	const widestPage = 400
	if !mayHaveColumns(lines) {
		return 0
	}
	var beside, crossing [widestPage]int
	for _, line := range lines {
		if !line.isPlain() || line.kind == furniture {
			continue
		}
		pieces := piecesOf(line)
		for i, p := range pieces {
			for at := p.left; at < min(p.right, widestPage); at++ {
				crossing[at]++
			}
			if i == 0 || !areFullLines(pieces[i-1], p) {
				continue
			}
			for at := pieces[i-1].right; at < min(p.left, widestPage); at++ {
				beside[at]++
			}
		}
	}
	gutter := 0
	for at := range widestPage {
		isClear := beside[at] >= fewestBeside && 6*beside[at] >= len(lines) && crossing[at] < beside[at]
		switch {
		case isClear && (gutter == 0 || beside[at]-crossing[at] >= beside[gutter]-crossing[gutter]):
			gutter = at
		case gutter > 0 && at > gutter+narrowestColumn/2:
			return gutter
		}
	}
	return gutter
}

// gutterBeforeTwins is gutterOf for a page of short lines in two languages. Its numbers each come twice on their line,
// and the right column starts with the leftmost words in that half of the page.
func gutterBeforeTwins(lines []*Line) int {
	var starts []int
	twin := 0 // the column of the leftmost
	for _, line := range lines {
		if !line.isPlain() || line.kind == furniture {
			continue
		}
		for _, p := range piecesOf(line) {
			starts = append(starts, p.left)
			if p.left-line.column < narrowestColumn || line.mark == nil || line.mark.Form == marker.Bullet {
				continue
			}
			if mark, _, ok := marker.Cut(p.text); ok && mark.Name == line.mark.Name && (twin == 0 || p.left < twin) {
				twin = p.left
			}
		}
	}
	gutter := twin
	for _, start := range starts {
		if start < gutter && start > twin-narrowestColumn/2 {
			gutter = start
		}
	}
	return gutter
}

// mayHaveColumns is a quick test for lines with a wide space in their middle.
func mayHaveColumns(lines []*Line) bool {
	count := 0
	for _, line := range lines {
		text := line.Text
		isLong := line.isPlain() && len(text) > 2*narrowestColumn
		if isLong && strings.Contains(text[narrowestColumn:len(text)-narrowestColumn], "  ") {
			count++
		}
	}
	return count >= fewestBeside
}

// areFullLines reports whether two pieces are long, and about as long as each other.
func areFullLines(a, b piece) bool {
	shorter, longer := min(a.right-a.left, b.right-b.left), max(a.right-a.left, b.right-b.left)
	return shorter >= narrowestColumn && 3*shorter >= 2*longer
}

// countNumbers adds the numbers that open a line on each side of a gutter.
func countNumbers(lines []*Line, gutter int, numbers *[2]int) {
	for _, line := range lines {
		left, right, ok := line.splitAtGutter(gutter)
		for side, half := range []*Line{left, right} {
			if ok && half != nil && half.mark != nil && half.mark.Form != marker.Bullet {
				numbers[side]++
			}
		}
	}
}

// splitAtGutter gives a line's share of each side, or nil. It fails if the line runs across.
func (l *Line) splitAtGutter(gutter int) (left, right *Line, ok bool) {
	const slack = 4 // columns by which a line may overrun its own
	if l.kind == furniture || !l.isPlain() {
		return nil, nil, false
	}
	for i, p := range piecesOf(l) {
		switch {
		case p.left < gutter-slack && p.right > gutter+3*slack:
			return nil, nil, false
		case p.left < gutter-slack:
		case i == 0:
			return nil, l, true
		default:
			left, right = l.split(p.at)
			left.readMark()
			right.column = p.left
			return left, right, true
		}
	}
	return l, nil, true
}

// inReadingOrder gives the left column and then the others, down to each line that runs across the page.
func inReadingOrder(lines []*Line, gutter int) []*Line {
	var ordered []*Line
	var columns [2][]*Line
	var isAfterBlank [2]bool
	flush := func() {
		if next := gutterOf(columns[1]); next > gutter {
			columns[1] = inReadingOrder(columns[1], next)
		}
		ordered = append(append(ordered, columns[0]...), columns[1]...)
		columns, isAfterBlank = [2][]*Line{}, [2]bool{}
	}
	for _, line := range lines {
		left, right, ok := line.splitAtGutter(gutter)
		if !ok {
			flush()
			ordered = append(ordered, line)
			continue
		}
		isApart := line.apart
		for side, half := range []*Line{left, right} {
			if half != nil {
				half.side, half.apart = side+1, isApart || isAfterBlank[side]
				columns[side] = append(columns[side], half)
			}
			isAfterBlank[side] = half == nil
		}
	}
	flush()
	return ordered
}
