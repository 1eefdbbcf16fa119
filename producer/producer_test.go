package producer_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/producer"
	"regstream/schemas"
)

func TestMain(m *testing.M) { kafkatest.Main(m) }

func open(t *testing.T, f *kafkatest.Space) *producer.Producer {
	t.Helper()
	p, err := producer.New(f.Config, f.Log)
	fixture.Must(t, err)
	t.Cleanup(p.Close)
	return p
}

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.Read(data)
	return data
}

func TestKeysGoWhereJavasPartitionerPutsThem(t *testing.T) {
	t.Parallel()
	f := kafkatest.New(t)
	topic := f.Config.Topics.Snippets
	f.CreateTopic(topic, 6)
	var messages []producer.Message
	for i := range 300 {
		messages = append(messages, producer.Message{Topic: topic, Key: fmt.Appendf(nil, "notice-é-%d", i),
			Value: []byte("v")})
	}
	fixture.Must(t, open(t, f).Write(t.Context(), messages))

	java := kgo.StickyKeyPartitioner(nil).ForTopic(topic)
	stored := f.Records(topic)
	for _, r := range stored {
		if want := java.Partition(r, 6); int(r.Partition) != want {
			t.Fatalf("%s is in partition %d, want %d", r.Key, r.Partition, want)
		}
	}
	if len(stored) != len(messages) || f.WeakWrites.Load() != 0 {
		t.Errorf("%d of %d records are stored, and %d writes did not wait for all replicas", len(stored), len(messages),
			f.WeakWrites.Load())
	}
}

func TestEachCompressionIsUsedAndReadable(t *testing.T) {
	t.Parallel()
	f := kafkatest.New(t)
	topic := f.Config.Topics.Snippets
	f.CreateTopic(topic, 1)
	codecs := []string{"none", "gzip", "snappy", "lz4", "zstd"} // in the protocol's order
	for _, f.Config.Compression = range codecs {
		message := producer.Message{
			Topic: topic, Value: []byte(f.Config.Compression),
			Headers: []schemas.Header{{Key: "h", Value: []byte("v")}},
		}
		fixture.Must(t, open(t, f).Write(t.Context(), []producer.Message{message}))
	}
	var got []string
	for _, r := range f.Records(topic) {
		got = append(got, string(r.Value))
		if codecs[r.Attrs.CompressionType()] != string(r.Value) || string(r.Headers[0].Value) != "v" {
			t.Errorf("%s was stored with codec %d and headers %v", r.Value, r.Attrs.CompressionType(), r.Headers)
		}
	}
	if !slices.Equal(got, codecs) {
		t.Errorf("got %q", got)
	}
}

func TestLostAcknowledgementsGiveNoDuplicates(t *testing.T) {
	t.Parallel()
	f := kafkatest.New(t)
	topic := f.Config.Topics.Snippets
	f.CreateTopic(topic, 1)
	var messages []producer.Message
	offsets := make([]int64, 20)
	for i := range byte(20) {
		messages = append(messages, producer.Message{
			Topic: topic, Key: []byte{i}, Value: noise(100 << 10), Offset: &offsets[i],
		})
	}
	f.LoseAcks.Store(3)
	fixture.Must(t, open(t, f).Write(t.Context(), messages))

	stored := f.Records(topic)
	if len(stored) != 20 || f.LoseAcks.Load() != 0 {
		t.Fatalf("%d records are stored, and %d acknowledgements were kept, want 20 and 0", len(stored), f.LoseAcks.Load())
	}
	for i, r := range stored {
		if int(r.Key[0]) != i || r.Offset != offsets[i] {
			t.Errorf("offset %d has record %d, and Write put record %d at %d", r.Offset, r.Key[0], i, offsets[i])
		}
	}
}

func TestAWriteThatIsNeverAcknowledgedFails(t *testing.T) {
	t.Parallel()
	f := kafkatest.New(t)
	f.CreateTopic(f.Config.Topics.Snippets, 1)
	f.RefuseWrites.Store(true)
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	err := open(t, f).Write(ctx, []producer.Message{{Topic: f.Config.Topics.Snippets, Value: []byte("v")}})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyWhatIsTooLargeIsRefused(t *testing.T) {
	t.Parallel()
	f := kafkatest.New(t)
	f.Config.MaxMessageBytes = 200 * config.KiB
	topic := f.Config.Topics.Snippets
	f.CreateTopic(topic, 1, "max.message.bytes", "50000")
	var messages []producer.Message
	for i, size := range []int{30_000, 30_000, 60_000, 10, 300_000, 10} {
		messages = append(messages, producer.Message{Topic: topic, Key: []byte{byte(i)}, Value: noise(size)})
	}
	err := open(t, f).Write(t.Context(), messages)
	if refused, ok := errors.AsType[*producer.TooLargeError](err); !ok || !slices.Equal(refused.Indexes, []int{2, 4}) {
		t.Fatalf("got %#v, want messages 2 and 4 refused", err)
	}
	var keys []byte
	for _, r := range f.Records(topic) {
		keys = append(keys, r.Key...)
	}
	if !bytes.Equal(keys, []byte{0, 1, 3, 5}) {
		t.Errorf("stored %v", keys)
	}
}

func TestADeadLetterThatWouldNotFitKeepsAPrefixAndAHash(t *testing.T) {
	t.Parallel()
	const limit = 20_000
	value := noise(50_000)
	for name, letter := range map[string]schemas.DeadLetter{
		"fits":        {Value: value[:1000], Key: []byte("k")},
		"value":       {Value: value, Key: []byte("k")},
		"key":         {Value: value, Key: value},
		"header":      {Value: value[:10], Headers: []schemas.Header{{Key: "\xff", Value: value}}},
		"document id": {Value: value, DocumentID: strings.Repeat("é", limit), Message: "\xff"},
	} {
		letter.SourceOffset = 7
		m, err := producer.DeadLetter(schemas.Encoder{}, "t", letter, nil, limit)
		fixture.Must(t, err)
		var got schemas.DeadLetter
		fixture.Must(t, new(schemas.Decoder).DecodeInto(t.Context(), m.Value, &got))
		sum := sha256.Sum256(letter.Value)
		if m.Size() > limit || got.Truncated == (name == "fits") || !bytes.HasPrefix(letter.Value, got.Value) ||
			got.ValueSHA256 != hex.EncodeToString(sum[:]) || got.ValueBytes != int64(len(letter.Value)) ||
			got.SourceOffset != 7 {
			t.Errorf("%s: %d bytes, truncated %v, %d of %d kept", name, m.Size(), got.Truncated, len(got.Value),
				got.ValueBytes)
		}
		if want := min(len(letter.Value), limit*3/4); len(got.Value) < want {
			t.Errorf("%s: kept only %d bytes", name, len(got.Value))
		}
	}
}
