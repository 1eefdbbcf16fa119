package feed

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
)

const hidesOld = `.old { display: none }`

func styled(link, words string) string {
	const page = `<html><link rel=stylesheet href="%s"><p>%s <i class=old>30</i> <i class=new>14</i> days.`
	return fmt.Sprintf(page, link, words)
}

func (w *world) refuse(path string, status int) {
	w.handle(path, func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(status) })
}

func (w *world) wantReaders(want ...string) {
	w.t.Helper()
	var got []string
	for _, page := range w.pages() {
		got = append(got, page.Reader)
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("the pages have the readers %q, want %q", got, want)
	}
}

func TestAPageFollowsItsSheetAndOutlastsItsFailures(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.serve("/feed", rss("1 /one"), "/one", styled("a.css", "Pay in"))
	w.poll(0, true, "MAV/1: Pay in 30 14 days.")
	w.serve("/a.css", hidesOld)
	w.poll(day, true, "MAV/1: Pay in 14 days.")
	w.poll(day, true)
	w.wantRequests("/feed 304", "/one 304", "/a.css 304")

	w.serve("/a.css", `.new { display: none }`)
	w.poll(day, true, "MAV/1: Pay in 30 days.")
	for _, status := range []int{http.StatusNotFound, http.StatusBadGateway} {
		w.refuse("/a.css", status)
		w.serve("/one", styled(fmt.Sprint("a.css?v=", status), "Pay in"))
		w.poll(day, true)
	}
	w.serve("/one", styled("a.css", "File in"))
	w.poll(day, true, "MAV/1: File in 30 days.")
	// Only the sheet's arrival is another reading of the same file. Its edit is a Change.
	w.wantReaders("html/2", "html/2+css", "html/2+css", "html/2+css")
	if pages := w.pages(); pages[0].SourceSHA256 != pages[1].SourceSHA256 {
		t.Errorf("one file has the hashes %s and %s", pages[0].SourceSHA256, pages[1].SourceSHA256)
	}
}

func TestASheetThatAlwaysFailsDelaysOnlyTheFirstPages(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.refuse("/down.css", http.StatusInternalServerError)
	w.refuse("/refused.css", http.StatusForbidden)
	w.serve("/feed", rss("1 /one", "2 /two"), "/one", styled("down.css", "Pay in"),
		"/two", styled("refused.css", "File in"), "/three", styled("down.css", "Reply in"))
	w.poll(0, false, "MAV/2: File in 30 14 days.")
	w.serve("/feed", rss("1 /one", "2 /two", "3 /three"))
	w.poll(day, true, "MAV/1: Pay in 30 14 days.", "MAV/3: Reply in 30 14 days.")
}

func TestASiteIsNotAskedForItsSheetsWithEachPage(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.serve("/feed", rss("1 /1", "2 /2", "3 /3", "4 /4"), "/a.css", hidesOld, "/b.css", `@import "gone.css";`)
	var want []string
	for i := 1; i <= 4; i++ {
		page := styled(fmt.Sprint("a.css?t=", i), fmt.Sprintf("Pay $%d in", i))
		w.serve(fmt.Sprint("/", i), page+`<link rel=stylesheet href=b.css>`)
		want = append(want, fmt.Sprintf("MAV/%d: Pay $%[1]d in 14 days.", i))
	}
	w.poll(0, true, want...)
	w.wantRequests("/feed", "/1", "/a.css", "/b.css", "/gone.css", "/2", "/a.css", "/3", "/4")
	w.wantReaders(slices.Repeat([]string{"html/2+css-1"}, 4)...)
}
