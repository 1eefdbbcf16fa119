package source_test

import (
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"regstream/config"
	"regstream/internal/source"
	"regstream/internal/source/limit"
	"regstream/internal/testkit/sample"
	"regstream/schemas"
)

const xmlStart = `<?xml version="1.0"?>`

func TestADocumentPastALimitIsRefusedWithThatLimit(t *testing.T) {
	repeat := strings.Repeat
	const nodes = "3000000 elements, attributes and runs of text"
	const text = "100 MiB of text"
	entity := `<!DOCTYPE a [<!ENTITY e "` + repeat("x", 100) + `">]>`
	longName := repeat("x", 1<<20)
	manyParts := []string{"styles", repeat("<w:a/>", 100), "numbering", repeat("=", limit.Nodes-50)}
	for _, c := range []struct{ name, data, want string }{
		{"one-letter paragraphs", repeat("a\n\n", 3001), "2000 lines for each of 3 pages (files.max_pages)"},
		{"short pages of text", repeat("1. A firm must keep records.\n\n", 1500), "3 pages (files.max_pages)"},
		{"pages of HTML", repeat("<p>1. A firm must keep records.", 1500), "3 pages (files.max_pages)"},
		{"paragraphs with no tags", "<html><pre>" + repeat("x y\n\n", limit.Blocks+1), "500000 paragraphs and cells"},
		{"tags that are copied", "<html><p>" + sample.Numbered("<code id=%d>", 200) + repeat("<p>x", 8000), nodes},
		{"a tag's attributes", "<html><p" + repeat(" a", 1_200_000) + ">", "1000000 spaces, slashes and quotes"},
		{"selectors", "<html><style>" + repeat("b,", 100_000) + "i { display: none }</style><p>x", "100000 selectors"},
		{"inner ones", "<html><style>" + repeat(":is("+repeat("b,", 99)+"i){color:red}", 1000), "100000 selectors"},
		{"a style", "<html><p style=a:" + repeat(",", 3_000_000) + ">x", "3000000 words and signs"},
		{"an anchor on every block", "<html><p id=" + longName + ">" + repeat("<p>Text.", 101), text},
		{"elements", xmlStart + "<act>" + repeat("<p/>", limit.Nodes), nodes},
		{"attributes", xmlStart + "<act" + repeat(` a=""`, limit.Nodes) + "/>", nodes},
		{"entities", xmlStart + entity + "<a>" + repeat("&e;", 1<<20), "64 MiB of markup"},
		{"the parts of a Word file together", string(sample.DOCX("", manyParts...)), nodes},
		{"files in a zip", string(sample.DOCX("")) + repeat("PK\x01\x02", 100_000), "100000 files"},
		{"characters on a page", string(sample.PDF(densePage(510))), "500000 characters on one page"},
	} {
		t.Run(c.name, func(t *testing.T) {
			cfg := config.Default()
			cfg.Files.MaxPages = 3
			_, err := source.Parse(t.Context(), source.File{Data: []byte(c.data)}, cfg)
			if !limit.Exceeded(err) || !strings.HasSuffix(err.Error(), "the limit of "+c.want) {
				t.Errorf("Parse gave %v, want the limit of %s", err, c.want)
			}
		})
	}
}

func TestAPageOfJSONWithTooManyValuesIsRefused(t *testing.T) {
	record := `{"document_id":"d","page_number":1,"text":"","blocks":[{}` + strings.Repeat(",{}", 1_000_000) + "]}"
	const want = "the page has more than the limit of 1000000 values"
	if _, err := source.JSONPage([]byte(record), config.Default()); err == nil || err.Error() != want {
		t.Errorf("JSONPage gave %v, want %s", err, want)
	}
}

func TestAnOldPageThatNeverClosesItsTagsIsRead(t *testing.T) {
	for _, paragraph := range []string{
		`<p><font face="Arial" size="2"><a name="s%d"><b>A firm must keep records.`,
		`<font size="2">%d. A firm must keep records.<br><br>`,
		`<p><font color="#%06d"><i>A firm must keep records.`,
		`<div><span id="s%d">A firm must keep records.`,
	} {
		paragraphs := 0
		for _, page := range pagesOf(t, "<html><body>"+sample.Numbered(paragraph, 5000)+"<p hidden>Loading") {
			paragraphs += len(page.Blocks)
		}
		if paragraphs != 5000 {
			t.Errorf("5000 of %s gave %d paragraphs", paragraph, paragraphs)
		}
	}
}

// densePage has a thousand characters on each line.
func densePage(lines int) (page sample.Page) {
	for i := range lines {
		line := strings.Repeat(strconv.Itoa(i%10)+" ", 500)
		page.Content += fmt.Sprintf("BT /F 1 Tf 10 %.1f Td (%s) Tj ET\n", 830-1.5*float64(i), line)
	}
	return page
}

// BenchmarkMemory reads the worst of each kind that the default limits allow, and some that they don't. It reports
// the peak of this process's memory, which must stay under 800 MB to leave room for the models.
func BenchmarkMemory(b *testing.B) {
	for _, c := range sample.Extremes() {
		b.Run(c.Name, func(b *testing.B) {
			data := []byte(c.Data())
			debug.FreeOSMemory()
			if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil { // which resets the peak
				b.Fatal(err)
			}
			var pages []*schemas.Page
			for b.Loop() {
				document, err := source.Parse(b.Context(), source.File{Data: data}, config.Default())
				if err == nil {
					pages, err = document.Pages("d", schemas.Metadata{})
				}
				if limit.Exceeded(err) != c.IsPastALimit() {
					b.Errorf("Parse gave %v", err)
				}
			}
			b.ReportMetric(peakMegabytes(b), "peak-MB")
			b.ReportMetric(float64(len(pages)), "pages")
		})
	}
}

func peakMegabytes(b *testing.B) float64 {
	b.Helper()
	status, _ := os.ReadFile("/proc/self/status")
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	if _, err := fmt.Sscan(peak, &kibibytes); err != nil {
		b.Fatal(err)
	}
	return kibibytes * 1024 / 1e6
}
