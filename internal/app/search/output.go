package search

import (
	"encoding/json"
	"fmt"
	"io"

	"regstream/internal/export/sheet"
)

// ContentType gives the media type of a format that can be downloaded, or "".
func ContentType(format string) string {
	switch format {
	case JSONL:
		return "application/x-ndjson"
	case CSV:
		return "text/csv; charset=utf-8"
	case XLSX:
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	}
	return ""
}

// form is how one kind of result looks in a sheet and in a table.
type form[T any] struct {
	columns  []sheet.Column
	cells    func(T) []string
	headings []string
	row      func(T) tableRow
}

// output is a [sheet.Writer] of results.
type output[T any] interface {
	Add(T) error
	Finish() error
	Close() error
}

func (f form[T]) open(w io.Writer, format string) (output[T], error) {
	switch format {
	case Table:
		return &table[T]{out: w, headings: f.headings, row: f.row}, nil
	case JSONL:
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		return lines[T]{encoder}, nil
	case CSV:
		rows, err := sheet.NewCSV(w, f.columns)
		return sheetOf[T]{rows, f.cells}, err
	case XLSX:
		rows, err := sheet.NewXLSX(w, f.columns)
		return sheetOf[T]{rows, f.cells}, err
	}
	return nil, fmt.Errorf("%q is not a format", format)
}

type lines[T any] struct{ encoder *json.Encoder }

func (l lines[T]) Add(item T) error { return l.encoder.Encode(item) }
func (lines[T]) Finish() error      { return nil }
func (lines[T]) Close() error       { return nil }

type sheetOf[T any] struct {
	sheet.Writer
	cells func(T) []string
}

func (s sheetOf[T]) Add(item T) error { return s.Writer.Add(s.cells(item)) }
