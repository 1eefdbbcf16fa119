package passage

import (
	"slices"
	"strconv"
	"strings"

	"regstream/internal/text/marker"
)

// A row keeps so many columns apart. Any further cells go in the last.
const mostColumns = 256

// tables gathers the lines of cells into rows.
type tables struct {
	rows     map[[2]int]*Passage // by table and row
	headings map[int][][]*Line   // by table and column

	// Of a table in plain text:
	lastTabbed *Line
	firstRow   *Passage
}

// add puts a line in its row, and gives the row if it is new.
func (t *tables) add(line *Line) *Passage {
	cell := line.Block.Cell
	if cell == nil {
		return t.addTabbed(line)
	}
	if t.rows == nil {
		t.rows, t.headings = map[[2]int]*Passage{}, map[int][][]*Line{}
	}
	key := [2]int{cell.Table, cell.Row}
	row := t.rows[key]
	if row != nil && cell.Header && row.First().Page != line.Page && hasText(row.Lines, line.Text) {
		return nil // a running header of the table
	}
	isNew := row == nil || len(row.Lines) >= 500
	if isNew {
		row = &Passage{Kind: Row, Quoted: line.Block.Quoted}
		t.rows[key] = row
	}
	column := min(max(cell.Column, 1), mostColumns) - 1
	row.Lines = append(row.Lines, line)
	row.Cells = put(row.Cells, column, line)
	if cell.Header {
		for covered := range min(max(cell.ColumnSpan, 1), mostColumns-column) {
			t.headings[cell.Table] = put(t.headings[cell.Table], column+covered, line)
		}
	}
	if !isNew {
		return nil
	}
	return row
}

func hasText(lines []*Line, text string) bool {
	return slices.ContainsFunc(lines, func(line *Line) bool { return line.Text == text })
}

func put(cells [][]*Line, column int, line *Line) [][]*Line {
	for len(cells) <= column {
		cells = append(cells, nil)
	}
	cells[column] = append(cells[column], line)
	return cells
}

// addTabbed makes a row of a line with tabs. A table's first row heads its columns if it has no figures.
func (t *tables) addTabbed(line *Line) *Passage {
	row := &Passage{Kind: Row, Lines: []*Line{line}, Quoted: line.Block.Quoted}
	for text := range strings.SplitSeq(line.Text, "\t") {
		row.Cells = append(row.Cells, []*Line{{Page: line.Page, Block: line.Block, Text: text}})
	}
	before := t.lastTabbed
	t.lastTabbed = line
	isNext := before != nil && (before.Index+1 == line.Index || (before.Page != line.Page && line.Index == 0))
	switch {
	case !isNext:
		t.firstRow = row
	case !strings.ContainsAny(t.firstRow.First().Text, "0123456789"):
		row.Columns = t.firstRow.Cells
	}
	return row
}

// finish gives a row its table's headings, and its own number if its first cell starts with one.
func (t *tables) finish(row *Passage) {
	first := row.First()
	if cell := first.Block.Cell; cell != nil {
		if cell.Header {
			return
		}
		row.Columns = t.headings[cell.Table]
		for len(row.Cells) < len(row.Columns) {
			row.Cells = append(row.Cells, nil)
		}
		if cell.Column > 1 && (first.mark == nil || !strings.ContainsAny(first.mark.Name, ".-")) {
			return
		}
	}
	if first.mark == nil || first.mark.Form == marker.Bullet || first.mark.Unit.Class != 0 {
		return
	}
	if numbersColumns(row) {
		return
	}
	isWholeCell := first.rest == "" || strings.HasPrefix(first.Text, first.mark.Text+"\t")
	if year.MatchString(first.mark.Name) || (!isWholeCell && isFigure(first.mark, first.rest)) {
		return
	}
	row.Mark, row.Evidence = first.mark, byForm(first)
}

// numbersColumns is true of a row such as "(1) (2) (3)".
func numbersColumns(row *Passage) bool {
	for i, cell := range row.Cells {
		if len(cell) != 1 || strings.Trim(cell[0].Text, "().") != strconv.Itoa(i+1) {
			return false
		}
	}
	return len(row.Cells) > 1
}

// splitCells gives the numbered paragraphs in a printed row's last cell passages of their own. The row keeps its cells.
func splitCells(text []*Passage) []*Passage {
	all := make([]*Passage, 0, len(text))
	for _, p := range text {
		all = append(all, p)
		start := firstParagraphInCell(p)
		if start == 0 {
			continue
		}
		cell := cutter{missing: p.Lines[start].Missing}
		for _, line := range p.Lines[start:] {
			cell.addBody(line)
		}
		p.Lines = p.Lines[:start:start]
		all = append(all, cell.text...)
	}
	return all
}

// firstParagraphInCell gives the line of a row that opens the first numbered paragraph of its last cell, or 0. A plain
// list counts only where the row is a number and one text: beside other cells, it is cited as its row.
func firstParagraphInCell(row *Passage) int {
	last := row.Last().Block.Cell
	if row.Kind != Row || last == nil || last.Header || row.Last().Box == nil {
		return 0
	}
	isBeside := func(line *Line) bool { return line.Block.Cell.Column != last.Column && line.rest != "" }
	isParagraph := row.Mark != nil && !slices.ContainsFunc(row.Lines, isBeside)
	found := 0
	for i := len(row.Lines) - 1; i > 0 && row.Lines[i].Block.Cell.Column == last.Column; i-- {
		before, line := row.Lines[i-1], row.Lines[i]
		mark := line.mark
		if mark == nil || mark.Form == marker.Bullet || mark.Unit.Class != 0 || isFigure(mark, line.rest) {
			continue
		}
		isDotted := len(mark.Readings[0].Counts) > 1
		isOwn := (isDotted && hasVerb(line.rest)) || (isParagraph && mark.Form != marker.Bare && line.rest != "")
		isAfterBreak := endsClause(before.Text) || (before.Block != line.Block && !endsOpen(before.Text))
		if isOwn && isAfterBreak {
			found = i
		}
	}
	return found
}

// proseTables finds the printed tables that are only numbered paragraphs: they have no headings, and beside their
// numbers one column of sentences.
func proseTables(sheets []*sheet) map[int]bool {
	type place struct{ table, column int }
	words := map[place]int{} // in bytes
	longest, all, lines := map[int]int{}, map[int]int{}, map[int]int{}
	headed := map[int]bool{}
	for _, s := range sheets {
		for _, line := range s.lines {
			cell := line.Block.Cell
			if cell == nil || line.Box == nil || line.rest == "" {
				continue
			}
			at := place{cell.Table, cell.Column}
			words[at] += len(line.rest)
			longest[cell.Table] = max(longest[cell.Table], words[at])
			all[cell.Table] += len(line.rest)
			lines[cell.Table]++
			headed[cell.Table] = headed[cell.Table] || (cell.Header && cell.Column > 1)
		}
	}
	prose := map[int]bool{}
	for table, bytes := range all {
		prose[table] = !headed[table] && 100*longest[table] >= 97*bytes && bytes > 40*lines[table]
	}
	return prose
}
