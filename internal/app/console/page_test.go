package console

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/labels/evaluate"
	"regstream/internal/testkit/fixture"
	"regstream/pipeline"
	"regstream/schemas"
)

const (
	hostile = `</script><img src=x onerror="window.hacked=1"><b id=hacked>`
	focusIs = `document.activeElement.querySelector(".citation").textContent === `
	intact  = "!window.hacked && !$('#hacked') && !$('main img[src=x]')"

	rules = `𝟙 Notice on Records ` + hostile + `

1 Customer due diligence

1.1 A bank must verify the identity of each customer ` + hostile + ` before it opens an account.

1.2 A bank must not open an anonymous account.

2 Records

2.1 A bank must keep the records made under paragraph 1.2 for five years.
`
)

func TestAReaderFollowsADocumentByKeyboardAndItsHTMLStaysText(t *testing.T) {
	s := serve(t)
	b := browse(t, s.url)
	b.shows(".empty", "No documents yet")

	id := "MAS/" + hostile + "?#&"
	metadata := schemas.Metadata{Title: hostile, Publisher: hostile, URL: "javascript:window.hacked=1"}
	s.publish(id, rules, metadata)
	s.Produce(&kgo.Record{Value: []byte(`{"document_id": ` + quoted(hostile) + `, "page_number": 1, "text": 5}`)})
	b.shows(".tile", "2 to extract")
	b.shows(".notice", "No service is running")
	s.runService()
	b.shows("td .badge", "current")
	b.shows(".tile", "0 to extract, 0 to assemble")
	b.shows(".tile", "at p99")
	b.await(intact + ` && !$(".notice")`)
	b.press("nav a", "Dead letters", kb.Enter)
	b.shows(".letter .message", "text")
	b.await(intact)
	b.press("nav a", "Search", kb.Enter)
	b.shows(".result h2", hostile)
	b.await(intact)
	b.press("nav a", "Live", kb.Enter)

	b.press("td a", hostile, kb.Enter)
	b.shows("h1", hostile)
	b.await(`$$(".snippet .text").some(node => node.textContent === "1.2 A bank must not open an anonymous account.")`)
	b.shows("[data-kind=obligation]", hostile)
	b.shows("[data-kind=prohibition] .note", "% sure")
	b.shows("[data-kind=prohibition] .cited", "Cited by 2.1")
	b.await(intact + " && !$('.title a')")

	b.press("a.reference", "paragraph 1.2", kb.Enter)
	b.await(focusIs + `"1.2"`)
	b.do(chromedp.KeyEvent("k"))
	b.await(focusIs + `"1.1"`)
	b.do(chromedp.KeyEvent("/"))
	b.await(`document.activeElement.type === "search"`)
	b.fill("Search", "anonymous OPEN")
	b.shows(".tally", "1 of 3 provisions")
	b.click(".tally a", "Clear")
	b.await(`$$(".snippet").length === 3`)
	b.press("select", "prohibition", "p")
	b.await(`$$(".snippet").length === 1 && $(".snippet").dataset.kind === "prohibition"`)

	s.publish(id, strings.Replace(rules, "five years", "ten years "+hostile, 1), metadata)
	b.press(".notice a", "Show it", kb.Enter)
	b.await(`$(".top-heading select").value === "2"`)
	b.press(".tabs a", "Changes", kb.Enter)
	b.shows("del", "five")
	b.shows("ins", "onerror")
	b.await(intact + ` && $$(".change").length === 1`)

	b.await(`window.before = getComputedStyle(document.body).backgroundColor`)
	b.press("#theme", "theme", kb.Enter)
	b.await(`window.before !== getComputedStyle(document.body).backgroundColor`)
	b.await(`location.hash = "#/document?id=none"`)
	b.shows("[role=alert]", "not in the index")
}

func TestEvalsReportShowsLabelsBesidePredictionsInOneFile(t *testing.T) {
	s := serve(t)
	heading := len([]rune("𝟙 Notice on Records " + hostile))
	gold, err := evaluate.Load("-", strings.NewReader(`{"document_id": `+quoted(hostile)+
		`, "page_number": 1, "text": `+quoted(rules)+
		`, "regions": [{"start": 0, "end": `+strconv.Itoa(heading)+`, "kind": `+quoted(hostile)+`}]}`), "", "")
	fixture.Must(t, err)
	fixture.Must(t, gold.Predict(t.Context(), pipeline.Pipeline{Config: s.Config, Model: s.model}, s.Log))
	var report bytes.Buffer
	fixture.Must(t, gold.WriteHTML(&report))

	b := browse(t, "file://"+fixture.Write(t, "report.html", report.String()))
	b.shows(".pair > :first-child .snippet", "𝟙 Notice on Records "+hostile)
	b.shows(".pair > :first-child .badge", "missed")
	b.shows(".pair > :last-child [data-kind=prohibition]", "spurious")
	b.await(intact + ` && getComputedStyle($(".pair")).display === "grid"`)
}
