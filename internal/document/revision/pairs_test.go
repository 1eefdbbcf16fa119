package revision

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path"
	"slices"
	"testing"

	"regstream/internal/document"
	"regstream/schemas"
)

var pairsPages = flag.String("pairs.pages", "", "what `extract --emit pages` prints for real documents")

// BenchmarkPairs takes each document for the next version of every other one from its country, which is the first two
// letters of its file's name. It lists the pairs that would not be held.
func BenchmarkPairs(b *testing.B) {
	if *pairsPages == "" {
		b.Skip("needs -pairs.pages")
	}
	versions := readVersions(b, *pairsPages)
	ids := slices.Sorted(maps.Keys(versions))
	var pairs, held float64
	for _, old := range ids {
		for _, now := range ids {
			if old == now || old[:2] != now[:2] {
				continue
			}
			pairs++
			overlap := overlapOf(versions[old], versions[now], 0)
			if overlap.Unrelated() {
				held++
			} else {
				b.Logf("%s, then %s: kept %.2f, inherited %.2f", old, now, overlap.Kept, overlap.Inherited)
			}
		}
	}
	b.ReportMetric(pairs, "pairs")
	b.ReportMetric(held, "held")
}

// readVersions leaves out the documents that have no text.
func readVersions(b *testing.B, file string) map[string]wording {
	b.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		b.Fatal(err)
	}
	pages := map[string][]*schemas.PageResult{}
	for line := range bytes.Lines(data) {
		var page struct {
			ID     string `json:"document_id"`
			Number int    `json:"page_number"`
			Text   string `json:"text"`
		}
		if err := json.Unmarshal(line, &page); err != nil {
			b.Fatal(err)
		}
		id := path.Base(page.ID)
		pages[id] = append(pages[id], &schemas.PageResult{Page: schemas.Page{PageNumber: page.Number, Text: page.Text}})
	}
	versions := map[string]wording{}
	for id, own := range pages {
		if !slices.ContainsFunc(own, hasText) {
			continue
		}
		versions[id] = wordingOf(document.Read(own))
	}
	return versions
}
