package consumer_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/consumer"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/producer"
)

// copiers copy each record of the pages topic to the snippets topic, in transactions.
type copiers struct {
	*kafkatest.Space
	t         *testing.T
	published []string
	written   atomic.Int64
	// stopsHalfway has them write, and never finish the record.
	stopsHalfway atomic.Bool
}

func newCopiers(t *testing.T) *copiers {
	t.Helper()
	c := &copiers{Space: kafkatest.New(t), t: t}
	c.Config.TransactionTimeout = 10 * time.Minute // so that no test passes by waiting it out
	c.Config.DrainTimeout = 10 * time.Millisecond
	c.CreateTopic(c.Config.Topics.Pages, 1)
	c.CreateTopic(c.Config.Topics.Snippets, 1)
	return c
}

func (c *copiers) start() (stop func()) {
	c.t.Helper()
	group, err := consumer.NewGroup(c.Config, c.Config.Topics.Pages, c.Log)
	fixture.Must(c.t, err)
	group.UseTransactions(c.producer())
	return kafkatest.Background(c.t, func(ctx context.Context) error { return group.Run(ctx, c.copy) })
}

func (c *copiers) producer() *producer.Producer {
	c.t.Helper()
	p, err := producer.New(c.Config, c.Log)
	fixture.Must(c.t, err)
	c.t.Cleanup(p.Close)
	return p
}

func (c *copiers) copy(ctx context.Context, r consumer.Record, done func(bool)) error {
	transaction := consumer.TransactionOf(ctx)
	if err := transaction.Write(ctx, []producer.Message{{Topic: c.Config.Topics.Snippets, Value: r.Value}}); err != nil {
		return err
	}
	if !c.stopsHalfway.Load() {
		transaction.Finish(r.Offset)
		done(true)
	}
	c.written.Add(1)
	return nil
}

func (c *copiers) publish(count int) {
	for range count {
		value := fmt.Sprint(len(c.published))
		c.published = append(c.published, value)
		c.Produce(&kgo.Record{Value: []byte(value)})
	}
}

func (c *copiers) copies() (values []string) {
	for _, r := range c.Records(c.Config.Topics.Snippets) {
		values = append(values, string(r.Value))
	}
	return values
}

func (c *copiers) wantEachCopiedOnce() {
	c.t.Helper()
	c.AwaitNoLag()
	if got := c.copies(); !slices.Equal(got, c.published) {
		c.t.Errorf("the copies are %q, want %q", got, c.published)
	}
}

func TestACommitWhoseAcknowledgementIsLostIsNotRepeated(t *testing.T) {
	t.Parallel()
	c := newCopiers(t)
	c.start()
	c.publish(2)
	c.AwaitNoLag()
	c.LoseCommitAcks.Store(1)
	c.publish(3)
	kafkatest.Eventually(t, "the acknowledgement to be lost", func() bool { return c.LoseCommitAcks.Load() == 0 })
	c.publish(2)
	c.wantEachCopiedOnce()
}

func TestAMemberThatIsFencedReadsItsRecordsAgain(t *testing.T) {
	t.Parallel()
	c := newCopiers(t)
	c.start()
	c.publish(1)
	c.AwaitNoLag() // or the commit that is refused could be of where the partition starts, before any write
	c.RefuseCommits.Store(true)
	c.publish(1)
	kafkatest.Eventually(t, "a second write", func() bool { return c.written.Load() > 1 })
	_, err := c.producer().NewTransactor(t.Context(), c.Config.Group+".0", time.Minute)
	fixture.Must(t, err)
	c.RefuseCommits.Store(false)
	c.publish(2)
	c.wantEachCopiedOnce()
	if all := c.UncommittedRecords(c.Config.Topics.Snippets); len(all) <= len(c.published) {
		t.Errorf("%d records were written, want the %d and one that was aborted", len(all), len(c.published))
	}
}

func TestAMemberThatStopsHalfwayAbortsAndTheNextGoesOn(t *testing.T) {
	t.Parallel()
	c := newCopiers(t)
	c.stopsHalfway.Store(true)
	c.publish(1)
	stop := c.start()
	kafkatest.Eventually(t, "a write", func() bool { return c.written.Load() > 0 })
	stop()
	if got := c.copies(); got != nil || c.Committed(0) != 0 {
		t.Errorf("the copies are %q and the commit is %d, want none and 0", got, c.Committed(0))
	}
	c.stopsHalfway.Store(false)
	c.start()
	c.wantEachCopiedOnce()
}

func TestTransactionsCommitPastRecordsThatAreNotHandedOut(t *testing.T) {
	t.Parallel()
	c := newCopiers(t)
	c.start()
	c.publish(1)
	c.AwaitNoLag()
	c.Produce(&kgo.Record{Key: []byte("a tombstone")})
	c.wantEachCopiedOnce()
}
