package source_test

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"regstream/config"
	"regstream/internal/source"
	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

func newReader(t *testing.T, stdin string) source.Reader {
	t.Helper()
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	r := source.Reader{Config: config.Default(), Stdin: strings.NewReader(stdin), Log: log}
	r.Config.Limits.PageBytes = 64
	r.Config.Fetch.Interval = 0
	return r
}

// read gives a line for each item.
func read(t *testing.T, r source.Reader, paths ...string) (got []string) {
	t.Helper()
	items, err := r.Read(t.Context(), paths)
	fixture.Must(t, err)
	for item := range items {
		if item.Err != nil {
			got = append(got, fmt.Sprintf("%s: %v", filepath.Base(item.Place), item.Err))
			continue
		}
		page := item.Page
		got = append(got, fmt.Sprintf("%s %d/%d %s", page.DocumentID, page.PageNumber, page.PageCount, page.Text))
	}
	return got
}

func pagesOf(t *testing.T, data string) []*schemas.Page {
	t.Helper()
	document, err := source.Parse(t.Context(), source.File{Data: []byte(data)}, config.Default())
	fixture.Must(t, err)
	pages, err := document.Pages("d", schemas.Metadata{})
	fixture.Must(t, err)
	return pages
}

// describe gives a block's text, after whatever it has of the structure: its cell as table.row.column, with its
// spans and a * for a header; its number and depth; and so on. A call to a footnote is written in as {label}.
func describe(page *schemas.Page, block schemas.Block) string {
	var cues []string
	if c := block.Cell; c != nil {
		place := fmt.Sprintf("%d.%d.%d", c.Table, c.Row, c.Column)
		if c.RowSpan+c.ColumnSpan > 0 {
			place += fmt.Sprintf("+%dx%d", max(c.RowSpan, 1), max(c.ColumnSpan, 1))
		}
		if c.Header {
			place += "*"
		}
		cues = append(cues, place)
	}
	if block.Number != "" || block.Depth > 0 {
		cues = append(cues, fmt.Sprintf("%s@%d", block.Number, block.Depth))
	}
	if block.Quoted {
		cues = append(cues, "quoted")
	}
	if block.Tag == "footnote" {
		cues = append(cues, block.Tag)
	}
	cues = append(cues, strings.Fields(block.Note+" "+block.Extent)...)
	text := []rune(page.Text)[block.Start:block.End]
	for _, mark := range slices.Backward(block.FootnoteMarks) {
		text = slices.Insert(text, mark.Start-block.Start, []rune("{"+mark.Label+"}")...)
	}
	if cues == nil {
		return string(text)
	}
	return "<" + strings.Join(cues, " ") + "> " + string(text)
}

// wantStructure checks each block as describe gives it.
func wantStructure(t *testing.T, data string, want ...string) {
	t.Helper()
	var got []string
	for _, page := range pagesOf(t, data) {
		for _, block := range page.Blocks {
			got = append(got, describe(page, block))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%.60q:\ngot  %q\nwant %q", data, got, want)
	}
}

// wantBlocks checks each block's text, and also its tag and anchor where the wanted one starts with "tag#anchor ".
func wantBlocks(t *testing.T, data string, want ...string) {
	t.Helper()
	var got []string
	for _, page := range pagesOf(t, data) {
		for _, block := range page.Blocks {
			text := string([]rune(page.Text)[block.Start:block.End])
			if len(got) < len(want) && strings.Contains(want[len(got)], "#") {
				text = block.Tag + "#" + block.Anchor + " " + text
			}
			got = append(got, text)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%.60q:\ngot  %q\nwant %q", data, got, want)
	}
}
