package assemble

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"regstream/internal/document/revision"
	"regstream/internal/guard"
	"regstream/internal/retry"
	"regstream/internal/telemetry/tracing"
	"regstream/schemas"
)

// compute makes the next revision. If it fails while the models work on harmless text, the document is to blame, and
// the error is a *schemas.RecordError. Any other error stops the process, and the next owner finds the plan.
func (o *owner) compute(
	ctx context.Context, previous *snapshot, pages []*schemas.PageResult,
) (r *revision.Revision, err error) {
	ctx, span := o.tracer.Start(ctx, "compare")
	defer func() { tracing.End(span, err) }()
	stop := o.keepProgressing(ctx)
	defer stop()

	before := &revision.Revision{
		Document: previous.Document, Version: previous.Version, Reading: revision.ReadingOf(previous.Pages),
	}
	limit := guard.Limit{Timeout: o.config.Assemble.Timeout, Setting: "assemble.timeout"}
	modelsWork := true
	for try := 1; ; try++ {
		r, err = guard.Run(ctx, limit, "assemble", func(ctx context.Context) (*revision.Revision, error) {
			return revision.Next(ctx, before, pages, o.judge)
		})
		if err == nil || ctx.Err() != nil {
			return r, err
		}
		modelsWork = modelsWork && o.tryModels(ctx) == nil
		crash := guard.AsCrash(err)
		switch {
		case crash == nil && try < retry.ModelTries:
			retry.PauseForModel(ctx, try)
		case !modelsWork:
			return nil, fmt.Errorf("run the models: %w", err)
		case crash != nil:
			o.log.ErrorContext(ctx, "the document tier failed", "error", crash, "stack", crash.Stack)
			return nil, &schemas.RecordError{Reason: crash.Reason, Message: crash.Message}
		default:
			message := fmt.Sprintf("a model fails on this document only: %.500v", err)
			return nil, &schemas.RecordError{Reason: schemas.ReasonModelError, Message: message}
		}
	}
}

// tryModels asks of a harmless text all that a revision asks of the models.
func (o *owner) tryModels(ctx context.Context) error {
	// The text is new each time, so that no cache answers for a broken model.
	harmless := fmt.Sprintf("A firm must keep its records for five years, as Article %d requires.", rand.Uint64())
	limit := guard.Limit{Timeout: o.config.Limits.StageTimeout, Setting: "limits.stage_timeout"}
	_, err := guard.Run(ctx, limit, "assemble", func(ctx context.Context) (schemas.Annotations, error) {
		if _, err := o.judge.Label(ctx, harmless, ""); err != nil {
			return schemas.Annotations{}, err
		}
		return o.judge.Annotate(ctx, harmless, schemas.Metadata{})
	})
	return err
}

// keepProgressing keeps the partition from counting as stalled until stop is called. Otherwise a probe could restart
// the process before assemble.timeout, and the same document would stall it again.
func (o *owner) keepProgressing(ctx context.Context) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	go func() {
		for ; ctx.Err() == nil; retry.Sleep(ctx, time.Second) {
			o.noteProgress()
		}
	}()
	return stop
}
