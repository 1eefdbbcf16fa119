package consumer

import (
	"context"
	"fmt"
	"log/slog"
	"sync"

	"golang.org/x/sync/errgroup"

	"regstream/config"
	"regstream/internal/cluster"
	"regstream/internal/retry"
)

// Range says which of a topic's records a [Scan] reads.
type Range int

const (
	// Stored is the records that are there when the scan starts.
	Stored Range = iota
	// New is the records that arrive after it starts.
	New
	// All is both.
	All
)

// Scan reads a topic with no group and no commits. It calls visit for one record at a time, tombstones included, in
// order within each partition, until visit fails, ctx ends or the range does. For a topic that does not exist, the
// error wraps kafka.UnknownTopicOrPartition.
func Scan(ctx context.Context, cfg config.Config, topic string, what Range, log *slog.Logger, visit func(Record) error) error {
	c, err := cluster.New(cfg, log)
	if err != nil {
		return err
	}
	defer c.Close()
	bounds, err := allBounds(ctx, c, cfg, topic, log)
	if err != nil {
		return err
	}
	var one sync.Mutex
	readers, ctx := errgroup.WithContext(ctx)
	for partition, b := range bounds {
		cursor := cursor{cluster: c, log: log, topic: topic, partition: partition, offset: b.Start}
		if what == New {
			cursor.offset = b.End
		}
		wanted := func(offset int64) bool { return what != Stored || offset < b.End }
		readers.Go(func() error {
			for wanted(cursor.offset) {
				batch, err := cursor.next(ctx)
				one.Lock()
				for i := 0; err == nil && i < len(batch.records) && wanted(batch.records[i].Offset); i++ {
					err = visit(batch.records[i])
				}
				one.Unlock()
				if err != nil {
					return err
				}
			}
			return nil
		})
	}
	return readers.Wait()
}

func allBounds(ctx context.Context, c *cluster.Cluster, cfg config.Config, topic string, log *slog.Logger) ([]cluster.Bounds, error) {
	ctx, cancel := cluster.WithPatience(ctx, cfg)
	defer cancel()
	partitions, err := c.Partitions(ctx, topic)
	bounds := make([]cluster.Bounds, partitions)
	for i := 0; err == nil && i < partitions; i++ {
		err = retry.Do(ctx, log, fmt.Sprintf("list the offsets of %s partition %d", topic, i), func() (err error) {
			bounds[i], err = c.Bounds(ctx, topic, i)
			return err
		})
	}
	return bounds, err
}
