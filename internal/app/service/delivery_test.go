package service_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"regstream/config"
	"regstream/internal/testkit/kafkatest"
)

func pageTierWithRules(t *testing.T) *kafkatest.Space {
	t.Helper()
	s := space(t)
	s.Config.Identifier = "rules"
	s.Config.Annotate = nil
	s.Config.Assemble.Enabled = false
	return s
}

func TestPagesThatWereWrittenAndNotCommittedAreReadOnce(t *testing.T) {
	t.Parallel()
	s := pageTierWithRules(t)
	s.Config.Delivery = config.ExactlyOnce
	s.Config.TransactionTimeout = 10 * time.Minute
	s.Produce(page(t, 1, duty))
	stop := start(t, s)
	s.AwaitNoLag() // or the commit that is refused could be of where the partition starts, before any write
	s.RefuseCommits.Store(true)
	s.Produce(page(t, 2, duty), &kgo.Record{Value: []byte("garbage")}, page(t, 3, duty))
	kafkatest.Eventually(t, "a write, and a try at committing it", func() bool {
		return s.RefusedCommits.Load() > 0 && len(s.UncommittedRecords(s.Config.Topics.Snippets)) > 1
	})
	stop()
	s.RefuseCommits.Store(false)
	start(t, s)
	s.AwaitNoLag()

	topics := s.Config.Topics
	if got, want := s.ResultPages(), []int{1, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("the results are of the pages %v, want %v", got, want)
	}
	snippets, letters := len(s.Records(topics.Snippets)), len(s.Records(topics.DeadLetters))
	if snippets != 3 || letters != 1 {
		t.Errorf("there are %d snippets and %d dead letters, want 3 and 1", snippets, letters)
	}
}

func TestARefusedCodecFailsHealthAtOnceUntilItIsTaken(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	s := pageTierWithRules(t)
	s.Config.HTTP = kafkatest.FreeAddress()
	s.Config.StallTimeout = time.Hour
	refusal := s.Fault(kfake.Fault{
		Keys: []kmsg.Key{kmsg.Produce}, Topic: s.Config.Topics.PageResults, Err: kerr.UnsupportedCompressionType, Count: -1,
	})
	s.Produce(page(t, 1, duty))
	start(t, s)
	kafkatest.Eventually(t, "/healthz to name the codec", func() bool {
		status, body := get(s, "/healthz")
		return status == http.StatusServiceUnavailable && strings.Contains(body, "may not take lz4")
	})
	refusal.Remove()
	s.AwaitNoLag()
	if status, body := get(s, "/healthz"); status != http.StatusOK {
		t.Errorf("/healthz gives %d %s once the codec is taken, want 200", status, body)
	}
}
