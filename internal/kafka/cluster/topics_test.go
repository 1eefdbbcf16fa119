package cluster_test

import (
	"log/slog"
	"strings"
	"testing"

	"regstream/internal/kafka/cluster"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

func TestMain(m *testing.M) { kafkatest.Main(m) }

// connect also returns the cluster's warnings.
func connect(t *testing.T, s *kafkatest.Space) (*cluster.Cluster, *strings.Builder) {
	t.Helper()
	warnings := new(strings.Builder)
	log := slog.New(slog.NewTextHandler(warnings, &slog.HandlerOptions{Level: slog.LevelWarn}))
	c, err := cluster.New(s.Config, log)
	fixture.Must(t, err)
	t.Cleanup(c.Close)
	fixture.Must(t, c.Await(t.Context()))
	return c, warnings
}

func TestNewTopicsHaveUpToThreeReplicas(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	for _, c := range []struct {
		brokers, configured, replicas int
		inSync                        string
	}{{1, 0, 1, "1"}, {2, 0, 2, "1"}, {3, 0, 3, "2"}, {4, 0, 3, "2"}, {3, 1, 1, "1"}} {
		broker, err := kafkatest.StartEmbedded(c.brokers)
		fixture.Must(t, err)
		t.Cleanup(broker.Close)
		s := kafkatest.On(t, broker)
		s.Config.Topics.Replication = c.configured
		topic := s.Config.Topics.State
		kafka, _ := connect(t, s)
		fixture.Must(t, kafka.EnsureTopics(t.Context(), topic))

		topics, err := s.Admin.ListTopics(t.Context(), topic)
		fixture.Must(t, err)
		replicas := topics[topic].Partitions.NumReplicas()
		inSync := s.Settings(topic)["min.insync.replicas"]
		if replicas != c.replicas || inSync != c.inSync {
			t.Errorf("got %d replicas and min.insync.replicas=%s, want %+v", replicas, inSync, c)
		}
	}
}

func TestTheAuditTrailOfNewTopicsLasts(t *testing.T) {
	t.Parallel()
	s := kafkatest.New(t)
	names := s.Config.Topics
	topics := []string{names.Changes, names.DeadLetters, names.Provisions, names.Documents}
	kafka, warnings := connect(t, s)
	fixture.Must(t, kafka.EnsureTopics(t.Context(), topics...))
	fixture.Must(t, kafka.CheckTopics(t.Context(), topics...))
	if warnings.Len() > 0 {
		t.Errorf("new topics gave warnings:\n%s", warnings)
	}
	for _, topic := range []string{names.Changes, names.DeadLetters} {
		if got := s.Settings(topic); got["retention.ms"] != "-1" || got["retention.bytes"] != "-1" {
			t.Errorf("%s has %v, want no limit on retention", topic, got)
		}
	}
	for _, topic := range []string{names.Provisions, names.Documents} {
		got := s.Settings(topic)
		if got["delete.retention.ms"] != "3153600000000" || got["cleanup.policy"] != "compact" {
			t.Errorf("%s has %v, want compaction that keeps tombstones for a century", topic, got)
		}
	}
}

func TestSettingsThatWouldLoseStateAreRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		topic, settings string
		refusal         string // the end of the command that mends it
		warning         string
	}{
		{"state", "cleanup.policy delete", "cleanup.policy=compact", ""},
		{"state", "cleanup.policy compact,delete", "cleanup.policy=compact", ""},
		{"state", "cleanup.policy delete retention.ms -1 retention.bytes 1000000", "cleanup.policy=compact", ""},
		{"state", "cleanup.policy delete retention.ms -1", "", ""},
		{"state", "cleanup.policy compact", "", ""},
		{"schemas", "cleanup.policy delete", "cleanup.policy=compact", ""},
		{"pages", "cleanup.policy compact", "cleanup.policy=delete", ""},
		// As the first release created them:
		{"pages", "cleanup.policy delete", "", ""},
		{"changes", "cleanup.policy delete", "", "retention.ms=-1"},
		{"provisions", "cleanup.policy compact delete.retention.ms 86400000", "", "delete.retention.ms=3153600000000"},
	} {
		t.Run(c.topic+" "+c.settings, func(t *testing.T) {
			s := kafkatest.New(t)
			names := s.Config.Topics
			topic := map[string]string{
				"state": names.State, "schemas": names.Schemas, "pages": names.Pages,
				"changes": names.Changes, "provisions": names.Provisions,
			}[c.topic]
			s.CreateTopic(topic, 1, strings.Fields(c.settings)...)
			kafka, warnings := connect(t, s)
			refusal := ""
			if err := kafka.CheckTopics(t.Context(), topic); err != nil {
				refusal = err.Error()
			}
			wantCommand(t, "refusal", refusal, topic, c.refusal)
			wantCommand(t, "warning", warnings.String(), topic, c.warning)
		})
	}
}

func wantCommand(t *testing.T, what, got, topic, setting string) {
	t.Helper()
	command := "--alter --entity-type topics --entity-name " + topic + " --add-config " + setting
	if setting == "" && got != "" {
		t.Errorf("got the %s %q, want none", what, got)
	}
	if setting != "" && !strings.Contains(got, command) {
		t.Errorf("got the %s %q, want one with %q", what, got, command)
	}
}
