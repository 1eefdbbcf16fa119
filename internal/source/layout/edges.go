package layout

import (
	"math"
	"slices"
)

// This file finds where an unruled table stops, and where it goes on after the end of a page.

// withoutRunningLines leaves out a running header and footer, whose parts would pass for cells. A table's row near the
// edge of the page differs in that it lines up with the next.
func (s *sheet) withoutRunningLines(rows []drawnRow, pieces []fragment) []drawnRow {
	header, _, footer := withoutMargins(pieces, s.Box)
	inMargin := map[int]bool{}
	for _, f := range slices.Concat(header, footer) {
		inMargin[f.drawn] = true
	}
	isRunning := make([]bool, len(rows))
	for i, row := range rows {
		isRunning[i] = inMargin[row[0].first().drawn] && inMargin[row[len(row)-1].last().drawn]
	}
	s.keepTableAtFoot(rows, isRunning)
	// Each row is held against its neighbour towards the middle of the page.
	for _, step := range []int{1, -1} {
		for n := range rows {
			i := n
			if step < 0 {
				i = len(rows) - 1 - n
			}
			if j := i - step; isRunning[i] && j >= 0 && j < len(rows) && s.belongsWith(rows, i, j, isRunning[j]) {
				isRunning[i] = false
			}
		}
	}
	var kept []drawnRow
	for i, row := range rows {
		if !isRunning[i] && !s.repeatsTop(row) {
			kept = append(kept, row)
		}
	}
	return kept
}

// repeatsTop reports whether a line headed one of the last pages too, however near it is to a table on this one.
func (s *sheet) repeatsTop(row drawnRow) bool {
	const fewestLetters = 8
	if len(row) > 1 || row[0].Bottom > s.Top+marginShare*s.Height() {
		return false
	}
	letters := runningLetters(row[0].first())
	return len(letters) >= fewestLetters && slices.Contains(slices.Concat(s.carry.Tops[:]...), letters)
}

// keepTableAtFoot finds a table that starts in the margin at the foot of a page: a header with a row close under it.
// A running footer may look the same, but it comes on every page.
func (s *sheet) keepTableAtFoot(rows []drawnRow, isRunning []bool) {
	before := slices.Concat(s.carry.Feet[:]...)
	var feet []string
	for i, row := range rows {
		if row.box().Top < s.Middle() || !isRunning[i] && (i+1 == len(rows) || !isRunning[i+1]) {
			continue
		}
		feet = append(feet, runningLetters(row[0].first()))
		if len(row) < 2 || i+1 == len(rows) || slices.Contains(before, feet[len(feet)-1]) {
			continue
		}
		next := rows[i+1]
		isHeader := row.isBold() && !next.isBold() || s.rules.between(row.box(), next.box())
		isClose := gapBetween(row, next) < 1.2*row.size() && math.Abs(row.size()-next.size()) < 0.1*row.size()
		if isHeader && isClose && (len(next) == 1 || shareGutters(row, next)) {
			isRunning[i], isRunning[i+1] = false, false
		}
	}
	s.carry.Feet = [2][]string{feet, s.carry.Feet[0]}
}

// belongsWith reports whether a row is like its neighbour, and no further from it than the next row is.
func (s *sheet) belongsWith(rows []drawnRow, i, neighbour int, bothInMargin bool) bool {
	row, other := rows[i], rows[neighbour]
	gap := gapBetween(row, other)
	if gap > 2*row.size() || math.Abs(row.size()-other.size()) > 0.1*row.size() {
		return false
	}
	linesUp := max(len(row), len(other)) > 1 && alignedCells(row, other) >= min(len(row), len(other), 2) ||
		len(row) > 1 && len(row) == len(other) && gap < row.size() && shareGutters(row, other)
	if bothInMargin {
		return linesUp && (row.isBold() != other.isBold() || s.rules.between(row.box(), other.box()))
	}
	next := 2*neighbour - i
	return linesUp || next >= 0 && next < len(rows) && gap < gapBetween(other, rows[next])+2
}

// lastLines moves a table's end past the lone lines that keep to its columns and to its spacing. The gap between its
// rows is given if an earlier page has shown it.
func (f *rowFinder) lastLines(rows []drawnRow, end int, borders []float64, gap float64) int {
	if end > 1 || gap == 0 {
		gap = f.rowGap(rows[:end])
	}
	box := boxOf(rows[:end])
	if f.fillPage(rows[end-1:], borders) {
		return len(rows)
	}
	for ; end < len(rows) && len(rows[end]) == 1 && f.follows(rows[end-1], rows[end]); end++ {
		above, line := rows[end-1], rows[end][0].first()
		space := line.Top - above.box().Bottom
		isSmaller := line.size < 0.9*above.size()
		if crossings(rows[end], borders) > 0 || isSmaller || line.Left < box.Left-8*line.size {
			break
		}
		wraps := f.isTight(above[0].last(), line) && (len(above) == 1 || startsLower(line.text()))
		isUnder := stretch(borders, line.Left+1) > 0 && line.Left > borders[1] && space < gap+line.size
		isRuled := f.rules.between(above.box(), line.Box) && space < 2*line.size
		keepsStep := math.Abs(space-gap) < 1.2 && line.size < 1.05*above.size() && !isHeadingAfter(rows[end:], borders)
		belongs := wraps || isUnder || keepsStep || isRuled && f.isClosed(rows[end:])
		if !belongs {
			break
		}
	}
	return end
}

// fillPage reports whether a table's row has only first cells under it, down to the foot of the page.
func (f *rowFinder) fillPage(rows []drawnRow, borders []float64) bool {
	for i := 1; i < len(rows); i++ {
		line := rows[i][0].first()
		isSetAlike := math.Abs(line.size-rows[0].size()) < 0.2 && !rows[i].isBold()
		isFlush := line.Left < borders[0]+1 && math.Abs(line.Left-rows[1][0].Left) < 1
		isNear := f.follows(rows[i-1], rows[i]) && gapBetween(rows[i-1], rows[i]) < 1.2*line.size
		if len(rows[i]) > 1 || !isSetAlike || !isFlush || !isNear || crossings(rows[i], borders) > 0 {
			return false
		}
	}
	return rows[len(rows)-1].box().Bottom > f.foot
}

// isHeadingAfter reports whether a line is in bold and has running text under it.
func isHeadingAfter(rows []drawnRow, borders []float64) bool {
	return len(rows) > 1 && rows[0].isBold() && crossings(rows[1], borders) > 0
}

// isClosed reports whether a rule runs close under the first lone line, or under those that it wraps into.
func (f *rowFinder) isClosed(rows []drawnRow) bool {
	line := rows[0][0].first()
	for _, row := range rows[1:] {
		if len(row) > 1 || !f.isTight(line, row[0].first()) {
			break
		}
		line = row[0].first()
	}
	below := line.Box
	below.Top = line.Bottom + 0.8*line.size
	below.Bottom = below.Top + 1
	return f.rules.between(line.Box, below)
}

// restOf counts the rows at the top of a page that keep to the columns of the table that ended the last one.
func (f *rowFinder) restOf(open *OpenTable, rows []drawnRow) (end int, borders []float64) {
	if open == nil || open.Ruled {
		return 0, nil
	}
	borders = slices.Clone(open.Borders)
	columns := slices.Clone(open.Columns)
	inBody := false // a row of several cells has come, other than the header
	spanning := 0
	for i, row := range rows {
		if i > 0 && !f.follows(rows[i-1], row) || spanning > mostSpanningLines {
			break
		}
		if !inBody && spanning == 0 && open.repeats(row) {
			end = i + 1
			continue
		}
		moveBorders(borders, columns, row)
		fits := crossings(row, borders) == 0 && math.Abs(row.size()-open.Size) < 0.15*open.Size
		if len(row) == 1 {
			isRest := i == end && !inBody && (row[0].Left > borders[1] || startsLower(row[0].first().text()))
			if !fits {
				spanning += f.weight(rows, i)
			} else if isRest {
				end = i + 1
			}
			continue
		}
		standsOut := row.isBold() || !open.RuledRows && f.isUnderlined(rows, i)
		isNewHeader := standsOut && (end == 0 || i > end && spanning > 0)
		isParted := len(inColumns(row, borders)) >= min(len(row), 2)
		if opensParagraphAt(rows[i:], borders) {
			break
		}
		if isNewHeader || !isParted || !fits && (len(row) == 2 || spanning > 0) || spanning > 0 && end == 0 {
			break
		}
		end, inBody, spanning = i+1, true, 0
	}
	if end == 0 {
		return 0, nil
	}
	return f.lastLines(rows, end, borders, open.RowGap), borders
}

// opensParagraphAt reports whether the first row is a number and a line of text, which goes on under the number.
func opensParagraphAt(rows []drawnRow, borders []float64) bool {
	if len(rows) < 2 || !isListItem(rows[0]) || len(rows[1]) > 1 {
		return false
	}
	return crossings(rows[1], borders) > 0 && startsLower(rows[1][0].first().text())
}
