package flow

import (
	"slices"

	"regstream/schemas"
)

// Cell is a table's cell as the markup has it.
type Cell struct {
	Column              int // from 1, or 0 for the next that is free
	RowSpan, ColumnSpan int // 0 means 1
	Header              bool
	Build               func() // adds its text
}

// widest is the most columns that a table has, as in HTML. What is merged is cut to it.
const widest = 1000

// builtCell is a cell that has its place and its text.
type builtCell struct {
	place      schemas.Cell
	start, end int // of its blocks among the builder's
	blocks     []Block
}

// Table builds a table, row by row. Each block gets its cell, unless the table is only there for layout.
func (b *Builder) Table(rows [][]Cell) {
	built := b.build(rows)
	summary := summarise(built)
	if holdsPage(built) || !IsData(summary) {
		b.addAsProse(built)
		return
	}
	b.flushLabel()
	b.tables++
	headerRows := HeaderRows(summary)
	for i, row := range built {
		b.addRow(row, i < headerRows)
	}
}

// Layout builds a table that is known to be there only for layout.
func (b *Builder) Layout(rows [][]Cell) { b.addAsProse(b.build(rows)) }

// build gives the blocks of the cells, without adding them to the document. To save memory they stay in the builder's
// array, past its end, so they must be added in order and before any others. One spare place is for a waiting label.
func (b *Builder) build(rows [][]Cell) (built [][]builtCell) {
	b.End()
	first := len(b.blocks)
	b.blocks = append(b.blocks, Block{})
	b.Aside(func() { built = b.buildRows(rows) })
	for _, row := range built {
		for i := range row {
			row[i].blocks = b.blocks[row[i].start:row[i].end]
		}
	}
	b.blocks = b.blocks[:first]
	return built
}

// buildRows leaves out the cells and the rows that have no text.
func (b *Builder) buildRows(rows [][]Cell) (built [][]builtCell) {
	var coveredTo [widest + 1]int // for each column, the last row that a cell above reaches
	for i, row := range rows {
		var cells []builtCell
		column := 1
		for _, cell := range row {
			column = max(column, min(cell.Column, widest))
			for column <= widest && coveredTo[column] > i {
				column++
			}
			rowSpan := min(max(cell.RowSpan, 1), len(rows)-i)
			columnSpan := max(min(cell.ColumnSpan, widest+1-column), 1)
			for covered := column; covered < min(column+columnSpan, widest+1); covered++ {
				coveredTo[covered] = i + rowSpan
			}
			place := schemas.Cell{
				Row: i + 1, Column: column, Header: cell.Header,
				RowSpan: merged(rowSpan), ColumnSpan: merged(columnSpan),
			}
			start := len(b.blocks)
			cell.Build()
			b.Flush()
			if len(b.blocks) > start {
				cells = append(cells, builtCell{place: place, start: start, end: len(b.blocks)})
			}
			column += columnSpan
		}
		if len(cells) > 0 {
			built = append(built, cells)
		}
	}
	return built
}

// merged gives a span as an event has it.
func merged(span int) int {
	if span == 1 {
		return 0
	}
	return span
}

func summarise(rows [][]builtCell) []Row {
	summary := make([]Row, len(rows))
	for i, cells := range rows {
		row := Row{Marked: true, Bold: true}
		for _, cell := range cells {
			last := cell.blocks[len(cell.blocks)-1]
			row.Cells = append(row.Cells, Value{Column: cell.place.Column, Text: last.Text})
			row.Marked = row.Marked && cell.place.Header
			row.Bold = row.Bold && last.Bold
		}
		summary[i] = row
	}
	return summary
}

// holdsPage reports whether a cell has what a whole page has, as on a site that is laid out with a table.
func holdsPage(rows [][]builtCell) bool {
	const mostParagraphs = 40
	if len(rows) > 0 && rows[0][0].place.Header {
		return false
	}
	for _, row := range rows {
		for _, cell := range row {
			isPageMatter := func(block Block) bool {
				return block.Cell != nil || (block.IsHeading() && len(cell.blocks) > 2)
			}
			if len(cell.blocks) > mostParagraphs || slices.ContainsFunc(cell.blocks, isPageMatter) {
				return true
			}
		}
	}
	return false
}

// addAsProse lets a marker in one cell go in front of the text of the next.
func (b *Builder) addAsProse(rows [][]builtCell) {
	for _, row := range rows {
		for _, cell := range row {
			for _, block := range cell.blocks {
				if block.Cell != nil {
					b.flushLabel()
				}
				b.place(block)
			}
		}
		b.flushLabel()
	}
}

// addRow sets a row on one line, with tabs between its cells, if they are all short.
func (b *Builder) addRow(row []builtCell, header bool) {
	const longestCell, mostTabs = 300, 32
	oneLine := !slices.ContainsFunc(row, func(cell builtCell) bool {
		return len(cell.blocks) > 1 || len(cell.blocks[0].Text) > longestCell
	})
	for i, cell := range row {
		place := cell.place
		place.Table = b.tables
		place.Header = header
		for _, block := range cell.blocks {
			block.Cell = &place
			if block.IsHeading() { // of the table at most, and of no part of the document
				block.Tag = "td"
			}
			block.tabs = 0
			if oneLine && i > 0 {
				block.tabs = min(place.Column-row[i-1].place.Column, mostTabs)
			}
			b.add(block)
		}
	}
}

// numberTables closes the gaps that a table leaves when it becomes part of another's cell.
func numberTables(blocks []Block) {
	numbers := map[int]int{}
	var last *schemas.Cell
	for _, block := range blocks {
		if block.Cell == nil || block.Cell == last {
			continue
		}
		last = block.Cell
		if numbers[last.Table] == 0 {
			numbers[last.Table] = len(numbers) + 1
		}
		last.Table = numbers[last.Table]
	}
}
