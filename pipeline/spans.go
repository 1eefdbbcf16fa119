package pipeline

import (
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"
	"go.opentelemetry.io/otel/trace"

	"regstream/internal/guard"
	"regstream/internal/telemetry/tracing"
	"regstream/schemas"
)

const (
	tokensKey  = attribute.Key("regstream.tokens")
	windowsKey = attribute.Key("regstream.windows")
)

// startPage starts the span that covers an input from its arrival to its acknowledgement, under the publisher's.
func (r *run) startPage(ctx context.Context, in Input) (context.Context, trace.Span) {
	ctx = tracing.Extract(ctx, in.Headers)
	if in.Topic == "" {
		return r.tracer.Start(ctx, "page")
	}
	return tracing.StartConsume(ctx, r.tracer, in.Topic, r.config.Group, in.Partition, in.Offset, len(in.Value))
}

// startStage starts a stage's span. The function that it returns ends the span and records the stage's time.
func (r *run) startStage(ctx context.Context, stage string) (context.Context, func(error)) {
	start := time.Now()
	ctx, span := r.tracer.Start(ctx, stage)
	return ctx, func(err error) {
		endSpan(span, err)
		r.metrics.stageTook(ctx, stage, time.Since(start))
	}
}

func endSpan(span trace.Span, err error) {
	defer span.End()
	if errors.Is(err, context.Canceled) {
		span.SetAttributes(attribute.Bool("regstream.cancelled", true))
	} else if err != nil {
		kind := semconv.ErrorTypeOther
		if fault, ok := errors.AsType[*schemas.RecordError](err); ok {
			kind = semconv.ErrorTypeKey.String(fault.Reason)
		} else if c := guard.AsCrash(err); c != nil {
			kind = semconv.ErrorTypeKey.String(c.Reason)
		}
		span.SetAttributes(kind)
		span.SetStatus(codes.Error, err.Error())
	}
}
