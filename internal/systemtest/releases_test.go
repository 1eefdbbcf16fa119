package systemtest

import (
	"slices"
	"strings"
	"testing"

	"github.com/hamba/avro/v2"
	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// releases writes events as the service of an earlier, this and a later release would.
type releases struct {
	t     *testing.T
	space *kafkatest.Space
}

func newReleases(t *testing.T) releases {
	t.Helper()
	s := kafkatest.New(t)
	s.CreateTopic(s.Config.Topics.Schemas, 3, "cleanup.policy", "compact")
	return releases{t, s}
}

// announce stores a schema in the schemas topic, not in its first partition, and returns the frame that names it.
func (r releases) announce(text string) []byte {
	// That library keeps logical types in its canonical form, which the specification strips.
	bare := strings.ReplaceAll(text, `{"type": "long", "logicalType": "timestamp-micros"}`, `"long"`)
	schema, err := avro.ParseWithCache(bare, "", &avro.SchemaCache{})
	fixture.Must(r.t, err)
	sum, err := schema.FingerprintUsing(avro.CRC64AvroLE)
	fixture.Must(r.t, err)
	key := schemas.Fingerprint(sum).String()
	topic := r.space.Config.Topics.Schemas
	r.space.Produce(&kgo.Record{Topic: topic, Partition: 1, Key: []byte(key), Value: []byte(text)})
	return append([]byte("\xc3\x01"), sum...)
}

// earlier gives the golden event of a version in schemas/history, such as snippet.1.
func (r releases) earlier(version string) []byte {
	r.announce(string(fixture.Read(r.t, fixture.Path("schemas", "history", version+".avsc"))))
	return fixture.Read(r.t, fixture.Path("testdata", "golden", "events", version+".bin"))
}

func (r releases) current(event schemas.Event) []byte {
	value, err := schemas.Encoder{}.Encode(event)
	fixture.Must(r.t, err)
	return value
}

// later gives an event with a new field. That comes first, so no reader can get by with its own schema.
func (r releases) later(event schemas.Event) []byte {
	const field = `{"name": "novelty", "type": "string", "default": ""},`
	frame := r.announce(strings.Replace(event.Schema().Text(), `"fields": [`, `"fields": [`+field, 1))
	return slices.Concat(frame, []byte("\x06new"), r.current(event)[len(frame):])
}
