package events_test

import (
	"crypto/rand"
	"errors"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/kafka/events"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

func TestMain(m *testing.M) { kafkatest.Main(m) }

type lookups struct {
	*kafkatest.Space
	t      *testing.T
	client *events.Client
}

func newLookups(t *testing.T) lookups {
	t.Helper()
	s := kafkatest.New(t)
	s.CreateTopic(s.Config.Topics.Schemas, 1, "cleanup.policy", "compact")
	c, err := events.New(s.Config, s.Log)
	fixture.Must(t, err)
	return lookups{s, t, c}
}

func (l lookups) store(partition int32, n byte, text string) {
	key := schemas.Fingerprint{n}.String()
	l.Produce(&kgo.Record{Topic: l.Config.Topics.Schemas, Partition: partition, Key: []byte(key), Value: []byte(text)})
}

// want takes "" for a schema that is unknown.
func (l lookups) want(n byte, want string) {
	l.t.Helper()
	got, err := l.client.Lookup(l.t.Context(), schemas.Ref{Fingerprint: schemas.Fingerprint{n}})
	if got != want || (want == "") != errors.Is(err, schemas.ErrUnknownSchema) {
		l.t.Errorf("Lookup(%d) = %.20q, %v, want %q", n, got, err, want)
	}
}

func TestAMissReadsOnlyWhatIsNew(t *testing.T) {
	kafkatest.SkipOnApache(t) // where the metadata of other tests' topics would be counted too
	t.Parallel()
	l := newLookups(t)
	var large strings.Builder
	for large.Len() < 500_000 {
		large.WriteString(rand.Text())
	}
	l.store(0, 1, large.String())
	l.store(0, 2, "second")
	l.want(3, "")

	before := l.Answered.Load()
	l.want(3, "")
	l.store(0, 3, "third")
	l.want(3, "third")
	l.want(2, "second")
	if read := l.Answered.Load() - before; read > 200_000 {
		t.Errorf("three more lookups read %d bytes, so the first record was read again", read)
	}
}

func TestASchemaInAnAddedPartitionIsFound(t *testing.T) {
	t.Parallel()
	l := newLookups(t)
	l.want(1, "")
	l.AddPartitions(l.Config.Topics.Schemas, 1)
	l.store(1, 1, "first")
	l.want(1, "first")
}

func TestASchemaInATopicThatWasMadeAnewIsFound(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	broker, err := kafkatest.StartEmbedded(1)
	fixture.Must(t, err)
	t.Cleanup(broker.Close)
	s := kafkatest.On(t, broker)
	s.CreateTopic(s.Config.Topics.Schemas, 1)
	l := lookups{Space: s, t: t}
	l.client, err = events.New(s.Config, s.Log)
	fixture.Must(t, err)
	l.store(0, 1, "first")
	l.want(2, "")

	fixture.Must(t, broker.RestartEmpty())
	l.Space = kafkatest.On(t, broker) // for a client that does not remember the old topic
	l.Config = s.Config
	l.CreateTopic(s.Config.Topics.Schemas, 1)
	l.store(0, 2, "second") // at an offset that was read before
	l.store(0, 3, "third")
	l.want(2, "second")
}
