package systemtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/internal/testkit/sample"
	"regstream/schemas"
)

var rules = []string{
	"1.3.1 A firm must complete the verification of each customer's identity",
	"before it opens an account for that customer.",
	"",
	"1.3.2 A firm must not open an anonymous account, or an account in a",
	"fictitious name, for any customer.",
}

// rulesInColumns has a rule in each of two columns. They are drawn across, with ligatures and hanging numbers.
func rulesInColumns() (page sample.Page) {
	for row := range 2 {
		for column, x := range []float64{10, 305} {
			line := strings.ReplaceAll(rules[3*column+row], "fi", "ﬁ")
			if row == 0 {
				number, rest, _ := strings.Cut(line, " ")
				page.Content += sample.Text(x, 120, number)
				line = rest
			}
			page.Content += strings.Replace(sample.Text(x+30, 120+10*float64(row), line), " 10 Tf", " 8 Tf", 1)
		}
	}
	return page
}

func TestLigaturesAndColumnsGiveTheSnippetsOfPlainText(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	sh := newShell(t, nil)
	fromText := extract(sh.fed(strings.Join(rules, "\n")), "-")
	fromPDF := extract(sh.fed(string(sample.PDF(rulesInColumns()))), "-")
	got := snippetsIn(t, fromPDF)
	alike := func(a, b schemas.Snippet) bool { return a.Text == b.Text && a.Kind == b.Kind && a.Label == b.Label }
	if len(got) != 2 || !slices.EqualFunc(got, snippetsIn(t, fromText), alike) {
		t.Fatalf("extract of the PDF gave\n%swant two snippets, as of the text\n%s", fromPDF, fromText)
	}
	left, right := got[0].Boxes, got[1].Boxes
	if len(left) != 1 || len(right) != 1 || left[0][2] > 300 || right[0][0] < 300 {
		t.Errorf("extract gave the boxes %v and %v, want one on each side of x = 300", left, right)
	}
}

func TestABadLineIsReportedAndTheRestGoThrough(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	pages := fixture.Pages(t)
	input := fmt.Sprintf("%s{}\n%s", pages[1].JSON, pages[3].JSON)
	out, log := newShell(t, nil).fed(input).run(1, "extract", "--emit", "page-results", "-")
	wantText(t, log, "stdin:2: document_id is missing")
	if countLines(out) != 2 {
		t.Errorf("extract gave\n%swant the results of two pages", out)
	}
}

func TestExtractTakesARepeatedPageForACorrection(t *testing.T) {
	t.Parallel()
	page := func(number int, text string) string {
		return fmt.Sprintf(`{"document_id": "a", "page_number": %d, "page_count": 2, "text": %q}`+"\n", number, text)
	}
	first := page(1, "1. A bank must keep its records for five years.")
	second := page(2, "2. A bank must train all of its staff.")
	corrected := strings.Replace(second, "train", "vet", 1)
	sh := newShell(t, nil)
	out, _ := sh.fed(first+second+second+corrected).run(0, "extract", "--emit", "provisions", "-")
	if countLines(out) != 2 || !strings.Contains(out, "must vet") {
		t.Errorf("extract gave\n%swant each provision once, and the second as corrected", out)
	}
	other := strings.NewReplacer("bank", "fund")
	interleaved := first + other.Replace(first) + second + other.Replace(second)
	_, log := sh.fed(interleaved).run(1, "extract", "--emit", "provisions", "-")
	wantText(t, log, "two publications")
}
