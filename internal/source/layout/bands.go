package layout

import "slices"

// This file finds the rows of a table whose lines give only its columns.

// splitBands finds the rows of a table that has lines down it, but lines across only under its header or its parts.
func (s *sheet) splitBands(t *table, words []Word) {
	order := make(map[Word]int, len(words))
	for i, word := range words {
		order[word] = i
	}
	bands := t.byRow()
	split := make([][][]*cell, len(bands))
	added := 0
	for i, band := range bands {
		split[i] = [][]*cell{band}
		if len(band) < 2 || slices.ContainsFunc(band, func(c *cell) bool { return c.rowSpan > 1 }) {
			continue
		}
		var inBand []Word
		for _, c := range band {
			inBand = append(inBand, c.words...)
		}
		inBand = sortedBy(inBand, func(w Word) float64 { return float64(order[w]) })
		if rows := rowsInColumns(inBand, t.borders); rows != nil {
			split[i] = rows
			added += len(rows) - 1
		}
	}
	if added == 0 || 2*added < len(bands) {
		return
	}
	t.cells, t.rows = nil, 0
	for _, row := range slices.Concat(split...) {
		t.addRow(row)
	}
}

// rowsInColumns finds the rows of words whose columns are known. It gives nil unless two of them have several cells.
func rowsInColumns(words []Word, borders []float64) [][]*cell {
	column := func(word Word) int { return stretch(borders, word.centre()) }
	// The drawing goes back to the left for each row.
	if slices.IsSortedFunc(words, func(a, b Word) int { return column(a) - column(b) }) {
		return nil
	}
	pieces := cut(words, func(i int) bool {
		last, next := words[i-1], words[i]
		return column(last) != column(next) || !beside(last.Middle(), last.Size, next.Middle(), next.Size)
	})
	finder := newRowFinder(pieces, rules{})
	var found [][]*cell
	for _, row := range finder.cells(finder.rows, borders) {
		for len(found) > 0 && isRestOfRow(found[len(found)-1], row) {
			row = joinCells(found[len(found)-1], row)
			found = found[:len(found)-1]
		}
		found = append(found, row)
	}
	if count(found, hasSeveralCells) < 2 {
		return nil
	}
	return found
}

func hasSeveralCells(row []*cell) bool { return len(row) > 1 }

// isRestOfRow reports whether a row was only cut off at a paragraph of a cell. It then goes on from that cell, and has
// another one beside it.
func isRestOfRow(above, row []*cell) bool {
	last := above[len(above)-1]
	return row[0].column >= last.column && rowBox(row).Top < last.Bottom-last.words[0].Size/2
}

// takeOpenBody adds the rows under a table that has lines only around its header. They end at the first line that
// doesn't keep to its columns, or at the level given.
func (s *sheet) takeOpenBody(t *table, end float64) {
	const longestHeading = 15 // words
	isLong := func(c *cell) bool { return len(c.words) > longestHeading }
	if t.rows > mostHeaderRows || slices.ContainsFunc(t.cells, isLong) {
		return
	}
	area := Box{t.Left, t.Bottom, t.Right, end}
	inside := func(word Word) bool { return area.Holds(word.centre(), word.Middle()) }
	wordsInside := func() []Word {
		return slices.DeleteFunc(slices.Clone(s.words), func(word Word) bool { return !inside(word) })
	}
	area.Bottom = t.bottomOfBody(wordsInside())
	body := rowsInColumns(wordsInside(), t.borders)
	if body == nil {
		return
	}
	s.remove(inside)
	t.ruleUnder = t.rows
	t.Bottom = area.Bottom
	for _, row := range body {
		t.addRow(row)
	}
}

// bottomOfBody takes the words under a table's header.
func (t *table) bottomOfBody(words []Word) float64 {
	bottom, reached := t.Bottom, t.Bottom
	inFirstCell := false // the last line had text in the first column
	for _, row := range rows(cut(words, func(i int) bool { return !followsOn(words[i-1], words[i]) })) {
		l := join(row...)
		crosses := func(f fragment) bool { return stretch(t.borders, f.Left+2) < stretch(t.borders, f.Right-2) }
		gap := (l.Top - reached) / l.size
		if gap > widestRowGap || slices.ContainsFunc(row, crosses) {
			break
		}
		reached = max(reached, l.Bottom)
		// A short line on the left may be the heading of what comes after the table.
		wraps := inFirstCell && gap < 0.4
		if wraps || stretch(t.borders, l.Right-2) > 0 {
			bottom = reached
		}
		inFirstCell = bottom == reached && stretch(t.borders, l.Left+2) == 0
	}
	return bottom
}
