package pipeline

import (
	"context"
	"fmt"

	"regstream/internal/guard"
	"regstream/internal/retry"
	"regstream/schemas"
)

// retryAlone runs a page that had a setback through the stages again, with no batch-mates. The page is blamed only if
// it keeps failing while every model works on other text. If one doesn't, the process stops with the page
// uncommitted, since a hung device and some CUDA errors clear only with a restart.
func (r *run) retryAlone(j *job) {
	modelWorks := true
	for try := 1; j.setback != nil && j.Context.Err() == nil; try++ {
		first := j.setback
		longest := r.again(j)
		if j.setback == nil || j.Context.Err() != nil {
			return
		}
		canary := r.canary(j.Context, longest)
		modelWorks = modelWorks && canary == nil
		crash := guard.AsCrash(j.setback)
		switch {
		case j.Context.Err() != nil:
		case crash != nil && guard.AsCrash(first) != nil && canary == nil:
			j.blame(crash.Reason, crash.Message+", and again alone")
		case try >= retry.ModelTries && modelWorks:
			j.blame(schemas.ReasonModelError, fmt.Sprintf("the model fails on this page only: %.500v", j.setback))
		case try >= retry.ModelTries || (guard.AsCrash(canary) != nil && try > 1):
			r.fail(fmt.Errorf("run the model: %w", j.setback))
			return
		default:
			retry.PauseForModel(j.Context, try)
		}
	}
}

// blame makes a job's setback its page's fault.
func (j *job) blame(reason, message string) {
	j.Fault = &schemas.RecordError{Reason: reason, Message: message}
	j.setback = nil
}

// again runs the stages once more, and returns the length of the page's longest window if it got that far.
func (r *run) again(j *job) (longest int) {
	stack := ""
	if c := guard.AsCrash(j.setback); c != nil {
		stack = c.Stack
	}
	r.log.WarnContext(j.Context, "retrying a page alone",
		"partition", j.Partition, "offset", j.Offset, "error", j.setback, "stack", stack)
	r.metrics.retries.Add(j.Context, 1)
	j.setback = nil
	r.decode(j)
	r.recall(j)
	r.tokenize(j)
	r.segment(j)
	r.step(j, "infer", func(ctx context.Context) error {
		for i, window := range j.plan.Windows {
			longest = max(longest, window.Len())
			if err := r.infer(ctx, j.plan.Windows[i:i+1]); err != nil {
				return err
			}
		}
		return nil
	})
	r.postProcess(j)
	r.annotate(j)
	return longest
}
