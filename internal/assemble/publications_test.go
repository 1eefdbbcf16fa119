package assemble

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"go.opentelemetry.io/otel/metric/noop"

	"regstream/internal/kafka/events"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

const shortQuiet = 300 * time.Millisecond

// pages reads "may:1/2 must:2:23" as page 1 of 2 with provision 1, and then page 2, with no count, with provisions 2
// and 3. They have no ids, and are published in that order.
func (r *tier) pages(id, spec string) (all []*schemas.PageResult) {
	for word := range strings.FieldsSeq(spec) {
		fields := strings.Split(word, ":")
		number, count, _ := strings.Cut(fields[1], "/")
		provisions := number
		if len(fields) > 2 {
			provisions = fields[2]
		}
		page := r.version(id, "", "")[0]
		page.PageNumber, _ = strconv.Atoi(number)
		page.PageCount, _ = strconv.Atoi(count)
		for _, n := range provisions {
			start := len(page.Text)
			page.Text += fmt.Sprintf("%c. A bank %s %s.\n", n, fields[0], duties[n-'1'])
			snippet := schemas.Finding{Start: start, End: len(page.Text) - 1, Confidence: 0.9}
			page.Snippets = append(page.Snippets, snippet)
		}
		all = append(all, page)
	}
	return all
}

// replay sends pages again, and checks that the document gets no event.
func (r *tier) replay(id string, pages ...*schemas.PageResult) {
	r.t.Helper()
	count := func() int {
		return len(slices.DeleteFunc(r.documentEvents(), func(d *schemas.Document) bool { return d.DocumentID != id }))
	}
	before := count()
	r.send(pages...)
	// This one closes after the quiet period, and so after any of the others would.
	marker := fmt.Sprint("z", r.offset)
	r.send(r.pages(marker, "may:1")...)
	r.want(marker, "1may", "1 incomplete")
	if count() != before {
		r.t.Errorf("a replay of %s gave an event, want none. Its revisions are now %q", id, r.history(id))
	}
}

func TestANewPublicationWithNoPageCountKeepsNoOldPage(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"", "second edition"} {
		r := newTier(t, shortQuiet)
		first := r.pages("a", "may:1 may:2 may:3")
		second := r.pages("a", "may:1:12 may:2:3")
		for _, page := range slices.Concat(first, second) {
			page.Version = name
		}
		r.send(first...)
		r.want("a", "1may 2may 3may", "1 incomplete")
		r.send(second...)
		r.want("a", "1may 2may 3may", "2 incomplete")
		r.replay("a", slices.Concat(first, second)...)
	}
}

func TestAnErrorPageWithNoPageCountIsHeld(t *testing.T) {
	t.Parallel()
	r := newTier(t, shortQuiet)
	r.send(r.pages("a", "may:1/2:12 may:2/2:34")...)
	down := r.pages("a", "may:1")[0]
	down.Text = "Down for maintenance"
	down.Snippets = nil
	r.send(down)
	r.want("a", "1may 2may 3may 4may", "1 current", "1 held unrelated")
}

func TestPublicationsWithNoIDAreToldApartByTheirPageCounts(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	all := r.pages("a", "may:1/3 may:2/3 must:1/2 must:2/2:23 may:3/3")
	r.send(all...)
	r.want("a", "1must 2must 3must", "1 current", "1 held older")
	r.stop()
	r.Config.Assemble.Quiet = shortQuiet
	r.start()
	r.replay("a", all...)

	for _, page := range all {
		page.Model = "new"
	}
	r.send(all...)
	r.want("a", "1must 2must 3must", "2 current")
}

func TestTheRestOfAnotherPublicationIsNoCorrection(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Second)
	r.send(r.pages("overtaken", "may:1/3 may:2/3")...)
	r.send(r.pages("mixed", "may:1/2 may:2/2 must:1/2 shall:1/2 must:2/2")...)
	r.want("overtaken", "1may 2may", "1 incomplete")
	r.want("mixed", "1may 2may", "1 current", "1 held mixed")

	r.send(r.pages("mixed", "shall:2/2")...)
	r.send(r.pages("overtaken", "must:1/2 must:2/2:23 may:3/3")...)
	r.want("overtaken", "1must 2must 3must", "2 current, amended 1, amended 2, added 3", "2 held mixed")
	r.want("mixed", "1may 2may", "1 current", "1 held mixed")
	if held := r.latest("mixed").Held; held.Message != whyStray {
		t.Errorf("the last page is held because %q, want %q", held.Message, whyStray)
	}
}

func TestARedrivenFirstPageJoinsTheRestOfItsPublication(t *testing.T) {
	t.Parallel()
	r := newTier(t, shortQuiet)
	r.send(r.pages("longer", "may:1/2 may:2/2")...)
	longer := r.pages("longer", "must:1/3 must:2/3 must:3/3")
	uncounted := r.pages("uncounted", "may:1 may:2")
	r.send(longer[1], longer[2], uncounted[1])
	r.want("longer", "1may 2may", "1 current", "1 held mixed")
	r.want("uncounted", "2may", "1 incomplete")
	for _, page := range []*schemas.PageResult{longer[0], uncounted[0]} {
		value, err := schemas.Encoder{}.Encode(page)
		fixture.Must(t, err)
		redriven := []kgo.RecordHeader{{Key: events.HeaderRedriven, Value: []byte("true")}}
		r.Produce(&kgo.Record{Topic: r.Config.Topics.PageResults, Value: value, Headers: redriven})
	}
	r.want("longer", "1must 2must 3must", "2 current, amended 1, amended 2, added 3")
	r.want("uncounted", "1may 2may", "2 incomplete, added 1")
}

func TestObservedAtKeepsPublicationsWithNoIDApart(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	all := r.pages("a", "may:1/2 must:2/2 must:1/2 may:2/2")
	earlier := time.Now().Add(-time.Hour)
	for i, later := range []time.Duration{0, time.Minute, time.Minute, 0} {
		all[i].ObservedAt = earlier.Add(later)
	}
	r.send(all...)
	r.want("a", "1must 2must", "1 current", "1 held older")
}

func TestAnEarlierDateUnderTheSameNameMendsTheDateAndNoText(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	named := func(date, spec string) []*schemas.PageResult {
		pages := dated(date, r.pages("a", spec))
		for _, page := range pages {
			page.Version = "consolidated"
		}
		return pages
	}
	r.send(named("2026-03-01", "may:1/1")...)
	r.send(named("2020-03-01", "must:1/1")...)
	r.want("a", "1may", "1 current", "1 held older")
	r.send(named("2025-03-01", "may:1/1")...)
	r.send(named("2025-06-01", "shall:1/1")...)
	r.want("a", "1shall", "2 current", "3 current, amended 1")
}

func TestADateWithNoTimeFollowsAnEveningInAmerica(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	r.send(dated("2026-03-02T01", r.version("a", "1", "may"))...) // 20:00 on 1 March in New York
	r.send(dated("2026-03-01", r.version("a", "2", "must"))...)
	r.want("a", "1must", "1 current", "2 current, amended 1")
}

func TestAClockThatIsAheadBlocksNoWithdrawal(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	for id, recordAhead := range map[string]time.Duration{"wrong zone": 0, "wrong clock": 8 * time.Hour} {
		page := r.version(id, "1", "may")[0]
		page.ObservedAt = time.Now().Add(8 * time.Hour)
		page.SourceTime = page.SourceTime.Add(recordAhead)
		withdrawal := r.version(id, "2", "")[0]
		withdrawal.Withdrawn = true
		withdrawal.ObservedAt = time.Now()
		r.send(page, withdrawal)
		r.want(id, "", "1 current", "2 withdrawn, removed withdrawn 1")
	}
}

func TestAnEmptiedPageRemovesNothingUntilItIsConfirmed(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	r.send(r.version("a", "", "may", "may")...)
	r.send(r.version("a", "", "may", "")...)
	r.want("a", "1may 2may", "1 current", "2 incomplete")
	confirmed := r.version("a", "", "may", "")
	for _, page := range confirmed {
		page.Replace = true
	}
	r.send(confirmed...)
	r.want("a", "1may", "3 current, removed 2")
}

func TestOnlyARefusalForSizeIsBlamedOnMaxMessageBytes(t *testing.T) {
	t.Parallel()
	s := kafkatest.New(t)
	s.CreateTopic(s.Config.Topics.PageResults, 1)
	s.CreateTopic(s.Config.Topics.State, 1, "cleanup.policy", "compact", "max.message.bytes", "20000")
	a, err := New(newClient(t, s), judge{}, noop.NewMeterProvider())
	fixture.Must(t, err)
	fixture.Must(t, a.connect(t.Context()))
	o := a.newOwner(0, nil)
	fixture.Must(t, o.claim(t.Context()))

	err = o.write(t.Context(), o.message(o.newKey(kindSnapshot, "a"), noise(30000)))
	if err == nil || !strings.Contains(err.Error(), "max.message.bytes") {
		t.Errorf("a write that is too large gave %v, want an error that names max.message.bytes", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	err = o.write(ended, o.message(o.newKey(kindSnapshot, "a"), noise(100)))
	if err == nil || strings.Contains(err.Error(), "max.message.bytes") {
		t.Errorf("a write that is cut off gave %v, want an error that does not name max.message.bytes", err)
	}
}

func TestALatePageOfAnEarlierVersionRollsNothingBack(t *testing.T) {
	t.Parallel()
	t.Run("replaced", func(t *testing.T) {
		t.Parallel()
		r := newTier(t, shortQuiet)
		r.send(r.version("a", "1", "may", "may")...)
		r.send(r.version("a", "2", "may", "must")...)
		r.send(r.version("a", "1", "may", "may")[1])
		r.want("a", "1may 2must", "1 current", "2 current, amended 2", "2 held 1 older")

		r.send(r.version("a", "1", "may", "may")[0]) // now it is published again whole
		r.want("a", "1may 2may", "3 current, amended 2")
	})
	t.Run("overtaken", func(t *testing.T) {
		t.Parallel()
		r := newTier(t, shortQuiet)
		overtaken := r.version("a", "1", "may", "may")[:1]
		r.send(append(overtaken, r.version("a", "2", "may", "must")...)...)
		r.want("a", "1may 2must", "1 current", "1 held 1 older")
		r.send(r.version("a", "1", "may", "may")[1])
		kafkatest.Eventually(t, "an answer to the late page", func() bool { return len(r.documentEvents()) >= 3 })
		r.want("a", "1may 2must", "1 current", "1 held 1 older")
	})
}

func TestAPagePastTheCountIsNotRemovedByEachVersion(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Second)
	undercounted := func(publication string, modals ...string) []*schemas.PageResult {
		pages := r.version("a", publication, modals...)
		for _, page := range pages {
			page.PageCount--
		}
		return pages
	}
	r.send(undercounted("1", "may", "may", "may")...)
	r.want("a", "1may 2may 3may", "1 current", "2 current, added 3")
	r.send(undercounted("2", "must", "may", "may")...)
	r.want("a", "1must 2may 3may", "3 current, amended 1")
}
