package pipeline

import (
	"context"
	"fmt"
	"time"

	"regstream/internal/retry"
	"regstream/schemas"
)

// A model that reports errors, as a GPU out of memory does, gets this many tries at a page, over about six seconds.
// Then the process stops with the page uncommitted, since some CUDA errors clear only with a restart.
const modelTries = 6

// retryAlone runs a page that had a setback through all the stages again, with no batch-mates.
func (r *run) retryAlone(j *job) {
	for try := 1; j.setback != nil && j.Context.Err() == nil; try++ {
		first := j.setback
		stack := ""
		if c := asCrash(first); c != nil {
			stack = c.stack
		}
		r.log.WarnContext(j.Context, "retrying a page alone", "partition", j.Partition, "offset", j.Offset, "error", first, "stack", stack)
		r.metrics.retries.Add(j.Context, 1)
		j.setback = nil
		r.decode(j)
		r.tokenize(j)
		r.step(j, "infer", func(ctx context.Context) error { return r.inferAlone(ctx, j) })
		r.postProcess(j)

		switch second := asCrash(j.setback); {
		case j.setback == nil || j.Context.Err() != nil:
		case second != nil && asCrash(first) != nil:
			j.Fault, j.setback = &schemas.RecordError{Reason: second.reason, Message: second.message + ", and again alone"}, nil
		case try >= modelTries:
			r.fail(fmt.Errorf("run the model: %w", j.setback))
			return
		default:
			retry.Sleep(j.Context, 100*time.Millisecond<<try)
		}
	}
}

func (r *run) inferAlone(ctx context.Context, j *job) error {
	for i := range j.tokens.Windows {
		if err := r.infer(ctx, j.tokens.Windows[i:i+1]); err != nil {
			return err
		}
	}
	return nil
}
