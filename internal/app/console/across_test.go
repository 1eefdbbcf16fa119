package console

import (
	"fmt"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/config"
	"regstream/internal/demo"
	"regstream/internal/source"
)

const act = "#/document?id=verrania/payments-act"

func TestTheDemosDocumentsAreReadAcross(t *testing.T) {
	s := serve(t, func(c *config.Config) { c.Limits.PageBytes = 8 * config.KiB })
	s.runService()
	for _, version := range demo.Library() {
		s.publishFile(version.ID, source.File{Name: version.File, Data: version.Text}, version.Metadata)
	}
	s.Produce(
		&kgo.Record{Value: []byte(`{"document_id": "circular-7", "page_number": 0, "text": "A rule."}`)},
		&kgo.Record{Value: fmt.Appendf(nil, `{"document_id": "annex-9", "page_number": 1, "text": "%9000s"}`, "A rule.")},
	)
	s.awaitRevision("verrania/payments-act", 2)
	s.awaitRevision("verrania/amendment-act", 1)
	s.awaitRevision("ostrenia/financial-crime", 1)
	s.awaitLive("the held version and the dead letters", func(l live) bool { return l.Held == 1 && l.Letters == 2 })
	shared := browse(t, s.url)
	for name, run := range map[string]func(*testing.T, browser){
		"search": searchAcross, "feed": feedOfChanges, "links": linksBetweenDocuments, "tree": tablesAndOutline,
		"dead letters and held versions": lettersAndHolds, "live keeps its search and place": liveKeepsItsPlace,
	} {
		t.Run(name, func(t *testing.T) { run(t, shared.in(t)) })
	}
}

func searchAcross(t *testing.T, b browser) {
	t.Helper()
	b.open("#/search")
	b.fill("Search", "accounts anonymous")
	b.await(`$$(".result").length === 2 && $("mark")`)
	if file := b.download("CSV"); !strings.Contains(file, "ostrenia/") || !strings.Contains(file, "verrania/") {
		t.Errorf("the CSV is\n%s\nwant both results", file)
	}
	if file := b.download("Excel"); !strings.HasPrefix(file, "PK") {
		t.Errorf("the spreadsheet starts with %.20q, want a zip file", file)
	}
	b.choose("Jurisdiction", "Ostrenia")
	b.await(`$$(".result").length === 1`)
	b.click(".result h2 a", "Article 3(2)")
	b.await(focusIs + `"Article 3(2)"`)
	b.back()
	b.await(`$$(".result").length === 1 && $("input[type=search]").value === "accounts anonymous"`)
	b.run(`const text = "wax ".repeat(900) + "honey";
		fill($(".result .text"), foldedText(text, wordMarks(text, "honey")))`)
	b.await(`$(".result .text").textContent.length < 300 && $(".result mark").textContent === "honey"`)
	b.click(".result button", "Show all")
	b.await(`$(".result .text").textContent.length === 3605`)
	b.open("#/search?as_of=soon")
	b.shows("[role=alert]", "as_of")
}

func feedOfChanges(t *testing.T, b browser) {
	t.Helper()
	b.open("#/changes")
	b.shows("ins", "seven")
	b.shows("ins", "7,500")
	b.await(`$$(".change").length === 4`)
	if rows := b.csvRows(); rows != 4 {
		t.Errorf("the CSV has %d rows, want the 4 changes on the screen", rows)
	}
	b.choose("First versions", "true")
	b.shows(".heading h2", "Financial Crime")
	b.fill("Search", "causes")
	b.await(`$$(".change").length === 1`)
	b.click(".change h2 a", "7(3)")
	b.await(focusIs + `"7(3)"`)
}

func linksBetweenDocuments(t *testing.T, b browser) {
	t.Helper()
	b.open("#/document?id=verrania/guidelines")
	b.click("a.reference", "section 6(1)")
	b.await(focusIs + `"6(1)" && $("h1").textContent.startsWith("Payment Services Act")`)
	b.shows(":focus .amendment", "Amended by Payment Services (Amendment) Act 2025, 2 (2025-07-01)")
	b.shows(":focus .amendment q", "seven years")
	b.shows(":focus .cited", "Guidelines on Records and Outsourcing, 2.1")
	b.click(":focus a.similar", "Similar")
	b.await(`$$(".result h2").slice(1, 4).some(node => node.textContent.includes("2024, Article 4"))`)
	b.shows(".result h2", "Payment Services Act 2023, 6(1)")
	b.back()
	b.click(".tabs a", "Cited by (")
	b.shows(".result header", "Cites 7")
	b.click(".result h2 a", "3.2")
	b.await(focusIs + `"3.2"`)
}

func tablesAndOutline(t *testing.T, b browser) {
	t.Helper()
	for _, tab := range []string{"text", "pages"} {
		b.open(act + "&tab=" + tab)
		b.await(`$$(".grid th").map(cell => cell.textContent).join() === "Class,Service,Least capital,Annual fee"`)
		b.await(`$$(".grid tbody tr").length === 3 && $$(".grid tbody tr")[2].cells[3].textContent === "7,500 crowns"`)
	}
	b.await(`$$(".outline li").find(entry => entry.textContent === "Part 2 Licences").dataset.depth <
		$$(".outline li").find(entry => entry.textContent === "4 Capital").dataset.depth`)
}

func lettersAndHolds(t *testing.T, b browser) {
	t.Helper()
	b.resize(375)
	b.open("#/letters")
	b.await(`$$(".letter").length === 2 && $$(".letter .message").every(node => node.offsetWidth > 300)`)
	b.await(`document.documentElement.scrollWidth === 375`)
	b.fill("Search", "circular-7")
	b.await(`$$(".letter").length === 1 && $(".letter h2").textContent.includes("circular-7")`)
	b.await(`$(".advice").textContent.includes("Only the publisher") && !$(".letter code")`)
	b.open("#/letters?reason=page_too_large")
	b.shows(".letter code", "redrive --reason page_too_large")

	b.click("nav a", "Held")
	b.shows(".letter h2", "unrelatedGuidelines on Records")
	b.shows(".letter", "--replace")
	b.click(".letter h2 a", "Guidelines")
	b.shows(".notice", "The last version that came is held")
}

func liveKeepsItsPlace(t *testing.T, b browser) {
	t.Helper()
	b.resize(375)
	b.open("#/")
	b.fill("Find a document", "verrania")
	b.await(`$$("tbody tr").length === 3`)
	b.run(`scrollTo(0, 150)`)
	b.settled()
	b.click("td a", "Amendment")
	b.shows("h1", "Amendment")
	b.back()
	b.await(`$$("tbody tr").length === 3 && $("input[type=search]").value === "verrania" && Math.abs(scrollY - 150) < 2`)
}
