package source_test

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"regstream/config"
	"regstream/internal/fixture"
	"regstream/internal/source"
	"regstream/schemas"
)

func newReader(t *testing.T, stdin string) source.Reader {
	t.Helper()
	r := source.Reader{Config: config.Default(), Stdin: strings.NewReader(stdin), Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	r.Config.Limits.PageBytes, r.Config.Fetch.Interval = 64, 0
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
		} else {
			got = append(got, fmt.Sprintf("%s %d/%d %s", item.Page.DocumentID, item.Page.PageNumber, item.Page.PageCount, item.Page.Text))
		}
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
