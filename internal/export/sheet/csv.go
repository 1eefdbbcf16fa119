package sheet

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"

	"regstream/internal/text/chars"
)

// Without it, Excel takes the file for Windows-1252.
const byteOrderMark = "\ufeff"

type csvWriter struct {
	out     *csv.Writer
	columns []Column
}

// NewCSV writes the header. Each row is written as it is added.
func NewCSV(w io.Writer, columns []Column) (Writer, error) {
	c := csvWriter{csv.NewWriter(w), columns}
	c.out.UseCRLF = true
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return nil, err
	}
	var names []string
	for _, column := range columns {
		names = append(names, column.Name)
	}
	return c, c.out.WriteAll([][]string{names})
}

func (c csvWriter) Add(cells []string) error {
	rows := fit(cells)
	for _, row := range rows {
		for i, text := range row {
			if c.columns[i].Kind == Citation {
				text = citation(text)
			}
			row[i] = cell(text)
		}
	}
	return c.out.WriteAll(rows)
}

func (csvWriter) Finish() error { return nil }

func (csvWriter) Close() error { return nil }

// citation keeps a spreadsheet from reading 6.10 as 6.1, 1.2.3 as a date, or (4) as minus four.
func citation(text string) string {
	if text != "" && strings.Trim(text, "0123456789.-()") == "" {
		return "¶ " + text
	}
	return text
}

// Where the list separator is a semicolon, as in much of Europe, Excel starts a cell after each one.
var opensFormula = regexp.MustCompile(`(^|;)( ?"*[=+\-@＝＋－＠])`)

// cell puts a text on one line, with an apostrophe wherever a spreadsheet could take it for a formula.
func cell(text string) string {
	text = strings.ReplaceAll(text, "\n- ", "\n• ") // after a semicolon, a list's dash would need one
	return opensFormula.ReplaceAllString(chars.OneLine(text), "$1'$2")
}
