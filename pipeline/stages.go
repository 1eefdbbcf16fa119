package pipeline

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/trace"

	"regstream/internal/guard"
	"regstream/internal/page/annotate/heading"
	"regstream/internal/page/identifier"
	"regstream/internal/telemetry/tracing"
	"regstream/schemas"
)

func (r *run) decode(j *job) {
	r.step(j, "decode", func(ctx context.Context) error {
		if j.Page == nil {
			var err error
			j.Page, err = r.readPage(ctx, schemas.Framed(j.Value, j.Headers))
			if err != nil {
				return err
			}
		}
		if err := j.Page.Validate(int(r.config.Limits.PageBytes)); err != nil {
			return err
		}
		j.span.SetAttributes(tracing.Page(j.Page)...)
		return nil
	})
}

// readPage gives as much of a bad record's page as could be read, for its dead letter.
func (r *run) readPage(ctx context.Context, value []byte) (*schemas.Page, error) {
	page, err := guard.Run(ctx, r.stageLimit(), "decode", func(ctx context.Context) (*schemas.Page, error) {
		page := new(schemas.Page)
		return page, r.decoder.DecodeInto(ctx, value, page)
	})
	if _, bad := errors.AsType[*schemas.RecordError](err); err != nil && !bad {
		return nil, err
	}
	return page, err
}

func (r *run) tokenize(j *job) {
	r.step(j, "tokenize", func(ctx context.Context) (err error) {
		j.plan, err = r.plan(ctx, j.content, j.text)
		if err != nil {
			return err
		}
		trace.SpanFromContext(ctx).SetAttributes(tokensKey.Int(j.plan.Tokens), windowsKey.Int(len(j.plan.Windows)))
		return nil
	})
}

func (r *run) plan(ctx context.Context, page *schemas.Page, text []rune) (identifier.Plan, error) {
	return guard.Run(ctx, r.stageLimit(), "tokenize", func(context.Context) (identifier.Plan, error) {
		return r.finder.Plan(page, text)
	})
}

// segment runs the small models of an identifier that has any.
func (r *run) segment(j *job) {
	if j.plan.Steps != nil {
		r.step(j, "segment", func(ctx context.Context) error { return r.runSteps(ctx, j.plan) })
	}
}

// runSteps gives each step its own time limit, as each batch has, so that a long page is no fault.
func (r *run) runSteps(ctx context.Context, plan identifier.Plan) error {
	if plan.Steps == nil {
		return nil
	}
	for step := range plan.Steps {
		if err := r.guarded(ctx, "segment", step); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) postProcess(j *job) {
	r.step(j, "post-process", func(ctx context.Context) error {
		found, err := r.finishPlan(ctx, j.plan)
		if err != nil {
			return err
		}
		j.lines = found.Lines
		j.Result = r.finder.Result(j.content, j.text, found)
		return nil
	})
	j.plan = identifier.Plan{}
}

func (r *run) finishPlan(ctx context.Context, plan identifier.Plan) (identifier.Found, error) {
	return guard.Run(ctx, r.stageLimit(), "post-process", func(context.Context) (identifier.Found, error) {
		return plan.Finish(), nil
	})
}

// waitingPages is how many pages may wait for the annotators' batches, besides those that the cores work on.
const waitingPages = 128

func (r *run) annotateWorkers() int {
	if r.annotator.Batches() {
		return r.workers + waitingPages
	}
	return r.workers
}

func (r *run) annotate(j *job) {
	if len(r.annotator.Chosen()) == 0 {
		return
	}
	r.step(j, "annotate", func(ctx context.Context) (err error) {
		j.Result, err = r.annotated(ctx, *j.Result, j.text, j.lines)
		return err
	})
}

func (r *run) annotated(
	ctx context.Context, result schemas.PageResult, text []rune, lines []heading.Line,
) (*schemas.PageResult, error) {
	return guard.Run(ctx, r.stageLimit(), "annotate", func(ctx context.Context) (*schemas.PageResult, error) {
		return r.annotator.Page(ctx, result, text, lines)
	})
}

func (r *run) stageLimit() guard.Limit {
	return guard.Limit{Timeout: r.config.Limits.StageTimeout, Setting: "limits.stage_timeout"}
}
