package kafkatest

import (
	"context"
	"crypto/rand"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/config"
	"regstream/internal/fixture"
)

var shared struct {
	once   sync.Once
	broker *Broker
	err    error
}

// Main runs a package's tests, and then stops the broker that they shared. Call it from TestMain.
func Main(m *testing.M) {
	m.Run()
	if shared.broker != nil {
		shared.broker.Close()
	}
}

// Space is a test's own topics and group on the package's broker. Its client is franz-go, so that what we write is
// read by another implementation, and the reverse. Tests that inject faults must not run in parallel.
type Space struct {
	*Broker
	Config config.Config
	Log    *slog.Logger
	Admin  *kadm.Client

	t      *testing.T
	client *kgo.Client
}

// New returns a space whose topics do not exist yet.
func New(t *testing.T) *Space {
	t.Helper()
	shared.once.Do(func() { shared.broker, shared.err = Start("") })
	fixture.Must(t, shared.err)
	return On(t, shared.broker)
}

// On is New for a broker of the test's own.
func On(t *testing.T, broker *Broker) *Space {
	t.Helper()
	f := &Space{Broker: broker, Config: config.Default(), Log: slog.New(slog.NewTextHandler(t.Output(), nil)), t: t}
	c, prefix := &f.Config, strings.ToLower(rand.Text()[:8])
	c.Brokers, c.Group, c.HTTP = []string{broker.Address()}, prefix, "off"
	c.SessionTimeout, c.ConnectTimeout, c.Topics.Partitions = 4*time.Second, time.Minute, 3
	for _, topic := range []*string{&c.Topics.Pages, &c.Topics.Snippets, &c.Topics.PageResults, &c.Topics.DeadLetters, &c.Topics.Schemas, &c.Topics.Provisions, &c.Topics.Changes, &c.Topics.Documents, &c.Topics.State} {
		*topic = strings.Replace(*topic, "regulation", prefix, 1)
	}
	f.client = f.Client(kgo.RecordPartitioner(kgo.ManualPartitioner()))
	f.Admin = kadm.NewClient(f.client)
	t.Cleanup(func() {
		f.RefuseWrites.Store(false)
		f.LoseAcks.Store(0)
	})
	return f
}

// Client returns a further client, which is closed with the test.
func (f *Space) Client(options ...kgo.Opt) *kgo.Client {
	f.t.Helper()
	client, err := kgo.NewClient(append(options, kgo.SeedBrokers(f.Config.Brokers...), kgo.MetadataMinAge(50*time.Millisecond),
		kgo.ProducerLinger(0), kgo.ProducerBatchMaxBytes(8<<20), kgo.UnknownTopicRetries(-1), kgo.FetchMaxWait(100*time.Millisecond))...)
	fixture.Must(f.t, err)
	f.t.Cleanup(client.Close)
	return client
}

// CreateTopic makes a topic with the given pairs of a config's name and its value.
func (f *Space) CreateTopic(topic string, partitions int, configs ...string) {
	f.t.Helper()
	settings := map[string]*string{"max.message.bytes": new("8388608")}
	for i := 0; i < len(configs); i += 2 {
		settings[configs[i]] = &configs[i+1]
	}
	_, err := f.Admin.CreateTopic(f.t.Context(), int32(partitions), 1, settings, topic)
	fixture.Must(f.t, err)
	f.ends(topic)
}

// Produce writes records to their Partition, of the pages topic unless they name another.
func (f *Space) Produce(records ...*kgo.Record) {
	f.t.Helper()
	for _, r := range records {
		if r.Topic == "" {
			r.Topic = f.Config.Topics.Pages
		}
	}
	fixture.Must(f.t, f.client.ProduceSync(f.t.Context(), records...).FirstErr())
}

func (f *Space) ends(topic string) map[int32]int64 {
	f.t.Helper()
	ends := map[int32]int64{}
	Eventually(f.t, "the offsets of "+topic, func() bool {
		listed, err := f.Admin.ListEndOffsets(f.t.Context(), topic)
		listed.Each(func(o kadm.ListedOffset) { ends[o.Partition] = o.Offset })
		delete(ends, -1)
		return err == nil && listed.Error() == nil && len(ends) > 0
	})
	return ends
}

// Records returns all that a topic holds now, in order within each partition.
func (f *Space) Records(topic string) []*kgo.Record {
	f.t.Helper()
	ends, unread := f.ends(topic), 0
	for _, end := range ends {
		unread += int(min(end, 1))
	}
	client := f.Client(kgo.ConsumeTopics(topic))
	defer client.Close()
	ctx, cancel := context.WithTimeout(f.t.Context(), patience)
	defer cancel()
	var records []*kgo.Record
	for unread > 0 {
		for r := range client.PollFetches(ctx).RecordsAll() {
			if r.Offset < ends[r.Partition] {
				records = append(records, r)
			}
			if r.Offset == ends[r.Partition]-1 {
				unread--
			}
		}
		fixture.Must(f.t, ctx.Err())
	}
	return records
}

// Committed returns the group's offset in a partition of the pages topic, or 0 if it has none.
func (f *Space) Committed(partition int32) int64 {
	f.t.Helper()
	offsets, _ := f.Admin.FetchOffsets(f.t.Context(), f.Config.Group) // a group that has never joined is an error
	offset, _ := offsets.Lookup(f.Config.Topics.Pages, partition)
	return max(offset.At, 0)
}

// Lag is the sum of the group's lag over the pages topic.
func (f *Space) Lag() (lag int64) {
	f.t.Helper()
	for partition, end := range f.ends(f.Config.Topics.Pages) {
		lag += end - f.Committed(partition)
	}
	return lag
}

// AwaitNoLag waits until the group has committed everything in the pages topic.
func (f *Space) AwaitNoLag() {
	f.t.Helper()
	Eventually(f.t, "a lag of zero", func() bool { return f.Lag() == 0 })
}

// AwaitAssembled waits until the document tier has committed everything in the page results topic.
func (f *Space) AwaitAssembled() {
	f.t.Helper()
	tier := *f
	tier.Config.Group, tier.Config.Topics.Pages = f.Config.Group+"-assemble", f.Config.Topics.PageResults
	tier.AwaitNoLag()
}
