package feed

import (
	"context"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/internal/testkit/sample"
	"regstream/schemas"
)

const day = 24 * time.Hour

func TestNewAndCorrectedDocumentsArePublishedOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "jurisdiction: XV, attributes: {series: N}, recheck_for: 10d")
	w.Config.Fetch.UserAgent = "Acme (a@acme.test)"
	w.serve("/feed", rss("1 /one"), "/one", "One.", "/two", "<html><p>Two.")
	w.poll(0, true, "MAV/1: One.")
	page := w.pages()[0]
	want := schemas.Metadata{
		Version:      page.Version,
		Title:        "Notice 1",
		Publisher:    "MAV",
		Jurisdiction: "XV",
		Language:     "en",
		URL:          w.url + "/one",
		PublishedAt:  time.Date(2026, 3, 1, 8, 0, 0, 0, time.UTC),
		Attributes:   map[string]string{"feed": "n", "guid": "1", "series": "N"},
	}
	if !reflect.DeepEqual(page.Metadata, want) || page.PublicationID == "" {
		t.Errorf("the page is %+v, want a publication id and %+v", page, want)
	}
	w.poll(time.Hour, true)
	w.wantRequests("/feed 304")
	w.poll(day, true)
	w.wantRequests("/feed 304", "/one 304")

	w.serve("/feed", rss("2 /two"))
	w.poll(0, true, "MAV/2: Two.")
	w.serve("/one", "One, corrected.", "/two", "<html><script>ad()</script><p>Two.")
	w.poll(day, true, "MAV/1: One, corrected.")
	w.serve("/one", "")
	w.poll(day, true)
	if !strings.Contains(w.scrape(), `regstream_feed_documents_total{feed="n",outcome="missing"} 1`) {
		t.Errorf("the 404 was not counted:\n%s", w.scrape())
	}
	w.serve("/one", "One.")
	w.poll(day, true, "MAV/1: One.")
	w.poll(7*day, true)
	w.wantRequests("/feed 304", "/two 304")
}

func TestTheSameContentAtANewURLKeepsItsID(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "id: url")
	const first, second = "MAV/127.0.0.1/old: ", "MAV/127.0.0.1/other: "
	w.serve("/feed", rss("1 /old"), "/old", "One.", "/new", "One.", "/other", "One, corrected.")
	w.poll(0, true, first+"One.")
	w.serve("/feed", rss("1 /new"))
	w.poll(0, true)
	w.serve("/new", "One, corrected.", "/old", "This page has moved.")
	w.poll(day, true, first+"One, corrected.")

	// One that only began as a copy gets an id of its own once it differs.
	w.serve("/feed", rss("1 /new", "2 /other"))
	w.poll(0, true)
	w.serve("/other", "Two.")
	w.poll(day, true, second+"Two.")
}

func TestLinkedPDFs(t *testing.T) {
	pdf := func(text string) string { return string(sample.PDF(sample.Lines(text))) }
	const page = `<html><nav><a href="/guide.pdf">Guide</a></nav>` +
		`<p>See <a href="files/notice-14-v1.pdf#page=2">this</a> <a href="/about">too</a>.`
	files := []string{
		"/feed", rss("g /notice-14"),
		"/notice-14", page,
		"/files/notice-14-v1.pdf", pdf("One."),
		"/files/notice-14-v2.pdf", pdf("Two."),
	}
	w := newWorld(t, `links: '\.pdf$'`)
	w.serve(files...)
	w.poll(0, true, "MAV/g: See this too.", "MAV/g/notice-14-v1: One.")
	w.wantRequests("/feed", "/notice-14", "/files/notice-14-v1.pdf")
	w.serve("/files/notice-14-v1.pdf", "<html><p>Sorry, we can't find that.")
	w.poll(day, false)

	w = newWorld(t, `links: '\.pdf$', id_pattern: 'notice-(\d+)'`)
	w.serve(files...)
	w.poll(0, true, "MAV/14: One.")
	w.serve("/notice-14", strings.Replace(page, "v1", "v2", 1))
	w.poll(day, true, "MAV/14: Two.")
}

func TestAtomPlainURLsAndIndexPages(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	atom := "<?xml version='1.0' encoding='ISO-8859-1'?><feed xmlns='http://www.w3.org/2005/Atom'>" +
		"<entry><id>none</id></entry>" +
		"<entry><id>a</id><title>caf\xe9</title><link rel='self' href='/x'/><link href='one'/>" +
		"<updated>2026-03-01T00:00:00Z</updated></entry></feed>"
	w.serve("/feed", atom, "/one", "One.")
	w.poll(0, true, "MAV/a: One.")
	if got := w.pages()[0].Title; got != "café" {
		t.Errorf("the title is %q, want café", got)
	}
	w.serve("/feed", strings.Replace(atom, "03-01", "03-02", 1), "/one", "Updated.")
	w.poll(0, true, "MAV/a: Updated.")
	w.serve("/feed", "<html><p>Down for maintenance.")
	w.poll(0, false)

	w = newWorld(t, "")
	w.serve("/feed", "One.")
	w.poll(0, true, "MAV/127.0.0.1/feed: One.")
	w.serve("/feed", "Two.")
	w.poll(0, true, "MAV/127.0.0.1/feed: Two.")

	w = newWorld(t, "links: /rules/, links_only: true")
	w.serve("/feed", `<html><a href="/rules/1">1</a>`, "/rules/1", `<html><a href="/rules/2">One.</a>`)
	w.poll(0, true, "MAV/127.0.0.1/rules/1: One.")
	w.wantRequests("/feed", "/rules/1")
}

// It runs alone, since it makes the shared broker refuse everyone's writes.
func TestNothingIsRecordedUntilKafkaAcknowledges(t *testing.T) {
	w := newWorld(t, "")
	w.serve("/feed", rss("1 /one"))
	w.Config.ConnectTimeout = 3 * time.Second
	w.handle("/one", func(out http.ResponseWriter, _ *http.Request) {
		w.RefuseWrites.Store(true)
		_, _ = out.Write([]byte("One."))
	})
	w.poll(0, false)
	w.RefuseWrites.Store(false)
	w.handle("/one", nil)
	w.serve("/one", "One.")
	w.Config.ConnectTimeout = time.Minute
	w.poll(0, true, "MAV/1: One.")
}

func TestThePauseAfterAFailureDoublesUpToItsLimit(t *testing.T) {
	feed := Feed{Every: 15 * time.Minute}
	for failures, want := range map[int]time.Duration{1: time.Minute, 3: 4 * time.Minute, 1000: time.Hour} {
		if got := feed.pauseAfter(failures, time.Hour); (got - want).Abs() > want/7 {
			t.Errorf("pauseAfter(%d) gave %s, want about %s", failures, got, want)
		}
	}
}

func TestRetryAfterOutlivesARestart(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.handle("/feed", func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Retry-After", "3600")
		out.WriteHeader(http.StatusTooManyRequests)
	})
	w.poll(0, false)
	w.handle("/feed", nil)
	w.serve("/feed", rss("1 /one"), "/one", "One.")
	w.poll(time.Minute, false)
	w.wantRequests()
	w.poll(2*time.Hour, true, "MAV/1: One.")
}

func TestALinkToAnAddressThatIsNotAllowedIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	complain := func(http.ResponseWriter, *http.Request) { t.Error("the link was followed") }
	inner := httptest.NewServer(http.HandlerFunc(complain))
	defer inner.Close()
	w.serve("/feed", rss("1 "+inner.URL, "2 /away", "3 /three"), "/three", "Three.")
	w.handle("/away", http.RedirectHandler(inner.URL, http.StatusFound).ServeHTTP)
	w.poll(0, false, "MAV/3: Three.")
	if !strings.Contains(w.scrape(), `outcome="refused"} 2`) {
		t.Errorf("the refusals were not counted:\n%s", w.scrape())
	}
}

func TestAFailingFeedHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "every: 1s")
	w.yaml = strings.Replace(w.yaml, "feeds:\n", "feeds:\n"+
		"- {name: hangs, publisher: P, url: '"+w.url+"/hangs'}\n"+
		"- {name: gone, publisher: P, url: '"+w.url+"/gone'}\n", 1)
	w.handle("/hangs", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	w.serve("/feed", rss("1 /one"), "/one", "One.", "/two", "Two.")
	kafkatest.Background(t, func(ctx context.Context) error { return w.run(ctx, false) })
	hasPublished := func(count string) func() bool {
		return func() bool { return strings.Contains(w.scrape(), `feed="n",outcome="published"} `+count) }
	}
	kafkatest.Eventually(t, "the first document", hasPublished("1"))
	w.serve("/feed", rss("2 /two", "1 /one"))
	kafkatest.Eventually(t, "the second", hasPublished("2"))
	kafkatest.CheckMetricNames(t, w.scrape(), "regstream_feed_")
	if _, err := OpenState(w.state); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("a second OpenState gave %v, want that it is in use", err)
	}
}

func TestTheTimeSinceSuccessGrowsAcrossRestartsUntilAPollSucceeds(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	sinceSuccess := func() time.Duration {
		state, err := OpenState(w.state)
		fixture.Must(t, err)
		defer state.Close()
		resources, err := state.resources("n")
		fixture.Must(t, err)
		return w.now.Sub(resources[rootKey].Succeeded)
	}
	w.poll(0, false)
	w.poll(day, false)
	if got := sinceSuccess(); got != day {
		t.Errorf("after a day of failures the time since success is %s, want %s", got, day)
	}
	w.serve("/feed", rss())
	w.poll(day, true)
	if got := sinceSuccess(); got != 0 {
		t.Errorf("after a success the time since it is %s, want 0s", got)
	}
}

func TestLaterAnnouncementsAreVersionsAndAnAnnexIsNot(t *testing.T) {
	t.Parallel()
	w := newWorld(t, `links: '\.txt$', links_only: true, id_pattern: 'notice-(\d+)'`)
	w.serve("/feed", rss("a /a"), "/a", `<html><a href="notice-14.txt">x</a>`)
	w.serve("/notice-14.txt", "One.", "/notice-14-annex.txt", "Annex.", "/notice-14-v2.txt", "Two.")
	w.poll(0, true, "MAV/14: One.")
	w.serve("/a", `<html><a href="notice-14-annex.txt">x</a><a href="notice-14.txt">x</a>`)
	w.poll(day, true, "MAV/127.0.0.1/notice-14-annex.txt: Annex.")
	w.serve("/feed", rss("b /b", "a /a"), "/b", `<html><a href="notice-14-v2.txt">x</a>`)
	w.poll(0, true, "MAV/14: Two.")

	w = newWorld(t, "")
	w.serve("/feed", rss("1 /rule"), "/rule", "One.", "/", "<html><p>Welcome.")
	w.poll(0, true, "MAV/1: One.")
	w.serve("/feed", rss("2 /rule", "1 /rule"), "/rule", "Two.")
	w.poll(day, true, "MAV/1: Two.")
	w.serve("/rule", "Three.")
	w.poll(day, true, "MAV/1: Three.")
	w.handle("/rule", http.RedirectHandler("/", http.StatusFound).ServeHTTP)
	w.poll(day, true)
	w.serve("/feed", rss("3 /three.pdf"), "/three.pdf", "<html><p>Access denied.")
	w.poll(0, false)
}
