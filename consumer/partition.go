package consumer

import (
	"context"
	"fmt"
	"log/slog"

	"regstream/config"
	"regstream/internal/kafka/cluster"
	"regstream/internal/retry"
)

// Reader reads ranges of partitions, with no group. It is safe for concurrent use. It retries until its ctx ends,
// but fails at once for want of an ACL, with an error that wraps kafka.TopicAuthorizationFailed.
type Reader struct {
	cluster *cluster.Cluster
	log     *slog.Logger
}

// NewReader prepares a Reader. It connects on its first read.
func NewReader(cfg config.Config, log *slog.Logger) (*Reader, error) {
	c, err := cluster.New(cfg, log)
	return NewReaderOn(c, log), err
}

// NewReaderOn is NewReader on connections that are shared. Only regstream's own commands can call it.
func NewReaderOn(c *cluster.Cluster, log *slog.Logger) *Reader {
	return &Reader{cluster: c, log: log}
}

// Close drops the connections.
func (r *Reader) Close() { r.cluster.Close() }

// Bounds gives a partition's first offset, and the one after its last. The range includes open transactions, since
// committed records may stand behind them.
func (r *Reader) Bounds(ctx context.Context, topic string, partition int) (start, end int64, err error) {
	var bounds cluster.Bounds
	what := fmt.Sprintf("list the offsets of %s partition %d", topic, partition)
	err = retry.Do(ctx, r.log, what, func() (err error) {
		bounds, err = r.cluster.Written(ctx, topic, partition)
		return failIfDenied(topic, err)
	})
	return bounds.Start, bounds.End, err
}

// Read visits the committed records from one offset up to another, which must not be past the end. Tombstones are
// included. It waits for each open transaction in the range to be committed or aborted.
func (r *Reader) Read(
	ctx context.Context, topic string, partition int, from, to int64, visit func(Record) error,
) error {
	return newScanProgress().read(ctx, r.cursor(topic, partition, from), to, visit)
}

// ReadUncommitted is Read with the records of open and aborted transactions. It is for a writer that reads its own
// records back, and would otherwise wait for itself.
func (r *Reader) ReadUncommitted(
	ctx context.Context, topic string, partition int, from, to int64, visit func(Record) error,
) error {
	c := r.cursor(topic, partition, from)
	c.uncommitted = true
	return newScanProgress().read(ctx, c, to, visit)
}

func (r *Reader) cursor(topic string, partition int, from int64) cursor {
	return cursor{
		cluster: r.cluster, log: r.log, topic: topic, partition: partition, offset: from, fetchBytes: heldBytes / 8,
	}
}
