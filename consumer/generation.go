package consumer

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/segmentio/kafka-go"
	"golang.org/x/sync/errgroup"

	"regstream/internal/retry"
)

const (
	commitInterval = 250 * time.Millisecond
	// While the pipeline is full nothing is fetched, so the end offsets need asking for.
	lagInterval = 5 * time.Second
)

// generation is this member's work between two rebalances. Its commits carry the generation's id, so the broker
// refuses any that come after the partitions have moved on.
type generation struct {
	*Group
	lease      *kafka.Generation
	partitions []*partition
	commits    retry.Outage

	outstanding atomic.Int64  // records handed out and not yet done
	settled     chan struct{} // signalled when one is done
}

type partition struct {
	id        int
	start     int64
	watermark watermark
	committed int64 // owned by whoever commits

	transaction *Transaction // nil unless the member commits in transactions
	isBehind    atomic.Bool  // records wait to be handed out
}

func (g *Group) newGeneration(lease *kafka.Generation) *generation {
	gen := &generation{Group: g, lease: lease, settled: make(chan struct{}, 1)}
	for _, a := range lease.Assignments[g.topic] {
		gen.partitions = append(gen.partitions, &partition{
			id:        a.ID,
			start:     a.Offset,
			committed: a.Offset,
			watermark: watermark{position: a.Offset},
		})
	}
	return gen
}

// run returns when the generation has ended, or when ctx has and the drain is over.
func (g *generation) run(ctx context.Context, own Owner) error {
	// work outlives ctx, so that records in flight can finish during a drain.
	work, revoke := context.WithCancel(context.WithoutCancel(ctx))
	defer revoke()
	finished := make(chan struct{})
	defer close(finished)
	earliestJoin := time.Now().Add(joinInterval)
	defer func() { retry.Sleep(ctx, time.Until(earliestJoin)) }()
	// kafka-go keeps the heartbeat going, and holds the next join back, until this function returns.
	g.lease.Start(func(lease context.Context) {
		select {
		case <-lease.Done():
			revoke()
			<-finished
		case <-finished:
		}
	})
	if g.producer != nil {
		began, err := g.beginTransactions(ctx, work, revoke)
		if !began {
			return err
		}
	}
	assigned := g.tracker.assign(g.partitions)
	g.log.Info("partitions assigned", "group", g.config.Group, "generation", g.lease.ID, "partitions", assigned)
	defer g.tracker.revoke()

	var upkeep sync.WaitGroup
	upkeep.Go(func() { g.keepCommitting(work) })
	upkeep.Go(func() { every(work, lagInterval, func() { g.measureLag(work) }) })
	upkeep.Go(func() {
		every(work, watchInterval, func() {
			if g.topicChanged(work) {
				revoke()
			}
		})
	})

	readers, fetching := errgroup.WithContext(work)
	fetching, stopFetching := context.WithCancel(fetching)
	defer stopFetching()
	defer context.AfterFunc(ctx, stopFetching)()
	var owners errgroup.Group
	for _, p := range g.partitions {
		work := context.WithValue(work, transactionKey{}, p.transaction)
		handle, run := own(work, p.id)
		if run != nil {
			owners.Go(func() error {
				if err := run(); err != nil && work.Err() == nil {
					revoke()
					return err
				}
				return nil
			})
		}
		readers.Go(func() error {
			err := g.read(fetching, work, p, handle)
			if fetching.Err() == nil && work.Err() == nil {
				return err
			}
			return nil
		})
	}
	<-fetching.Done()

	deadline := time.AfterFunc(g.config.DrainTimeout, revoke)
	defer deadline.Stop()
	err := readers.Wait()
	g.drain(work, ctx.Err() != nil)
	revoke()
	upkeep.Wait()
	err = cmp.Or(err, owners.Wait())
	g.commitLast()
	return err
}

// keepCommitting commits what is finished, until ctx ends.
func (g *generation) keepCommitting(ctx context.Context) {
	if g.producer == nil {
		every(ctx, commitInterval, g.commit)
		return
	}
	g.forEachTransaction((*Transaction).keepCommitting)
}

func (g *generation) commitLast() {
	if g.producer == nil {
		g.commit()
		return
	}
	g.forEachTransaction((*Transaction).close)
}

// read hands out a partition's records until it is stopped or handle fails. It always returns an error.
func (g *generation) read(fetching, work context.Context, p *partition, handle Handler) error {
	c := cursor{cluster: g.cluster, log: g.log, topic: g.topic, partition: p.id, offset: p.start, waitIfDenied: true}
	c.moved = func(from, to int64) {
		p.watermark.skipTo(to)
		g.tracker.rewound(p.id, from, to)
	}
	for {
		batch, err := c.next(fetching)
		if err != nil {
			return err
		}
		g.tracker.reached(p.id, batch.end, batch.undecided)
		p.isBehind.Store(true)
		for _, record := range batch.records {
			if err := fetching.Err(); err != nil {
				return err
			}
			if record.Value == nil {
				continue
			}
			if err := g.hand(work, p, record, handle); err != nil {
				return err
			}
		}
		p.watermark.skipTo(batch.next)
		p.isBehind.Store(batch.next < batch.end)
	}
}

func (g *generation) hand(work context.Context, p *partition, record Record, handle Handler) error {
	finish := p.watermark.start(record.Offset)
	g.outstanding.Add(1)
	done := func(safe bool) {
		if safe {
			finish()
		}
		g.outstanding.Add(-1)
		select {
		case g.settled <- struct{}{}:
		default:
		}
	}
	err := handle(work, record, done)
	if err != nil {
		done(false)
	}
	return err
}

// drain waits for the records that are out. After a revocation it doesn't wait: the whole group is held up meanwhile.
func (g *generation) drain(work context.Context, stopping bool) {
	for g.outstanding.Load() > 0 {
		select {
		case <-g.settled:
		case <-work.Done():
			if stopping {
				g.log.Warn("stopping with records unfinished; they will be read again",
					"records", g.outstanding.Load())
			}
			return
		}
	}
}

func (g *generation) commit() {
	offsets := map[int]int64{}
	for _, p := range g.partitions {
		if offset := p.watermark.committable(); offset != p.committed {
			offsets[p.id] = offset
		}
	}
	if len(offsets) == 0 {
		return
	}
	if err := g.lease.CommitOffsets(map[string]map[int]int64{g.topic: offsets}); err != nil {
		// The next tick tries again. At worst, the next owner repeats some work.
		g.commits.Failed(context.Background(), g.log, "commit", err)
		return
	}
	g.commits = retry.Outage{}
	for _, p := range g.partitions {
		if offset, ok := offsets[p.id]; ok {
			p.committed = offset
			g.tracker.committed(p.id, offset)
		}
	}
}

func (g *generation) measureLag(ctx context.Context) {
	for _, p := range g.partitions {
		if bounds, err := g.cluster.Bounds(ctx, g.topic, p.id); err == nil {
			g.tracker.grew(p.id, bounds.End)
		}
	}
}

// every calls do after each interval, until ctx ends.
func every(ctx context.Context, interval time.Duration, do func()) {
	ticks := time.Tick(interval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			do()
		}
	}
}
