package consumer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"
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

// Scan reads a topic with no group and no commits.
type Scan struct {
	Config config.Config
	Log    *slog.Logger
	Topic  string
	Range  Range
	// Idle, if positive, ends the scan once no record has come for that long and the brokers confirm that none is
	// waiting. If they can't be asked, the scan fails.
	Idle time.Duration
}

// ErrNoTopic is the brokers' answer that a topic does not exist.
var ErrNoTopic = errors.New("no such topic")

var errIdle = errors.New("idle")

// Run calls visit for one record at a time, tombstones included, in order within each partition, until visit fails,
// ctx ends or the scan does. For a topic that does not exist, the error wraps [ErrNoTopic].
func (s Scan) Run(ctx context.Context, visit func(Record) error) error {
	c, err := cluster.New(s.Config, s.Log)
	if err != nil {
		return err
	}
	defer c.Close()
	bounds, err := s.bounds(ctx, c)
	if err != nil {
		return err
	}
	state := &scanning{positions: make([]int64, len(bounds)), last: time.Now()}
	readers, ctx := errgroup.WithContext(ctx)
	for partition, b := range bounds {
		from, to := b.Start, int64(math.MaxInt64)
		switch s.Range {
		case Stored:
			to = b.End
		case New:
			from = b.End
		}
		state.positions[partition] = from
		readers.Go(func() error {
			return state.read(ctx, cursor{cluster: c, log: s.Log, topic: s.Topic, partition: partition, offset: from}, to, visit)
		})
	}
	if s.Idle > 0 {
		readers.Go(func() error { return s.awaitIdle(ctx, c, state) })
	}
	if err := readers.Wait(); !errors.Is(err, errIdle) {
		return err
	}
	return nil
}

// scanning is how far a scan has got. Its mutex is held during visits, so a slow visitor never passes for idleness.
type scanning struct {
	mutex     sync.Mutex
	positions []int64
	last      time.Time // of the last visit
}

func (s *scanning) read(ctx context.Context, c cursor, end int64, visit func(Record) error) error {
	for c.offset < end {
		batch, err := c.next(ctx)
		s.mutex.Lock()
		for i := 0; err == nil && i < len(batch.records) && batch.records[i].Offset < end; i++ {
			err = visit(batch.records[i])
			s.last = time.Now()
		}
		s.positions[c.partition] = c.offset
		s.mutex.Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

// quiet is how long ago the last visit was, or 0 if a partition has records before its end that are still unread.
func (s *scanning) quiet(bounds []cluster.Bounds) time.Duration {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for partition, b := range bounds {
		if partition < len(s.positions) && s.positions[partition] < b.End {
			return 0
		}
	}
	return time.Since(s.last)
}

func (s Scan) awaitIdle(ctx context.Context, c *cluster.Cluster, state *scanning) error {
	for ctx.Err() == nil {
		retry.Sleep(ctx, s.Idle-state.quiet(nil))
		bounds, err := s.bounds(ctx, c)
		if err != nil {
			return err
		}
		if state.quiet(bounds) >= s.Idle {
			return errIdle
		}
		retry.Sleep(ctx, 10*time.Millisecond)
	}
	return ctx.Err()
}

func (s Scan) bounds(ctx context.Context, c *cluster.Cluster) ([]cluster.Bounds, error) {
	ctx, cancel := cluster.WithPatience(ctx, s.Config)
	defer cancel()
	var partitions int
	err := retry.Do(ctx, s.Log, "find the partitions of "+s.Topic, func() (err error) {
		if partitions, err = c.Partitions(ctx, s.Topic); errors.Is(err, kafka.UnknownTopicOrPartition) {
			return retry.Permanent(fmt.Errorf("%s: %w", s.Topic, ErrNoTopic))
		} else if err != nil {
			c.Close() // to try another broker
		}
		return err
	})
	bounds := make([]cluster.Bounds, partitions)
	for i := 0; err == nil && i < partitions; i++ {
		err = retry.Do(ctx, s.Log, fmt.Sprintf("list the offsets of %s partition %d", s.Topic, i), func() (err error) {
			bounds[i], err = c.Bounds(ctx, s.Topic, i)
			return err
		})
	}
	return bounds, err
}
