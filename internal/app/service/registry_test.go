package service_test

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/hamba/avro/v2"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

const (
	olderPage = `{"type":"record","name":"Page","namespace":"regstream","fields":[
		{"name":"document_id","type":"string"},{"name":"page_number","type":"int"},{"name":"text","type":"string"}]}`
	newerField = `"fields": [{"name":"priority","type":["null","int"],"default":null},`
)

func newerPage() string {
	return strings.Replace(new(schemas.Page).Schema().Text(), `"fields": [`, newerField, 1)
}

// body encodes a page under a publisher's schema, with another Avro library.
func body(t *testing.T, schema string, number int) []byte {
	t.Helper()
	parsed, err := avro.ParseWithCache(schema, "", &avro.SchemaCache{})
	fixture.Must(t, err)
	data, err := avro.Marshal(parsed, map[string]any{"document_id": "notice", "page_number": number, "text": duty})
	fixture.Must(t, err)
	return data
}

func framed(id int, body []byte) *kgo.Record {
	return &kgo.Record{Value: append(binary.BigEndian.AppendUint32([]byte{0}, uint32(id)), body...)}
}

func register(t *testing.T, r *kafkatest.Registry, subject, schema string) int {
	t.Helper()
	id, _, err := r.RegisterSchema(subject, sr.Schema{Schema: schema})
	fixture.Must(t, err)
	return id
}

func TestWithARegistryAnOutageDelaysPagesAndLosesNone(t *testing.T) {
	t.Parallel()
	s := space(t)
	registry := kafkatest.NewRegistry(t, srfake.WithAuth("Basic "+base64.StdEncoding.EncodeToString([]byte("svc:pw"))))
	s.Config.Registry.URL = registry.Address
	s.Config.Registry.Username = "svc"
	s.Config.Registry.Password = "pw"
	subject := s.Config.Topics.Pages + "-value"
	older := register(t, registry, subject, olderPage)
	newer := register(t, registry, subject, newerPage())
	s.Produce(framed(older, body(t, olderPage, 1)), framed(9999, nil))
	start(t, s)
	s.AwaitNoLag()

	registry.Down.Store(true)
	s.Produce(framed(older, body(t, olderPage, 2))) // its schema is cached
	s.AwaitNoLag()
	s.Produce(framed(newer, body(t, newerPage(), 3)))
	kafkatest.Eventually(t, "retries", func() bool { return registry.Refused.Load() >= 3 })
	if lag := s.Lag(); lag != 1 {
		t.Errorf("the lag is %d during the outage", lag)
	}
	registry.Down.Store(false)
	s.AwaitNoLag()

	if got := s.ResultPages(); !slices.Equal(got, []int{1, 2, 3}) {
		t.Errorf("results for the pages %v", got)
	}
	letters := kafkatest.Events[*schemas.DeadLetter](s, s.Config.Topics.DeadLetters)
	if len(letters) != 1 || !strings.Contains(letters[0].Message, "schema id 9999") {
		t.Errorf("dead letters: %v", letters)
	}
	// The registry must get the schema with its defaults, which the canonical form would strip.
	registered, _ := registry.GetSchema(s.Config.Topics.Snippets+"-value", 1)
	value := s.Records(s.Config.Topics.Snippets)[0].Value
	if !strings.Contains(registered.Schema.Schema, `"default"`) ||
		!slices.Equal(value[:5], framed(registered.ID, nil).Value) {
		t.Errorf("a snippet starts with % x, and the registry has %+v", value[:5], registered)
	}
}

func TestAPageWhoseSchemaIsNamedInAHeaderIsRead(t *testing.T) {
	t.Parallel()
	s := space(t)
	registry := kafkatest.NewRegistry(t)
	s.Config.Registry.URL = registry.Address
	register(t, registry, "theirs-value", olderPage)
	stored, _ := registry.GetSchema("theirs-value", 1)
	guid, err := new(sr.ConfluentHeader).AppendEncodeGUID(nil, stored.GUID, nil)
	fixture.Must(t, err)
	headers := []kgo.RecordHeader{{Key: "__value_schema_id", Value: guid}}
	s.Produce(&kgo.Record{Value: body(t, olderPage, 7), Headers: headers})
	start(t, s)
	s.AwaitNoLag()
	if got := s.ResultPages(); !slices.Equal(got, []int{7}) {
		t.Errorf("results for the pages %v, want 7", got)
	}
}

func TestLookupModeRegistersNothing(t *testing.T) {
	t.Parallel()
	s := space(t)
	registry := kafkatest.NewRegistry(t)
	s.Config.Registry.URL = registry.Address
	s.Config.Registry.Mode = "lookup"
	topics := s.Config.Topics
	err := build(t, s).Run(t.Context())
	if err == nil || !strings.Contains(err.Error(), "is not registered") ||
		registry.SubjectExists(topics.Snippets+"-value") {
		t.Fatalf("got %v", err)
	}
	for topic, event := range map[string]schemas.Event{
		topics.Snippets: &schemas.Snippet{}, topics.PageResults: &schemas.PageResult{},
		topics.DeadLetters: &schemas.DeadLetter{},
		topics.Provisions:  &schemas.Provision{}, topics.Changes: &schemas.Change{},
		topics.Documents: &schemas.Document{}, topics.Clauses: &schemas.Clause{},
	} {
		register(t, registry, topic+"-value", event.Schema().Text())
	}
	s.Produce(page(t, 1, duty))
	start(t, s)
	s.AwaitNoLag()
	if got := s.ResultPages(); !slices.Equal(got, []int{1}) {
		t.Errorf("results for the pages %v", got)
	}
}

func TestAWrongRegistryPasswordIsNamedButNotShown(t *testing.T) {
	t.Parallel()
	s := space(t)
	s.Config.Registry.URL = kafkatest.NewRegistry(t, srfake.WithAuth("Basic other")).Address
	s.Config.Registry.Username = "svc"
	s.Config.Registry.Password = "hunter2"
	err := build(t, s).Run(t.Context())
	if err == nil || !strings.Contains(err.Error(), "access denied") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestAPublishersOwnSchemaIsFoundInTheSchemasTopic(t *testing.T) {
	t.Parallel()
	s := space(t)
	s.CreateTopic(s.Config.Topics.Schemas, 1, "cleanup.policy", "compact")
	sum, err := avro.MustParse(olderPage).FingerprintUsing(avro.CRC64AvroLE)
	fixture.Must(t, err)
	s.Produce(&kgo.Record{Topic: s.Config.Topics.Schemas, Key: []byte(schemas.Fingerprint(sum).String()),
		Value: []byte(olderPage)})
	s.Produce(&kgo.Record{Value: slices.Concat([]byte{0xc3, 1}, sum, body(t, olderPage, 4))})
	start(t, s)
	s.AwaitNoLag()
	if got := s.ResultPages(); !slices.Equal(got, []int{4}) {
		t.Errorf("results for the pages %v", got)
	}
}
