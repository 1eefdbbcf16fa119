// Package telemetry sets up a process's logs, traces and metrics.
package telemetry

import (
	"context"
	"io"
	"log/slog"

	"go.opentelemetry.io/otel/trace"
)

// NewLogger returns a logger whose records carry the ids of the span in their context.
func NewLogger(w io.Writer, level string, asJSON bool) *slog.Logger {
	var least slog.Level
	_ = least.UnmarshalText([]byte(level)) // config has checked it, and the zero level is info
	options := &slog.HandlerOptions{Level: least}
	if asJSON {
		return slog.New(traced{slog.NewJSONHandler(w, options)})
	}
	return slog.New(traced{slog.NewTextHandler(w, options)})
}

type traced struct{ slog.Handler }

func (h traced) Handle(ctx context.Context, record slog.Record) error {
	if span := trace.SpanContextFromContext(ctx); span.IsValid() {
		record = record.Clone()
		record.Add("trace_id", span.TraceID().String(), "span_id", span.SpanID().String())
	}
	return h.Handler.Handle(ctx, record)
}

func (h traced) WithAttrs(attrs []slog.Attr) slog.Handler { return traced{h.Handler.WithAttrs(attrs)} }

func (h traced) WithGroup(name string) slog.Handler { return traced{h.Handler.WithGroup(name)} }
