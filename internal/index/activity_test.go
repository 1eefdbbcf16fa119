package index

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/laws"
	"regstream/schemas"
)

func init() {
	contract["documents are listed from the latest, with their pages"] = listsActivity
	contract["dead letters are listed and searched"] = listsLetters
	contract["the cursor of a first page outlasts a new revision"] = repeatsAFirstPage
}

// sendLater writes events to a topic that it makes, each a second after the one before.
func (w *world) sendLater(topic string, all ...schemas.Event) {
	w.t.Helper()
	w.kafka().CreateTopic(topic, 1)
	for i, event := range all {
		value, err := schemas.Encoder{}.Encode(event)
		fixture.Must(w.t, err)
		written := time.Now().Add(time.Duration(i+1) * time.Second)
		w.kafka().Produce(&kgo.Record{Topic: topic, Value: value, Timestamp: written})
	}
	fixture.Must(w.t, w.follower(w.Index).Run(w.t.Context()))
}

func listsActivity(t *testing.T, w *world) {
	t.Helper()
	w.send(laws.New("act", "Überwachung Act", "Kenya").Revise("2020-01-01", laws.Rule("1", "A rule.")),
		laws.New("code", "100% Code", "Malta").Revise("2020-01-01", laws.Rule("1", "A rule.")),
		[]schemas.Event{&schemas.Document{DocumentID: "draft", Held: &schemas.Held{Reason: "mixed"}}})
	page := func(id, title string, number int) *schemas.PageResult {
		about := schemas.Metadata{Title: title}
		return &schemas.PageResult{Page: schemas.Page{DocumentID: id, PageNumber: number, Metadata: about}}
	}
	w.sendLater(w.kafka().Config.Topics.PageResults,
		page("draft", "Green Paper", 1), page("new", "White Paper", 1), page("new", "White Paper", 2), page("act", "", 1))

	describe := func(found []Activity, total int, err error) string {
		fixture.Must(t, err)
		var ids []string
		for _, a := range found {
			ids = append(ids, a.ID)
		}
		return fmt.Sprint(ids, total)
	}
	for window, want := range map[Window]string{
		{Limit: 9}:                           "[act new draft code] 4",
		{Skip: 2, Limit: 1}:                  "[draft] 4",
		{Search: "kenya ÜBERW", Limit: 9}:    "[act] 1",
		{Search: "%", Limit: 9}:              "[code] 1",
		{Search: "paper", Limit: 1}:          "[new] 2",
		{Search: "paper", Skip: 1, Limit: 1}: "[draft] 2",
	} {
		if got := describe(w.Active(t.Context(), window)); got != want {
			t.Errorf("Active(%+v) gave %s, want %s", window, got, want)
		}
	}
	for search, want := range map[string]string{"": "[draft] 1", "green": "[draft] 1", "white": "[] 0"} {
		if got := describe(w.Held(t.Context(), Window{Search: search, Limit: 9})); got != want {
			t.Errorf("Held(%q) gave %s, want %s", search, got, want)
		}
	}

	places, err := w.PagePlaces(t.Context(), "new", 9)
	if err != nil || len(places) != 2 || places[0].Offset != 2 || places[0].Result.PageNumber != 2 {
		t.Fatalf("PagePlaces gave %+v, %v, want page 2 at offset 2, and then page 1", places, err)
	}
	since := 0
	fixture.Must(t, w.PageTimes(t.Context(), places[0].Written, func(_, _ time.Time) { since++ }))
	if since != 2 {
		t.Errorf("PageTimes visited %d pages from the third of four, want 2", since)
	}
	for id, isAnswered := range map[string]bool{"draft": true, "new": false} {
		if at, err := w.Answered(t.Context(), id); err != nil || at.IsZero() == isAnswered {
			t.Errorf("Answered(%s) gave %v, %v, want a time only if it has a Document", id, at, err)
		}
	}
	jurisdictions, publishers, err := w.Origins(t.Context())
	if got := fmt.Sprint(jurisdictions, publishers, err); got != "[Kenya Malta] [Kenya Gazette Malta Gazette] <nil>" {
		t.Errorf("Origins gave %s, want those of the two laws", got)
	}
}

func listsLetters(t *testing.T, w *world) {
	t.Helper()
	w.send(laws.New("act", "An Act", "Kenya").Revise("2020-01-01", laws.Rule("1", "A rule.")))
	large := &schemas.DeadLetter{DocumentID: "act", Reason: schemas.ReasonPageTooLarge, Message: "Over the limit"}
	garbled := &schemas.DeadLetter{DocumentID: "memo", Reason: schemas.ReasonUndecodable, SourceOffset: 1}
	w.sendLater(w.kafka().Config.Topics.DeadLetters, large, garbled, large)
	for _, c := range []struct {
		reason, search string
		want           []string
	}{
		{"", "", []string{"memo false", "act true"}},
		{schemas.ReasonUndecodable, "", []string{"memo false"}},
		{"", "over ACT", []string{"act true"}},
		{schemas.ReasonUndecodable, "act", nil},
	} {
		letters, total, err := w.Letters(t.Context(), c.reason, Window{Search: c.search, Limit: 9})
		fixture.Must(t, err)
		var got []string
		for _, l := range letters {
			got = append(got, fmt.Sprint(l.DocumentID, " ", l.IsKnown))
		}
		if !slices.Equal(got, c.want) || total != len(c.want) {
			t.Errorf("Letters(%q, %q) gave %q of %d, want %q", c.reason, c.search, got, total, c.want)
		}
	}
}

func repeatsAFirstPage(t *testing.T, w *world) {
	t.Helper()
	act := laws.New("act", "An Act", "Kenya")
	w.send(act.Revise("2020-01-01", laws.Rule("1", "Keep records for five years.")))
	first := w.search("q=records").First
	changes, err := w.Changes(t.Context(), w.query("first_versions=true"))
	fixture.Must(t, err)
	w.send(act.Revise("2021-01-01", laws.Rule("1", "Keep records for ten years.")))
	w.says("q=records&cursor="+first, "Keep records for five years.")
	w.changed("first_versions=true&cursor="+changes.First, "added act#1 in 1")
}
