package systemtest

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"regstream/internal/testkit/fixture"
)

// receiver takes OTLP over HTTP or gRPC.
type receiver struct {
	collector.UnimplementedTraceServiceServer
	mutex sync.Mutex
	spans []*otlp.Span
	raw   strings.Builder
}

func (r *receiver) Export(
	_ context.Context, request *collector.ExportTraceServiceRequest,
) (*collector.ExportTraceServiceResponse, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.raw.WriteString(request.String())
	for _, resource := range request.GetResourceSpans() {
		for _, scope := range resource.GetScopeSpans() {
			r.spans = append(r.spans, scope.GetSpans()...)
		}
	}
	return &collector.ExportTraceServiceResponse{}, nil
}

// receive starts a receiver, and returns a shell that exports to it.
func receive(sh shell, protocol string) (*receiver, shell) {
	r := &receiver{}
	sh = sh.with("OTEL_EXPORTER_OTLP_PROTOCOL="+protocol, "OTEL_SERVICE_NAME=named-by-variable")
	if protocol == "grpc" {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		fixture.Must(sh.t, err)
		server := grpc.NewServer()
		collector.RegisterTraceServiceServer(server, r)
		go func() { _ = server.Serve(listener) }()
		sh.t.Cleanup(server.Stop)
		return r, sh.with("OTEL_EXPORTER_OTLP_ENDPOINT=http://" + listener.Addr().String())
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, post *http.Request) {
		var request collector.ExportTraceServiceRequest
		body, err := io.ReadAll(post.Body)
		if err != nil || post.URL.Path != "/v1/traces" || proto.Unmarshal(body, &request) != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		_, _ = r.Export(post.Context(), &request)
	}))
	sh.t.Cleanup(server.Close)
	return r, sh.with("OTEL_EXPORTER_OTLP_ENDPOINT=" + server.URL)
}

func (r *receiver) named(name string) []*otlp.Span {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(r.spans), func(s *otlp.Span) bool { return s.GetName() != name })
}

func (r *receiver) only(t *testing.T, name string) *otlp.Span {
	t.Helper()
	spans := r.named(name)
	if len(spans) != 1 {
		t.Fatalf("%d spans are named %q, want one", len(spans), name)
	}
	return spans[0]
}

// wantParents checks, for the name of each span, that of its parent.
func (r *receiver) wantParents(t *testing.T, parents map[string]string) {
	t.Helper()
	place := func(trace, span []byte) string { return fmt.Sprintf("%x-%x", trace, span) }
	for name, parentName := range parents {
		span := r.only(t, name)
		parent := r.only(t, parentName)
		got := place(span.GetTraceId(), span.GetParentSpanId())
		if want := place(parent.GetTraceId(), parent.GetSpanId()); got != want {
			t.Errorf("the span %q is under %s, want it under %q, which is %s", name, got, parentName, want)
		}
	}
}

func attributes(span *otlp.Span) string {
	var text strings.Builder
	for _, a := range span.GetAttributes() {
		fmt.Fprintf(&text, "%s=%s ", a.GetKey(), a.GetValue().GetStringValue())
	}
	return text.String()
}

func traceparent(r *kgo.Record) string {
	for _, header := range r.Headers {
		if header.Key == "traceparent" {
			return string(header.Value)
		}
	}
	return ""
}
