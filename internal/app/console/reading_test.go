package console

import (
	"encoding/csv"
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

// rulebook is many screens long. Its lines are as long as a PDF's, and a provision runs over each page break.
func rulebook(more string) string {
	var text strings.Builder
	subjects := strings.Fields("Accounts Records Reports Audits Agents Branches Cards Loans Deposits Transfers")
	for i, subject := range subjects {
		n, things := i+1, strings.ToLower(subject)
		fmt.Fprintf(&text, "%d %s\n\n", n, subject)
		fmt.Fprintf(&text, "%d.1 A bank must keep a register of its %s, and must give that register to the Authority "+
			"whenever the Authority\nasks for it, in the form that paragraph %d.1 requires.\n\n", n, things, len(subjects)-i)
		fmt.Fprintf(&text, "%d.2 A bank must not destroy a document about its %s while an inquiry is open.\n\n", n, things)
		fmt.Fprintf(&text, "%d.3 A bank must appoint an officer who reviews the %s of the bank and reports on\n", n, things)
		if n%4 == 0 {
			text.WriteString("\f")
		}
		fmt.Fprintf(&text, "those %s to its board each year.\n\n", things)
	}
	return text.String() + more
}

const (
	book     = "#/document?id=book"
	cards    = `$$(".body [data-provision]").length`
	focusTop = `document.activeElement.getBoundingClientRect().top`
)

// card is a script's expression for the provision that has a citation.
func card(citation string) string {
	return `$$("[data-provision]").find(node => node.querySelector(".citation").textContent === ` + quoted(citation) + `)`
}

func (b browser) csvRows() int {
	b.t.Helper()
	rows, err := csv.NewReader(strings.NewReader(b.download("CSV"))).ReadAll()
	fixture.Must(b.t, err)
	return len(rows) - 1
}

func TestALongDocumentKeepsTheReadersPlace(t *testing.T) {
	s := serve(t)
	s.runService()
	s.publish("book", rulebook(""), schemas.Metadata{})
	s.awaitRevision("book", 1)
	front := newFront(t, s)
	shared := browse(t, front.URL)
	step := func(name string, run func(*testing.T, browser)) {
		t.Run(name, func(t *testing.T) { run(t, shared.in(t)) })
	}
	step("a copied link has the provision and the filters", copiedLink)
	step("back returns to the place and the filters", backFromAReference)
	step("the outline is near, and keeps the filters", outlineByKeyboard)
	step("pages have a card for each provision that is counted", filteredPages)
	step("a narrow window shows a provision's labels", narrowLabels)
	step("a failed download leaves the page", func(_ *testing.T, b browser) {
		b.open(book)
		front.fail(func(r *http.Request) bool { return r.URL.Path == "/api/document.csv" })
		b.click("button.download", "CSV")
		b.shows(".toolbar [role=alert]", "The download failed. the database is away")
		b.await(cards + " > 20")
		front.mend()
	})
	step("a new revision changes neither the CSV nor the filters", func(t *testing.T, b browser) {
		t.Helper()
		b.open("#/search?q=bank+must")
		found := value[int](b, `$$(".result").length`)
		b.run(`window.earlier = $(".results .toolbar")`) // its buttons outlast the page
		b.run(`visit(` + quoted(book+"&q=bank+must") + `)`)
		b.shows(".tally a", "Clear")
		before := value[int](b, cards)
		s.publish("book", rulebook("10.4 A bank must train its staff every year.\n"), schemas.Metadata{})
		b.shows(".notice", "Revision 2 is the latest")
		if rows := b.csvRows(); rows != before {
			t.Errorf("the CSV has %d rows, want the %d on the screen", rows, before)
		}
		b.run(`$("main").prepend(window.earlier)`)
		if rows := b.csvRows(); rows != found {
			t.Errorf("the CSV of the earlier search has %d rows, want the %d that it showed", rows, found)
		}
		b.open(value[string](b, "location.hash"))
		b.await(fmt.Sprintf(`%s === %d && $("h1 .badge").textContent === "superseded"`, cards, before))
		b.click(".notice a", "Show it")
		b.await(fmt.Sprintf(`%s === %d && $("input[type=search]").value === "bank must"`, cards, before+1))
	})
	step("old, new and old again is no change", func(_ *testing.T, b browser) {
		s.publish("book", rulebook(""), schemas.Metadata{})
		s.awaitRevision("book", 3)
		b.open(book)
		all := value[int](b, cards)
		b.click(".tabs a", "Changes")
		b.shows(".tally", "1 removed")
		b.choose("From", "1")
		b.shows(".empty", "The text is the same")
		b.choose("From", "0")
		b.shows(".tally", fmt.Sprintf("%d added", all))
		b.back()
		b.open(value[string](b, "location.hash"))
		b.await(field("From") + `.value === "1" && ` + field("To") + `.value === "3"`)
	})
}

func copiedLink(t *testing.T, b browser) {
	t.Helper()
	b.open(book)
	b.fill("Search", "destroy")
	b.shows(".tally", "10 of")
	b.run(card("8.2") + ".focus()")
	b.await(`location.hash.includes(` + card("8.2") + `.dataset.key)`)
	b.open(value[string](b, "location.hash"))
	b.await(focusIs + `"8.2" && isInView(document.activeElement) && ` + cards + ` === 10`)

	b.open(book + "&tab=pages")
	b.run(card("6.1") + ".scrollIntoView()")
	b.await(`here().query.at`)
	b.open(value[string](b, "location.hash"))
	b.await(`isInView(` + card("6.1") + `) && $(".tabs [aria-current=true]").textContent === "Pages"`)
}

func backFromAReference(t *testing.T, b browser) {
	t.Helper()
	for _, tab := range []string{"text", "pages"} {
		b.open(book + "&q=register&tab=" + tab)
		for _, from := range []int{9, 3} {
			source := card(fmt.Sprint(from, ".1"))
			b.run(source + `.scrollIntoView({ block: "center" })`)
			b.settled()
			top := value[float64](b, source+".getBoundingClientRect().top")
			link := source + `.querySelector("a.reference")`
			b.await(link + `.hash.includes("q=register") && ` + link + `.hash.includes("at=")`)
			b.run(link + ".focus({ preventScroll: true }); " + link + ".click()")
			b.await(focusIs + fmt.Sprintf(`"%d.1"`, 11-from))
			b.back()
			b.click("nav a", "Held") // from where the document is drawn anew
			b.shows("h1", "Held versions")
			b.back()
			if got := value[float64](b, source+".getBoundingClientRect().top"); math.Abs(got-top) > 2 {
				t.Errorf("on the tab %s, Back put %d.1 at %v px, want %v", tab, from, got, top)
			}
			b.await(`$("input[type=search]").value === "register" && ` + cards + ` === 10`)
		}
	}
}

func outlineByKeyboard(t *testing.T, b browser) {
	t.Helper()
	b.open(book + "&q=records")
	b.run(`$("main").focus()`)
	for presses := 0; !value[bool](b, `document.activeElement.matches(".outline a")`); presses++ {
		if presses == 10 {
			t.Fatal("ten presses of Tab did not reach the outline")
		}
		b.do(chromedp.KeyEvent(kb.Tab))
	}
	b.do(chromedp.KeyEvent(kb.End + kb.ArrowUp + kb.Enter))
	b.await(`document.activeElement.textContent === "9 Deposits" && document.activeElement.matches(".body *")`)
	b.shows(".exception", "The filters may hide")
	b.shows(".tally", "3 of")
	b.do(chromedp.KeyEvent("o"))
	b.await(`document.activeElement.matches(".outline a") && $("input[type=search]").value === "records"`)
}

func filteredPages(t *testing.T, b browser) {
	t.Helper()
	b.open(book + "&tab=pages&q=board")
	b.shows(".tally", "10 of")
	b.shows(".note", "4.3, continued")
	if drawn, rows := value[int](b, cards), b.csvRows(); drawn != 10 || rows != 10 {
		t.Errorf("10 provisions are counted, but there are %d cards and %d rows", drawn, rows)
	}
	b.open(book + "&tab=pages")
	b.await(card("1.1") + `.querySelector(".text").innerText.includes("the Authority asks for it")`)
}

func narrowLabels(t *testing.T, b browser) {
	t.Helper()
	b.resize(375)
	b.open(book)
	for range 8 {
		b.do(chromedp.KeyEvent("j"))
	}
	b.await(focusIs + `"3.2"`)
	b.settled()
	b.await(`(({ top, bottom }) => top >= 0 && bottom <= innerHeight && top - ` + focusTop + ` < 2)` +
		`(document.activeElement.querySelector(".note").getBoundingClientRect())`)
	b.await(`document.documentElement.scrollWidth === 375`)
}
