package kafkatest

import (
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/config"
	"regstream/internal/testkit/fixture"
)

// Space is a test's own topics, group and proxy, so tests can run in parallel even if they inject faults. Its client
// is franz-go, so that what we write is read by another implementation, and the reverse.
type Space struct {
	*Broker
	Config config.Config
	Log    *slog.Logger
	Admin  *kadm.Client

	t      *testing.T
	client *kgo.Client
}

// New returns a space whose topics do not exist yet. On Apache Kafka its broker is shared, and can't be stopped.
func New(t *testing.T) *Space {
	t.Helper()
	if !IsApache() {
		return NewAlone(t)
	}
	broker, err := joinShared()
	fixture.Must(t, err)
	t.Cleanup(broker.Close)
	return On(t, broker)
}

// NewAlone is [New] for a test that stops its broker. On Apache Kafka it costs a JVM.
func NewAlone(t *testing.T) *Space {
	t.Helper()
	broker, err := Start("")
	fixture.Must(t, err)
	t.Cleanup(broker.Close)
	return On(t, broker)
}

// On is [New] for a broker that the test has started.
func On(t *testing.T, broker *Broker) *Space {
	t.Helper()
	s := &Space{
		Broker: broker,
		Config: ownSettings(broker.Address()),
		Log:    slog.New(slog.NewTextHandler(t.Output(), nil)),
		t:      t,
	}
	s.client = s.Client(kgo.RecordPartitioner(kgo.ManualPartitioner()))
	s.Admin = kadm.NewClient(s.client)
	return s
}

// ownSettings have a random group, whose name also starts that of each topic.
func ownSettings(address string) config.Config {
	cfg := config.Default()
	cfg.Brokers = []string{address}
	cfg.Group = strings.ToLower(rand.Text()[:8])
	cfg.HTTP = "off"
	cfg.SessionTimeout = 4 * time.Second
	cfg.ConnectTimeout = time.Minute
	topics := &cfg.Topics
	topics.Partitions = 3
	for _, name := range []*string{
		&topics.Pages, &topics.Snippets, &topics.PageResults, &topics.DeadLetters, &topics.Schemas,
		&topics.Clauses, &topics.Provisions, &topics.Changes, &topics.Documents, &topics.State,
	} {
		*name = strings.Replace(*name, "regulation", cfg.Group, 1)
	}
	return cfg
}

// Client returns a further client, which is closed with the test.
func (s *Space) Client(options ...kgo.Opt) *kgo.Client {
	s.t.Helper()
	options = append(options,
		kgo.SeedBrokers(s.Addresses()...),
		kgo.MetadataMinAge(50*time.Millisecond),
		kgo.ProducerLinger(0),
		kgo.ProducerBatchMaxBytes(8<<20),
		kgo.UnknownTopicRetries(-1),
		kgo.FetchMaxWait(100*time.Millisecond),
	)
	client, err := kgo.NewClient(options...)
	fixture.Must(s.t, err)
	s.t.Cleanup(client.Close)
	return client
}

// CreateTopic makes a topic with the given pairs of a config's name and its value.
func (s *Space) CreateTopic(topic string, partitions int, configs ...string) {
	s.t.Helper()
	settings := map[string]*string{"max.message.bytes": new("8388608")}
	for i := 0; i < len(configs); i += 2 {
		settings[configs[i]] = &configs[i+1]
	}
	_, err := s.Admin.CreateTopic(s.t.Context(), int32(partitions), int16(len(s.routes)), settings, topic)
	fixture.Must(s.t, err)
	s.ends(topic)
}

// AddPartitions adds partitions to a topic, and waits until they have leaders.
func (s *Space) AddPartitions(topic string, more int) {
	s.t.Helper()
	want := len(s.ends(topic)) + more
	responses, err := s.Admin.UpdatePartitions(s.t.Context(), want, topic)
	fixture.Must(s.t, err)
	fixture.Must(s.t, responses.Error())
	Eventually(s.t, "the new partitions of "+topic, func() bool {
		s.client.PurgeTopicsFromClient(topic) // or it would go by its old count for minutes
		return len(s.ends(topic)) == want
	})
	// A purge restarts the sequence numbers, so the broker could take the next batch for a repeat and drop it.
	s.client = s.Client(kgo.RecordPartitioner(kgo.ManualPartitioner()))
}

// Settings returns a topic's settings, with those that it has from the broker.
func (s *Space) Settings(topic string) map[string]string {
	s.t.Helper()
	described, err := s.Admin.DescribeTopicConfigs(s.t.Context(), topic)
	fixture.Must(s.t, err)
	fixture.Must(s.t, described[0].Err)
	settings := map[string]string{}
	for _, c := range described[0].Configs {
		settings[c.Key] = c.MaybeValue()
	}
	return settings
}

// Produce writes records to their Partition, of the pages topic unless they name another.
func (s *Space) Produce(records ...*kgo.Record) {
	s.t.Helper()
	for _, r := range records {
		if r.Topic == "" {
			r.Topic = s.Config.Topics.Pages
		}
	}
	fixture.Must(s.t, s.client.ProduceSync(s.t.Context(), records...).FirstErr())
}

// Begin writes records in a new transaction, which stays open until end is called.
func (s *Space) Begin(records ...*kgo.Record) (end func(kgo.TransactionEndTry)) {
	s.t.Helper()
	writer := s.Client(kgo.TransactionalID(rand.Text()), kgo.TransactionTimeout(10*time.Minute),
		kgo.RecordPartitioner(kgo.ManualPartitioner()))
	fixture.Must(s.t, writer.BeginTransaction())
	fixture.Must(s.t, writer.ProduceSync(s.t.Context(), records...).FirstErr())
	return func(how kgo.TransactionEndTry) {
		if err := writer.EndTransaction(s.t.Context(), how); err != nil {
			s.t.Errorf("end a transaction: %v", err)
		}
	}
}

func (s *Space) ends(topic string) map[int32]int64 {
	s.t.Helper()
	ends := map[int32]int64{}
	Eventually(s.t, "the offsets of "+topic, func() bool {
		listed, err := s.Admin.ListEndOffsets(s.t.Context(), topic)
		listed.Each(func(o kadm.ListedOffset) { ends[o.Partition] = o.Offset })
		delete(ends, -1)
		return err == nil && listed.Error() == nil && len(ends) > 0
	})
	return ends
}

// Records returns all that a topic holds now, in order within each partition. It waits for open transactions, and
// leaves out those that were aborted.
func (s *Space) Records(topic string) []*kgo.Record {
	s.t.Helper()
	return s.records(topic, kgo.ReadCommitted())
}

// UncommittedRecords is [Space.Records] with those of open and aborted transactions.
func (s *Space) UncommittedRecords(topic string) []*kgo.Record {
	s.t.Helper()
	return s.records(topic, kgo.ReadUncommitted())
}

func (s *Space) records(topic string, isolation kgo.IsolationLevel) []*kgo.Record {
	s.t.Helper()
	ends := s.ends(topic)
	unread := maps.Clone(ends)
	maps.DeleteFunc(unread, func(_ int32, end int64) bool { return end == 0 })
	client := s.Client(kgo.ConsumeTopics(topic), kgo.FetchIsolationLevel(isolation), kgo.KeepControlRecords())
	defer client.Close()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	var records []*kgo.Record
	for len(unread) > 0 {
		for r := range client.PollFetches(ctx).RecordsAll() {
			if r.Offset < ends[r.Partition] && !r.Attrs.IsControl() {
				records = append(records, r)
			}
			if r.Offset >= ends[r.Partition]-1 {
				delete(unread, r.Partition)
			}
		}
		fixture.Must(s.t, ctx.Err())
	}
	return records
}

// Committed returns the group's offset in a partition of the pages topic, or 0 if it has none.
func (s *Space) Committed(partition int32) int64 {
	s.t.Helper()
	offsets, _ := s.Admin.FetchOffsets(s.t.Context(), s.Config.Group) // a group that has never joined is an error
	offset, _ := offsets.Lookup(s.Config.Topics.Pages, partition)
	return max(offset.At, 0)
}

// Lag is the sum of the group's lag over the pages topic.
func (s *Space) Lag() (lag int64) {
	s.t.Helper()
	for partition, end := range s.ends(s.Config.Topics.Pages) {
		lag += end - s.Committed(partition)
	}
	return lag
}

// AwaitNoLag waits until the group has committed everything in the pages topic.
func (s *Space) AwaitNoLag() {
	s.t.Helper()
	Eventually(s.t, "a lag of zero", func() bool { return s.Lag() == 0 })
}

// AwaitAssembled waits until the document tier has committed everything in the page results topic.
func (s *Space) AwaitAssembled() {
	s.t.Helper()
	tier := *s
	tier.Config.Group += "-assemble"
	tier.Config.Topics.Pages = s.Config.Topics.PageResults
	tier.AwaitNoLag()
}
