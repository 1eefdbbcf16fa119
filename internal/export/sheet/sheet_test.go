package sheet_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"regstream/internal/export/sheet"
	"regstream/internal/testkit/fixture"
)

var columns = []sheet.Column{
	{Name: "citation", Kind: sheet.Citation}, {Name: "text", Kind: sheet.Prose}, {Name: "score", Kind: sheet.Number},
	{Name: "date", Kind: sheet.Date}, {Name: "url", Kind: sheet.Link},
}

func TestAWorkbookHasFiltersAndLinksAndNoFormula(t *testing.T) {
	long := strings.Repeat("é", sheet.CellRunes)
	var out bytes.Buffer
	w, err := sheet.NewXLSX(&out, columns)
	fixture.Must(t, err)
	defer w.Close()
	fixture.Must(t, w.Add([]string{"6.10", "=1+1", "0.25", "2026-03-31", "https://example.org/a?b=1&c#page=2"}))
	fixture.Must(t, w.Add([]string{"(4)", "<b>_x0041_\nnext", "", "1850-01-01", "file:///notes.txt"}))
	fixture.Must(t, w.Add([]string{"7", long + "end", "", "", ""}))
	fixture.Must(t, w.Finish())

	book, err := excelize.OpenReader(bytes.NewReader(out.Bytes()))
	fixture.Must(t, err)
	defer book.Close()
	got, err := book.GetRows("Sheet1")
	fixture.Must(t, err)
	want := [][]string{
		{"citation", "text", "score", "date", "url"},
		{"6.10", "=1+1", "0.25", "2026-03-31", "https://example.org/a?b=1&c#page=2"},
		{"(4)", "<b>_x0041_\nnext", "", "1850-01-01", "file:///notes.txt"},
		{"7", long}, {"7", "end"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the rows are %.50q, want %.50q", got, want)
	}
	for cell, want := range map[string]string{"E2": want[1][4], "E3": ""} {
		if _, link, err := book.GetCellHyperLink("Sheet1", cell); err != nil || link != want {
			t.Errorf("the link of %s is %q, %v, want %q", cell, link, err, want)
		}
	}
	archive, err := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	fixture.Must(t, err)
	markup, err := fs.ReadFile(archive, "xl/worksheets/sheet1.xml")
	fixture.Must(t, err)
	for part, isWanted := range map[string]bool{
		`<autoFilter ref="$A$1:$E$5"`: true, `state="frozen"`: true, "<f>": false, "<dimension": false,
	} {
		if bytes.Contains(markup, []byte(part)) != isWanted {
			t.Errorf("the sheet has %s: %t, want %t", part, !isWanted, isWanted)
		}
	}
}

func TestAWorkbookRefusesTooManyRows(t *testing.T) {
	w, err := sheet.NewXLSX(io.Discard, columns[:1])
	fixture.Must(t, err)
	defer w.Close()
	for range sheet.MostRows {
		fixture.Must(t, w.Add([]string{""}))
	}
	if err := w.Add([]string{""}); !errors.Is(err, sheet.ErrTooManyRows) {
		t.Errorf("one more row gave %v, want ErrTooManyRows", err)
	}
}
