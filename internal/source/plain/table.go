package plain

import (
	"regexp"
	"slices"
	"strings"

	"regstream/internal/source/flow"
	"regstream/internal/source/limit"
	"regstream/schemas"
)

// Tables is the cells of a text's tables.
type Tables struct {
	text  string
	cells []cell // in order
	count int
}

type cell struct {
	span
	place schemas.Cell
}

var (
	// rule is the line under a Markdown table's header.
	rule  = regexp.MustCompile(`^\s*\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?\s*$`)
	fence = regexp.MustCompile("^ {0,3}(?:```|~~~)")
)

// FindTables finds Markdown's tables, and runs of lines that have tabs between their cells.
func FindTables(text string) (*Tables, error) {
	t := &Tables{text: text}
	if !strings.ContainsAny(text, "\t|") {
		return t, nil
	}
	var run []span // of lines that may be rows
	var isMarkdown, inCode bool
	var previous span
	for line := range lines(text, span{0, len(text)}) {
		if line.start < previous.end {
			continue
		}
		if !isMarkdown && !inCode {
			line = withQuotedLines(text, line)
		}
		own := line.of(text)
		hasBar := strings.Contains(own, "|")
		isTabbed := strings.Contains(strings.TrimLeft(own, " "), "\t") && !isMarkdown
		switch {
		case strings.ContainsAny(own, "`~") && fence.MatchString(own):
			inCode = !inCode
			t.add(run, isMarkdown)
			run, isMarkdown = nil, false
		case inCode:
		case hasBar && !isMarkdown && strings.Contains(previous.of(text), "|") && rule.MatchString(own):
			t.add(slices.DeleteFunc(run, func(s span) bool { return s == previous }), false)
			run, isMarkdown = []span{previous}, true
		case isTabbed || (hasBar && isMarkdown):
			run = append(run, line)
		default:
			t.add(run, isMarkdown)
			run, isMarkdown = nil, false
		}
		if len(t.cells) > limit.Blocks {
			return nil, limit.ErrBlocks
		}
		if len(run) > limit.Blocks {
			t.add(run, isMarkdown)
			run = nil
		}
		previous = line
	}
	t.add(run, isMarkdown)
	if len(t.cells) > limit.Blocks {
		return nil, limit.ErrBlocks
	}
	return t, nil
}

// quotedCell is a cell in quotation marks, and the rest of the line on which it ends.
var quotedCell = regexp.MustCompile(`^("(?:[^"\t\f]|"")*"(?:\t[^\r\n\f]*)?)(?:[\r\n\f]|$)`)

// withQuotedLines gives the whole of a row. A spreadsheet puts quotation marks round a cell that has several lines.
func withQuotedLines(text string, row span) span {
	for {
		last := row.start + strings.LastIndexByte(row.of(text), '\t') + 1 // cell
		if !strings.HasPrefix(text[last:], `"`) {
			return row
		}
		match := quotedCell.FindStringSubmatchIndex(text[last:])
		if match == nil {
			return row
		}
		longer := span{row.start, last + match[3]}
		if longer.end <= row.end || !strings.Contains(longer.of(text), "\t") {
			return row
		}
		row = longer
	}
}

// add makes a table of some lines, if they are one.
func (t *Tables) add(run []span, isMarkdown bool) {
	if len(run) < 2 {
		return
	}
	var rows [][]cell
	cells := len(t.cells)
	for i, line := range run {
		row := t.cellsOf(line, i+1, isMarkdown)
		if len(row) > 0 {
			rows = append(rows, row)
		}
		cells += len(row)
		if cells > limit.Blocks {
			break
		}
	}
	if !isMarkdown {
		closeUp(rows)
	}
	summary := t.summarise(rows)
	if !isMarkdown && (len(rows) < 2 || !flow.IsData(summary)) {
		return
	}
	t.count++
	hasHeader := isMarkdown || flow.HeaderRows(summary) > 0
	for _, row := range rows {
		for _, c := range row {
			c.place.Table = t.count
			c.place.Header = hasHeader && (c.place.Row == 1 || (!isMarkdown && c.place.Row == rows[0][0].place.Row))
			t.cells = append(t.cells, c)
		}
	}
}

// cellsOf gives those of a line that have text.
func (t *Tables) cellsOf(line span, row int, isMarkdown bool) (cells []cell) {
	separator := byte('\t')
	if isMarkdown {
		separator = '|'
		line = line.trimmed(t.text)
		if t.text[line.start] == separator {
			line.start++
		}
	}
	column, start := 1, line.start
	for i := line.start; i <= line.end && len(cells) <= limit.Blocks; i++ {
		if !isMarkdown && i == start {
			i += quotedLength(t.text[i:line.end])
		}
		isEscaped := isMarkdown && i > start && t.text[i-1] == '\\'
		if i < line.end && (t.text[i] != separator || isEscaped) {
			continue
		}
		if own := (span{start, i}).trimmed(t.text); own.start < own.end {
			cells = append(cells, cell{own, schemas.Cell{Row: row, Column: column}})
		}
		column++
		start = i + 1
	}
	return cells
}

var wholeQuotedCell = regexp.MustCompile(`^("(?:[^"]|"")*")(?:\t|$)`)

// quotedLength gives the length of the quoted cell that opens the rest of a row, or 0. A tab in it parts nothing.
func quotedLength(rest string) int {
	if match := wholeQuotedCell.FindStringSubmatch(rest); match != nil {
		return len(match[1])
	}
	return 0
}

// closeUp is for rows that all have as many texts. Extra tabs in them only line the columns up.
func closeUp(rows [][]cell) {
	if slices.ContainsFunc(rows, func(row []cell) bool { return len(row) != len(rows[0]) }) {
		return
	}
	tabsVary := slices.ContainsFunc(rows, func(row []cell) bool { return lastColumn(row) != lastColumn(rows[0]) })
	isIndented := len(rows) > 0 && rows[0][0].place.Column > 1
	if !tabsVary && !isIndented {
		return
	}
	for _, row := range rows {
		for i := range row {
			row[i].place.Column = i + 1
		}
	}
}

func lastColumn(row []cell) int { return row[len(row)-1].place.Column }

func (t *Tables) summarise(rows [][]cell) []flow.Row {
	summary := make([]flow.Row, len(rows))
	for i, row := range rows {
		for _, c := range row {
			summary[i].Cells = append(summary[i].Cells, flow.Value{Column: c.place.Column, Text: c.of(t.text)})
		}
	}
	return summary
}
