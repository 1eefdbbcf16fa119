package sheet

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"
)

const (
	// MostRows bounds a workbook, in which each link costs more than the last.
	MostRows = 20_000
	// Excel calls a file damaged if a link is much longer.
	longestLink = 2000
	sheetName   = "Sheet1"
)

// ErrTooManyRows occurs when a workbook would have over [MostRows].
var ErrTooManyRows = fmt.Errorf("a spreadsheet has at most %d rows: add a filter or a limit, or use CSV", MostRows)

type xlsxWriter struct {
	out     io.Writer
	file    *excelize.File
	stream  *excelize.StreamWriter
	columns []Column
	styles  map[Kind]int
	rows    int // with the header
}

// NewXLSX begins a workbook whose header stays in view and has filters. Nothing is written before Finish.
func NewXLSX(w io.Writer, columns []Column) (Writer, error) {
	x := &xlsxWriter{out: w, file: excelize.NewFile(), columns: columns, styles: map[Kind]int{}}
	if err := x.begin(); err != nil {
		return nil, errors.Join(err, x.Close())
	}
	return x, nil
}

func styleOf(kind Kind) *excelize.Style {
	const asText = 49 // so that a cell stays text when someone edits it
	style := &excelize.Style{NumFmt: asText, Alignment: &excelize.Alignment{Vertical: "top", WrapText: kind == Prose}}
	switch kind {
	case Number:
		style.NumFmt = 0
	case Date:
		style.CustomNumFmt = new("yyyy-mm-dd")
	case Link:
		style.Font = &excelize.Font{Color: "0563C1", Underline: "single"}
	}
	return style
}

func (x *xlsxWriter) begin() (err error) {
	// The sheet would say that it has one cell, and some readers believe that.
	if err := x.file.SetSheetDimension(sheetName, ""); err != nil {
		return err
	}
	if x.stream, err = x.file.NewStreamWriter(sheetName); err != nil {
		return err
	}
	for kind := range Link + 1 {
		if x.styles[kind], err = x.file.NewStyle(styleOf(kind)); err != nil {
			return err
		}
	}
	bold, err := x.file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	var header []any
	for i, column := range x.columns {
		width := 20.0
		if column.Kind == Prose {
			width = 90
		}
		if err := x.stream.SetColWidth(i+1, i+1, width); err != nil {
			return err
		}
		header = append(header, excelize.Cell{Value: column.Name, StyleID: bold})
	}
	frozen := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	if err := x.stream.SetPanes(frozen); err != nil {
		return err
	}
	x.rows = 1
	return x.stream.SetRow("A1", header)
}

// place names a cell of the last row, by its column from 0.
func (x *xlsxWriter) place(column int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, x.rows) // both are in range
	return name
}

func (x *xlsxWriter) Add(cells []string) error {
	for _, row := range fit(cells) {
		if x.rows > MostRows {
			return ErrTooManyRows
		}
		x.rows++
		values := make([]any, len(row))
		for i, text := range row {
			if text == "" {
				continue
			}
			kind := x.columns[i].Kind
			values[i] = excelize.Cell{Value: valueOf(text, kind), StyleID: x.styles[kind]}
			if kind != Link || !isWebAddress(text) {
				continue
			}
			if err := x.file.SetCellHyperLink(sheetName, x.place(i), text, "External"); err != nil {
				return err
			}
		}
		if err := x.stream.SetRow(x.place(0), values); err != nil {
			return err
		}
	}
	return nil
}

func valueOf(text string, kind Kind) any {
	switch kind {
	case Number:
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number
		}
	case Date:
		if date, err := time.Parse(time.DateOnly, text); err == nil && date.Year() > 1900 { // Excel's first
			return date
		}
	}
	return text
}

func isWebAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && len(text) <= longestLink
}

func (x *xlsxWriter) Finish() error {
	if err := x.file.AutoFilter(sheetName, "A1:"+x.place(len(x.columns)-1), nil); err != nil {
		return err
	}
	if err := x.stream.Flush(); err != nil {
		return err
	}
	return x.file.Write(x.out)
}

func (x *xlsxWriter) Close() error { return x.file.Close() }
