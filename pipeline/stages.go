package pipeline

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"regstream/internal/identifier"
	"regstream/internal/tracing"
	"regstream/schemas"
)

func (r *run) decode(j *job) {
	r.step(j, "decode", func(ctx context.Context) error {
		if j.Page == nil {
			value := j.Value
			page, err := guard(ctx, r.config.Limits.StageTimeout, "decode", func(ctx context.Context) (*schemas.Page, error) {
				page := new(schemas.Page)
				return page, r.decoder.DecodeInto(ctx, value, page)
			})
			if _, ok := errors.AsType[*schemas.RecordError](err); ok || err == nil {
				j.Page = page
			}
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

func (r *run) tokenize(j *job) {
	r.step(j, "tokenize", func(ctx context.Context) error {
		page := j.Page
		plan, err := guard(ctx, r.config.Limits.StageTimeout, "tokenize", func(ctx context.Context) (identifier.Plan, error) {
			plan, err := r.finder.Plan(ctx, page)
			if err != nil && ctx.Err() == nil { // the library caught a panic of its own
				err = &crash{reason: schemas.ReasonPanic, message: err.Error()}
			}
			return plan, err
		})
		if err == nil {
			j.plan = plan
			trace.SpanFromContext(ctx).SetAttributes(tokensKey.Int(plan.Tokens), windowsKey.Int(len(plan.Windows)))
		}
		return err
	})
}

func (r *run) postProcess(j *job) {
	r.step(j, "post-process", func(ctx context.Context) error {
		input := j.Input
		found, err := guard(ctx, r.config.Limits.StageTimeout, "post-process", j.plan.Finish)
		if err == nil {
			j.Result, err = r.finder.Result(input.Page, found)
		}
		if j.lines = found.Lines; err == nil {
			if input.Topic != "" {
				j.Result.SourcePartition, j.Result.SourceOffset = new(input.Partition), new(input.Offset)
			}
			j.span.SetAttributes(attribute.Int("regstream.snippets", len(j.Result.Snippets)), attribute.String("regstream.model", j.Result.Model))
		}
		return err
	})
	j.plan = identifier.Plan{}
}

func (r *run) annotate(j *job) {
	if !r.annotator.Any() {
		return
	}
	r.step(j, "annotate", func(ctx context.Context) (err error) {
		result, lines := *j.Result, j.lines
		j.Result, err = guard(ctx, r.config.Limits.StageTimeout, "annotate", func(ctx context.Context) (*schemas.PageResult, error) {
			return r.annotator.Page(ctx, result, lines)
		})
		return err
	})
}
