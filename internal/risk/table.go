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

	"regstream/internal/source/charset"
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
	lone   string              // its only cell with anything in it, as in a heading, a footer or a row that is only numbered
	cells  map[string][]string // by a column's name: the cells under its best heading, which may repeat
}

func (r row) get(name string) string { return oneLine(strings.Join(r.cells[name], " ")) }

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\u200b' || r == '\ufeff' }), " ")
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
	keys, found := make([]string, len(header)), map[string][]int{}
	for i, cell := range header {
		keys[i] = headingKey(cell)
	}
	for _, c := range columns {
		for rank, heading := range c.headings {
			for i, key := range keys {
				if key != "" && strings.TrimRight(key, "0123456789") == heading && (c.repeats || found[c.name] == nil) {
					found[c.name], keys[i] = append(found[c.name], i), ""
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

// readTable finds the separator and the header by the columns' headings, and gives the rows below. A title may look like
// a header, so the best fit wins.
func readTable(text string, columns []column) ([]row, error) {
	var read func() ([]row, error)
	lines, start, best, above := strings.SplitAfterN(text, "\n", titleRows+1), 0, 0, 0
	for _, line := range lines[:min(len(lines), titleRows)] {
		for _, separator := range ",;\t|" {
			reader := csv.NewReader(strings.NewReader(text[start:]))
			reader.LazyQuotes = true // as in: 5" disks
			reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
			if header, err := reader.Read(); err == nil && strings.TrimSpace(line) != "" {
				if found, fit := locate(header, columns); fit > best {
					above := above
					best, read = fit, func() ([]row, error) { return readRows(reader, header, found, above) }
				}
			}
		}
		if start += len(line); strings.Count(text[:start], `"`)%2 == 0 { // or else the line ends inside a cell
			above++
		}
	}
	if read != nil {
		return read()
	}
	var wanted []string
	for _, c := range columns {
		if c.required {
			wanted = append(wanted, c.name)
		}
	}
	return nil, fmt.Errorf("has no header with the columns %s in its first %d rows, which start %.80q", strings.Join(wanted, " and "), titleRows, oneLine(text[:min(len(text), 400)]))
}

// readRows reads what follows a header that has so many lines above it.
func readRows(reader *csv.Reader, header []string, found map[string][]int, above int) (rows []row, err error) {
	// A spreadsheet counts empty lines, which the reader skips, and not the line breaks inside a cell.
	breaks := func(cells []string) int { return strings.Count(strings.Join(cells, ""), "\n") }
	inCells := breaks(header)
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		r := row{number: above + line - inCells, cells: map[string][]string{}}
		inCells += breaks(cells)
		if slices.ContainsFunc(cells, func(cell string) bool { return swallows(cell, reader.Comma, len(header)) }) {
			return nil, fmt.Errorf("row %d: a cell opens with a quotation mark that does not close, and takes in the rows below", r.number)
		}
		if len(cells) > len(header) && oneLine(strings.Join(cells[len(header):], "")) != "" {
			return nil, fmt.Errorf("row %d has more cells than the header: put a text that has %q in quotation marks", r.number, reader.Comma)
		} else if oneLine(strings.Join(cells, "")) == "" || slices.EqualFunc(cells, header, func(a, b string) bool { return headingKey(a) == headingKey(b) }) {
			continue
		}
		if filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return oneLine(cell) == "" }); len(filled) == 1 {
			r.lone = oneLine(filled[0])
		}
		for name, positions := range found {
			for _, i := range positions {
				if i < len(cells) {
					r.cells[name] = append(r.cells[name], cells[i])
				}
			}
		}
		rows = append(rows, r)
	}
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
