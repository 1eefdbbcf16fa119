package cluster_test

import (
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"regstream/config"
	"regstream/internal/kafka/cluster"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

// startFake gives an embedded cluster with no proxy before it, and the settings to reach it.
func startFake(t *testing.T, options ...kfake.Opt) (*kfake.Cluster, config.Config) {
	t.Helper()
	kafkatest.SkipOnApache(t)
	broker, err := kfake.NewCluster(options...)
	fixture.Must(t, err)
	t.Cleanup(broker.Close)
	cfg := config.Default()
	cfg.Brokers = broker.ListenAddrs()
	cfg.ConnectTimeout = 3 * time.Minute
	return broker, cfg
}

func open(t *testing.T, cfg config.Config) *cluster.Cluster {
	t.Helper()
	c, err := cluster.New(cfg, slog.New(slog.NewTextHandler(t.Output(), nil)))
	fixture.Must(t, err)
	t.Cleanup(c.Close)
	return c
}

func TestMetadataIsAskedOnlyOfTheTopicsInUse(t *testing.T) {
	t.Parallel()
	broker, cfg := startFake(t, kfake.NumBrokers(1), kfake.SeedTopics(1, "read", "theirs"))
	var asked sync.Map
	broker.ControlKey(kmsg.Metadata.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		topics := request.(*kmsg.MetadataRequest).Topics
		if topics == nil {
			asked.Store("every topic", nil)
		}
		for _, topic := range topics {
			asked.Store(*topic.Topic, nil)
		}
		return nil, nil, false
	})
	c := open(t, cfg)
	fixture.Must(t, c.Await(t.Context()))
	fixture.Must(t, c.EnsureTopics(t.Context(), "created"))
	for _, topic := range []string{"read", "created"} {
		_, err := c.Bounds(t.Context(), topic, 0)
		fixture.Must(t, err)
		if _, ok := asked.LoadAndDelete(topic); !ok {
			t.Errorf("the metadata of %s was never asked for", topic)
		}
	}
	for topic := range asked.Range {
		if topic != "read" && topic != "created" {
			t.Errorf("the metadata of %s was asked for", topic)
		}
	}
}

func TestTheTryAfterNotLeaderGoesToTheNewLeader(t *testing.T) {
	t.Parallel()
	broker, cfg := startFake(t, kfake.NumBrokers(2), kfake.SeedTopics(1, "pages"))
	c := open(t, cfg)
	for move := range int32(6) {
		fixture.Must(t, broker.MoveTopicPartition("pages", 0, move%2))
		if _, err := c.Bounds(t.Context(), "pages", 0); err == nil {
			continue
		}
		if _, err := c.Bounds(t.Context(), "pages", 0); err != nil {
			t.Fatalf("the second try after move %d gave %v", move, err)
		}
	}
}

// countingListener counts the connections that it accepts.
type countingListener struct {
	net.Listener
	accepted *atomic.Int64
}

func (l countingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	l.accepted.Add(1)
	return conn, err
}

// Managed clusters limit the rate of new connections, and each costs a sign-in.
func TestAPartitionWithNoLeaderCostsNoConnections(t *testing.T) {
	t.Parallel()
	var accepted atomic.Int64
	listen := func(network, address string) (net.Listener, error) {
		listener, err := net.Listen(network, address)
		return countingListener{listener, &accepted}, err
	}
	broker, cfg := startFake(t, kfake.NumBrokers(1), kfake.SeedTopics(1, "pages"), kfake.ListenFn(listen))
	broker.ControlKey(kmsg.ListOffsets.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		broker.KeepControl()
		response := request.ResponseKind().(*kmsg.ListOffsetsResponse)
		partitions := []kmsg.ListOffsetsResponseTopicPartition{{ErrorCode: kerr.NotLeaderForPartition.Code}}
		response.Topics = []kmsg.ListOffsetsResponseTopic{{Topic: "pages", Partitions: partitions}}
		return response, nil, true
	})
	c := open(t, cfg)
	const tries = 50
	for range tries {
		if _, err := c.Bounds(t.Context(), "pages", 0); err == nil {
			t.Fatal("Bounds of a partition with no leader gave no error")
		}
	}
	if got := accepted.Load(); got >= tries/2 {
		t.Errorf("%d tries made %d connections, want a few", tries, got)
	}
}
