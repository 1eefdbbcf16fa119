package pipeline

import (
	"context"
	"fmt"
	"strings"
	"time"

	"regstream/internal/identifier"
	"regstream/internal/retry"
	"regstream/schemas"
)

// A model that reports errors, as a GPU out of memory does, gets this many tries at a page, over about six seconds.
const modelTries = 6

// retryAlone runs a page that had a setback through the stages again, with no batch-mates. The page is blamed only if
// it keeps failing while the model works on other text. If the model doesn't, the process stops with the page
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
		switch second := asCrash(j.setback); {
		case j.Context.Err() != nil:
		case second != nil && asCrash(first) != nil && canary == nil:
			j.Fault, j.setback = &schemas.RecordError{Reason: second.reason, Message: second.message + ", and again alone"}, nil
		case try >= modelTries && modelWorks:
			j.Fault, j.setback = &schemas.RecordError{Reason: schemas.ReasonModelError, Message: fmt.Sprintf("the model fails on this page only: %.500v", j.setback)}, nil
		case try >= modelTries || (asCrash(canary) != nil && try > 1):
			r.fail(fmt.Errorf("run the model: %w", j.setback))
			return
		default:
			retry.Sleep(j.Context, 100*time.Millisecond<<try)
		}
	}
}

// again runs the stages once more, and returns the length of the page's longest window if it got that far.
func (r *run) again(j *job) (longest int) {
	stack := ""
	if c := asCrash(j.setback); c != nil {
		stack = c.stack
	}
	r.log.WarnContext(j.Context, "retrying a page alone", "partition", j.Partition, "offset", j.Offset, "error", j.setback, "stack", stack)
	r.metrics.retries.Add(j.Context, 1)
	j.setback = nil
	r.decode(j)
	r.tokenize(j)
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

// canary runs harmless text of about so many tokens, which takes the time and memory of a window that long.
func (r *run) canary(ctx context.Context, tokens int) error {
	page := &schemas.Page{Text: "a" + strings.Repeat(" a", max(0, tokens-3))} // and two special ones
	plan, err := guard(ctx, r.config.Limits.StageTimeout, "tokenize", func(ctx context.Context) (identifier.Plan, error) {
		return r.finder.Plan(ctx, page)
	})
	if err == nil {
		err = r.infer(ctx, plan.Windows)
	}
	if err == nil {
		_, err = guard(ctx, r.config.Limits.StageTimeout, "post-process", plan.Finish)
	}
	return err
}
