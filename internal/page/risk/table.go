package risk

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/chars"
	"regstream/internal/text/charset"
)

const (
	largestFile = 64 << 20
	titleRows   = 30 // the most that may come before a header
)

// readText reads a file, gzipped or not, in whatever encoding a spreadsheet gave it.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, largestFile+1))
	if unzipped, notZipped := gzip.NewReader(bytes.NewReader(data)); err == nil && notZipped == nil {
		data, err = io.ReadAll(io.LimitReader(unzipped, largestFile+1))
	}
	switch {
	case err != nil:
		return "", err
	case len(data) > largestFile:
		return "", fmt.Errorf("is over the limit of %d MiB", largestFile>>20)
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return "", errors.New("is a workbook: save the sheet as CSV")
	}
	text, _, err := charset.Decode(data, "")
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), err
}

// column is something that a table may have, with the headings that people give it, the likeliest first.
type column struct {
	name     string
	headings []string // in lower case, with only their letters and digits
	required bool
	repeats  bool // as in Risk 1, Risk 2
}

// row is a row that has something in it. Its number is the spreadsheet's.
type row struct {
	number int
	lone   string              // its only cell with anything in it, as in a heading or a footer
	cells  map[string][]string // by a column's name: the cells under its best heading, which may repeat
}

func (r row) get(name string) string { return oneLine(strings.Join(r.cells[name], " ")) }

func oneLine(text string) string {
	invisible := func(r rune) bool { return chars.IsBlank(r) || chars.IsZeroWidth(r) }
	return strings.Join(strings.FieldsFunc(text, invisible), " ")
}

var remark = regexp.MustCompile(`\(.*\)`)

func headingKey(cell string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, remark.ReplaceAllString(strings.ReplaceAll(cell, "#", "no"), ""))
}

// locate gives the positions of each column in a header, or nil if a required one is missing. fit grows with the
// columns found, and with how likely their headings are.
func locate(header []string, columns []column) (found map[string][]int, fit int) {
	found = map[string][]int{}
	keys := make([]string, len(header))
	for i, cell := range header {
		keys[i] = headingKey(cell)
	}
	for _, c := range columns {
		for rank, heading := range c.headings {
			for i, key := range keys {
				if key != "" && strings.TrimRight(key, "0123456789") == heading && (c.repeats || found[c.name] == nil) {
					found[c.name] = append(found[c.name], i)
					keys[i] = "" // it is taken
				}
			}
			if found[c.name] != nil {
				fit += 100 - rank
				break
			}
		}
		if c.required && found[c.name] == nil {
			return nil, 0
		}
	}
	return found, fit
}

// table is a text that has been read up to a row that may be its header.
type table struct {
	reader    *csv.Reader
	header    []string
	positions map[string][]int // of each column
	fit       int
	rowsAbove int
}

// readTable finds the separator and the header by the columns' headings, and gives the rows below. A title may look
// like a header, so the best fit wins.
func readTable(text string, columns []column) ([]row, error) {
	var best table
	lines := strings.SplitAfterN(text, "\n", titleRows+1)
	start, rowsAbove := 0, 0
	for _, line := range lines[:min(len(lines), titleRows)] {
		for _, separator := range ",;\t|" {
			candidate := tableAt(text[start:], separator, columns)
			if candidate.fit > best.fit && strings.TrimSpace(line) != "" {
				best = candidate
				best.rowsAbove = rowsAbove
			}
		}
		start += len(line)
		if strings.Count(text[:start], `"`)%2 == 0 { // or else the line ends inside a cell
			rowsAbove++
		}
	}
	if best.fit > 0 {
		return best.rows()
	}
	var wanted []string
	for _, c := range columns {
		if c.required {
			wanted = append(wanted, c.name)
		}
	}
	return nil, fmt.Errorf("has no header with the columns %s in its first %d rows, which start %.80q",
		strings.Join(wanted, " and "), titleRows, oneLine(text[:min(len(text), 400)]))
}

// tableAt takes a text's first row for a header.
func tableAt(text string, separator rune, columns []column) table {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.LazyQuotes = true // as in: 5" disks
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	header, err := reader.Read()
	if err != nil {
		return table{}
	}
	positions, fit := locate(header, columns)
	return table{reader: reader, header: header, positions: positions, fit: fit}
}

// rows reads what follows the header.
func (t table) rows() (rows []row, err error) {
	// A spreadsheet counts empty lines, which the reader skips, and not the line breaks inside a cell.
	breaks := func(cells []string) int { return strings.Count(strings.Join(cells, ""), "\n") }
	breaksInCells := breaks(t.header)
	for {
		cells, err := t.reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, err
		}
		line, _ := t.reader.FieldPos(0)
		number := t.rowsAbove + line - breaksInCells
		breaksInCells += breaks(cells)
		if err := t.check(cells, number); err != nil {
			return nil, err
		}
		repeatsHeader := slices.EqualFunc(cells, t.header, func(a, b string) bool { return headingKey(a) == headingKey(b) })
		if len(filled(cells)) > 0 && !repeatsHeader {
			rows = append(rows, t.row(cells, number))
		}
	}
}

func filled(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return oneLine(cell) == "" })
}

func (t table) check(cells []string, number int) error {
	width, separator := len(t.header), t.reader.Comma
	if slices.ContainsFunc(cells, func(cell string) bool { return swallows(cell, separator, width) }) {
		return fmt.Errorf("row %d: a cell opens with a quotation mark that does not close, and takes in the rows below",
			number)
	}
	if len(cells) > width && len(filled(cells[width:])) > 0 {
		return fmt.Errorf("row %d has more cells than the header: put a text that has %q in quotation marks",
			number, separator)
	}
	return nil
}

func (t table) row(cells []string, number int) row {
	r := row{number: number, cells: map[string][]string{}}
	if only := filled(cells); len(only) == 1 {
		r.lone = oneLine(only[0])
	}
	for name, positions := range t.positions {
		for _, i := range positions {
			if i < len(cells) {
				r.cells[name] = append(r.cells[name], cells[i])
			}
		}
	}
	return r
}

// swallows reports whether a cell's later lines are all as wide as rows, and one has a one-word first cell.
func swallows(cell string, separator rune, width int) bool {
	lines := slices.DeleteFunc(strings.Split(cell, "\n")[1:], func(line string) bool { return line == "" })
	narrow := func(line string) bool { return strings.Count(line, string(separator)) < max(width-1, 1) }
	return !slices.ContainsFunc(lines, narrow) && slices.ContainsFunc(lines, func(line string) bool {
		first, rest, _ := strings.Cut(line, string(separator))
		return !strings.Contains(first, " ") && !strings.HasPrefix(rest, " ")
	})
}
