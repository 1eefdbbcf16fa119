package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"regstream/schemas"
)

// OpenTable is a table that the next page may go on with.
type OpenTable struct {
	Number    int
	Rows      int // so far
	Titles    int // rows that have only a first cell
	Ruled     bool
	RuledRows bool
	Borders   []float64
	Size      float64 // of its font
	RowGap    float64
	Bottom    float64  // where it stopped, as a share of the page's height
	Header    []string // the letters of each header row
	Columns   []OpenColumn
}

// OpenColumn has what tells a new row from the rest of one that a page's end has cut.
type OpenColumn struct {
	Right         float64 // where its widest cell ends
	Filled, Lower int     // rows that have a cell here, and that start it in lower case
	InLastRow     bool    // the last row has a cell here
	Unfinished    bool    // and it stops in a sentence
	Short         bool    // or leaves room on its only line, so that its paragraph has ended
}

func newOpenTable(number int, t *table, headers int) *OpenTable {
	o := &OpenTable{Number: number, Ruled: t.ruled, Borders: t.borders, Columns: make([]OpenColumn, t.columns())}
	if headers == 0 && looksLikeHeader(t) {
		headers = 1
	}
	rows := t.byRow()
	// A heading that is merged downwards takes in the rows of headings beside it.
	for i := 0; i < headers; i++ {
		for _, c := range rows[i] {
			if end := c.row + c.rowSpan; end <= mostHeaderRows && end < len(rows) {
				headers = max(headers, end)
			}
		}
		o.Header = append(o.Header, rowLetters(rows[i]))
	}
	return o
}

func letters(words []Word) string {
	var text strings.Builder
	for _, word := range words {
		text.WriteString(word.Text)
	}
	return continued.ReplaceAllString(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text.String()), "")
}

func rowLetters(row []*cell) string {
	var words []Word
	for _, c := range row {
		words = append(words, c.words...)
	}
	return letters(words)
}

func (o *OpenTable) repeats(row drawnRow) bool {
	var words []Word
	for _, s := range row {
		words = append(words, join(s.pieces...).words...)
	}
	text := letters(words)
	return text != "" && slices.Contains(o.Header, text)
}

// columnsOf gives the table's column at each border of a later part, or nil if they don't line up. Left and right
// pages may have different margins, and a part with only merged cells lacks some borders.
func (o *OpenTable) columnsOf(t *table) []int {
	const slack = 5 // points
	for _, shift := range []float64{0, t.borders[0] - o.Borders[0]} {
		var columns []int
		for _, x := range t.borders {
			column := slices.IndexFunc(o.Borders, func(border float64) bool { return math.Abs(x-shift-border) < slack })
			if column < 0 || len(columns) > 0 && column <= columns[len(columns)-1] {
				break
			}
			columns = append(columns, column)
		}
		if len(columns) == len(t.borders) {
			return columns
		}
	}
	return nil
}

func (o *OpenTable) fits(t *table) bool { return o.columnsOf(t) != nil }

// repeatedRows gives, for each row at the top of a part that repeats a header row, which one.
func (o *OpenTable) repeatedRows(t *table) []int {
	var repeated []int
	for _, row := range t.byRow() {
		from := 0
		if len(repeated) > 0 {
			from = repeated[len(repeated)-1] + 1
		}
		index := slices.Index(o.Header[from:], rowLetters(row))
		if index < 0 {
			break
		}
		repeated = append(repeated, from+index)
	}
	return repeated
}

// goesOnIn reports whether the first table of a page is more of this one. It has so many rows that are set as headers.
func (o *OpenTable) goesOnIn(t *table, headers int) bool {
	repeated := len(o.repeatedRows(t))
	sameCount := t.columns() == len(o.Columns)
	if repeated > 0 {
		return repeated >= min(headers, len(o.Header)) && (sameCount || o.fits(t))
	}
	first := t.byRow()[0]
	isNewHeader := headers > 0 && len(first) > 0 && (mainFont(first[0].words).Bold || t.ruleUnder > 0 && !o.RuledRows)
	return !isNewHeader && t.ruled == o.Ruled && (o.fits(t) || sameCount && !t.ruled)
}

// number gives the place of each cell of the table's next part.
func (o *OpenTable) number(t *table) []schemas.Cell {
	if columns := o.columnsOf(t); columns != nil {
		for _, c := range t.cells {
			c.column, c.columnSpan = columns[c.column], columns[c.end()]-columns[c.column]
		}
	}
	if t.columns() == len(o.Columns) {
		o.Borders = t.borders
	}
	var repeated []int
	if o.Rows > 0 {
		repeated = o.repeatedRows(t)
	}
	var places []schemas.Cell
	for i, row := range t.byRow() {
		number := o.Rows
		switch {
		case i < len(repeated):
			number = repeated[i]
		case i == len(repeated) && o.Rows > len(o.Header) && o.isCut(row):
			number--
			o.extendRow(row)
		default:
			o.addRow(row)
		}
		for _, c := range row {
			places = append(places, schemas.Cell{
				Table: o.Number, Row: number + 1, Column: c.column + 1,
				RowSpan: c.rowSpan, ColumnSpan: c.columnSpan, Header: number < len(o.Header),
			})
		}
	}
	o.measure(t)
	return places
}

func (o *OpenTable) measure(t *table) {
	o.Size = t.size()
	o.RuledRows = o.RuledRows || t.ruledRows || t.rows < 3
	o.RowGap = cmp.Or(t.rowGap, o.RowGap)
	for i := range o.Columns {
		o.Columns[i].Right = min(max(o.Columns[i].Right, o.Borders[i]), o.Borders[i+1])
	}
	for _, c := range t.cells {
		if c.columnSpan == 1 {
			o.Columns[c.column].Right = max(o.Columns[c.column].Right, c.Right)
		}
	}
}

func (o *OpenTable) addRow(row []*cell) {
	o.Rows++
	if o.Rows <= len(o.Header) {
		return
	}
	if len(row) == 1 && row[0].column == 0 {
		o.Titles++
	}
	for i := range o.Columns {
		o.Columns[i].InLastRow = false
		o.Columns[i].Short = false
	}
	o.extendRow(row)
}

// extendRow adds cells to the last row, which may run over any number of pages.
func (o *OpenTable) extendRow(row []*cell) {
	for i := range o.Columns {
		o.Columns[i].Unfinished = false
	}
	for _, c := range row {
		text := c.text()
		column := &o.Columns[c.column]
		if !column.InLastRow {
			column.Filled++
		}
		if !column.InLastRow && startsLower(text) {
			column.Lower++
		}
		isFull := c.Height() > 1.7*c.words[0].Size || c.Width() > 0.6*(o.Borders[c.end()]-o.Borders[c.column])
		column.Short = !isFull || len(c.words) == 1 && !strings.HasSuffix(text, "-")
		column.Unfinished = isFull && !endsInStop(text)
		for i := c.column; i < c.end(); i++ {
			o.Columns[i].InLastRow = true
		}
	}
}

// isCut reports whether a page's first row is the rest of the last page's last one.
func (o *OpenTable) isCut(row []*cell) bool {
	if len(row) == 0 {
		return true
	}
	rows := o.Rows - len(o.Header)
	// After a short line, a cell can only go on with another paragraph. That needs a surer sign.
	if slices.ContainsFunc(row, func(c *cell) bool { return o.Columns[c.column].Short }) {
		lacksFirstCell := row[0].column > 0 && rows > 1 && o.Columns[0].Filled == rows
		return lacksFirstCell && !o.endedInTitle() && 2*len(row) <= len(o.Columns)+1 && slices.ContainsFunc(row, isProse)
	}
	here := make([]bool, len(o.Columns))
	shared := false
	for _, c := range row {
		column := o.Columns[c.column]
		if column.Unfinished && startsLower(c.text()) && 3*column.Lower <= column.Filled {
			return true
		}
		shared = shared || column.InLastRow
		for i := c.column; i < c.end(); i++ {
			here[i] = true
		}
	}
	isTitle := len(row) == 1 && row[0].column == 0 && opensStatement(row[0].text())
	for i, column := range o.Columns {
		// A column that every other row fills is empty in one of the two parts.
		missesHere := !here[i] && column.InLastRow && 10*column.Filled >= 9*(rows-o.Titles) && !isTitle
		missedThere := here[i] && !column.InLastRow && rows > 1 && 10*column.Filled >= 9*(rows-1) && !o.endedInTitle()
		if missesHere || missedThere {
			return true
		}
	}
	return !shared && !here[0]
}

func isProse(c *cell) bool { return len(c.words) > 4 }

// endedInTitle reports whether the last row had only a first cell.
func (o *OpenTable) endedInTitle() bool {
	return o.Columns[0].InLastRow && count(o.Columns, func(c OpenColumn) bool { return c.InLastRow }) == 1
}
