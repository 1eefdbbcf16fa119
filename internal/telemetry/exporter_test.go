package telemetry_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"go.opentelemetry.io/otel"

	"regstream/internal/telemetry"
)

func TestAnUnknownExporterOrProtocolGetsAWarningAndIsIgnored(t *testing.T) {
	for _, c := range []struct {
		exporter, protocol string
		exported           bool
		warning            string
	}{
		{"", "", true, ""},
		{"OTLP", "HTTP/Protobuf", true, ""},
		{"None", "", false, ""},
		{"zipkin", "", true, "OTEL_TRACES_EXPORTER\" value=zipkin"},
		{"console, otlp", "", true, "OTEL_TRACES_EXPORTER\" value=console"},
		{"otlp", "carrier-pigeon", true, "OTEL_EXPORTER_OTLP_PROTOCOL\" value=carrier-pigeon"},
	} {
		t.Run(c.exporter+" "+c.protocol, func(t *testing.T) {
			var exported atomic.Bool
			collector := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
				exported.Store(true)
			}))
			defer collector.Close()
			t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", collector.URL)
			t.Setenv("OTEL_TRACES_EXPORTER", c.exporter)
			t.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", c.protocol)

			var log strings.Builder
			flush, err := telemetry.StartTracing(t.Context(), "test", telemetry.NewLogger(&log, "warn", false))
			if err != nil {
				t.Fatalf("StartTracing: %v", err)
			}
			_, span := otel.Tracer("test").Start(t.Context(), "work")
			span.End()
			flush()

			if exported.Load() != c.exported {
				t.Errorf("exported is %t, want %t", exported.Load(), c.exported)
			}
			if got := log.String(); !strings.Contains(got, c.warning) || (c.warning == "" && got != "") {
				t.Errorf("logged %q, want %q", got, c.warning)
			}
		})
	}
}
