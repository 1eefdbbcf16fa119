package pipeline

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"regstream/inference"
	"regstream/internal/finder"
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
		texts := [2]string{j.Page.Text, finder.Title(j.Page.Title)}
		pages, err := guard(ctx, r.config.Limits.StageTimeout, "tokenize", func(context.Context) (pages [2]*inference.Page, err error) {
			for i, text := range texts {
				if pages[i], err = r.model.Tokenize(text); err != nil { // the library caught a panic of its own
					return pages, &crash{reason: schemas.ReasonPanic, message: err.Error()}
				}
			}
			return pages, nil
		})
		if err == nil {
			j.tokens, j.title = pages[0], pages[1].Tokens.ID
			trace.SpanFromContext(ctx).SetAttributes(
				tokensKey.Int(len(j.tokens.Tokens.Start)), windowsKey.Int(len(j.tokens.Windows)))
		}
		return err
	})
}

func (r *run) postProcess(j *job) {
	r.step(j, "post-process", func(ctx context.Context) error {
		input, tokens, title := j.Input, j.tokens, j.title
		f, err := guard(ctx, r.config.Limits.StageTimeout, "post-process", func(context.Context) (finder.Found, error) {
			return r.finder.Result(input.Page, tokens, title)
		})
		if j.Result, j.lines = f.Result, f.Lines; err == nil {
			if input.Topic != "" {
				j.Result.SourcePartition, j.Result.SourceOffset = new(input.Partition), new(input.Offset)
			}
			j.span.SetAttributes(attribute.Int("regstream.snippets", len(j.Result.Snippets)), attribute.String("regstream.model", j.Result.Model))
		}
		return err
	})
	j.tokens = nil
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
