package console

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/config"
	"regstream/internal/evaluate"
	"regstream/internal/fixture"
	"regstream/internal/source/sample"
	"regstream/pipeline"
	"regstream/schemas"
)

const (
	hostile = `</script><img src=x onerror="window.hacked=1"><b id=hacked>`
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

	id, metadata := "MAS/"+hostile+"?#&", schemas.Metadata{Title: hostile, Publisher: hostile, URL: "javascript:window.hacked=1"}
	s.publish(id, rules, metadata)
	s.Produce(&kgo.Record{Value: []byte(`{"document_id": ` + quoted(hostile) + `, "page_number": 1, "text": 5}`)})
	b.shows(".tile", "2 to extract")
	s.runService()
	b.shows("td .badge", "current")
	b.shows("td", "text")
	b.shows(".tile", "0 to extract, 0 to assemble")
	b.shows(".tile", "at p99")
	b.await(intact)

	b.press("td a", hostile, kb.Enter)
	b.shows("h1", hostile)
	b.await(`$$(".snippet .text").map(node => node.textContent).includes("1.2 A bank must not open an anonymous account.")`)
	b.shows("[data-kind=obligation]", hostile)
	b.shows("[data-kind=prohibition] .note", "% confident")
	b.await(intact + " && !$('.title a')")

	const focusIs = `document.activeElement.querySelector(".citation").textContent === `
	b.press("a.reference", "paragraph 1.2", kb.Enter)
	b.await(focusIs + `"1.2"`)
	b.do(chromedp.KeyEvent("k"))
	b.await(focusIs + `"1.1"`)
	b.do(chromedp.KeyEvent("/"))
	b.await(`document.activeElement.type === "search" && (document.activeElement.select() ?? true)`) // chromedp types a key even if the page cancels it
	b.do(chromedp.KeyEvent("anonymous"))
	b.shows(".tally", "1 of 3 provisions")
	b.await(`$$(".snippet").length === 1 && $("a.button").href.includes("q=anonymous")`)
	b.press(".outline button", "2 Records", kb.Enter) // which the filter hides
	b.await(focusIs + `"2.1"`)
	b.press("select", "prohibition", "p")
	b.await(`$$(".snippet").length === 1 && $(".snippet").dataset.kind === "prohibition"`)

	s.publish(id, strings.Replace(rules, "five years", "ten years "+hostile, 1), metadata)
	s.awaitRevision(2)
	b.press(".tabs button", "Changes", kb.Enter)
	b.shows("del", "five")
	b.shows("ins", "onerror")
	b.await(intact + ` && $$(".change").length === 1`)

	b.await(`window.before = getComputedStyle(document.body).backgroundColor`)
	b.press("#theme", "theme", kb.Enter)
	b.await(`window.before !== getComputedStyle(document.body).backgroundColor`)
	b.await(`location.hash = "#/document?id=none"`)
	b.shows("[role=alert]", "no document with the id")
}

func TestAReaderSignsInAndTriesAPDFWithNothingPublished(t *testing.T) {
	s := serve(t, func(c *config.Config) { c.Console.Token = "sesame" })
	b := browse(t, s.url)
	b.await(`document.activeElement.type === "password"`)
	b.do(chromedp.KeyEvent("sesam" + kb.Enter))
	b.shows("[role=alert]", "not the console's token")
	b.do(chromedp.KeyEvent(kb.End + "e" + kb.Enter))
	b.shows("h1", "Live")

	b.press("nav a", "Try it", kb.Enter)
	upload := func(name, data string) {
		b.await(`$("input[type=file]")`)
		b.do(chromedp.SetUploadFiles("input[type=file]", []string{fixture.Write(t, name, data)}))
	}
	upload("locked.pdf", string(sample.LockedPDF()))
	b.shows("[role=alert]", "locked.pdf: is an encrypted PDF")
	page := sample.Page{Content: sample.Bold(72, 100, "1 Accounts") + sample.Text(72, 421, "1.1 A bank must not open or keep an anonymous account.")}
	upload("<i id=hacked>.pdf", string(sample.PDF(page)))
	b.shows(".cards", "1.1 A bank must not open")
	b.shows(".cards .risk", "identity") // of the sample register
	b.await(`$(".picture img").naturalWidth > 1000 && ` + intact)
	// The line was drawn half way down the page, and the picture has ink under its box and none just below.
	b.await(`(() => {
		const image = $(".picture img"), frame = image.getBoundingClientRect(), box = $(".box").getBoundingClientRect();
		const canvas = new OffscreenCanvas(frame.width, frame.height).getContext("2d");
		canvas.drawImage(image, 0, 0, frame.width, frame.height);
		const inked = (top) => canvas.getImageData(box.left - frame.left, top - frame.top, box.width, box.height).data.some((v) => v < 128);
		return Math.abs((box.bottom - frame.top) / frame.height - 0.5) < 0.02 && inked(box.top) && !inked(box.bottom);
	})()`)

	topics, err := s.Admin.ListTopics(t.Context())
	if fixture.Must(t, err); topics.Has(s.Config.Topics.Pages) || topics.Has(s.Config.Topics.PageResults) {
		t.Errorf("the console made topics: %v", topics.Names())
	}
}

func TestEvalsReportShowsLabelsBesidePredictionsInOneFile(t *testing.T) {
	s := serve(t)
	heading := len([]rune("𝟙 Notice on Records " + hostile))
	gold, err := evaluate.Load("-", strings.NewReader(`{"document_id": `+quoted(hostile)+`, "page_number": 1, "text": `+quoted(rules)+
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
