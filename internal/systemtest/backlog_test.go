package systemtest

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
)

var backlogPages = flag.Int("backlog.pages", 0, "how many pages TestBacklog queues; 0 skips it")

// metric adds up the series that start with a prefix. It is 0 if the service doesn't answer.
func metric(address, prefix string) (sum float64) {
	response, err := http.Get("http://" + address + "/metrics")
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, prefix) {
			value, _ := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64)
			sum += value
		}
	}
	return sum
}

// TestBacklog is a benchmark of memory, which `make memory` runs.
func TestBacklog(t *testing.T) {
	if *backlogPages == 0 {
		t.Skip("make memory")
	}
	s := kafkatest.New(t)
	s.Config.HTTP = kafkatest.FreeAddress()
	s.CreateTopic(s.Config.Topics.Pages, 6)
	service := newShell(t, &s.Config).start("run")
	service.awaitLog(t, "partitions assigned")
	report := func(when string) (peak float64) {
		status := string(fixture.Read(t, fmt.Sprintf("/proc/%d/status", service.Process.Pid)))
		megabytes := func(field string) float64 {
			_, rest, _ := strings.Cut(status, field)
			kibibytes, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
			fixture.Must(t, err)
			return kibibytes * 1024 / 1e6
		}
		t.Logf("%-22s lag %6.0f, resident %3.0f MB, peak %3.0f MB", when, metric(s.Config.HTTP, "regstream_consumer_lag"), megabytes("VmRSS:"), megabytes("VmHWM:"))
		return megabytes("VmHWM:")
	}
	report("idle")

	s.RefuseWrites.Store(true)
	text := fixture.Pages(t)[0].Page.Text
	// One page repeated and zstd are the worst case for a fetch, whose limit is on compressed bytes.
	client := s.Client(kgo.DefaultProduceTopic(s.Config.Topics.Pages), kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.ProducerBatchCompression(kgo.ZstdCompression()))
	var records []*kgo.Record
	for i := range *backlogPages {
		record := pageRecord(t, fmt.Sprint("notice-", i/10), i%10+1, text)
		record.Partition = int32(i / 10 % 6)
		if records = append(records, record); len(records) == 2000 || i == *backlogPages-1 {
			fixture.Must(t, client.ProduceSync(t.Context(), records...).FirstErr())
			records = nil
		}
	}
	kafkatest.Eventually(t, "the lag to show", func() bool { return metric(s.Config.HTTP, "regstream_consumer_lag") == float64(*backlogPages) })
	for _, when := range []string{"stalled for 20 s", "stalled for 40 s", "stalled for 60 s"} {
		time.Sleep(20 * time.Second)
		report(when)
	}
	s.RefuseWrites.Store(false)
	kafkatest.Eventually(t, "progress", func() bool {
		return metric(s.Config.HTTP, "regstream_pages_total") >= float64(min(1000, *backlogPages))
	})
	if peak := report("1,000 pages later"); peak >= 700 {
		t.Errorf("the peak is %.0f MB", peak)
	}
}
