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

	"regstream/internal/document/version"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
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
		piece := recordKey{kindSnapshot, recordID{0, 2 * i}, id}
		done := recordKey{kindCheckpoint, recordID{0, 2*i + 1}, id}
		c := checkpoint{Step: 1, Revision: 1, PageCount: 20, Model: "regions@0123456789ab"}
		c.Snapshot = []recordID{piece.id}
		c.Version = version.Identity{
			Name:        fmt.Sprintf("publication %026d", i),
			PublishedAt: time.Now(),
			ObservedAt:  time.Now(),
			Arrival:     version.Arrival{Partition: new(0), Offset: new(20 * i), Time: time.Now()},
		}
		c.Used = watermarks{{Offset: 20*i + 19, Time: time.Now()}}
		records = append(records,
			&kgo.Record{Topic: topic, Key: piece.encode(), Value: text},
			&kgo.Record{Topic: topic, Key: done.encode(), Value: mustJSON(c)})
		if len(records) >= 400 || i == int64(*restoreDocuments)-1 {
			s.Produce(records...)
			records = nil
		}
	}
	a, err := New(newClient(t, s), judge{}, noop.NewMeterProvider())
	fixture.Must(t, err)
	fixture.Must(t, a.connect(t.Context()))
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	before, start, o := heap(), time.Now(), a.newOwner(0, nil)
	fixture.Must(t, o.claim(t.Context()))
	took := time.Since(start).Round(time.Millisecond)
	t.Logf("%d documents, %d MB of state: restored in %s, and held in %.0f MB",
		*restoreDocuments, *restoreDocuments**restoreBytes/1e6, took, heap()-before)
	if len(o.documents) != *restoreDocuments || len(o.unfinished) != 0 {
		t.Errorf("the state has %d documents, of which %d are unfinished, want %d and none",
			len(o.documents), len(o.unfinished), *restoreDocuments)
	}
}
