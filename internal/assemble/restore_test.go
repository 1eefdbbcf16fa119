package assemble

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"go.opentelemetry.io/otel/metric/noop"

	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
)

var (
	restoreDocuments = flag.Int("restore.documents", 50, "how many stored documents to restore")
	restoreBytes     = flag.Int("restore.bytes", 1000, "the size of each one's snapshot")
)

// TestRestore reads a state topic of many documents. `make memory` runs it at full size, and reads its log.
func TestRestore(t *testing.T) {
	s := kafkatest.New(t)
	topic, rng := s.Config.Topics.State, rand.NewChaCha8([32]byte{})
	s.CreateTopic(s.Config.Topics.PageResults, 1)
	s.CreateTopic(topic, 1, "cleanup.policy", "compact")
	var records []*kgo.Record
	for i := range int64(*restoreDocuments) {
		id, text := fmt.Sprintf("Monetary Authority/circulars/2026/notice-%06d", i), make([]byte, *restoreBytes)
		_, _ = rng.Read(text)
		h := head{Step: 1, Revision: 1, Count: 20, Model: "regions@0123456789ab", Text: []stamp{{0, 2 * i}}}
		h.Edition = edition{fmt.Sprintf("publication %026d", i), time.Now(), time.Now(), new(0), new(20 * i)}
		records = append(records, &kgo.Record{Topic: topic, Key: address{kindText, h.Text[0], id}.key(), Value: text},
			&kgo.Record{Topic: topic, Key: address{kindHead, stamp{0, 2*i + 1}, id}.key(), Value: mustJSON(h)})
		if len(records) >= 400 || i == int64(*restoreDocuments)-1 {
			s.Produce(records...)
			records = nil
		}
	}
	a, err := New(s.Config, unneeded{}, s.Log, noop.NewMeterProvider())
	fixture.Must(t, err)
	fixture.Must(t, a.connect(t.Context()))
	defer a.reader.Close()
	defer a.writer.Close()
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	before, start, o := heap(), time.Now(), a.newOwner(0)
	fixture.Must(t, o.claim(t.Context()))
	t.Logf("%d documents, %d MB of state: restored in %s, and held in %.0f MB", *restoreDocuments, *restoreDocuments**restoreBytes/1e6, time.Since(start).Round(time.Millisecond), heap()-before)
	if len(o.documents) != *restoreDocuments || len(o.busy) != 0 {
		t.Errorf("the ledger has %d documents, and %d are busy", len(o.documents), len(o.busy))
	}
}
