package pipeline

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"regstream/inference"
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
	r.step(j, "tokenize", func(ctx context.Context) (err error) {
		text := j.Page.Text
		j.tokens, err = guard(ctx, r.config.Limits.StageTimeout, "tokenize", func(context.Context) (*inference.Page, error) {
			page, err := r.model.Tokenize(text)
			if err != nil { // the library caught a panic of its own
				return nil, &crash{reason: schemas.ReasonPanic, message: err.Error()}
			}
			return page, nil
		})
		if err == nil {
			trace.SpanFromContext(ctx).SetAttributes(
				tokensKey.Int(len(j.tokens.Tokens.Start)), windowsKey.Int(len(j.tokens.Windows)))
		}
		return err
	})
}

func (r *run) postProcess(j *job) {
	r.step(j, "post-process", func(ctx context.Context) (err error) {
		input, tokens := j.Input, j.tokens
		j.Result, err = guard(ctx, r.config.Limits.StageTimeout, "post-process", func(context.Context) (*schemas.PageResult, error) {
			return r.finder.result(input, tokens)
		})
		if err == nil {
			j.span.SetAttributes(attribute.Int("regstream.snippets", len(j.Result.Snippets)), attribute.String("regstream.model", j.Result.Model))
		}
		return err
	})
	j.tokens = nil
}
