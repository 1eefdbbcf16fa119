package systemtest

import (
	"context"
	"encoding/hex"
	"encoding/json"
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

	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
)

// receiver takes OTLP over HTTP or gRPC.
type receiver struct {
	collector.UnimplementedTraceServiceServer
	mutex sync.Mutex
	spans []*otlp.Span
	raw   strings.Builder
}

func (r *receiver) Export(_ context.Context, request *collector.ExportTraceServiceRequest) (*collector.ExportTraceServiceResponse, error) {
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
		if body, err := io.ReadAll(post.Body); err != nil || post.URL.Path != "/v1/traces" || proto.Unmarshal(body, &request) != nil {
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
		t.Fatalf("%d spans are named %q", len(spans), name)
	}
	return spans[0]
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

func TestOneConnectedTraceRunsFromPublishToEmit(t *testing.T) {
	for _, protocol := range []string{"http/protobuf", "grpc"} {
		t.Run(protocol, func(t *testing.T) {
			s := kafkatest.New(t)
			r, sh := receive(newShell(t, &s.Config), protocol)
			sh.fed(duty).run(0, "publish", "--id=piped", "-")
			service, topics := sh.start("run", "--log-level=debug"), s.Config.Topics
			s.AwaitNoLag()
			s.AwaitAssembled()
			service.stop(t)

			root, consume := r.only(t, "publish "+topics.Pages), "consume "+topics.Pages
			parents := map[string]string{
				consume: root.GetName(), "run batch": "infer", "sentences": "annotate", "headings": "annotate",
				"consume " + topics.PageResults: "emit " + topics.PageResults, "assemble": "consume " + topics.PageResults, "compare": "assemble",
				"emit " + topics.Changes: "assemble", "emit " + topics.Provisions: "assemble", "emit " + topics.Documents: "assemble",
			}
			for _, stage := range []string{"admit", "decode", "tokenize", "batch", "infer", "post-process", "annotate", "emit " + topics.Snippets, "emit " + topics.PageResults} {
				parents[stage] = consume
			}
			for name, parent := range parents {
				if span := r.only(t, name); !slices.Equal(span.GetTraceId(), root.GetTraceId()) || !slices.Equal(span.GetParentSpanId(), r.only(t, parent).GetSpanId()) {
					t.Errorf("%s is not under %s", name, parent)
				}
			}
			for _, topic := range []string{topics.Snippets, topics.PageResults, topics.Changes, topics.Provisions, topics.Documents} {
				emit := r.only(t, "emit "+topic)
				if got, want := traceparent(s.Records(topic)[0]), fmt.Sprintf("00-%x-%x-01", root.GetTraceId(), emit.GetSpanId()); got != want || emit.GetKind() != otlp.Span_SPAN_KIND_PRODUCER {
					t.Errorf("%s has the traceparent %q, want %q", topic, got, want)
				}
				wantText(t, attributes(emit), "messaging.system=kafka", "messaging.operation.type=send", "messaging.destination.name="+topic)
			}
			wantText(t, attributes(r.only(t, consume)), "messaging.operation.type=process", "messaging.consumer.group.name="+s.Config.Group,
				"messaging.kafka.offset=", "messaging.destination.partition.id=", "regstream.document_id=piped")
			wantText(t, r.raw.String(), "named-by-variable")

			log := service.stderr.String()
			wantText(t, log, `"trace_id":"`+hex.EncodeToString(root.GetTraceId()))
			for line := range strings.Lines(log) {
				if !json.Valid([]byte(line)) {
					t.Errorf("the log line %q is not JSON", line)
				}
			}
			if strings.Contains(r.raw.String()+log, "suspicious transaction") {
				t.Error("page text is in a span or a log")
			}
		})
	}
}

func TestABatchLinksToItsPagesAndADeadLetterKeepsItsTrace(t *testing.T) {
	s := kafkatest.New(t)
	s.CreateTopic(s.Config.Topics.Pages, 1)
	records := []*kgo.Record{pageRecord(t, "a", 1, duty), pageRecord(t, "b", 1, duty), pageRecord(t, "c", 0, duty)}
	for i, record := range records {
		record.Headers = []kgo.RecordHeader{{Key: "traceparent", Value: fmt.Appendf(nil, "00-%032x-%016x-01", i+1, 7)}}
	}
	s.Produce(records...)
	r, sh := receive(newShell(t, &s.Config), "http/protobuf")
	service := sh.start("run", "--batch-tokens=10000", "--batch-wait=2s")
	s.AwaitNoLag()
	service.stop(t)

	var linked []byte
	for _, link := range r.only(t, "run batch").GetLinks() {
		linked = append(linked, link.GetTraceId()[15])
	}
	if slices.Sort(linked); !slices.Equal(linked, []byte{1, 2}) {
		t.Errorf("the batch links to the traces %v", linked)
	}
	wantText(t, traceparent(s.Records(s.Config.Topics.DeadLetters)[0]), fmt.Sprintf("00-%032x-", 3))
	if !slices.ContainsFunc(r.named("decode"), func(span *otlp.Span) bool {
		return span.GetStatus().GetCode() == otlp.Status_STATUS_CODE_ERROR && strings.Contains(attributes(span), "error.type=invalid_page")
	}) || strings.Contains(r.raw.String()+service.stderr.String(), "suspicious transaction") {
		t.Error("no span shows the fault, or one shows page text")
	}
}

func TestADeadCollectorHoldsNoPageUp(t *testing.T) {
	// It takes connections and never answers, and the exporter would wait an hour. So a page that waited would hang.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	fixture.Must(t, err)
	defer silent.Close()
	s := kafkatest.New(t)
	sh := newShell(t, &s.Config).with("OTEL_EXPORTER_OTLP_ENDPOINT=http://"+silent.Addr().String(), "OTEL_EXPORTER_OTLP_TIMEOUT=3600000",
		"OTEL_BSP_EXPORT_TIMEOUT=3600000", "OTEL_BSP_MAX_QUEUE_SIZE=8", "OTEL_BSP_MAX_EXPORT_BATCH_SIZE=2")
	sh.fed(strings.Repeat(duty+"\f", 50)).run(0, "publish", "--id=piped", "-")
	service := sh.start("run")
	s.AwaitNoLag()
	service.stop(t)
	if got := s.ResultPages(); len(got) != 50 {
		t.Errorf("%d results", len(got))
	}
}
