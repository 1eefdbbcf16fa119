package index

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/internal/testkit/laws"
	"regstream/schemas"
)

func init() {
	contract["a revision appears whole or not at all"] = testWholeRevisions
	contract["copies and late copies change nothing"] = testCopies
	contract["any order and any stops give one index"] = testAnyOrder
	contract["aborted records are left out"] = testAborted
	contract["a rebuild restores earlier texts"] = testRebuild
	contract["a held version is shown until it ends"] = testHeld
	contract["a foreign record is counted and passed over"] = testForeignRecord
	contract["topics that are made anew add to the history"] = testNewTopics
	contract["two followers share a database"] = testTwoFollowers
	contract["a follower leaves no gap when another starts again"] = testNoGap
	contract["clauses that an upgrade brings are added"] = testLateClauses
}

// threeRevisions are of the document "act".
func threeRevisions() (first, second, third []schemas.Event) {
	act := laws.New("act", "Ledgers Act 2024", "XA")
	first = act.Revise("2024-01-01", rule("1", "Keep ledgers for five years."), rule("2", "Report yearly."))
	second = act.Revise("2025-01-01", rule("1", "Keep ledgers for six years."), rule("2", "Report yearly."))
	third = act.Revise("2026-01-01", rule("1", "Keep ledgers for seven years."), rule("3", "Name an auditor."))
	return first, second, third
}

func (w *world) hasThreeRevisions() {
	w.t.Helper()
	w.says("", "Keep ledgers for seven years.", "Name an auditor.")
	w.says("as_of=2025-12-31", "Keep ledgers for six years.", "Report yearly.")
	w.says("as_of=2024-01-01", "Keep ledgers for five years.", "Report yearly.")
	w.changed("", "amended act#1 in 3", "removed act#2 in 3", "added act#3 in 3", "amended act#1 in 2")
}

func testWholeRevisions(t *testing.T, w *world) {
	first, second, _ := threeRevisions()
	w.send(first)
	lastProvision := slices.Index(second, only[*schemas.Provision](second)[1])
	w.send(slices.Delete(slices.Clone(second), lastProvision, lastProvision+1))
	w.says("", "Keep ledgers for five years.", "Report yearly.")
	w.changed("")
	if waiting, err := w.Waiting(t.Context()); err != nil || !slices.Equal(waiting, []string{"act"}) {
		t.Errorf("Waiting() = %q, %v, want act", waiting, err)
	}
	changes, err := w.Changes(t.Context(), Query{})
	fixture.Must(t, err)
	for _, notes := range [][]string{w.search("").Notes, changes.Notes} {
		if len(notes) != 1 || !strings.Contains(notes[0], "revision of act has not come whole") {
			t.Errorf("while a revision waits, the notes are %q, want one that names act", notes)
		}
	}
	w.send(second[lastProvision : lastProvision+1])
	w.says("", "Keep ledgers for six years.", "Report yearly.")
	w.changed("", "amended act#1 in 2")
}

// dump gives the tables that users read, without the numbers that depend on the order of arrival.
func (w *world) dump() string {
	w.t.Helper()
	var all []string
	for _, query := range []string{
		`select document_id || ' ' || revision || ' ' || provisions || ' ' || valid_from from revisions`,
		`select document_id || ' ' || r.revision || ' ' || position || ' ' || text
			from provision_history p join revisions r on r.seq = p.revision_seq`,
		`select document_id || ' ' || revision || ' ' || text from clauses`,
		`select document_id || ' ' || id || ' ' || type from changes`,
	} {
		rows, err := column[string](w.t.Context(), w.session, query)
		fixture.Must(w.t, err)
		all = append(all, slices.Sorted(slices.Values(rows))...)
	}
	return strings.Join(all, "\n")
}

func testCopies(t *testing.T, w *world) {
	first, second, third := threeRevisions()
	w.send(first, first, second)
	w.send(first, third)
	want := w.dump()
	for _, late := range [][]schemas.Event{
		third, second, only[*schemas.Provision](first), only[*schemas.Document](first),
	} {
		w.send(late)
		if got := w.dump(); got != want {
			t.Fatalf("after a late copy the index has\n%s\nwant\n%s", got, want)
		}
	}
	w.hasThreeRevisions()
}

// randomHistory gives the revisions of a few documents, and each one's texts by its date.
func randomHistory(random *rand.Rand) (revisions [][]schemas.Event, texts map[string][]string) {
	texts = map[string][]string{}
	for _, id := range []string{"a", "bb", "ccc"} {
		l := laws.New(id, "Act "+id, "XA")
		for year := 2020; year < 2025; year++ {
			date := fmt.Sprintf("%d-03-01", year)
			rules := []*schemas.Provision{rule("0", "Made in "+date)}
			for number := 1; number < 6; number++ {
				if random.IntN(4) > 0 {
					rules = append(rules, rule(fmt.Sprint(number), fmt.Sprintf("Rule %d, wording %d.", number, random.IntN(2))))
				}
			}
			query := "document=" + id + "&as_of=" + date
			for _, p := range rules {
				texts[query] = append(texts[query], p.Text)
			}
			revisions = append(revisions, l.Revise(date, rules...))
		}
	}
	return revisions, texts
}

func testAnyOrder(t *testing.T, w *world) {
	random := rand.New(rand.NewPCG(22, 1))
	revisions, texts := randomHistory(random)
	// The service's order holds within a topic, and a follower may be ahead in any topic.
	queues := [][]schemas.Event{
		only[*schemas.Change](revisions...), only[*schemas.Clause](revisions...),
		only[*schemas.Provision](revisions...), only[*schemas.Document](revisions...),
	}
	var sent []schemas.Event
	const stops = 6
	for left := stops; left > 0; left-- {
		var now []schemas.Event
		for i, queue := range queues {
			count := len(queue)
			if left > 1 {
				count = random.IntN(min(2*len(queue)/left, len(queue)) + 1)
			}
			now = append(now, queue[:count]...)
			queues[i] = queue[count:]
		}
		sent = append(sent, now...)
		for range 20 {
			now = append(now, sent[random.IntN(len(sent))])
		}
		w.send(now)
	}
	for query, want := range texts {
		w.says(query, want...)
	}
	got := w.dump()
	w.space = nil
	w.useNewIndex()
	w.send(revisions...)
	if want := w.dump(); got != want {
		t.Errorf("with stops and copies the index has\n%s\nwant\n%s", got, want)
	}
}

func testAborted(t *testing.T, w *world) {
	first, second, _ := threeRevisions()
	client := w.kafka().Client(kgo.TransactionalID(w.kafka().Config.Group), kgo.RecordPartitioner(kgo.ManualPartitioner()))
	inTransaction := func(all []schemas.Event, end kgo.TransactionEndTry) {
		fixture.Must(t, client.BeginTransaction())
		fixture.Must(t, client.ProduceSync(t.Context(), w.records(all)...).FirstErr())
		fixture.Must(t, client.EndTransaction(t.Context(), end))
	}
	shows := func(text string) func() bool {
		return func() bool {
			w.send()
			hits := w.search("").Hits
			return len(hits) > 0 && hits[0].Text == text
		}
	}
	inTransaction(first, kgo.TryCommit)
	wrong := laws.New("act", "Ledgers Act 2024", "XA")
	wrong.Revision = 1
	inTransaction(wrong.Revise("2025-01-01", rule("1", "Burn the ledgers."), rule("9", "Flee.")), kgo.TryAbort)
	kafkatest.Eventually(t, "the first revision", shows("Keep ledgers for five years."))
	inTransaction(second, kgo.TryCommit)
	kafkatest.Eventually(t, "the second revision", shows("Keep ledgers for six years."))
	w.says("", "Keep ledgers for six years.", "Report yearly.")
	w.changed("", "amended act#1 in 2")
}

func testRebuild(t *testing.T, w *world) {
	first, second, third := threeRevisions()
	w.send(only[*schemas.Change](first, second), third) // as compaction leaves them
	w.hasThreeRevisions()
	revisions, err := w.Revisions(t.Context(), "act")
	fixture.Must(t, err)
	if len(revisions) != 3 || !revisions[0].Restored || !revisions[1].Restored || revisions[2].Restored {
		t.Errorf("the revisions are %+v, want two that are restored and one that is not", revisions)
	}

	w.space = nil
	w.useNewIndex()
	w.send(third) // the earlier changes have expired
	w.says("as_of=2025-06-01", "Keep ledgers for six years.", "Report yearly.")
	before := w.search("document=act&as_of=2024-06-01")
	if want := "The history of act starts on 2025-01-01."; len(before.Hits) > 0 || !slices.Contains(before.Notes, want) {
		t.Errorf("before the history, a search gave %q and %q, want nothing and %q", places(before.Hits), before.Notes, want)
	}

	w.space = nil
	w.useNewIndex()
	w.send(third[1:]) // and so has one of its own, so no earlier text is certain
	w.says("", "Keep ledgers for seven years.", "Name an auditor.")
	w.says("as_of=2025-06-01")
}

func testHeld(t *testing.T, w *world) {
	first, second, _ := threeRevisions()
	held := *only[*schemas.Document](first)[0].(*schemas.Document)
	held.Attributes = map[string]string{"step": "11"}
	held.Held = &schemas.Held{Version: "v9", Reason: schemas.HeldUnrelated}
	isHeld := func() bool {
		d, err := w.Document(t.Context(), "act")
		fixture.Must(t, err)
		return d.Held != nil && d.Held.Version == "v9"
	}
	w.send(first, []schemas.Event{&held})
	w.send(first)
	if !isHeld() {
		t.Error("a late copy of the revision ended the hold")
	}
	w.says("", "Keep ledgers for five years.", "Report yearly.")
	w.send(second)
	w.send([]schemas.Event{&held})
	if isHeld() {
		t.Error("a late copy brought the hold back")
	}
	if _, err := w.Document(t.Context(), "other"); !errors.Is(err, ErrNotFound) {
		t.Errorf("an unknown document gave %v, want ErrNotFound", err)
	}
}

func testForeignRecord(t *testing.T, w *world) {
	first, _, _ := threeRevisions()
	topic := w.kafka().Config.Topics.Provisions
	w.kafka().Produce(&kgo.Record{Topic: topic, Value: []byte("\x00\xff")}, &kgo.Record{Topic: topic, Key: []byte("act/9")})
	w.send(first)
	w.send()
	w.finds("", "act#1", "act#2")
	if count, last, err := w.Unreadable(t.Context()); err != nil || count != 1 || !strings.Contains(last, "offset 0") {
		t.Errorf("Unreadable() = %d, %q, %v, want the one at offset 0", count, last, err)
	}
}

func testNewTopics(t *testing.T, w *world) {
	kafkatest.SkipOnApache(t)
	first, second, _ := threeRevisions()
	w.send(first, second)
	_, err := w.space.Admin.DeleteTopics(t.Context(), laws.Topics(w.space.Config.Topics)...)
	fixture.Must(t, err)
	time.Sleep(2 * time.Millisecond) // so that the new records have other timestamps
	settings := w.space.Config
	w.space = kafkatest.On(t, w.space.Broker) // its client has not seen the old topics
	w.space.Config = settings
	laws.CreateTopics(w.space)
	var rules []*schemas.Provision // more than the old topics had
	var texts []string
	for number := range 6 {
		texts = append(texts, fmt.Sprintf("New rule %d.", number))
		rules = append(rules, rule(fmt.Sprint(number), texts[number]))
	}
	w.send(laws.New("act", "Ledgers Act 2024", "XA").Revise("2026-02-01", rules...))
	w.says("", texts...)
	w.says("as_of=2025-06-01", "Keep ledgers for six years.", "Report yearly.")
}

func testTwoFollowers(t *testing.T, w *world) {
	first, second, third := threeRevisions()
	w.kafka().Produce(w.records(first, second, third)...)
	var both errgroup.Group
	for _, f := range []*Follower{w.follower(w.Index), w.follower(w.open())} {
		both.Go(func() error { return f.Run(t.Context()) })
	}
	fixture.Must(t, both.Wait())
	w.hasThreeRevisions()
}

func testNoGap(t *testing.T, w *world) {
	first, second, third := threeRevisions()
	running := w.follower(w.Index)
	w.kafka().Produce(w.records(first)...)
	fixture.Must(t, running.Run(t.Context()))
	w.kafka().Produce(w.records(only[*schemas.Provision](second))...)
	fixture.Must(t, running.Run(t.Context()))
	fixture.Must(t, w.follower(w.Index).startAgain(t.Context(), w.space.Config.Topics.Provisions, nil))
	w.kafka().Produce(w.records(
		only[*schemas.Change](second), only[*schemas.Clause](second), only[*schemas.Document](second), third)...)
	fixture.Must(t, running.Run(t.Context()))
	w.hasThreeRevisions()
	if clauses, err := w.Clauses(t.Context(), "act", 2); err != nil || len(clauses) != 2 {
		t.Errorf("revision 2 has %d clauses, %v, want 2", len(clauses), err)
	}
}

func testLateClauses(t *testing.T, w *world) {
	first, _, _ := threeRevisions()
	upgraded := only[*schemas.Document](first)
	released := *upgraded[0].(*schemas.Document)
	released.Clauses = 0
	hasClauses := func(want int) {
		t.Helper()
		d, err := w.Document(t.Context(), "act")
		fixture.Must(t, err)
		clauses, err := w.Clauses(t.Context(), "act", 0)
		if err != nil || len(clauses) != want || d.Clauses != want {
			t.Errorf("there are %d clauses, %v, and %d are counted, want %d", len(clauses), err, d.Clauses, want)
		}
	}
	w.send(only[*schemas.Change](first), only[*schemas.Provision](first), []schemas.Event{&released})
	clauses := only[*schemas.Clause](first)
	w.send(clauses[:1], upgraded)
	hasClauses(0)
	w.send(clauses[1:])
	hasClauses(2)
	w.send(first, []schemas.Event{&released})
	hasClauses(2)
	w.finds("", "act#1", "act#2")
}
