package systemtest

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

var backlogPages = flag.Int("backlog.pages", 0, "how many pages TestBacklog queues; 0 skips it")

// TestBacklog is a benchmark of memory, which `make memory` runs.
func TestBacklog(t *testing.T) {
	if *backlogPages == 0 {
		t.Skip("make memory")
	}
	s := kafkatest.New(t)
	s.Config.HTTP = kafkatest.FreeAddress()
	s.Config.Limits.CacheBytes = 0 // the pages are all alike
	s.CreateTopic(s.Config.Topics.Pages, 6)
	service := newShell(t, &s.Config).start("run")
	service.awaitLog(t, "partitions assigned")
	lag := func() float64 { return metric(s.Config.HTTP, "regstream_consumer_lag") }
	report := func(when string) (peak float64) {
		peak = service.megabytes("VmHWM")
		if peak == 0 {
			t.Fatal("run has exited")
		}
		t.Logf("%-22s lag %6.0f, resident %3.0f MB, peak %3.0f MB", when, lag(), service.megabytes("VmRSS"), peak)
		return peak
	}
	report("idle")

	s.RefuseWrites.Store(true)
	text := fixture.Pages(t)[0].Page.Text
	// One page repeated and zstd are the worst case for a fetch, whose limit is on compressed bytes.
	client := s.Client(kgo.DefaultProduceTopic(s.Config.Topics.Pages), kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.ProducerBatchCompression(kgo.ZstdCompression()))
	var records []*kgo.Record
	for i := range *backlogPages {
		record := pageRecord(t, fmt.Sprint("notice-", i/10), i%10+1, text)
		record.Partition = int32(i / 10 % 6)
		records = append(records, record)
		if len(records) == 2000 || i == *backlogPages-1 {
			fixture.Must(t, client.ProduceSync(t.Context(), records...).FirstErr())
			records = nil
		}
	}
	kafkatest.Eventually(t, "the lag to show", func() bool { return lag() == float64(*backlogPages) })
	for _, when := range []string{"stalled for 20 s", "stalled for 40 s", "stalled for 60 s"} {
		time.Sleep(20 * time.Second)
		report(when)
	}
	s.RefuseWrites.Store(false)
	kafkatest.Eventually(t, "progress", func() bool {
		return metric(s.Config.HTTP, "regstream_pages_total") >= float64(min(1000, *backlogPages))
	})
	if peak := report("1,000 pages later"); peak >= 700 {
		t.Errorf("run peaked at %.0f MB, want under 700", peak)
	}
}
