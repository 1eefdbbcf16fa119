package systemtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
	"regstream/internal/source/sample"
	"regstream/schemas"
)

var rules = []string{
	"1.3.1 A firm must complete the verification of each customer's identity", "before it opens an account for that customer.", "",
	"1.3.2 A firm must not open an anonymous account, or an account in a", "fictitious name, for any customer.",
}

func snippetsIn(t *testing.T, out string) (snippets []schemas.Snippet) {
	t.Helper()
	for line := range strings.Lines(out) {
		var s schemas.Snippet
		fixture.Must(t, json.Unmarshal([]byte(line), &s))
		snippets = append(snippets, s)
	}
	return snippets
}

func TestLigaturesAndColumnsGiveTheSnippetsOfPlainText(t *testing.T) {
	var printed sample.Page
	for row := range 2 { // drawn across, with the numbers hanging
		for column, x := range []float64{10, 305} {
			line := strings.ReplaceAll(rules[3*column+row], "fi", "ﬁ")
			if row == 0 {
				printed.Content, line = printed.Content+sample.Text(x, 120, line[:5]), line[6:]
			}
			printed.Content += strings.Replace(sample.Text(x+30, 120+10*float64(row), line), " 10 Tf", " 8 Tf", 1)
		}
	}
	sh := newShell(t, nil)
	plain, _ := sh.fed(strings.Join(rules, "\n")).run(0, "extract", "-")
	out, _ := sh.fed(string(sample.PDF(printed))).run(0, "extract", "-")
	want, got := snippetsIn(t, plain), snippetsIn(t, out)
	if len(want) != 2 || !slices.EqualFunc(got, want, func(a, b schemas.Snippet) bool { return a.Text == b.Text && a.Kind == b.Kind && a.Label == b.Label }) {
		t.Fatalf("got %s, want %s", out, plain)
	}
	if left, right := got[0].Boxes, got[1].Boxes; len(left) != 1 || len(right) != 1 || left[0][2] > 300 || right[0][0] < 300 {
		t.Errorf("the boxes are %v and %v", left, right)
	}
}

func TestTheDemoTakesEachFormatAndABadFileStopsNoOther(t *testing.T) {
	folder, rule := t.TempDir(), rules[3]+" "+rules[4]
	for name, data := range map[string]string{
		"a.pdf": string(sample.PDF(sample.Lines(rules...))), "b.html": "<html><p>" + rule, "c.xml": "<act><text>" + rule + "</text></act>",
		"d.docx": string(sample.DOCX("<w:p><w:r><w:t>" + rule + "</w:t></w:r></w:p>")), "e.md": "# Accounts\n\n" + rule, "b.pdf": string(sample.LockedPDF()),
	} {
		fixture.Must(t, os.WriteFile(filepath.Join(folder, name), []byte(data), 0o600))
	}
	out, log := newShell(t, nil).run(1, "demo", "--publisher", "MAV", folder)
	wantText(t, out, "MAV/a, page 1", "MAV/b.html, page 1", "MAV/c, page 1", "MAV/d, page 1", "MAV/e, page 1")
	wantText(t, log, "b.pdf: is an encrypted PDF", "refused 1 of the inputs")
}

func TestAFeedsTraceStartsAtTheFetch(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(sample.PDF(sample.Scanned(rules...))) }))
	defer site.Close()
	s := kafkatest.New(t)
	r, sh := receive(newShell(t, &s.Config), "http/protobuf")
	feeds := fixture.Write(t, "feeds.yaml", fmt.Sprintf("feeds: [{name: n, publisher: MAV, url: %q}]", site.URL))
	sh.run(0, "feed", "--once", "--fetch-allow", site.Listener.Addr().String(), "--files-tesseract=true", feeds) // a program that finds no words
	for name, parent := range map[string]string{"download": "fetch", "parse": "fetch", "ocr": "parse", "publish " + s.Config.Topics.Pages: "fetch"} {
		if !slices.Equal(r.only(t, name).GetParentSpanId(), r.only(t, parent).GetSpanId()) {
			t.Errorf("%s is not under %s", name, parent)
		}
	}
	wantText(t, traceparent(s.Records(s.Config.Topics.Pages)[0]), fmt.Sprintf("00-%x-", r.only(t, "fetch").GetTraceId()))
}
