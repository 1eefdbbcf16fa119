package order_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/consumer"
	"regstream/internal/app/service/order"
	"regstream/internal/kafka/events"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

func TestMain(m *testing.M) { kafkatest.Main(m) }

type topic struct {
	*kafkatest.Space
	t    *testing.T
	gate *order.Gate
}

func newTopic(t *testing.T, partitions int) topic {
	t.Helper()
	s := kafkatest.New(t)
	s.CreateTopic(s.Config.Topics.Pages, partitions)
	client, err := events.New(s.Config, s.Log)
	fixture.Must(t, err)
	t.Cleanup(client.Close)
	return topic{s, t, order.New(client)}
}

// send publishes a page of a version, so many minutes ago.
func (p topic) send(partition int32, minutesAgo int, document, version string, number int) consumer.Record {
	page := schemas.Page{DocumentID: document, PublicationID: version, PageNumber: number, Text: "Text."}
	value, err := json.Marshal(page)
	fixture.Must(p.t, err)
	sent := time.Now().Add(-time.Duration(minutesAgo) * time.Minute).Truncate(time.Minute)
	r := &kgo.Record{
		Topic: p.Config.Topics.Pages, Partition: partition, Timestamp: sent, Key: []byte(document), Value: value,
	}
	p.Produce(r)
	return consumer.Record{Partition: int(partition), Offset: r.Offset, Time: sent, Key: r.Key, Value: value}
}

func (p topic) commitPast(r consumer.Record) {
	offsets := kadm.Offsets{}
	offsets.AddOffset(p.Config.Topics.Pages, int32(r.Partition), r.Offset+1, -1)
	fixture.Must(p.t, p.Admin.CommitAllOffsets(p.t.Context(), p.Config.Group, offsets))
}

func (p topic) wantPassed(r consumer.Record) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), time.Minute)
	defer cancel()
	fixture.Must(p.t, p.gate.Await(ctx, r))
}

func (p topic) wantHeld(r consumer.Record) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), time.Second)
	defer cancel()
	if err := p.gate.Await(ctx, r); !errors.Is(err, context.DeadlineExceeded) {
		p.t.Errorf("Await(partition %d, offset %d) = %v, want it to wait", r.Partition, r.Offset, err)
	}
}

// startWaiting returns once the record is held, and has seen a commit. The channel then gets the result of its Await.
func (p topic) startWaiting(r consumer.Record) <-chan error {
	p.t.Helper()
	result := make(chan error, 1)
	ctx, cancel := context.WithTimeout(p.t.Context(), time.Minute)
	go func() {
		defer cancel()
		result <- p.gate.Await(ctx, r)
	}()
	kafkatest.Eventually(p.t, "progress in the partition that waits", func() bool {
		status := p.gate.Status(consumer.Status{Partitions: []consumer.PartitionStatus{{Partition: r.Partition}}})
		return !status.Partitions[0].Progress.IsZero()
	})
	return result
}

func TestAVersionInAnAddedPartitionWaitsForTheOneBeforeIt(t *testing.T) {
	t.Parallel()
	p := newTopic(t, 1)
	unrelated := p.send(0, 600, "other", "1", 1)
	first := p.send(0, 500, "notice", "1", 1)
	p.wantPassed(unrelated)

	p.AddPartitions(p.Config.Topics.Pages, 1)
	p.wantPassed(p.send(1, 400, "new", "1", 1))
	second := p.send(1, 300, "notice", "2", 1) // long after every publisher knew of the partition
	p.wantHeld(second)
	p.wantPassed(first)
	p.commitPast(unrelated)
	p.wantHeld(second)
	p.commitPast(first)
	p.wantPassed(second)
}

func TestPagesOfOneVersionWaitOnlyForADistantOneOrAnEarlierCopy(t *testing.T) {
	t.Parallel()
	p := newTopic(t, 2)
	p.send(0, 9, "spread", "1", 1)
	var last consumer.Record
	for i := range 120 {
		last = p.send(0, 8, fmt.Sprint("other ", i), "1", 1)
	}
	p.send(0, 7, "cut", "1", 1)

	p.wantPassed(p.send(1, 6, "spread", "1", 2))
	p.wantHeld(p.send(1, 5, "spread", "1", 1))
	rest := p.send(1, 4, "cut", "1", 2)
	p.wantHeld(rest)
	p.commitPast(last)
	p.wantPassed(rest)
}

func TestClocksThatDisagreeMakeNoTwoPartitionsWaitForEachOther(t *testing.T) {
	t.Parallel()
	p := newTopic(t, 2)
	a, b := p.send(0, 2, "a", "2", 1), p.send(1, 2, "b", "2", 1)
	p.send(0, 5, "b", "1", 1)
	p.send(1, 5, "a", "1", 1)
	p.wantPassed(a)
	p.wantPassed(b)
}

func TestAPartitionIsNotStalledWhileTheOneThatItWaitsForWaitsForAThird(t *testing.T) {
	t.Parallel()
	p := newTopic(t, 3)
	p.commitPast(p.send(0, 9, "other", "1", 1))
	p.send(0, 8, "notice", "1", 1)
	second := p.send(1, 7, "rules", "1", 1)
	p.send(1, 6, "notice", "2", 1)

	result := p.startWaiting(p.send(2, 5, "rules", "2", 1))
	p.commitPast(second)
	fixture.Must(t, <-result)
}

func TestATopicThatIsMadeAnewHoldsNothingUp(t *testing.T) {
	t.Parallel()
	for _, partitions := range []int{2, 3} {
		t.Run(fmt.Sprint(partitions, " partitions"), func(t *testing.T) {
			t.Parallel()
			p := newTopic(t, 3)
			p.commitPast(p.send(0, 9, "other", "1", 1))
			p.send(0, 8, "notice", "1", 1)
			second := p.send(1, 7, "notice", "2", 1)
			result := p.startWaiting(second)

			_, err := p.Admin.DeleteTopic(t.Context(), p.Config.Topics.Pages)
			fixture.Must(t, err)
			kafkatest.Eventually(t, "the new topic", func() bool {
				_, err := p.Admin.CreateTopic(t.Context(), int32(partitions), 1, nil, p.Config.Topics.Pages)
				return err == nil
			})
			fixture.Must(t, <-result)
			p.wantPassed(second)
		})
	}
}
