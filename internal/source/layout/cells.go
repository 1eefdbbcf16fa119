package layout

import (
	"regexp"
	"slices"
)

// cells puts rows in columns. If they were drawn line by line, it joins the lines of each row.
func (f *rowFinder) cells(rows []drawnRow, borders []float64) [][]*cell {
	drawnByCell := f.drawsCells || isDrawnByCell(rows)
	ruled := 0
	for i := 1; i < len(rows); i++ {
		if f.rules.between(rows[i-1].box(), rows[i].box()) {
			ruled++
		}
	}
	var out [][]*cell
	isRuled := ruled >= 3 && 4*ruled >= len(rows)
	headers, rest := f.carriedOver(rows, borders)
	for i, row := range rows {
		cells := inColumns(row, borders)
		isRest := i > headers && i < headers+rest
		if isRest || i > headers && f.sameRow(rows[i-1], row, borders, drawnByCell, isRuled) {
			out[len(out)-1] = joinCells(out[len(out)-1], cells)
			continue
		}
		out = append(out, cells)
	}
	return out
}

// carriedOver counts the rows that repeat an open table's header, and then the lone lines that end a cell of it.
func (f *rowFinder) carriedOver(rows []drawnRow, borders []float64) (headers, rest int) {
	if f.open == nil {
		return 0, 0
	}
	for headers < len(rows) && f.open.repeats(rows[headers]) {
		headers++
	}
	for i := headers; i < len(rows) && len(rows[i]) == 1 && rows[i][0].Left > borders[1]; i++ {
		if i > headers && f.rules.between(rows[i-1].box(), rows[i].box()) {
			break
		}
		rest++
	}
	return headers, rest
}

func isDrawnByCell(rows []drawnRow) bool {
	return slices.ContainsFunc(rows, func(row drawnRow) bool {
		return slices.ContainsFunc(row[:len(row)-1], func(s stack) bool { return s.wraps() })
	})
}

// sameRow reports whether a drawn row is more of the one above.
func (f *rowFinder) sameRow(above, row drawnRow, borders []float64, drawnByCell, isRuled bool) bool {
	cells := inColumns(row, borders)
	if f.rules.between(above.box(), row.box()) {
		return false
	}
	if above.isBold() && !row.isBold() && !above[0].isLabel() { // a header
		return false
	}
	isNear := row.box().Top-above.box().Bottom < 0.45*row.size()
	if isRuled && isNear && (!drawnByCell || len(row) == 1) {
		return true
	}
	if len(row) == 1 && len(above) == 1 {
		return f.wrapsInto(above[0].last(), row[0].first(), borders)
	}
	if drawnByCell {
		return len(row) == 1 && cells[0].column > 0 && above[len(above)-1].sharesColumn(row[0].Box)
	}
	over := slices.MaxFunc(above, func(a, b stack) int { return int(a.Bottom - b.Bottom) })
	if i := slices.IndexFunc(above, func(s stack) bool { return s.sharesColumn(row[0].Box) }); i >= 0 {
		over = above[i]
	}
	if !f.isTight(over.last(), row[0].first()) {
		return false
	}
	lower := count(row, func(s stack) bool { return startsLower(s.first().text()) })
	if len(cells) == len(borders)-1 {
		upperAbove := count(above, func(s stack) bool { return !startsLower(s.first().text()) })
		return lower == len(row) && upperAbove == len(above) && !above.isBold() || above.isBold() && row.isBold()
	}
	figures := count(row, func(s stack) bool { return s.isLabel() })
	return lower > 0 || figures == 0 && cells[0].column > 0
}

// finished matches the end of a sentence or of a reference.
var finished = regexp.MustCompile(`[.;)]$`)

// wrapsInto reports whether a line of a cell goes on in the next, whose first word had no room on it.
func (f *rowFinder) wrapsInto(above, below fragment, borders []float64) bool {
	room := borders[stretch(borders, above.Right-1)+1] - above.Right
	isFull := room < below.words[0].Width()+3*below.size && !finished.MatchString(above.text())
	return above.sharesColumn(below.Box) && f.isTight(above, below) && (isFull || startsLower(below.text()))
}

// inColumns makes cells of a row's stacks.
func inColumns(row drawnRow, borders []float64) []*cell {
	var cells []*cell
	for _, s := range row {
		for _, part := range splitAtBorders(s, borders) {
			slack := min(2, part.Width()/3)
			first, last := stretch(borders, part.Left+slack), stretch(borders, part.Right-slack)
			c := &cell{column: first, rowSpan: 1, columnSpan: last - first + 1}
			for _, piece := range part.pieces {
				c.add(piece.words...)
			}
			cells = joinCells(cells, []*cell{c})
		}
	}
	return cells
}

// splitAtBorders parts a stack whose pieces lie in several columns and cross no border.
func splitAtBorders(s stack, borders []float64) []stack {
	byColumn := make([][]fragment, len(borders))
	for _, piece := range s.pieces {
		column := stretch(borders, piece.Left+1)
		if stretch(borders, piece.Right-1) > column {
			return []stack{s}
		}
		byColumn[column] = append(byColumn[column], piece)
	}
	var parts []stack
	for _, pieces := range byColumn {
		if pieces != nil {
			parts = append(parts, stackOf(pieces...))
		}
	}
	return parts
}

// joinCells adds cells to a row. One that shares a column with another becomes part of it.
func joinCells(row, more []*cell) []*cell {
	for _, c := range more {
		i := slices.IndexFunc(row, func(o *cell) bool { return o.column < c.end() && c.column < o.end() })
		if i < 0 {
			row = append(row, c)
			continue
		}
		row[i].add(c.words...)
	}
	return sortedBy(row, func(c *cell) float64 { return float64(c.column) })
}
