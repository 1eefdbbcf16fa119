package telemetry

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"os"
	"strings"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

// TryExport sends one span, named check, to the collector that the OTEL_* variables name, and waits for its answer
// until ctx ends. It returns false if they ask for no export.
func TryExport(ctx context.Context, version string) (wanted bool, err error) {
	if isDisabled() {
		return false, nil
	}
	exporter, err := newExporter(ctx, slog.New(slog.DiscardHandler)) // StartTracing has logged its warnings
	if exporter == nil || err != nil {
		return err != nil, err
	}
	defer func() { _ = exporter.Shutdown(ctx) }()
	provider := sdktrace.NewTracerProvider(
		sdktrace.WithSampler(sdktrace.AlwaysSample()), sdktrace.WithResource(newResource(ctx, version)))
	_, span := provider.Tracer("regstream/check").Start(ctx, "check")
	span.End()
	if err := exporter.ExportSpans(ctx, []sdktrace.ReadOnlySpan{span.(sdktrace.ReadOnlySpan)}); err != nil {
		return true, withoutHeaders(err)
	}
	return true, nil
}

// withoutHeaders takes the values of the exporter's headers out of an error. They are often keys, and the error may
// quote an answer that repeats them.
func withoutHeaders(err error) error {
	text := err.Error()
	headers := os.Getenv("OTEL_EXPORTER_OTLP_TRACES_HEADERS") + "," + os.Getenv("OTEL_EXPORTER_OTLP_HEADERS")
	for header := range strings.SplitSeq(headers, ",") {
		_, encoded, _ := strings.Cut(header, "=")
		value, _ := url.PathUnescape(encoded)
		if words := strings.Fields(value); len(words) > 0 { // the last, as in "Bearer KEY"
			text = strings.ReplaceAll(text, words[len(words)-1], "(hidden)")
		}
	}
	return errors.New(text)
}
