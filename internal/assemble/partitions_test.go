package assemble

import (
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

func TestPageResultsInAnAddedPartitionReachTheirDocument(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	r.send(r.version("a", "1", "may", "may")...)
	r.want("a", "1may 2may", "1 current")
	topics := r.Config.Topics
	for _, topic := range []string{topics.PageResults, topics.State, topics.Provisions, topics.Changes} {
		r.AddPartitions(topic, 3)
	}
	sendTo := func(partition int32, pages []*schemas.PageResult) {
		for _, page := range pages {
			value, err := schemas.Encoder{}.Encode(page)
			fixture.Must(t, err)
			r.Produce(&kgo.Record{Topic: topics.PageResults, Partition: partition, Key: []byte("a"), Value: value})
		}
	}
	sendTo(2, r.version("a", "2", "must", "may"))
	r.want("a", "1must 2may", "2 current, amended 1")
	r.restart()
	sendTo(3, r.version("a", "3", "must", "-"))
	r.want("a", "1must", "3 current, removed 2")
	for _, topic := range []string{topics.State, topics.Provisions, topics.Changes} {
		if slices.ContainsFunc(r.Records(topic), func(record *kgo.Record) bool { return record.Partition > 0 }) {
			t.Errorf("%s has records outside the document's first partition", topic)
		}
	}
}

func TestAReplayAcrossPartitionsOfThePagesRollsNothingBack(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	r.offset = 100
	first := r.version("a", "1", "may", "may")
	r.source, r.offset = 7, 0
	second, unread := r.version("a", "2", "must", "may"), r.version("b", "1", "may")
	r.source = 2
	r.send(slices.Concat(first, second, second, first)...)
	r.want("a", "1must 2may", "1 current", "2 current, amended 1")
	if held := r.latest("a").Held; held != nil {
		t.Errorf("a replay is held as %+v, want it passed over as a duplicate", held)
	}
	r.send(r.version("a", "3", "shall", "may")...)
	r.want("a", "1shall 2may", "3 current, amended 1")

	r.send(r.version("b", "2", "must")[0], unread[0])
	r.want("b", "1must", "1 current", "1 held 1 older")
}

func TestAPagesTopicThatIsMadeAnewLosesNoVersion(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	r.offset = 100
	r.send(slices.Concat(r.version("a", "1", "may"), r.version("b", "", "may"))...)
	r.offset = 0
	for _, modal := range []string{"must", "shall"} {
		r.send(slices.Concat(r.version("a", modal, modal), r.version("b", "", modal))...)
	}
	for _, id := range []string{"a", "b"} {
		r.want(id, "1shall", "1 current", "2 current, amended 1", "3 current, amended 1")
	}
}

func TestATimestampInTheFutureBlocksNothingFromAnotherPartition(t *testing.T) {
	t.Parallel()
	r := newTier(t, time.Hour)
	r.source = 7
	misdated := slices.Concat(r.version("a", "1", "may"), r.version("b", "1", "may"))
	for _, page := range misdated {
		page.SourceTime = page.SourceTime.AddDate(1, 0, 0)
	}
	r.send(misdated...)
	r.want("b", "1may", "1 current")

	r.source = 0
	nextVersion, correction := r.version("a", "2", "must"), r.version("b", "1", "must")
	r.send(slices.Concat(nextVersion, correction)...)
	r.want("b", "1must", "2 current, amended 1")
	r.send(misdated...) // a replay
	for _, id := range []string{"a", "b"} {
		r.want(id, "1must", "1 current", "2 current, amended 1")
	}
}
