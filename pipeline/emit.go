package pipeline

import (
	"context"
	"sync/atomic"
	"time"
)

// emit writes finished jobs, each partition in its order. One write is in flight at a time, which keeps that order
// through retries. What finishes meanwhile goes into the next, so writes grow with load and none waits on a timer.
func (r *run) emit(in <-chan *job, sink Sink) {
	r.metrics.watchQueue("emit", func() int { return len(in) })
	type slot struct {
		lane     lane
		sequence uint64
	}
	early, next := map[slot]*job{}, map[lane]uint64{}
	var ready []*job
	for j := range in {
		l := j.lane()
		early[slot{l, j.sequence}] = j
		for s := (slot{l, next[l]}); early[s] != nil; s.sequence++ {
			ready = append(ready, early[s])
			delete(early, s)
			next[l]++
		}
		if len(in) == 0 || len(ready) >= queueLength {
			r.write(ready, sink)
			ready = nil
		}
	}
}

func (r *run) write(jobs []*job, sink Sink) {
	var wanted []*job
	var outputs []*Output
	for _, j := range jobs {
		if j.submitted.Err() != nil || r.failed.Err() != nil {
			r.finish(j, context.Canceled)
			continue
		}
		wanted = append(wanted, j)
		outputs = append(outputs, &j.Output)
	}
	if len(wanted) == 0 {
		return
	}

	// The write goes on while any of its pages is still wanted.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var gone atomic.Int64
	for _, j := range wanted {
		context.AfterFunc(j.Context, func() {
			if gone.Add(1) == int64(len(wanted)) {
				cancel()
			}
		})
	}
	start := time.Now()
	err := sink(ctx, outputs)
	if err != nil && ctx.Err() == nil {
		r.fail(err)
	}
	for _, j := range wanted {
		if err == nil {
			r.metrics.written(j, time.Since(start))
		}
		r.finish(j, err)
	}
}

// finish ends a job. err is nil if its output was written.
func (r *run) finish(j *job, err error) {
	if err == nil && j.Fault != nil {
		endSpan(j.span, j.Fault)
	} else {
		endSpan(j.span, err)
	}
	if j.Done != nil {
		j.Done(err == nil)
	}
	j.release()
}
