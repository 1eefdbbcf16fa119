package assemble

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

func TestPagesMayComeInAnyOrderTwiceAndAmongOthers(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	a1 := r.version("a", "1", "may", "may", "may")
	b1 := r.version("b/x", "1", "must")
	a2 := r.version("a", "2", "must", "may", "-")
	r.send(a1[2], a2[1], a1[0], b1[0], a1[0])
	r.restart()
	r.send(a2[0], a1[1], b1[0], a1[1], a2[2])
	r.send(slices.Concat(a1, a2)...) // a replay
	r.want("a", "1must 2may", "1 current", "2 current, amended 1, removed 3")
	r.want("b/x", "1must", "1 current")

	r.restart()
	r.send(r.version("a", "3", "may", "may", "may")...)
	r.want("a", "1may 2may 3may", "3 current, amended 1, added 3")

	// All that is left in the state is a checkpoint and a snapshot for each document.
	kinds := map[string]string{}
	for _, record := range r.Records(r.Config.Topics.State) {
		key := string(record.Key)
		kind, _, isOfDocument := strings.Cut(key, "/")
		kinds[key] = kind
		if record.Value == nil || !isOfDocument {
			delete(kinds, key)
		}
	}
	if len(kinds) != 4 {
		t.Errorf("the state has %v", kinds)
	}
}

func TestAnOlderVersionThatComesLateReplacesNothing(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	dated := func(publication, modal string, year int) *schemas.PageResult {
		page := r.version("a", publication, modal)[0]
		page.PublishedAt, page.ObservedAt = time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC), time.Now()
		return page
	}
	r.send(dated("1", "must", 2025), dated("2", "may", 2024), dated("3", "shall", 2025))
	withdrawal := r.version("a", "4", "")[0]
	withdrawal.Withdrawn, withdrawal.ObservedAt = true, time.Now()
	r.send(withdrawal)
	r.want("a", "", "1 current", "1 held 2 older", "2 current, amended 1", "3 withdrawn, removed withdrawn 1")
	r.send(dated("5", "should", 2020), r.version("a", "6", "must")[0], dated("7", "may", 2010))
	r.want("a", "1must", "4 current, added 1", "5 current, amended 1", "5 held 7 older")
}

func TestAVersionThatWasBegunBeforeTheCurrentOneNeverReplacesIt(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Second)
	one := r.version("a", "1", "may", "may")
	two := r.version("a", "2", "must", "must")
	three := r.version("b", "1", "may", "may")
	one[1].SourceOffset = new(*two[1].SourceOffset + 1)
	withdrawal := r.version("b", "2", "")[0]
	three[0].PublishedAt, withdrawal.Withdrawn = time.Now(), true
	for range 2 {
		r.send(one[0], two[0], two[1], one[1], three[0], withdrawal)
	}
	// This one closes after the quiet period, and so after any of the others would.
	r.send(r.version("c", "1", "may", "may")[0])
	r.want("c", "1may", "1 incomplete")
	r.want("a", "1must 2must", "1 current", "1 held 1 older")
	r.want("b", "", "1 withdrawn", "1 held 1 older")
}

func TestAVersionThatLacksAPageClosesAsIncompleteUntilItComes(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Second)
	second := r.version("a", "1", "may", "may", "may")
	r.send(second...)
	second = r.version("a", "2", "must", "-", "must")
	unreadable, uncounted := r.version("b", "1", "must", ""), r.version("c", "1", "must")
	unreadable[1].TextSource, uncounted[0].PageCount = "unreadable", 0
	r.send(slices.Concat(second[:2], unreadable, uncounted)...)
	r.want("a", "1must 2may 3may", "2 incomplete, amended 1")
	r.want("b", "1must", "1 incomplete")
	r.want("c", "1must", "1 incomplete")
	r.restart()
	r.send(second[2])
	r.want("a", "1must 3must", "3 current, amended 3, removed 2")
}

func TestPagesWithNoPublicationAreCorrectedOneAtATimeOrAllAtOnce(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Second)
	first := r.version("a", "", "may", "may")
	r.send(first...)
	r.send(r.version("a", "", "may", "may")...) // the same again is no revision
	r.send(r.version("a", "", "must", "must")...)
	r.want("a", "1must 2must", "1 current", "2 current, amended 1, amended 2")
	r.send(first[0], r.version("a", "", "", "shall")[1])
	r.want("a", "1must 2shall", "3 current, amended 2")
}

func TestANewModelRefreshesTheProvisionsAndChangesNothing(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	old, current := r.version("a", "1", "may", "may"), r.version("a", "2", "must", "may")
	r.send(slices.Concat(old, current)...)
	for _, page := range slices.Concat(old, current) {
		page.Model = "new"
		r.send(page)
	}
	r.want("a", "1must 2may", "2 current, amended 1", "3 current")
	all := kafkatest.Events[*schemas.Provision](r.Space, r.Config.Topics.Provisions)
	if all[5].Model != "new" || all[5].ID != all[1].ID {
		t.Errorf("got %+v", all[5])
	}
}

func TestWhatAPausedProcessWritesLateIsPutRight(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	r.send(r.version("a", "1", "may", "may")...)
	r.want("a", "1may 2may", "1 current")
	topics := r.Config.Topics
	late := slices.Concat(r.Records(topics.Provisions), r.Records(topics.Documents), r.Records(topics.State))
	late = slices.DeleteFunc(late, func(record *kgo.Record) bool { return record.Value == nil })
	r.send(r.version("a", "2", "must", "-")...)
	r.want("a", "1must", "2 current, amended 1, removed 2")
	for round := range 2 {
		if round == 1 {
			r.stop() // so that the next owner must find them
		}
		for _, record := range late {
			r.Produce(&kgo.Record{Topic: record.Topic, Key: record.Key, Value: record.Value, Headers: record.Headers})
		}
		if round == 1 {
			r.start()
		}
		kafkatest.Eventually(t, "the repair", func() bool {
			documents := kafkatest.Events[*schemas.Document](r.Space, topics.Documents)
			return r.current("a") == "1must" && documents[len(documents)-1].Revision == 2
		})
	}
	r.send(r.version("a", "3", "shall", "-")...)
	r.want("a", "1shall", "3 current, amended 1")
}

func TestAPlanThatWasBegunIsFinishedAsItWas(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Second)
	pages := r.version("a", "1", "may", "may")
	r.send(pages[0])
	r.want("a", "1may", "1 incomplete")
	r.stop()
	// Take the state back to just after the plan, as if the process had died there.
	for _, record := range slices.Backward(r.Records(r.Config.Topics.State)) {
		switch kind, _, _ := strings.Cut(string(record.Key), "/"); {
		case record.Value != nil && (kind == kindPage || kind == kindPlan):
			r.Produce(&kgo.Record{Topic: record.Topic, Key: record.Key, Value: record.Value, Headers: record.Headers})
		case kind == kindCheckpoint || kind == kindSnapshot:
			r.Produce(&kgo.Record{Topic: record.Topic, Key: record.Key})
		}
	}
	r.send(pages[1])
	r.start()
	r.want("a", "1may 2may", "1 incomplete", "2 current, added 2")
	all := r.documentEvents()
	if len(all) != 3 || !all[0].AssembledAt.Equal(all[1].AssembledAt) {
		t.Errorf("got %+v", all)
	}
}
