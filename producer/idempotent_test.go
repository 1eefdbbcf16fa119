package producer_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/kafka/broker"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/producer"
)

func messagesOf(topic string, values ...string) (messages []producer.Message) {
	for _, value := range values {
		messages = append(messages, producer.Message{Topic: topic, Value: []byte(value)})
	}
	return messages
}

func valuesIn(f *kafkatest.Space, topic string) (values []string) {
	for _, r := range f.Records(topic) {
		values = append(values, string(r.Value))
	}
	return values
}

func TestAWriteAfterOneThatWasGivenUpIsNotTakenForItsRepeat(t *testing.T) {
	t.Parallel()
	f := kafkatest.New(t)
	topic := f.Config.Topics.Snippets
	f.CreateTopic(topic, 1)
	p := open(t, f)
	f.LoseAcks.Store(1 << 30)
	stop := kafkatest.Background(t, func(ctx context.Context) error {
		if p.Write(ctx, messagesOf(topic, "given up")) == nil {
			return errors.New("a write with no acknowledgement succeeded")
		}
		return nil
	})
	kafkatest.Eventually(t, "the first write to be stored", func() bool { return len(f.Records(topic)) > 0 })
	stop()
	f.LoseAcks.Store(0)
	fixture.Must(t, p.Write(t.Context(), messagesOf(topic, "next")))
	if got, want := valuesIn(f, topic), []string{"given up", "next"}; !slices.Equal(got, want) {
		t.Errorf("the topic has %q, want %q", got, want)
	}
}

func TestConcurrentWritesToOnePartitionAreEachStoredOnce(t *testing.T) {
	t.Parallel()
	f := kafkatest.New(t)
	topic := f.Config.Topics.Snippets
	f.CreateTopic(topic, 1)
	p := open(t, f)
	f.LoseAcks.Store(3)
	var want []string
	var writers sync.WaitGroup
	for i := range 10 {
		want = append(want, fmt.Sprint(i))
		writers.Go(func() {
			if err := p.Write(t.Context(), messagesOf(topic, fmt.Sprint(i))); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if got := slices.Sorted(slices.Values(valuesIn(f, topic))); !slices.Equal(got, want) {
		t.Errorf("the topic has %q, want %q", got, want)
	}
}

// oddBroker is an embedded broker that answers as some other service does. Its one topic is "t".
type oddBroker struct {
	*kfake.Cluster
	config   config.Config
	producer *producer.Producer
}

func startOddBroker(t *testing.T, options ...kfake.Opt) oddBroker {
	t.Helper()
	kafkatest.SkipOnApache(t)
	t.Parallel()
	cluster, err := broker.Start("127.0.0.1:0", "", append(options, kfake.SeedTopics(1, "t"))...)
	fixture.Must(t, err)
	t.Cleanup(cluster.Close)
	cfg := config.Default()
	cfg.Brokers = cluster.ListenAddrs()
	p, err := producer.New(cfg, slog.New(slog.NewTextHandler(t.Output(), nil)))
	fixture.Must(t, err)
	t.Cleanup(p.Close)
	return oddBroker{cluster, cfg, p}
}

func (b oddBroker) refuseBatches(why *kerr.Error, refuses func(kmsg.RecordBatch) bool) {
	b.judgeBatches(func(batch kmsg.RecordBatch) *kerr.Error {
		if refuses(batch) {
			return why
		}
		return nil
	})
}

// refuseInTurn refuses the first batches, one for each error.
func (b oddBroker) refuseInTurn(whys ...*kerr.Error) (seen func() []kmsg.RecordBatch) {
	var mutex sync.Mutex
	var batches []kmsg.RecordBatch
	b.judgeBatches(func(batch kmsg.RecordBatch) *kerr.Error {
		mutex.Lock()
		defer mutex.Unlock()
		batches = append(batches, batch)
		if len(batches) > len(whys) {
			return nil
		}
		return whys[len(batches)-1]
	})
	return func() []kmsg.RecordBatch {
		mutex.Lock()
		defer mutex.Unlock()
		return slices.Clone(batches)
	}
}

// judgeBatches stores the batches for which judge gives nil.
func (b oddBroker) judgeBatches(judge func(kmsg.RecordBatch) *kerr.Error) {
	b.ControlKey(kmsg.Produce.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		b.KeepControl()
		var batch kmsg.RecordBatch
		if err := batch.ReadFrom(request.(*kmsg.ProduceRequest).Topics[0].Partitions[0].Records); err != nil {
			return nil, err, true
		}
		why := judge(batch)
		if why == nil {
			return nil, nil, false
		}
		response := request.ResponseKind().(*kmsg.ProduceResponse)
		response.Topics = []kmsg.ProduceResponseTopic{
			{Topic: "t", Partitions: []kmsg.ProduceResponseTopicPartition{{ErrorCode: why.Code}}},
		}
		return response, nil, true
	})
}

func (b oddBroker) refuseIdentities(why *kerr.Error) {
	b.ControlKey(kmsg.InitProducerID.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		b.KeepControl()
		response := request.ResponseKind().(*kmsg.InitProducerIDResponse)
		response.ErrorCode = why.Code
		return response, nil, true
	})
}

func (b oddBroker) wantWritesToWork(t *testing.T) {
	t.Helper()
	fixture.Must(t, b.producer.Write(t.Context(), messagesOf("t", "a")))
	fixture.Must(t, b.producer.Write(t.Context(), messagesOf("t", "b")))
	got := ""
	scan := consumer.Scan{Config: b.config, Log: slog.New(slog.DiscardHandler), Topic: "t"}
	fixture.Must(t, scan.Run(t.Context(), func(r consumer.Record) error {
		got += string(r.Value)
		return nil
	}))
	if got != "ab" {
		t.Errorf("the topic has %q, want %q", got, "ab")
	}
}

func TestBrokersThatRefuseIdempotenceStillTakeWrites(t *testing.T) {
	t.Parallel()
	wantCountedWrites := func(t *testing.T, b oddBroker) {
		t.Helper()
		b.producer.Refusals = new(producer.Refusals)
		b.wantWritesToWork(t)
		if got := b.producer.Refusals.NotIdempotent(); got != 2 {
			t.Errorf("NotIdempotent() = %d, want 2", got)
		}
	}
	t.Run("no IdempotentWrite ACL", func(t *testing.T) {
		b := startOddBroker(t)
		b.refuseIdentities(kerr.ClusterAuthorizationFailed)
		wantCountedWrites(t, b)
	})
	t.Run("no InitProducerId", func(t *testing.T) {
		versions := kversion.Stable()
		versions.SetMaxKeyVersion(kmsg.InitProducerID.Int16(), -1)
		wantCountedWrites(t, startOddBroker(t, kfake.MaxVersions(versions)))
	})
	for _, why := range []*kerr.Error{kerr.UnsupportedForMessageFormat, kerr.InvalidProducerIDMapping} {
		t.Run(why.Message, func(t *testing.T) {
			b := startOddBroker(t)
			b.refuseBatches(why, func(batch kmsg.RecordBatch) bool { return batch.ProducerID >= 0 })
			wantCountedWrites(t, b)
		})
	}
}

func isUnstamped(batch kmsg.RecordBatch) bool { return batch.ProducerID < 0 }

func TestAFailureToGiveAProducerIDIsWaitedOut(t *testing.T) {
	t.Parallel()
	for _, why := range []*kerr.Error{kerr.CoordinatorNotAvailable, kerr.UnknownServerError} {
		t.Run(why.Message, func(t *testing.T) {
			b := startOddBroker(t)
			b.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.InitProducerID}, Err: why, Count: 2})
			seen := b.refuseInTurn()
			b.wantWritesToWork(t)
			if slices.ContainsFunc(seen(), isUnstamped) {
				t.Error("a batch had no producer id, want it to wait for one")
			}
		})
	}
}

// A user who may write to no topic is refused a producer id too.
func TestWritesAreIdempotentAsSoonAsTheirACLIsGranted(t *testing.T) {
	b := startOddBroker(t)
	b.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.InitProducerID}, Err: kerr.ClusterAuthorizationFailed, Count: 1})
	seen := b.refuseInTurn(kerr.TopicAuthorizationFailed)
	b.wantWritesToWork(t)
	if slices.ContainsFunc(seen()[1:], isUnstamped) {
		t.Error("a batch had no producer id after the ACL was granted")
	}
}

func TestAProducerIDThatTheBrokerForgetsIsReplaced(t *testing.T) {
	b := startOddBroker(t)
	var unstamped atomic.Bool
	b.refuseBatches(kerr.UnknownProducerID, func(batch kmsg.RecordBatch) bool {
		unstamped.CompareAndSwap(false, batch.ProducerID < 0)
		return batch.FirstSequence > 0
	})
	b.wantWritesToWork(t)
	if unstamped.Load() {
		t.Error("a batch had no producer id, want a new one")
	}
}

func TestABrokerThatHasJustStartedIsWaitedForByEveryPartition(t *testing.T) {
	const partitions = 12
	b := startOddBroker(t, kfake.SeedTopics(partitions, "wide"))
	b.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.InitProducerID}, Err: kerr.CoordinatorLoadInProgress, Count: partitions})
	seen := b.refuseInTurn()
	var messages []producer.Message
	for partition := range partitions {
		messages = append(messages, producer.Message{Topic: "wide", Value: []byte("a"), Partition: &partition})
	}
	fixture.Must(t, b.producer.Write(t.Context(), messages))
	if slices.ContainsFunc(seen(), isUnstamped) {
		t.Error("a batch had no producer id, want it to wait for one")
	}
}

func TestABatchThatIsTakenAfterSeveralIDsWereRefusedIsStoredOnce(t *testing.T) {
	b := startOddBroker(t)
	forgotten := kerr.UnknownProducerID
	b.refuseInTurn(forgotten, forgotten, forgotten, kerr.NotEnoughReplicas)
	b.wantWritesToWork(t)
}

// The first broker may have stored the batch, and would then drop the next one as its repeat.
func TestASequenceIsNotReusedAfterARetryWasTooLarge(t *testing.T) {
	t.Parallel()
	t.Run("alone", func(t *testing.T) {
		b := startOddBroker(t)
		seen := b.refuseInTurn(kerr.RequestTimedOut, kerr.MessageTooLarge)
		err := b.producer.Write(t.Context(), messagesOf("t", "large"))
		if !errors.As(err, new(*producer.TooLargeError)) {
			t.Fatalf("Write() = %v, want the record to be too large", err)
		}
		b.wantWritesToWork(t)
		large, next := seen()[0], seen()[2]
		if next.ProducerID == large.ProducerID && next.FirstSequence == large.FirstSequence {
			t.Errorf("both batches have the producer id %d and the sequence %d", next.ProducerID, next.FirstSequence)
		}
	})
	t.Run("in a transaction", func(t *testing.T) {
		b := startOddBroker(t)
		b.refuseInTurn(kerr.RequestTimedOut, kerr.MessageTooLarge)
		writer, err := b.producer.NewTransactor(t.Context(), "mine", time.Minute)
		fixture.Must(t, err)
		err = writer.Write(t.Context(), messagesOf("t", "large"))
		if err == nil || errors.As(err, new(*producer.TooLargeError)) {
			t.Errorf("Write() = %v, want an error that ends the transaction", err)
		}
	})
}

func isLz4(batch kmsg.RecordBatch) bool { return batch.Attributes&7 == 3 }

func TestACodecThatIsRefusedFailsTheWriteWithItsRemedy(t *testing.T) {
	t.Parallel()
	for _, why := range []*kerr.Error{kerr.UnsupportedCompressionType, kerr.UnsupportedForMessageFormat} {
		t.Run(why.Message, func(t *testing.T) {
			b := startOddBroker(t)
			b.refuseBatches(why, isLz4)
			err := b.producer.Write(t.Context(), messagesOf("t", "a"))
			if !errors.As(err, new(*producer.RefusedError)) || !strings.Contains(err.Error(), "not take lz4, so set compression") {
				t.Errorf("Write() = %v, want a refusal that names the codec and the setting", err)
			}
		})
	}
}

func TestARefusalIsHeldUntilItIsMended(t *testing.T) {
	b := startOddBroker(t)
	var mended atomic.Bool
	b.refuseBatches(kerr.InvalidTimestamp, func(kmsg.RecordBatch) bool { return !mended.Load() })
	refusals := new(producer.Refusals)
	b.producer.Refusals = refusals
	written := make(chan error)
	go func() { written <- b.producer.Write(t.Context(), messagesOf("t", "a")) }()
	kafkatest.Eventually(t, "the refusal", func() bool { return refusals.Err() != nil })
	mended.Store(true)
	fixture.Must(t, <-written)
	fixture.Must(t, refusals.Err())
}

func TestBrokersThatWillNeverGiveATransactionSayWhy(t *testing.T) {
	t.Parallel()
	wantRemedy := func(t *testing.T, b oddBroker, timeout time.Duration, remedy string) {
		t.Helper()
		_, err := b.producer.NewTransactor(t.Context(), "mine", timeout)
		if err == nil || !strings.Contains(err.Error(), remedy) || !strings.Contains(err.Error(), "mine") {
			t.Errorf("NewTransactor() = %v, want an error with its id and %q", err, remedy)
		}
	}
	t.Run("no ACL", func(t *testing.T) {
		b := startOddBroker(t)
		b.refuseIdentities(kerr.TransactionalIDAuthorizationFailed)
		wantRemedy(t, b, time.Minute, "ACL Write")
	})
	t.Run("too old", func(t *testing.T) {
		wantRemedy(t, startOddBroker(t, kfake.MaxVersions(kversion.V2_4_0())), time.Minute, "Kafka 2.5")
	})
	t.Run("too long", func(t *testing.T) { wantRemedy(t, startOddBroker(t), time.Hour, "transaction_timeout") })
}
