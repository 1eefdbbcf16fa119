package consumer

import (
	"context"
	"fmt"
	"log/slog"

	"regstream/config"
	"regstream/internal/cluster"
	"regstream/internal/retry"
)

// Reader reads ranges of partitions, with no group. It is safe for concurrent use, and retries until its ctx ends.
type Reader struct {
	cluster *cluster.Cluster
	log     *slog.Logger
}

// NewReader prepares a Reader. It connects on its first read.
func NewReader(cfg config.Config, log *slog.Logger) (*Reader, error) {
	c, err := cluster.New(cfg, log)
	return &Reader{c, log}, err
}

// Close drops the connections.
func (r *Reader) Close() { r.cluster.Close() }

// Bounds gives a partition's first offset, and the one after its last.
func (r *Reader) Bounds(ctx context.Context, topic string, partition int) (start, end int64, err error) {
	var bounds cluster.Bounds
	err = retry.Do(ctx, r.log, fmt.Sprintf("list the offsets of %s partition %d", topic, partition), func() (err error) {
		bounds, err = r.cluster.Bounds(ctx, topic, partition)
		return err
	})
	return bounds.Start, bounds.End, err
}

// Read visits the records from one offset up to another, which must not be past the end. Tombstones are included.
func (r *Reader) Read(ctx context.Context, topic string, partition int, from, to int64, visit func(Record) error) error {
	c := cursor{cluster: r.cluster, log: r.log, topic: topic, partition: partition, offset: from, fetchBytes: heldBytes / 8}
	return (&scanning{positions: make([]int64, partition+1)}).read(ctx, c, to, visit)
}
