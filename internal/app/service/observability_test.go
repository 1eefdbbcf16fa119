package service_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/testkit/kafkatest"
)

func awaitAnswer(t *testing.T, s *kafkatest.Space, path string, status int, text string) {
	t.Helper()
	kafkatest.Eventually(t, path+" to say "+text, func() bool {
		got, body := get(s, path)
		return got == status && strings.Contains(body, text)
	})
}

func TestHealthFailsOnlyWhileThereIsLagAndNoProgress(t *testing.T) {
	t.Parallel()
	s := space(t)
	s.Config.HTTP = kafkatest.FreeAddress()
	s.Config.StallTimeout = 2 * time.Second
	start(t, s)
	awaitAnswer(t, s, "/readyz", http.StatusOK, "ok")
	time.Sleep(2 * s.Config.StallTimeout)
	if status, body := get(s, "/healthz"); status != http.StatusOK {
		t.Fatalf("an idle service says %s", body)
	}

	s.RefuseWrites.Store(true)
	s.Produce(page(t, 1, duty), page(t, 2, duty))
	awaitAnswer(t, s, "/healthz", http.StatusServiceUnavailable, "partition 0 has a lag of 2 and no commit")
	awaitAnswer(t, s, "/metrics", http.StatusOK, `regstream_consumer_lag{partition="0"} 2`+"\n")
	awaitAnswer(t, s, "/metrics", http.StatusOK, "regstream_healthy 0\n")

	s.RefuseWrites.Store(false)
	awaitAnswer(t, s, "/healthz", http.StatusOK, "ok")
	s.AwaitNoLag()
	if got := s.ResultPages(); !slices.Equal(got, []int{1, 2}) {
		t.Errorf("results for the pages %v", got)
	}
}

func TestADrainThatCannotFinishEndsAndCommitsNothing(t *testing.T) {
	t.Parallel()
	s := space(t)
	s.Config.HTTP = kafkatest.FreeAddress()
	s.Config.DrainTimeout = 2 * time.Second
	stop := start(t, s)
	awaitAnswer(t, s, "/readyz", http.StatusOK, "ok")
	s.RefuseWrites.Store(true)
	s.Produce(page(t, 1, duty))
	awaitAnswer(t, s, "/metrics", http.StatusOK, `stage="post-process"} 1`+"\n")
	go stop()
	awaitAnswer(t, s, "/readyz", http.StatusServiceUnavailable, "draining")
	stop()
	if lag := s.Lag(); lag != 1 {
		t.Errorf("the lag is %d", lag)
	}
}

func TestMetricsCountWhatHappenedAndAreThoseThatTheDocsAndDeployName(t *testing.T) {
	t.Parallel()
	s := space(t)
	s.Config.HTTP = kafkatest.FreeAddress()
	s.Config.Assemble.Quiet = time.Second
	s.Produce(page(t, 1, duty), page(t, 2, ""), kgo.StringRecord("garbage"))
	start(t, s)
	s.AwaitNoLag()
	awaitAnswer(t, s, "/metrics", http.StatusOK, `regstream_assemble_revisions_total{state="incomplete"} 1`+"\n")
	awaitAnswer(t, s, "/metrics", http.StatusOK, `regstream_consumer_lag{partition="0"} 0`+"\n")
	_, scraped := get(s, "/metrics")
	for _, want := range []string{
		"regstream_pages_total 2", `regstream_snippets_total{kind="obligation",theme="aml"} 1`,
		`regstream_dead_letters_total{reason="undecodable"} 1`, `regstream_dead_letters_total{reason="panic"} 0`,
		`regstream_stage_duration_seconds_count{stage="infer"} 1`, "regstream_publish_to_emit_duration_seconds_count 2",
		`regstream_queue_depth{stage="batch"} 0`, "regstream_batch_fill_count 1",
		"regstream_snippet_confidence_count 1",
	} {
		if !strings.Contains(scraped, want+"\n") {
			t.Errorf("/metrics lacks %s", want)
		}
	}
	kafkatest.CheckMetricNames(t, scraped, "")
}
