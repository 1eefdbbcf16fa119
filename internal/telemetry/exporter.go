package telemetry

import (
	"context"
	"log/slog"
	"os"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

// newExporter gives the exporter that the OTEL_* variables ask for, or nil for none.
func newExporter(ctx context.Context, log *slog.Logger) (sdktrace.SpanExporter, error) {
	if !wantsOTLP(log) {
		return nil, nil
	}
	for _, variable := range []string{"OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "OTEL_EXPORTER_OTLP_PROTOCOL"} {
		chosen := choices(log, variable, "http/protobuf", "grpc")
		if slices.Contains(chosen, "grpc") {
			return otlptracegrpc.New(ctx)
		}
		if len(chosen) > 0 {
			break
		}
	}
	return otlptracehttp.New(ctx)
}

func wantsOTLP(log *slog.Logger) bool {
	if chosen := choices(log, "OTEL_TRACES_EXPORTER", "otlp", "none"); len(chosen) > 0 {
		return slices.Contains(chosen, "otlp")
	}
	return os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") != "" || os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT") != ""
}

// choices gives the known values in a variable's comma-separated list. As OpenTelemetry's specification says, case
// doesn't matter, and any other value gets a warning and is ignored: it may be meant for another program on the host.
func choices(log *slog.Logger, variable string, known ...string) []string {
	var chosen []string
	for value := range strings.SplitSeq(os.Getenv(variable), ",") {
		value = strings.ToLower(strings.TrimSpace(value))
		if slices.Contains(known, value) {
			chosen = append(chosen, value)
		} else if value != "" {
			log.Warn("ignoring an unknown value of "+variable, "value", value, "known", strings.Join(known, ", "))
		}
	}
	return chosen
}
