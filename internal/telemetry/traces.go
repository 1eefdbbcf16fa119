package telemetry

import (
	"context"
	"log/slog"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"
)

// How long a dead collector may delay a command's exit.
const flushTimeout = 2 * time.Second

// StartTracing installs the global tracer provider, as the standard OTEL_* variables describe it, and returns a
// function that flushes it. With no endpoint set, nothing is exported, but traces still get ids and are passed on.
func StartTracing(
	ctx context.Context, version string, log *slog.Logger, options ...sdktrace.TracerProviderOption,
) (flush func(), err error) {
	otel.SetErrorHandler(errorHandler(log))
	if isDisabled() {
		return func() {}, nil
	}
	exporter, err := newExporter(ctx, log)
	if err != nil {
		return nil, err
	}
	if exporter != nil {
		// The batcher drops spans when its queue is full, so a dead collector never holds up a page.
		options = append(options, sdktrace.WithBatcher(exporter))
	}
	provider := sdktrace.NewTracerProvider(append(options, sdktrace.WithResource(newResource(ctx, version)))...)
	otel.SetTracerProvider(provider)
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
		defer cancel()
		if err := provider.Shutdown(ctx); err != nil {
			log.Warn("the last spans were not exported", "error", err)
		}
	}, nil
}

func isDisabled() bool { return strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") }

func newResource(ctx context.Context, version string) *resource.Resource {
	r, err := resource.New(ctx,
		resource.WithAttributes(semconv.ServiceName("regstream"), semconv.ServiceVersion(version)),
		resource.WithHost(), resource.WithProcessPID(), resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		otel.Handle(err) // what could be detected is still in r
	}
	return r
}

// errorHandler logs OpenTelemetry's own errors, at most once a minute.
func errorHandler(log *slog.Logger) otel.ErrorHandlerFunc {
	var last atomic.Int64
	return func(err error) {
		then := last.Load()
		now := time.Now().Unix()
		if now-then >= 60 && last.CompareAndSwap(then, now) {
			log.Warn("telemetry is being lost", "error", err)
		}
	}
}
