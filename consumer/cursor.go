package consumer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/segmentio/kafka-go"

	"regstream/internal/cluster"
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

	fetchBytes int32 // how much to ask for; 0 at first
}

// next fetches until the broker answers or ctx ends. It may find no record.
func (c *cursor) next(ctx context.Context) (result fetched, err error) {
	err = retry.Do(ctx, c.log, fmt.Sprintf("fetch %s partition %d", c.topic, c.partition), func() error {
		if c.offset < 0 {
			if err := c.rewind(ctx); err != nil {
				return err
			}
		}
		var err error
		if result, err = fetchCommitted(ctx, c.cluster, c.topic, c.partition, c.offset, max(c.fetchBytes, leastFetch)); errors.Is(err, kafka.OffsetOutOfRange) {
			return errors.Join(err, c.rewind(ctx))
		}
		return err
	})
	if err == nil {
		c.offset = result.next
		// The limit is on compressed bytes, so it follows what they turn out to hold.
		if result.bytes >= heldBytes {
			c.fetchBytes /= 2
		} else {
			c.fetchBytes = min(2*max(c.fetchBytes, leastFetch), heldBytes)
		}
	}
	return result, err
}

// rewind moves a cursor that is outside the partition to its start.
func (c *cursor) rewind(ctx context.Context) error {
	bounds, err := c.cluster.Bounds(ctx, c.topic, c.partition)
	if err != nil {
		return err
	}
	where := []any{"topic", c.topic, "partition", c.partition, "offset", c.offset, "resuming_at", bounds.Start}
	switch {
	case c.offset < 0 && bounds.Start > 0:
		c.log.Warn("the group has no committed offset, and the partition's oldest records are gone: if the group is not new, some may be lost", where...)
	case c.offset < 0:
	case c.offset < bounds.Start:
		c.log.Error("records expired before they were read, and are lost", append(where, "expired", bounds.Start-c.offset)...)
	case c.offset > bounds.End:
		c.log.Error("the offset is past the partition's end, so the topic was recreated or truncated; reading it again", where...)
	default:
		return nil // a new leader was briefly behind
	}
	if c.moved != nil {
		c.moved(c.offset, bounds.Start)
	}
	c.offset = bounds.Start
	return nil
}
