package console

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/sample"
)

// drop drops text files of some names on the page, all at once.
func (b browser) drop(names ...string) {
	b.t.Helper()
	b.run(`const dataTransfer = new DataTransfer()
		for (const name of ` + quoted(strings.Join(names, " ")) + `.split(" ")) {
			dataTransfer.items.add(new File([` + quoted(rules) + `], name))
		}
		document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }))`)
}

func (b browser) signIn(token string) {
	b.t.Helper()
	b.await(`document.activeElement.type === "password" && (document.activeElement.select() ?? true)`)
	b.do(chromedp.KeyEvent(token + kb.Enter))
}

func TestAReaderSignsInAndTriesFilesWithNothingPublished(t *testing.T) {
	s := serve(t, func(c *config.Config) { c.Console.Token = "sesame" })
	front := newFront(t, s)
	b := browse(t, front.URL)
	b.open("#/try")
	b.signIn("sesam")
	b.shows("[role=alert]", "not the console's token")
	b.drop("early.txt")
	b.shows(".sign-in", "early.txt will be read")
	b.signIn("sesame")
	b.shows("h1", "early")

	t.Run("a file waits while the reader signs in again", func(t *testing.T) {
		b := b.in(t)
		b.run(`fetch("api/session", { method: "DELETE" }).then(() => window.isOut = true)`)
		b.await("window.isOut")
		b.drop("late.txt")
		b.signIn("sesame")
		b.shows("h1", "late")
	})
	t.Run("files are read in turn, with progress, and one can be cancelled", func(t *testing.T) {
		b := b.in(t)
		front.hang(func(r *http.Request) bool { return r.URL.Query().Get("name") == "first.txt" })
		b.drop("first.txt", "second.txt")
		b.await(`$$(".trials progress").filter(bar => !bar.hidden).length === 1`)
		b.drop("third.txt")
		b.await(`$("[aria-label='Cancel first.txt']").click() ?? true`)
		b.shows(".trials li", "first.txtCancelled")
		b.shows("h1", "second")
		b.click(".trials a", "third.txt")
		b.shows("h1", "third")
		ticket := value[string](b, `here().query.file`)
		b.run(`api("trials/progress", { ticket: ` + quoted(ticket) + ` }).then(got => window.progress = got)`)
		b.await(`window.progress.pages === 1 && window.progress.done === 1`)
		if got := b.download("CSV"); strings.Count(got, "\nthird,") != 3 {
			t.Errorf("the CSV is\n%s\nwant the three provisions of third.txt", got)
		}
	})
	t.Run("a PDF is drawn with its boxes", func(t *testing.T) { tryPDF(b.in(t)) })

	b.click("#sign-out", "Sign out")
	b.await(`$(".sign-in")`)
	b.await(`!document.body.textContent.includes("third.txt") && $("#sign-out").hidden`)

	topics, err := s.Admin.ListTopics(t.Context())
	fixture.Must(t, err)
	if topics.Has(s.Config.Topics.Pages) || topics.Has(s.Config.Topics.PageResults) {
		t.Errorf("the console made topics: %v", topics.Names())
	}
}

func tryPDF(b browser) {
	b.t.Helper()
	upload := func(name, data string) {
		b.await(`$("input[type=file]")`)
		b.do(chromedp.SetUploadFiles("input[type=file]", []string{fixture.Write(b.t, name, data)}))
	}
	upload("locked.pdf", string(sample.LockedPDF()))
	b.shows("[role=alert]", "locked.pdf: is an encrypted PDF")
	page := sample.Page{
		Content: sample.Bold(72, 100, "1 Accounts") +
			sample.Text(72, 421, "1.1 A bank must not open or keep an anonymous account."),
	}
	upload("<i id=hacked>.pdf", string(sample.PDF(page)))
	b.shows(".cards", "1.1 A bank must not open")
	b.shows(".cards .risk", "identity") // of the sample register
	b.await(`$(".picture img").naturalWidth > 1000 && ` + intact)
	// The line was drawn half way down the page, and the picture has ink under its box and none just below.
	b.await(`(() => {
		const image = $(".picture img"), frame = image.getBoundingClientRect(), box = $(".box").getBoundingClientRect();
		const canvas = new OffscreenCanvas(frame.width, frame.height).getContext("2d");
		canvas.drawImage(image, 0, 0, frame.width, frame.height);
		const inked = (top) =>
			canvas.getImageData(box.left - frame.left, top - frame.top, box.width, box.height)
				.data.some((v) => v < 128);
		return Math.abs((box.bottom - frame.top) / frame.height - 0.5) < 0.02 && inked(box.top) && !inked(box.bottom);
	})()`)
}
