package systemtest

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

var costPages = flag.Int("cost.pages", 0, "the pages in each backlog of TestTheCostOfExactlyOnce; 0 skips it")

// TestTheCostOfExactlyOnce is a benchmark, which `make bench-delivery` runs. A service of each delivery has both tiers
// and no cache. They take turns on one broker, so that a busy machine slows both alike.
func TestTheCostOfExactlyOnce(t *testing.T) {
	if *costPages == 0 {
		t.Skip("make bench-delivery")
	}
	const tricklePages = 40
	plain, exact := startTimed(t, config.AtLeastOnce), startTimed(t, config.ExactlyOnce)
	for _, s := range []*timedService{plain, exact, exact, plain} {
		s.backlog(*costPages)
	}
	for range tricklePages {
		plain.trickle()
		exact.trickle()
	}
	for _, s := range []*timedService{plain, exact} {
		pages := float64(s.pages)
		t.Logf("%-13s %.1f pages/s, %.1f ms of CPU a page; at a trickle, a median of %s to the result and %s to the revision",
			s.space.Config.Delivery, pages/s.took.Seconds(), 1000*s.cpuSeconds/pages, median(s.toResult), median(s.toRevision))
	}
	t.Logf("exactly-once has %.2f of the throughput and %.2f of the CPU a page, and adds %s and %s",
		plain.took.Seconds()/exact.took.Seconds(), exact.cpuSeconds/plain.cpuSeconds,
		median(exact.toResult)-median(plain.toResult), median(exact.toRevision)-median(plain.toRevision))
}

// timedService is a service, a read_committed subscriber, and what was measured of them.
type timedService struct {
	t          *testing.T
	space      *kafkatest.Space
	subscriber *kgo.Client
	published  int // documents

	pages                int // of the backlogs
	took                 time.Duration
	cpuSeconds           float64
	toResult, toRevision []time.Duration
}

func startTimed(t *testing.T, delivery string) *timedService {
	t.Helper()
	space := kafkatest.New(t)
	cfg := &space.Config
	cfg.Delivery = delivery
	cfg.Limits.CacheBytes = 0 // the pages repeat
	cfg.HTTP = kafkatest.FreeAddress()
	cfg.SessionTimeout = config.Default().SessionTimeout
	cfg.Topics.Partitions = config.Default().Topics.Partitions
	space.CreateTopic(cfg.Topics.Pages, cfg.Topics.Partitions)
	newShell(t, cfg).start("run").awaitLog(t, "state restored")
	s := &timedService{t: t, space: space}
	s.subscriber = space.Client(kgo.ConsumeTopics(cfg.Topics.PageResults, cfg.Topics.Documents),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()))
	s.send(24, []string{duty}) // to warm up
	return s
}

func (s *timedService) backlog(pages int) {
	var texts []string
	for _, labelled := range fixture.Pages(s.t) {
		texts = append(texts, labelled.Page.Text)
	}
	cpu := func() float64 { return metric(s.space.Config.HTTP, "process_cpu_seconds_total") }
	before := cpu()
	documents := pages / len(texts)
	_, took := s.send(documents, texts)
	s.cpuSeconds += cpu() - before
	s.took += took
	s.pages += documents * len(texts)
}

func (s *timedService) trickle() {
	toResult, toRevision := s.send(1, []string{duty})
	s.toResult = append(s.toResult, toResult)
	s.toRevision = append(s.toRevision, toRevision)
}

// send publishes new documents, and says how long their last page result and their last revision took to arrive.
func (s *timedService) send(documents int, texts []string) (toResult, toRevision time.Duration) {
	topics := s.space.Config.Topics
	var records []*kgo.Record
	for range documents {
		s.published++
		id := fmt.Sprint("notice-", s.published)
		for i, text := range texts {
			page := schemas.Page{DocumentID: id, PageNumber: i + 1, PageCount: len(texts), Text: text}
			value, err := json.Marshal(page)
			fixture.Must(s.t, err)
			records = append(records, &kgo.Record{Key: []byte(id), Value: value})
		}
	}
	start := time.Now()
	s.space.Produce(placeByKey(records, topics.Partitions)...)
	for awaited := len(records) + documents; awaited > 0; {
		for record := range s.subscriber.PollFetches(s.t.Context()).RecordsAll() {
			awaited--
			if record.Topic == topics.Documents {
				toRevision = time.Since(start)
			} else {
				toResult = time.Since(start)
			}
		}
	}
	return toResult, toRevision
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2].Round(time.Millisecond)
}
