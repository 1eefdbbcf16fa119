package feed

import (
	"log/slog"
	"strings"
	"testing"
	"time"
)

func TestADateIsReadOnlyIfItIsCertain(t *testing.T) {
	now := time.Date(2026, 4, 20, 0, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"Sun, 01 Mar 2026 09:00:00 +0100":         "2026-03-01T08:00:00Z",
		"Sun, 01 Mar 2026 09:00:00 GMT":           "2026-03-01T09:00:00Z",
		"Sun, 01 Mar 2026 09:00:00 SGT":           "2026-03-01T01:00:00Z",
		"Sun, 01 Mar 2026 09:00:00 AEDT":          "2026-02-28T22:00:00Z",
		"Sun, 1 Mar 2026 09:00 ACDT":              "2026-02-28T22:30:00Z",
		"01 Mar 26 09:00 EST":                     "2026-03-01T14:00:00Z",
		"Sunday, 01-Mar-26 09:00:00 UT":           "2026-03-01T09:00:00Z",
		"Sun, 1 Mar 2026 09:00:00 GMT+8":          "2026-03-01T01:00:00Z",
		"Sun, 1 Mar 2026 09:00:00 +08":            "2026-03-01T01:00:00Z",
		"Sun Mar 01 2026 09:00:00 GMT+0530 (IST)": "2026-03-01T03:30:00Z",
		"Sun Mar  1 09:00:00 MST 2026":            "2026-03-01T16:00:00Z",
		"March 1, 2026 12:30 AM EST":              "2026-03-01T05:30:00Z",
		"March 1st, 2026, 3:30 p.m. CET":          "2026-03-01T14:30:00Z",
		"2026-03-01T09:00:00.25Z":                 "2026-03-01T09:00:00.25Z",
		"2026-03-01T09:00:00-03:30":               "2026-03-01T12:30:00Z",
		"2026-03-01T09:00:00":                     "2026-03-01T00:00:00Z",
		"2026/03/01":                              "2026-03-01T00:00:00Z",
		"13/4/2026":                               "2026-04-13T00:00:00Z",
		"4/13/2026":                               "2026-04-13T00:00:00Z",
		"04/04/2026":                              "2026-04-04T00:00:00Z",
		"13.04.2026":                              "2026-04-13T00:00:00Z",
		"3.4.2026":                                errDayOrMonth.Error(),
		"Sun, 01 Mar 2026 09:00:00 CST":           "its zone CST is unknown or has several meanings",
		"Sun, 01 Mar 2026 09:00:00 PST":           "its zone PST is unknown or has several meanings",
		"2026-04-22":                              "2026-04-22T00:00:00Z",
		"3/4/2026":                                errDayOrMonth.Error(),
		"03-04-2026 09:00:00 GMT":                 errDayOrMonth.Error(),
		"26/3/4 09:00":                            errUnreadable.Error(),
		"Sun, 1 Mar 09:00:00 GMT":                 errUnreadable.Error(),
		"30 February 2026":                        errUnreadable.Error(),
		"2026-03-01T29:00:00Z":                    errUnreadable.Error(),
		"yesterday":                               errUnreadable.Error(),
		"Sun, 01 Mar 2026 09:00:00 IST":           "its zone IST is unknown or has several meanings",
		"Sun, 01 Mar 2026 09:00:00 BST":           "its zone BST is unknown or has several meanings",
		"2026-04-22T00:00:01Z":                    errAhead.Error(),
		"Wed, 01 Mar 2062 09:00:00 GMT":           errAhead.Error(),
	} {
		date, err := certainDate(text, now)
		got := date.Format(time.RFC3339Nano)
		if err != nil && date.IsZero() {
			got = err.Error()
		}
		if got != want {
			t.Errorf("certainDate(%q) gave %s, want %s", text, got, want)
		}
	}
}

// dated gives the items of rss these dates, in order.
func dated(feed string, dates ...string) string {
	for _, date := range dates {
		feed = strings.Replace(feed, "Sun, 01 Mar 2026 09:00:00 +0100", date, 1)
	}
	return feed
}

func TestAnItemWithAnUncertainDateIsPublishedWithNone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	var log strings.Builder
	w.Log = slog.New(slog.NewTextHandler(&log, nil))
	feed := dated(rss("1 /one", "2 /two", "3 /three"), "3/4/2026", "1 Mar 2962", "Sun, 01 Mar 2026 09:00:00 SGT")
	w.serve("/feed", feed, "/one", "One.", "/two", "Two.", "/three", "Three.")
	w.poll(0, true, "MAV/1: One.", "MAV/2: Two.", "MAV/3: Three.")
	for i, want := range []time.Time{{}, {}, time.Date(2026, 3, 1, 1, 0, 0, 0, time.UTC)} {
		if got := w.pages()[i].PublishedAt; !got.Equal(want) {
			t.Errorf("item %d has published_at %s, want %s", i+1, got, want)
		}
	}
	for _, want := range []string{"3/4/2026", errDayOrMonth.Error(), "1 Mar 2962", errAhead.Error()} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %q:\n%s", want, &log)
		}
	}
}

func TestANewVersionWithAnUncertainDateStillReplacesTheOld(t *testing.T) {
	t.Parallel()
	w := newWorld(t, `id_pattern: 'notice-(\d+)'`)
	w.serve("/feed", rss("a /notice-14-v1"), "/notice-14-v1", "One.", "/notice-14-v2", "Two.")
	w.poll(0, true, "MAV/14: One.")
	w.serve("/feed", dated(rss("b /notice-14-v2", "a /notice-14-v1"), "3/4/2026"))
	w.poll(0, true, "MAV/14: Two.")

	w = newWorld(t, `links: '\.txt$', links_only: true, id_pattern: 'notice-(\d+)'`)
	w.serve("/feed", rss("a /a"), "/a", `<html><a href="notice-14.txt">x</a>`, "/notice-14.txt", "One.")
	w.poll(0, true, "MAV/14: One.")
	w.serve("/feed", dated(rss("b /b", "a /a"), "3/4/2026"))
	w.serve("/b", `<html><a href="notice-14-v2.txt">x</a>`, "/notice-14-v2.txt", "Two.")
	w.poll(0, true, "MAV/14: Two.")
	w.serve("/a", `<html>Edited <a href="notice-14.txt">x</a>`)
	w.poll(day, true)
}
