package feed

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// paged is rss with a link to its next page.
func paged(next string, items ...string) string {
	link := `<channel><a:link xmlns:a="http://www.w3.org/2005/Atom" rel="next" href="` + next + `"/>`
	return strings.Replace(rss(items...), "<channel>", link, 1)
}

func newPagedWorld(t *testing.T, settings string) *world {
	t.Helper()
	w := newWorld(t, settings)
	w.serve("/one", "One.", "/two", "Two.", "/three", "Three.", "/four", "Four.", "/five", "Five.")
	w.serve("/feed", paged("p2", "3 /three"), "/p2", paged("p3", "2 /two"), "/p3", paged("p4", "1 /one"))
	return w
}

func TestLaterPagesAreReadUntilOneHasNothingNew(t *testing.T) {
	t.Parallel()
	w := newPagedWorld(t, "")
	w.poll(0, true, "MAV/1: One.", "MAV/2: Two.", "MAV/3: Three.")
	w.wantRequests("/feed", "/p2", "/p3", "/p4", "/one", "/two", "/three")
	w.poll(0, true)
	w.wantRequests("/feed 304")

	w.serve("/feed", paged("p2", "5 /five"), "/p2", paged("p3", "4 /four"), "/p3", paged("p4", "3 /three"))
	w.poll(0, true, "MAV/4: Four.", "MAV/5: Five.")
	w.wantRequests("/feed", "/p2", "/p3", "/four", "/five")
}

func TestPagingEndsAtTheLimitAndAtALoop(t *testing.T) {
	t.Parallel()
	w := newPagedWorld(t, "max_pages: 2")
	w.poll(0, true, "MAV/2: Two.", "MAV/3: Three.")
	w.wantRequests("/feed", "/p2", "/two", "/three")

	w = newPagedWorld(t, "")
	const atom = `<feed xmlns="http://www.w3.org/2005/Atom">`
	w.serve("/feed", atom+`<link rel="prev-archive" href="p2"/><entry><id>2</id><link href="two"/></entry></feed>`,
		"/p2", atom+`<link rel="next" href="feed"/><entry><id>1</id><link href="one"/></entry></feed>`)
	w.poll(0, true, "MAV/1: One.", "MAV/2: Two.")
	w.wantRequests("/feed", "/p2", "/one", "/two")
}

func TestALaterPageThatFailsHoldsUpNothingAndIsReadNextTime(t *testing.T) {
	t.Parallel()
	w := newPagedWorld(t, "")
	w.handle("/p3", func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(http.StatusInternalServerError) })
	w.poll(0, false, "MAV/2: Two.", "MAV/3: Three.")
	w.handle("/p3", nil)
	w.poll(0, true, "MAV/1: One.")
	w.poll(0, true)
	w.wantRequests("/feed 304")
}

func TestADocumentThatLeavesTheFeedUnreadIsStillFetched(t *testing.T) {
	t.Parallel()
	w := newPagedWorld(t, "recheck_for: 0s")
	w.handle("/one", func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(http.StatusInternalServerError) })
	w.poll(0, false, "MAV/2: Two.", "MAV/3: Three.")
	w.handle("/one", nil)
	w.serve("/feed", paged("p2", "4 /four"), "/p2", paged("p3", "3 /three"), "/two", "Two, corrected.")
	w.poll(day, true, "MAV/1: One.", "MAV/4: Four.")
}

func TestOnlyAFeedPastALimitIsRefused(t *testing.T) {
	repeat := strings.Repeat
	var namespaces strings.Builder
	for i := range mostNamespaces + 1 {
		fmt.Fprintf(&namespaces, ` xmlns:n%d="n"`, i)
	}
	for _, c := range []struct{ content, want string }{
		{repeat("<a/>", mostFeedNodes), "300000 elements"},
		{repeat(" ", int(mostFeedBytes)), "32 MiB"},
		{repeat("<a>", mostFeedDepth), "deeper than the limit of 256"},
		{"<a" + namespaces.String() + "/>", "1000 namespaces"},
		{repeat(`<item xmlns:n="n"><description>A<br>B</description></item>`, 2000), "<nil>"},
		{"<description><![CDATA[" + repeat("<br>", 300) + "]]></description>", "<nil>"},
	} {
		_, err := parseFeed("<rss><channel>" + c.content + "</channel></rss>")
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("parseFeed(%.20q...) gave %v, want %s", c.content, err, c.want)
		}
	}
}

func TestReplaceIsSetOnlyOnThePagesOfAFeedThatAsks(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]bool{"": false, "replace: true": true} {
		w := newWorld(t, settings)
		w.serve("/feed", "One.\fTwo.")
		w.poll(0, true, "MAV/127.0.0.1/feed: One.", "MAV/127.0.0.1/feed: Two.")
		for _, page := range w.pages() {
			if page.Replace != want {
				t.Errorf("with %q, page %d has replace %t, want %t", settings, page.PageNumber, page.Replace, want)
			}
		}
	}
}

func TestReplaceConfirmsEachLatestTextOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "every: 1h")
	w.serve("/feed", rss("1 /one"), "/one", "One.")
	w.poll(0, true, "MAV/1: One.")
	w.serve("/one", "Another text.")
	w.poll(day, true, "MAV/1: Another text.")

	without := w.yaml
	with := strings.Replace(without, "every: 1h", "replace: true", 1)
	w.yaml = with
	w.poll(0, true, "MAV/1: Another text.")
	if pages := w.pages(); !pages[2].Replace || pages[2].PublicationID == pages[1].PublicationID {
		t.Errorf("the text came again as %+v, want a new publication with replace", pages[2])
	}
	w.poll(day, true)
	w.wantRequests("/feed 304", "/one 304")

	w.yaml = without
	w.serve("/one", "A third text.")
	w.poll(day, true, "MAV/1: A third text.")
	w.yaml = with
	w.poll(0, true, "MAV/1: A third text.")
}
