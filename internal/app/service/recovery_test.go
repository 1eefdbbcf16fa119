package service_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

func ownCluster(t *testing.T, nodes int) *kafkatest.Space {
	t.Helper()
	broker, err := kafkatest.StartEmbedded(nodes)
	fixture.Must(t, err)
	t.Cleanup(broker.Close)
	s := kafkatest.On(t, broker)
	s.Config.Device = "cpu"
	s.Config.HTTP = kafkatest.FreeAddress()
	return s
}

// publishDocuments sends documents of one page, and waits for both tiers.
func publishDocuments(t *testing.T, s *kafkatest.Space, ids ...string) {
	t.Helper()
	for i, id := range ids {
		record := page(t, 1, duty, func(p *schemas.Page) {
			p.DocumentID = id
			p.PageCount = 1
		})
		record.Partition = int32(i % s.Config.Topics.Partitions)
		s.Produce(record)
	}
	s.AwaitNoLag()
	s.AwaitAssembled()
}

func wantDocuments(t *testing.T, s *kafkatest.Space, want ...string) {
	t.Helper()
	var got []string
	for _, d := range kafkatest.Events[*schemas.Document](s, s.Config.Topics.Documents) {
		got = append(got, fmt.Sprint(d.DocumentID, d.Revision))
	}
	slices.Sort(got)
	got = slices.Compact(got)
	if !slices.Equal(got, want) {
		t.Errorf("the documents and their revisions are %q, want %q", got, want)
	}
}

func TestTheServiceGoesOnWithoutTheOneBrokerThatItWasGiven(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	s := ownCluster(t, 3)
	start(t, s)
	awaitAnswer(t, s, "/readyz", http.StatusOK, "ok")
	fixture.Must(t, s.Kill(0))

	// An unknown schema is looked up through connections that are made only now.
	unknown := page(t, 1, "")
	unknown.Value = []byte("\xc3\x01nonesuch")
	s.Produce(unknown)
	publishDocuments(t, s, "a", "b", "c")
	wantDocuments(t, s, "a1", "b1", "c1")
}

func TestTheServiceRecoversWhenItsBrokerRestartsEmpty(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	s := ownCluster(t, 1)
	start(t, s)
	awaitAnswer(t, s, "/readyz", http.StatusOK, "ok")
	publishDocuments(t, s, "a", "b")
	joins := s.Joins.Load()
	fixture.Must(t, s.RestartEmpty())

	fresh := kafkatest.On(t, s.Broker) // for a client that does not remember the old topics
	fresh.Config = s.Config
	kafkatest.Eventually(t, "the pages topic", func() bool {
		topics, err := fresh.Admin.ListTopics(t.Context())
		return err == nil && topics.Has(s.Config.Topics.Pages)
	})
	publishDocuments(t, fresh, "a")
	wantDocuments(t, fresh, "a1")
	if got := len(fresh.Records(s.Config.Topics.Schemas)); got < 7 {
		t.Errorf("%d schemas are stored, want all 7 again", got)
	}
	joins = s.Joins.Load() - joins
	if joins > 40 {
		t.Errorf("the two groups were joined %d times", joins)
	}
}

func TestTheServiceIsUnhealthyUntilATopicThatItMayNotCreateIsBack(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	s := ownCluster(t, 1)
	stop := start(t, s)
	awaitAnswer(t, s, "/readyz", http.StatusOK, "ok")
	stop()
	s.Config.Topics.Create = false
	s.Config.StallTimeout = time.Second
	start(t, s)
	awaitAnswer(t, s, "/readyz", http.StatusOK, "ok")

	_, err := s.Admin.DeleteTopic(t.Context(), s.Config.Topics.Changes)
	fixture.Must(t, err)
	awaitAnswer(t, s, "/healthz", http.StatusServiceUnavailable, "not in the consumer group")
	s.CreateTopic(s.Config.Topics.Changes, 1)
	publishDocuments(t, s, "a")
	wantDocuments(t, s, "a1")
	awaitAnswer(t, s, "/healthz", http.StatusOK, "ok")
}

func TestAStateTopicThatExpiresIsRefused(t *testing.T) {
	t.Parallel()
	s := space(t)
	s.CreateTopic(s.Config.Topics.State, s.Config.Topics.Partitions, "cleanup.policy", "delete")
	want := "--entity-name " + s.Config.Topics.State + " --add-config cleanup.policy=compact"
	if err := build(t, s).Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("Run gave %v, want an error with %q", err, want)
	}
}
