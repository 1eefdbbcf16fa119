package consumer_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/consumer"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

func TestMain(m *testing.M) { kafkatest.Main(m) }

// member is a consumer whose records stay unfinished if their value starts with "hold".
type member struct {
	*consumer.Group
	stop func()

	mutex  sync.Mutex
	values []string
	held   []heldRecord
}

type heldRecord struct {
	ctx  context.Context
	done func(bool)
}

func join(t *testing.T, f *kafkatest.Space) *member {
	t.Helper()
	group, err := consumer.NewGroup(f.Config, f.Config.Topics.Pages, f.Log)
	fixture.Must(t, err)
	m := &member{Group: group}
	m.stop = kafkatest.Background(t, func(ctx context.Context) error {
		return group.Run(ctx, func(ctx context.Context, r consumer.Record, done func(bool)) error {
			m.mutex.Lock()
			defer m.mutex.Unlock()
			m.values = append(m.values, string(r.Value))
			if strings.HasPrefix(string(r.Value), "hold") {
				m.held = append(m.held, heldRecord{ctx, done})
			} else {
				done(true)
			}
			return nil
		})
	})
	return m
}

func (m *member) seen() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.values)
}

// await waits for n records, and returns those that are held.
func (m *member) await(t *testing.T, n int) []heldRecord {
	t.Helper()
	kafkatest.Eventually(t, fmt.Sprint(n, " records"), func() bool { return len(m.seen()) >= n })
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.held)
}

func (m *member) want(t *testing.T, values ...string) {
	t.Helper()
	if got := m.seen(); !slices.Equal(got, values) {
		t.Errorf("got %.40q, want %q", got, values)
	}
}

func withTopic(t *testing.T, partitions int, configs ...string) *kafkatest.Space {
	t.Helper()
	f := kafkatest.New(t)
	f.CreateTopic(f.Config.Topics.Pages, partitions, configs...)
	return f
}

func records(values ...string) []*kgo.Record {
	var all []*kgo.Record
	for _, value := range values {
		all = append(all, kgo.KeyStringRecord(value, value))
	}
	return all
}

func TestOnlyTheFinishedPrefixIsCommitted(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 1)
	f.Config.DrainTimeout = 0
	f.Produce(records("a", "b", "hold", "c", "d")...)
	first := join(t, f)
	first.await(t, 5)
	first.stop()
	if got := f.Committed(0); got != 2 {
		t.Fatalf("committed %d with offset 2 unfinished", got)
	}

	second := join(t, f)
	second.await(t, 3)[0].done(true)
	f.AwaitNoLag()
	second.want(t, "hold", "c", "d")
}

func TestARecordThatIsGivenUpIsNotCommitted(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 1)
	f.Produce(records("a", "hold", "b")...)
	m := join(t, f)
	m.await(t, 3)[0].done(false)
	m.stop()
	if got := f.Committed(0); got != 1 {
		t.Fatalf("committed %d, want 1", got)
	}
}

func TestStoppingDrainsAndCommits(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 1)
	f.Produce(records("hold", "a")...)
	m := join(t, f)
	held := m.await(t, 2)[0]
	// Longer than the session, so the commit succeeds only if heartbeats went on.
	time.AfterFunc(f.Config.SessionTimeout+time.Second, func() { held.done(held.ctx.Err() == nil) })
	m.stop()
	if got := f.Committed(0); got != 2 {
		t.Fatalf("committed %d, want 2", got)
	}
}

func TestARebalanceCancelsWorkAndLateResultsCommitNothing(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 2)
	f.Config.DrainTimeout = 0
	for partition := range int32(2) {
		f.Produce(&kgo.Record{Partition: partition, Value: []byte("quick")},
			&kgo.Record{Partition: partition, Value: []byte("hold")})
	}
	first := join(t, f)
	stale := first.await(t, 4)
	second := join(t, f)
	fresh := append(second.await(t, 1), first.await(t, 5)[2:]...)
	for _, r := range stale {
		if r.ctx.Err() == nil {
			t.Error("a record of a revoked partition was not cancelled")
		}
		r.done(true)
	}
	time.Sleep(time.Second) // several commit intervals
	a := f.Committed(0)
	b := f.Committed(1)
	if a != 1 || b != 1 {
		t.Errorf("committed %d and %d, want 1 and 1", a, b)
	}
	for _, r := range fresh {
		r.done(true)
	}
	f.AwaitNoLag()
	second.want(t, "hold")
}

func TestEveryPartitionResumesAfterTheBrokerRestarts(t *testing.T) {
	t.Parallel()
	f := kafkatest.NewAlone(t)
	f.CreateTopic(f.Config.Topics.Pages, 4)
	members := []*member{join(t, f), join(t, f)}
	for round := range 2 {
		kafkatest.Eventually(t, "two partitions each", func() bool {
			return len(members[0].Status().Partitions) == 2 && len(members[1].Status().Partitions) == 2
		})
		for partition := range int32(4) {
			f.Produce(&kgo.Record{Partition: partition, Value: fmt.Appendf(nil, "%d.%d", round, partition)})
		}
		f.AwaitNoLag()
		if round == 0 {
			fixture.Must(t, f.Restart(time.Second))
		}
	}
	got := slices.Compact(slices.Sorted(slices.Values(append(members[0].seen(), members[1].seen()...))))
	if len(got) != 8 {
		t.Errorf("got %q, want 8 records", got)
	}
}

func TestAbortedRecordsAndMarkersAreLeftOut(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 1)
	transactional := func(id string) *kgo.Client {
		return f.Client(kgo.TransactionalID(f.Config.Group+id), kgo.ProducerBatchCompression(kgo.NoCompression()),
			kgo.DefaultProduceTopic(f.Config.Topics.Pages))
	}
	write := func(c *kgo.Client, values ...string) {
		fixture.Must(t, c.BeginTransaction())
		for _, r := range records(values...) {
			fixture.Must(t, c.ProduceSync(t.Context(), r).FirstErr())
		}
	}
	end := func(c *kgo.Client, commit kgo.TransactionEndTry) {
		fixture.Must(t, c.EndTransaction(t.Context(), commit))
	}
	a := transactional("a")
	b := transactional("b")

	write(a, "committed 1")
	end(a, kgo.TryCommit)
	// The aborted transaction has another producer's records in its midst. It also spans several fetches.
	aborted := strings.Repeat("aborted", 1<<15)
	write(a, aborted, aborted, aborted)
	write(b, "committed 2")
	f.Produce(records("plain")...)
	end(b, kgo.TryCommit)
	end(a, kgo.TryAbort)
	write(a, "committed 3")
	end(a, kgo.TryCommit)
	write(b, "aborted at the end")

	m := join(t, f)
	m.await(t, 4)
	kafkatest.Eventually(t, "the open transaction to show", func() bool { return m.Status().Partitions[0].Blocked > 0 })
	end(b, kgo.TryAbort)
	kafkatest.Eventually(t, "a commit past the last marker", func() bool { return f.Committed(0) == 13 })
	m.want(t, "committed 1", "committed 2", "plain", "committed 3")
}

func TestTombstonesAreSkippedAndEmptyValuesAreNot(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 1)
	f.Produce(&kgo.Record{Key: []byte("k")}, &kgo.Record{Value: []byte{}}, kgo.StringRecord("a"),
		&kgo.Record{Key: []byte("k")})
	m := join(t, f)
	f.AwaitNoLag()
	m.want(t, "", "a")
}

func TestCommitsAdvanceOverCompactedGaps(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 1, "cleanup.policy", "compact", "segment.ms", "100", "min.cleanable.dirty.ratio", "0.001")
	for _, batch := range [][]string{{"a", "b", "c"}, {"c", "d"}, {"b", "d"}} {
		f.Produce(records(batch...)...)
	}
	fillers := 0
	kafkatest.Eventually(t, "compaction", func() bool {
		f.Compact()
		fillers++ // a new record closes the segment, which Apache Kafka can then clean
		f.Produce(records(fmt.Sprint("filler ", fillers))...)
		return len(f.Records(f.Config.Topics.Pages)) == 4+fillers
	})
	m := join(t, f)
	f.AwaitNoLag()
	if got := m.seen(); len(got) != 4+fillers || !slices.Equal(got[:4], []string{"a", "c", "b", "d"}) {
		t.Errorf("got %q", got)
	}
}

func TestExpiredOffsetsAreCounted(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 1)
	f.Produce(records("a")...)
	first := join(t, f)
	f.AwaitNoLag()
	first.stop()
	f.Produce(records("lost 1", "lost 2", "b")...)
	var upTo kadm.Offsets
	upTo.AddOffset(f.Config.Topics.Pages, 0, 3, -1)
	_, err := f.Admin.DeleteRecords(t.Context(), upTo)
	fixture.Must(t, err)

	second := join(t, f)
	f.AwaitNoLag()
	second.want(t, "b")
	if got := second.Status().Expired; got != 2 {
		t.Errorf("counted %d expired offsets, want 2", got)
	}

	f.Config.Group += "-whose-commits-expired-too"
	third := join(t, f)
	f.AwaitNoLag()
	if got := third.Status(); got.Expired != 0 || got.Uncertain != 3 {
		t.Errorf("with no commit: %+v", got)
	}
}

func TestASilentBootstrapBrokerIsPassedOver(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 1)
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	fixture.Must(t, err)
	defer silent.Close()
	f.Config.Brokers = append([]string{silent.Addr().String()}, f.Config.Brokers...)
	f.Produce(records("a")...)
	m := join(t, f)
	m.await(t, 1)
	m.want(t, "a")
}

func TestAHandlersErrorStopsTheMember(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 1)
	f.Produce(records("a")...)
	group, err := consumer.NewGroup(f.Config, f.Config.Topics.Pages, f.Log)
	fixture.Must(t, err)
	broken := errors.New("broken")
	err = group.Run(t.Context(), func(context.Context, consumer.Record, func(bool)) error { return broken })
	if !errors.Is(err, broken) || f.Committed(0) != 0 {
		t.Errorf("got %v with %d committed", err, f.Committed(0))
	}
}

func TestScanReadsEveryCompression(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 1)
	var want, got []string
	codecs := []kgo.CompressionCodec{
		kgo.NoCompression(), kgo.GzipCompression(), kgo.SnappyCompression(),
		kgo.Lz4Compression(), kgo.ZstdCompression(),
	}
	for _, codec := range codecs {
		want = append(want, strings.Repeat(fmt.Sprint(len(want)), 2<<20)) // also larger than a fetch
		record := &kgo.Record{Topic: f.Config.Topics.Pages, Value: []byte(want[len(want)-1])}
		fixture.Must(t, f.Client(kgo.ProducerBatchCompression(codec)).ProduceSync(t.Context(), record).FirstErr())
	}
	scan := consumer.Scan{Config: f.Config, Log: f.Log, Topic: f.Config.Topics.Pages}
	fixture.Must(t, scan.Run(t.Context(), func(r consumer.Record) error {
		got = append(got, string(r.Value))
		return nil
	}))
	if !slices.Equal(got, want) {
		t.Errorf("read %d records, which are not the %d written", len(got), len(want))
	}
}
