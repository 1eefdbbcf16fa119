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
	"regstream/internal/kafka/cluster"
	"regstream/internal/retry"
)

// Range says which of a topic's records a [Scan] reads.
type Range int

const (
	// Stored is the records that are there when the scan starts. It waits for the transactions that are open then.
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

var (
	errIdle      = errors.New("idle")
	errUndecided = errors.New("a writer's transaction is still open")
)

// Run calls visit for one record at a time, tombstones included, in order within each partition, until visit fails,
// ctx ends or the scan does. For a topic that does not exist, the error wraps [ErrNoTopic]. It fails at once for want
// of an ACL. Unless the range is [Stored], partitions that are added meanwhile are read from their start.
func (s Scan) Run(ctx context.Context, visit func(Record) error) error {
	c, err := cluster.New(s.Config, s.Log)
	if err != nil {
		return err
	}
	defer c.Close()
	return s.RunOn(ctx, c, visit)
}

// RunOn is Run on connections that are shared. Only regstream's own commands can call it.
func (s Scan) RunOn(ctx context.Context, c *cluster.Cluster, visit func(Record) error) error {
	bounds, err := s.bounds(ctx, c)
	if err != nil {
		return err
	}
	state := newScanProgress()
	readers, ctx := errgroup.WithContext(ctx)
	start := func(partition int, from, to int64) {
		state.begin(partition, from)
		at := cursor{cluster: c, log: s.Log, topic: s.Topic, partition: partition, offset: from}
		readers.Go(func() error { return state.read(ctx, at, to, visit) })
	}
	for partition, b := range bounds {
		switch s.Range {
		case Stored:
			start(partition, b.Start, b.End)
		case New:
			start(partition, b.End, math.MaxInt64)
		default:
			start(partition, b.Start, math.MaxInt64)
		}
	}
	if s.Range != Stored {
		readers.Go(func() error {
			s.watch(ctx, c, len(bounds), func(added int) { start(added, 0, math.MaxInt64) })
			return nil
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

// watch reports each partition that is added to the known ones, until ctx ends.
func (s Scan) watch(ctx context.Context, c *cluster.Cluster, known int, found func(partition int)) {
	every(ctx, watchInterval, func() {
		count, _ := c.Partitions(ctx, s.Topic) // the readers report an outage
		for ; known < count; known++ {
			found(known)
		}
	})
}

// scanProgress is how far a scan has got. Its mutex is held during visits, so a slow visitor never passes for
// idleness.
type scanProgress struct {
	mutex     sync.Mutex
	positions map[int]int64
	last      time.Time // of the last visit
}

func newScanProgress() *scanProgress {
	return &scanProgress{positions: map[int]int64{}, last: time.Now()}
}

func (s *scanProgress) begin(partition int, offset int64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.positions[partition] = offset
}

func (s *scanProgress) read(ctx context.Context, c cursor, end int64, visit func(Record) error) error {
	var blocked retry.Outage
	for c.offset < end {
		from := c.offset
		batch, err := c.next(ctx)
		if err != nil {
			return err
		}
		if batch.undecided && batch.next == from {
			blocked.Failed(ctx, c.log, fmt.Sprintf("read on in %s partition %d", c.topic, c.partition), errUndecided)
		} else {
			blocked = retry.Outage{}
		}
		if err := s.visitBatch(c.partition, batch, end, visit); err != nil {
			return err
		}
	}
	return nil
}

// visitBatch visits the records of a batch that come before end.
func (s *scanProgress) visitBatch(partition int, batch fetched, end int64, visit func(Record) error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, record := range batch.records {
		if record.Offset >= end {
			break
		}
		if err := visit(record); err != nil {
			return err
		}
		s.last = time.Now()
	}
	s.positions[partition] = batch.next
	return nil
}

// quiet is how long ago the last visit was, or 0 if a partition has records before its end that are still unread.
func (s *scanProgress) quiet(bounds []cluster.Bounds) time.Duration {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for partition, b := range bounds {
		if s.positions[partition] < b.End {
			return 0
		}
	}
	return time.Since(s.last)
}

func (s Scan) awaitIdle(ctx context.Context, c *cluster.Cluster, state *scanProgress) error {
	for ctx.Err() == nil {
		retry.Sleep(ctx, s.Idle-state.quiet(nil))
		bounds, err := s.bounds(ctx, c)
		if err != nil {
			return err
		}
		if state.quiet(bounds) >= s.Idle {
			return errIdle
		}
		retry.Sleep(ctx, 100*time.Millisecond)
	}
	return ctx.Err()
}

func (s Scan) bounds(ctx context.Context, c *cluster.Cluster) ([]cluster.Bounds, error) {
	ctx, cancel := cluster.WithPatience(ctx, s.Config)
	defer cancel()
	var partitions int
	err := retry.Do(ctx, s.Log, "find the partitions of "+s.Topic, func() (err error) {
		partitions, err = c.PartitionsNow(ctx, s.Topic)
		if errors.Is(err, kafka.UnknownTopicOrPartition) {
			return retry.Permanent(fmt.Errorf("%s: %w", s.Topic, ErrNoTopic))
		}
		return failIfDenied(s.Topic, err)
	})
	if err != nil {
		return nil, err
	}
	reader := NewReaderOn(c, s.Log)
	bounds := make([]cluster.Bounds, partitions)
	for i := range bounds {
		start, end, err := reader.Bounds(ctx, s.Topic, i)
		if err != nil {
			return nil, err
		}
		bounds[i] = cluster.Bounds{Start: start, End: end}
	}
	return bounds, nil
}
