package layout

import (
	"cmp"
	"math"
	"slices"
)

const (
	widestRowGap      = 3.2 // ems, unless a rule is in it
	mostSpanningLines = 2   // between two rows of several cells
	mostRowsToSort    = 5000
)

// takeUnruledTables removes the words of the tables that have no lines down them.
func (s *sheet) takeUnruledTables() []*table {
	s.carry.DrawsSpaces = s.carry.DrawsSpaces || drawsSpaces(s.words)
	s.words = partedAtSeams(s.words)
	pieces := cellPieces(s.words, s.carry.DrawsSpaces)
	if len(pieces) == 0 || len(pieces) > mostRowsToSort {
		return nil
	}
	finder := newRowFinder(pieces, s.rules)
	finder.drawsCells = s.carry.DrawsCells
	top := slices.MinFunc(pieces, func(a, b fragment) int { return cmp.Compare(a.Top, b.Top) })
	finder.head = max(s.Top+marginShare*s.Height(), top.Bottom)
	finder.foot = s.Bottom - 0.15*s.Height()
	rows := finder.rows
	var tables []*table
	var taken []fragment
	accept := func(run []drawnRow, borders []float64) {
		t := &table{Box: boxOf(run), borders: borders}
		for _, row := range finder.cells(run, borders) {
			t.addRow(row)
		}
		s.carry.DrawsCells = s.carry.DrawsCells || isDrawnByCell(run)
		t.spanRows()
		t.rowGap = finder.rowGap(run)
		t.ruledRows = finder.isRuled(run)
		t.ruleUnder = finder.firstRule(t)
		tables = append(tables, t)
		for _, row := range run {
			for _, cell := range row {
				taken = append(taken, cell.pieces...)
			}
		}
	}
	rows = s.withoutRunningLines(rows, pieces)
	if end, borders := finder.restOf(s.carry.OpenTable, rows); end > 0 {
		finder.open = s.carry.OpenTable
		accept(rows[:end], borders)
		finder.open = nil
		rows = rows[end:]
	}
	for len(rows) > 0 {
		runEnd := finder.endOfRun(rows)
		start, end, borders := trim(rows[:runEnd])
		if start < end {
			end = start + finder.lastLines(rows[start:], end-start, borders, 0)
		}
		run := rows[start:end]
		isTable := start < end && finder.isTable(run, borders, end == len(rows))
		if isTable && !hasStrangers(run, pieces) && !inTwoColumns(run, finder.rows, s.Box) {
			accept(run, borders)
			runEnd = end
		}
		rows = rows[runEnd:]
	}
	s.drop(taken)
	return tables
}

func boxOf(rows []drawnRow) Box {
	box := rows[0].box()
	for _, row := range rows {
		box = box.Union(row.box())
	}
	return box
}

func gapBetween(a, b drawnRow) float64 { return -a.box().Intersection(b.box()).Height() }

// alignedCells counts the cells of a row that stand over just one cell of another.
func alignedCells(row, other drawnRow) int {
	return count(row, func(a stack) bool {
		return count(other, func(b stack) bool { return a.sharesColumn(b.Box) }) == 1
	})
}

// follows reports whether a row is near enough under another to be in its table.
func (f *rowFinder) follows(above, row drawnRow) bool {
	a, b := above.box(), row.box()
	gap := (b.Top - a.Bottom) / row.size()
	isLower := b.Bottom > a.Top && row[len(row)-1].Top > above[len(above)-1].Top-row.size() || b.Top > a.Top
	return isLower && (gap < widestRowGap || gap < 2*widestRowGap && f.rules.between(a, b))
}

// endOfRun counts the rows, from the first, that have gutters in common.
func (f *rowFinder) endOfRun(rows []drawnRow) int {
	if len(rows[0]) < 2 {
		return 1
	}
	last := 0 // row of several cells
	widest := rows[0]
	spanning := 0 // lone lines since then that run over a gutter
	for i := 1; i < len(rows) && spanning <= mostSpanningLines && f.follows(rows[i-1], rows[i]); i++ {
		row := rows[i]
		if len(row) < 2 {
			if spansGutter(row[0], widest) && spansGutter(row[0], rows[last]) {
				spanning += f.weight(rows, i)
			}
			continue
		}
		if !shareGutters(rows[last], row) && !shareGutters(widest, row) {
			break
		}
		isRuledOff := last > 0 && f.isUnderlined(rows, i) && !f.isRuled(rows[:i+1])
		isNewHeader := isRuledOff || row.isBold() && !rows[last].isBold()
		isUnlike := isListItem(row) != isListItem(rows[last]) || len(row) < len(widest)-1
		if i > last+1 && isNewHeader && (spanning > 0 || !alike(row, rows[last])) || spanning > 0 && isUnlike {
			break
		}
		if len(row) >= len(widest) {
			widest = row
		}
		last, spanning = i, 0
	}
	return last + 1
}

// weight is what a line that runs over a gutter counts against a table. A heading in it counts for less than prose.
func (f *rowFinder) weight(rows []drawnRow, index int) int {
	const mostWords = 9
	line := rows[index][0].first()
	isRuledOff := index > 0 && f.isRuled(rows[max(index-4, 0):index+1])
	if len(line.words) > mostWords && !line.words[0].Bold && !line.words[0].Italic && !isRuledOff {
		return mostSpanningLines + 1
	}
	return 1
}

func (f *rowFinder) isUnderlined(rows []drawnRow, index int) bool {
	return index+1 < len(rows) && f.rules.between(rows[index].box(), rows[index+1].box())
}

// alike reports whether the cells of two rows line up on one side, as a total's do and a header's may not.
func alike(a, b drawnRow) bool {
	return !slices.ContainsFunc(a, func(s stack) bool {
		linesUp := func(o stack) bool { return math.Abs(s.Left-o.Left) < 1 || math.Abs(s.Right-o.Right) < 1 }
		return !slices.ContainsFunc(b, linesUp)
	})
}

// trim leaves out the numbered paragraphs and the lone lines at both ends of a run, and finds its borders.
func trim(run []drawnRow) (start, end int, borders []float64) {
	if !slices.ContainsFunc(run, func(row drawnRow) bool { return len(row) > 1 && !isListItem(row) }) {
		return 0, 0, nil
	}
	borders = findBorders(run)
	isOutside := func(row drawnRow) bool {
		glued := row.glued()
		return len(row) < 2 || (len(glued) < 2 || isListItem(glued)) && crossings(row, borders) > 0
	}
	end = len(run)
	for start < end && isOutside(run[start]) {
		start++
	}
	for start < end && isOutside(run[end-1]) {
		end--
	}
	if start < end && end-start < len(run) {
		borders = findBorders(run[start:end])
	}
	return start, end, borders
}

// rowGap is the usual space between a table's rows.
func (f *rowFinder) rowGap(run []drawnRow) float64 {
	var gaps []float64
	for i := 1; i < len(run); i++ {
		if len(run[i]) > 1 {
			gaps = append(gaps, run[i].box().Top-run[i-1].box().Bottom)
		}
	}
	return quantile(gaps, 0.5)
}

func (f *rowFinder) isRuled(run []drawnRow) bool {
	ruled := 0
	for i := 1; i < len(run); i++ {
		if f.rules.between(run[i-1].box(), run[i].box()) {
			ruled++
		}
	}
	return ruled >= 2 && 2*ruled >= len(run)-1
}

// firstRule counts the rows above a rule near the top of a table, if the rows after that have none.
func (f *rowFinder) firstRule(t *table) int {
	rows := t.byRow()
	var under []int
	for i := 1; i < min(len(rows), 6); i++ {
		if f.rules.between(rowBox(rows[i-1]), rowBox(rows[i])) {
			under = append(under, i)
		}
	}
	if len(under) == 0 {
		return 0
	}
	last := under[len(under)-1]
	if last > 3 || len(under) > 1 && len(rows) < last+4 {
		return 0
	}
	return last
}

// firstRuled counts the rows above a rule that is near the top of a run, and runs its whole width. It is 0 for none.
func (f *rowFinder) firstRuled(run []drawnRow) int {
	for i := 1; i < min(len(run), mostHeaderRows); i++ {
		if f.rules.between(run[i-1].box(), run[i].box()) {
			return i
		}
	}
	return 0
}
