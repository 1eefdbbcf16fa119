package cluster_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"regstream/config"
	"regstream/internal/kafka/cluster"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

func TestEnsureTopicsWaitsUntilTheBrokerListsThem(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	broker, err := kfake.NewCluster(kfake.NumBrokers(1))
	fixture.Must(t, err)
	defer broker.Close()
	cfg := config.Default()
	cfg.Brokers = broker.ListenAddrs()
	cfg.ConnectTimeout = 3 * time.Minute
	topic := cfg.Topics.Pages

	// The first request is acknowledged, and has no effect yet.
	broker.ControlKey(kmsg.CreateTopics.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		response := request.ResponseKind().(*kmsg.CreateTopicsResponse)
		response.Topics = []kmsg.CreateTopicsResponseTopic{{Topic: topic}}
		return response, nil, true
	})
	c, err := cluster.New(cfg, slog.New(slog.DiscardHandler))
	fixture.Must(t, err)
	defer c.Close()
	fixture.Must(t, c.EnsureTopics(t.Context(), topic))
	if got, err := c.Partitions(t.Context(), topic); got != cfg.Topics.Partitions {
		t.Errorf("Partitions(%s) = %d, %v, want %d", topic, got, err, cfg.Topics.Partitions)
	}
}
