// Package sheet writes rows of text as CSV or as an Excel workbook. No text in either is taken for a formula.
package sheet

import "unicode/utf8"

// CellRunes keeps a cell within the 32,767 UTF-16 units that Excel allows.
const CellRunes = 16000

// Kind is what a column holds.
type Kind int

// The kinds of column.
const (
	Text     Kind = iota
	Prose         // a long text
	Citation      // such as 6.10, which is no number
	Number
	Date // such as 2026-03-31
	Link
)

// Column has a heading.
type Column struct {
	Name string
	Kind Kind
}

// Writer takes a cell for each column. A text that is too long for one cell goes on in further rows, which repeat the
// other cells.
type Writer interface {
	Add(cells []string) error
	// Finish writes what is left. Close frees the writer, whether it has finished or not.
	Finish() error
	Close() error
}

// fit gives the rows that some cells need.
func fit(cells []string) [][]string {
	long := map[int][]rune{}
	count := 1
	for i, cell := range cells {
		if length := utf8.RuneCountInString(cell); length > CellRunes {
			long[i] = []rune(cell)
			count = max(count, (length+CellRunes-1)/CellRunes)
		}
	}
	rows := make([][]string, count)
	for n := range rows {
		rows[n] = append(rows[n], cells...)
		for i, text := range long {
			rows[n][i] = string(text[min(n*CellRunes, len(text)):min((n+1)*CellRunes, len(text))])
		}
	}
	return rows
}
