package search

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"regstream/internal/export/redline"
	"regstream/internal/text/chars"
)

const (
	textWidth = 80
	// In a table of more than a few rows, a text is cut to its first lines.
	fewRows    = 5
	firstLines = 3
	// So many rows are lined up together.
	rowsAtOnce = 1000
)

// tableRow has short cells, and then a text and its remarks in the last column.
type tableRow struct {
	cells   []string
	text    string
	isWhole bool // the text is never cut
	remarks []string
}

// table writes results for a terminal.
type table[T any] struct {
	out      io.Writer
	headings []string
	row      func(T) tableRow
	rows     []tableRow
	count    int
}

func (t *table[T]) Add(item T) error {
	t.rows = append(t.rows, t.row(item))
	t.count++
	if len(t.rows) == rowsAtOnce {
		return t.Finish()
	}
	return nil
}

func (t *table[T]) Finish() error {
	if len(t.rows) == 0 {
		return nil
	}
	w := tabwriter.NewWriter(t.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, strings.Join(t.headings, "\t"))
	for _, row := range t.rows {
		var start strings.Builder
		for _, cell := range row.cells {
			start.WriteString(chars.OneLine(cell) + "\t")
		}
		lead := start.String()
		for _, line := range t.linesOf(row) {
			fmt.Fprintln(w, lead+line)
			lead = strings.Repeat("\t", len(row.cells))
		}
	}
	t.rows = nil
	return w.Flush()
}

// wrap cuts a long text short in a long table, unless it must be whole.
func (t *table[T]) wrap(text string, width int, isWhole bool) []string {
	lines := redline.Lines(text, width)
	if t.count > fewRows && len(lines) > firstLines && !isWhole {
		lines = lines[:firstLines]
		lines[firstLines-1] += " …"
	}
	return lines
}

func (t *table[T]) linesOf(row tableRow) []string {
	lines := t.wrap(row.text, textWidth, row.isWhole)
	for _, remark := range row.remarks {
		lead := "→ "
		for _, line := range t.wrap(remark, textWidth-2, false) {
			lines = append(lines, lead+line)
			lead = "  "
		}
	}
	return lines
}

func (*table[T]) Close() error { return nil }
