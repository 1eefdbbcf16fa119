package consumer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"

	"regstream/internal/kafka/cluster"
	"regstream/internal/retry"
)

// cursor reads one partition in order, through broker failures.
type cursor struct {
	cluster   *cluster.Cluster
	log       *slog.Logger
	topic     string
	partition int
	offset    int64 // the next to fetch; negative for the partition's start

	// moved, if not nil, is told when the cursor is put at the partition's start.
	moved func(from, to int64)

	// waitIfDenied has the cursor wait for a missing ACL to be granted, and not fail.
	waitIfDenied bool
	// uncommitted has it read the records of open and aborted transactions too.
	uncommitted bool

	fetchBytes     int32 // how much to ask for; 0 at first
	hasAppendTimes bool  // a batch has had the broker's timestamp
}

// next fetches until the broker answers or ctx ends. It may find no record.
func (c *cursor) next(ctx context.Context) (result fetched, err error) {
	err = retry.Do(ctx, c.log, fmt.Sprintf("fetch %s partition %d", c.topic, c.partition), func() error {
		var err error
		result, err = c.fetch(ctx)
		if c.waitIfDenied {
			return err
		}
		return failIfDenied(c.topic, err)
	})
	if err != nil {
		return result, err
	}
	c.offset = result.next
	// The limit is on compressed bytes, so it follows what they turn out to hold.
	if result.bytes >= heldBytes {
		c.fetchBytes /= 2
	} else {
		c.fetchBytes = min(2*max(c.fetchBytes, leastFetch), heldBytes)
	}
	return result, nil
}

func (c *cursor) fetch(ctx context.Context) (fetched, error) {
	if c.offset < 0 {
		if err := c.rewind(ctx); err != nil {
			return fetched{}, err
		}
	}
	result, err := c.fetchRecords(ctx)
	switch {
	case errors.Is(err, kafka.OffsetOutOfRange):
		err = errors.Join(err, c.rewind(ctx))
	case errors.Is(err, protocol.ErrNoTopic), errors.Is(err, protocol.ErrNoPartition):
		// The cached metadata has no route. A broker can say why, or give one for the next try.
		_, cause := c.cluster.PartitionsNow(ctx, c.topic)
		err = cmp.Or(cause, err)
	}
	return result, err
}

// failIfDenied stops the retries of a read that an ACL forbids.
func failIfDenied(topic string, err error) error {
	if cluster.IsDenied(err) {
		return retry.Permanent(fmt.Errorf("read %s: %w", topic, err))
	}
	return err
}

// rewind moves a cursor that is outside the partition to its start.
func (c *cursor) rewind(ctx context.Context) error {
	bounds, err := c.cluster.Written(ctx, c.topic, c.partition)
	if err != nil {
		return err
	}
	where := []any{"topic", c.topic, "partition", c.partition, "offset", c.offset, "resuming_at", bounds.Start}
	switch {
	case c.offset < 0 && bounds.Start > 0:
		c.log.Warn("the group has no committed offset, and the partition's oldest records are gone: "+
			"if the group is not new, some may be lost", where...)
	case c.offset < 0:
	case c.offset < bounds.Start:
		c.log.Error("records expired before they were read, and are lost",
			append(where, "expired", bounds.Start-c.offset)...)
	case c.offset > bounds.End:
		c.log.Error("the offset is past the partition's end, so the topic was recreated or truncated; "+
			"reading it again", where...)
	default:
		return nil // a new leader was briefly behind
	}
	if c.moved != nil {
		c.moved(c.offset, bounds.Start)
	}
	c.offset = bounds.Start
	return nil
}
