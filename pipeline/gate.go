package pipeline

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/semaphore"

	"regstream/internal/guard"
	"regstream/internal/retry"
	"regstream/schemas"
)

// gate admits inputs by their bytes. Its semaphore is first come, first served, and a partition waits for one input
// at a time, so partitions take turns.
type gate struct {
	run      *run
	admitted chan *job
	room     *semaphore.Weighted
	size     int64

	mutex sync.Mutex
	next  map[lane]uint64
}

// lane is a stream of inputs whose order is kept.
type lane struct {
	topic     string
	partition int
}

func (j *job) lane() lane { return lane{j.Topic, j.Partition} }

// jobOverhead is counted for every input, so that tiny ones can't be admitted without limit.
const jobOverhead = 1 << 10

func (r *run) newGate() *gate {
	// A few batches' worth for each worker. More would only lengthen the wait of a page behind a backlog, and the
	// drain at shutdown.
	info := r.model.Info()
	each := max(48<<10, 64*info.BatchTokens)
	if info.Device != "cpu" { // a padded batch is full only if there are enough windows of like length
		each *= 6
	}
	size := int64(cmp.Or(int(r.config.Limits.InFlightBytes), info.Workers*each))
	return &gate{
		run:      r,
		admitted: make(chan *job, queueLength),
		room:     semaphore.NewWeighted(size),
		size:     size,
		next:     map[lane]uint64{},
	}
}

func (g *gate) submit(ctx context.Context, input Input) error {
	r := g.run
	j := &job{Output: Output{Input: input}, submitted: ctx}
	ctx, cancel := context.WithCancel(ctx)
	unwatch := context.AfterFunc(r.failed, cancel)
	j.Context, j.span = r.startPage(ctx, input)

	weight := min(input.bytes(), g.size) // what is larger than the gate goes through alone
	waiting, end := r.startStage(j.Context, "admit")
	if input.Page == nil {
		j.note(r.awaitSchema(waiting, schemas.Framed(input.Value, input.Headers)))
	}
	err := g.room.Acquire(ctx, weight)
	end(err)
	if err != nil {
		endSpan(j.span, err)
		unwatch()
		cancel()
		return err
	}
	j.release = func() {
		g.room.Release(weight)
		unwatch()
		cancel()
	}

	g.mutex.Lock()
	j.sequence = g.next[j.lane()]
	g.next[j.lane()]++
	g.mutex.Unlock()
	g.admitted <- j
	return nil
}

// awaitSchema fetches a record's schema before the record takes any room or worker, so that a registry that is down
// holds up only the partitions that need it.
func (r *run) awaitSchema(ctx context.Context, value []byte) error {
	return retry.Do(ctx, r.log, "read a writer's schema", func() error {
		_, err := guard.Recovering(ctx, "decode", func(ctx context.Context) (struct{}, error) {
			return struct{}{}, r.decoder.Prefetch(ctx, value)
		})
		if c := guard.AsCrash(err); c != nil { // in parsing the schema
			err = &schemas.RecordError{Reason: schemas.ReasonUnknownSchema, Message: c.Message}
		}
		if _, ok := errors.AsType[*schemas.RecordError](err); ok {
			return retry.Permanent(err)
		}
		return err
	})
}

func (in *Input) bytes() int64 {
	size := jobOverhead + len(in.Key) + len(in.Value)
	for _, header := range in.Headers {
		size += len(header.Key) + len(header.Value)
	}
	if in.Page != nil {
		size += len(in.Page.Text)
	}
	return int64(size)
}
