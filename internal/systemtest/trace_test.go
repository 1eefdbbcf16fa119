package systemtest

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/internal/testkit/sample"
)

// pageSpans gives the parent of each span that a page leaves, from publish to the document tier.
func pageSpans(topics config.Topics) map[string]string {
	consume := "consume " + topics.Pages
	parents := map[string]string{
		consume:                         "publish " + topics.Pages,
		"run batch":                     "infer",
		"sentences":                     "annotate",
		"headings":                      "annotate",
		"consume " + topics.PageResults: "emit " + topics.PageResults,
		"assemble":                      "consume " + topics.PageResults,
		"compare":                       "assemble",
		"emit " + topics.Changes:        "assemble",
		"emit " + topics.Clauses:        "assemble",
		"emit " + topics.Provisions:     "assemble",
		"emit " + topics.Documents:      "assemble",
	}
	for _, stage := range []string{
		"admit", "decode", "tokenize", "batch", "infer", "post-process", "annotate",
		"emit " + topics.Snippets, "emit " + topics.PageResults,
	} {
		parents[stage] = consume
	}
	return parents
}

// wantEmitSpan checks the span that wrote a topic's first record.
func wantEmitSpan(t *testing.T, r *receiver, s *kafkatest.Space, topic string) {
	t.Helper()
	emit := r.only(t, "emit "+topic)
	want := fmt.Sprintf("00-%x-%x-01", emit.GetTraceId(), emit.GetSpanId())
	if got := traceparent(s.Records(topic)[0]); got != want {
		t.Errorf("%s has the traceparent %q, want %q", topic, got, want)
	}
	if got := emit.GetKind(); got != otlp.Span_SPAN_KIND_PRODUCER {
		t.Errorf("the span %q is of the kind %s, want a producer", emit.GetName(), got)
	}
	wantText(t, attributes(emit),
		"messaging.system=kafka", "messaging.operation.type=send", "messaging.destination.name="+topic)
}

func wantNoPageText(t *testing.T, r *receiver, log string) {
	t.Helper()
	for place, text := range map[string]string{"the spans": r.raw.String(), "the log": log} {
		if strings.Contains(text, "suspicious transaction") {
			t.Errorf("page text is in %s:\n%.3000s", place, text)
		}
	}
}

func TestOneConnectedTraceRunsFromPublishToEmit(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	for _, protocol := range []string{"http/protobuf", "grpc"} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			s := kafkatest.New(t)
			r, sh := receive(newShell(t, &s.Config), protocol)
			sh.fed(duty).run(0, "publish", "--id=piped", "-")
			service := sh.start("run", "--log-level=debug")
			s.AwaitNoLag()
			s.AwaitAssembled()
			service.stop(t)

			topics := s.Config.Topics
			r.wantParents(t, pageSpans(topics))
			for _, topic := range []string{
				topics.Snippets, topics.PageResults, topics.Changes, topics.Provisions, topics.Documents,
			} {
				wantEmitSpan(t, r, s, topic)
			}
			consume := r.only(t, "consume "+topics.Pages)
			wantText(t, attributes(consume),
				"messaging.operation.type=process", "messaging.consumer.group.name="+s.Config.Group,
				"messaging.kafka.offset=", "messaging.destination.partition.id=", "regstream.document_id=piped")
			wantText(t, r.raw.String(), "named-by-variable")

			log := service.stderr.String()
			wantText(t, log, `"trace_id":"`+hex.EncodeToString(consume.GetTraceId()))
			for line := range strings.Lines(log) {
				if !json.Valid([]byte(line)) {
					t.Errorf("run logged %q, want JSON", line)
				}
			}
			wantNoPageText(t, r, log)
		})
	}
}

func TestAFeedsTraceStartsAtTheFetch(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(sample.PDF(sample.Scanned(rules...)))
	}))
	defer site.Close()
	s := kafkatest.New(t)
	r, sh := receive(newShell(t, &s.Config), "http/protobuf")
	feeds := fixture.Write(t, "feeds.yaml", fmt.Sprintf("feeds: [{name: n, publisher: MAV, url: %q}]", site.URL))
	// The program `true` stands for a Tesseract that finds no words.
	sh.run(0, "feed", "--once", "--fetch-allow", site.Listener.Addr().String(), "--files-tesseract=true", feeds)
	pages := s.Config.Topics.Pages
	r.wantParents(t, map[string]string{
		"download": "fetch", "parse": "fetch", "ocr": "parse", "publish " + pages: "fetch",
	})
	wantText(t, traceparent(s.Records(pages)[0]), fmt.Sprintf("00-%x-", r.only(t, "fetch").GetTraceId()))
}

func TestABatchLinksToItsPagesAndADeadLetterKeepsItsTrace(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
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
	slices.Sort(linked)
	if !slices.Equal(linked, []byte{1, 2}) {
		t.Errorf("the batch links to the traces %v, want 1 and 2", linked)
	}
	wantText(t, traceparent(s.Records(s.Config.Topics.DeadLetters)[0]), fmt.Sprintf("00-%032x-", 3))
	showsFault := func(span *otlp.Span) bool {
		failed := span.GetStatus().GetCode() == otlp.Status_STATUS_CODE_ERROR
		return failed && strings.Contains(attributes(span), "error.type=invalid_page")
	}
	if spans := r.named("decode"); !slices.ContainsFunc(spans, showsFault) {
		t.Errorf("the decode spans are %v, want one that failed with invalid_page", spans)
	}
	wantNoPageText(t, r, service.stderr.String())
}

func TestADeadCollectorHoldsNoPageUp(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	// It takes connections and never answers, and the exporter would wait an hour. So a page that waited would hang.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	fixture.Must(t, err)
	defer silent.Close()
	s := kafkatest.New(t)
	sh := newShell(t, &s.Config).with("OTEL_EXPORTER_OTLP_ENDPOINT=http://"+silent.Addr().String(),
		"OTEL_EXPORTER_OTLP_TIMEOUT=3600000", "OTEL_BSP_EXPORT_TIMEOUT=3600000",
		"OTEL_BSP_MAX_QUEUE_SIZE=8", "OTEL_BSP_MAX_EXPORT_BATCH_SIZE=2")
	sh.fed(strings.Repeat(duty+"\f", 50)).run(0, "publish", "--id=piped", "-")
	service := sh.start("run")
	s.AwaitNoLag()
	service.stop(t)
	if got := s.ResultPages(); len(got) != 50 {
		t.Errorf("run gave %d results, want 50", len(got))
	}
}
