// Package consumer reads Kafka topics: as a member of a group that commits only finished work ([Group]), or on its
// own ([Scan]). It reads committed data only, and knows nothing of what the records hold. A member can commit its
// offsets together with what it writes ([Transaction]).
package consumer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/segmentio/kafka-go"

	"regstream/config"
	"regstream/internal/kafka/cluster"
	"regstream/internal/retry"
	"regstream/producer"
)

// Handler takes a record, and may block to slow the fetch. It is called from one goroutine for each partition, in
// offset order, and never for a tombstone.
//
// Unless it returns an error, it must call done once, at any time: with true when the record's work is safe, or with
// false to give the record up. A partition is committed only as far as its first record that is not safe. ctx ends
// when the partition is taken away, or a drain runs out of time.
type Handler func(ctx context.Context, record Record, done func(safe bool)) error

// joinInterval is the least time between two joins, so that no fault makes a member spin.
const joinInterval = 500 * time.Millisecond

// Group is one member of a consumer group.
type Group struct {
	config  config.Config
	topic   string
	log     *slog.Logger
	cluster *cluster.Cluster
	tracker *tracker
	joins   retry.Outage
	// producer is nil unless the member commits in transactions.
	producer *producer.Producer
	// assigned is how many partitions the topic had when this member last shared them out, as the group's leader.
	assigned    atomic.Int64
	topicIsGone atomic.Bool
}

// NewGroup prepares a member of cfg.Group for a topic. A new group starts at the topic's beginning.
func NewGroup(cfg config.Config, topic string, log *slog.Logger) (*Group, error) {
	c, err := cluster.New(cfg, log)
	if err != nil {
		return nil, err
	}
	return NewGroupOn(c, cfg, topic, log), nil
}

// NewGroupOn is NewGroup on connections that are shared. Only regstream's own commands can call it.
func NewGroupOn(c *cluster.Cluster, cfg config.Config, topic string, log *slog.Logger) *Group {
	g := &Group{config: cfg, topic: topic, log: log, cluster: c, tracker: newTracker()}
	g.assigned.Store(neverLed)
	return g
}

// Run hands records to handle until ctx ends or handle fails. It then stops fetching, waits up to drain_timeout for
// what was handed out, commits, and leaves the group. Broker failures are retried for as long as it runs.
// It waits for a topic that is missing, and reads partitions that are added from their start.
func (g *Group) Run(ctx context.Context, handle Handler) error {
	return g.RunOwners(ctx, func(context.Context, int) (Handler, func() error) { return handle, nil })
}

// Owner starts the work on a partition that has been assigned, for a handler that keeps state. ctx is the one that its
// records will come with. If run is not nil, it gets a goroutine: it must return when ctx ends, and an error before
// that stops the group. The partition is not given up until it has returned.
type Owner func(ctx context.Context, partition int) (handle Handler, run func() error)

// RunOwners is [Group.Run] with a handler for each assignment of each partition.
func (g *Group) RunOwners(ctx context.Context, own Owner) error {
	defer g.cluster.Close()
	for attempt := 0; g.awaitTopic(ctx); attempt++ {
		// kafka-go asks only the first broker that accepts a connection, so a silent one must be moved to the back.
		brokers := g.cluster.Brokers()
		first := attempt % len(brokers)
		err := g.serve(ctx, slices.Concat(brokers[first:], brokers[:first]), own)
		if !errors.Is(err, errStartOver) {
			return err
		}
		retry.Sleep(ctx, joinInterval)
	}
	return nil
}

var errStartOver = errors.New("leave the group, and join it again")

// awaitTopic returns false if ctx ends before the topic exists. A member that joined without it would pass for
// healthy, and kafka-go would have the brokers create it, with their own settings.
func (g *Group) awaitTopic(ctx context.Context) bool {
	err := retry.Do(ctx, g.log, "find the partitions of "+g.topic, func() error {
		_, err := g.cluster.Partitions(ctx, g.topic)
		return err
	})
	return err == nil
}

func (g *Group) serve(ctx context.Context, brokers []string, own Owner) error {
	member, err := kafka.NewConsumerGroup(kafka.ConsumerGroupConfig{
		ID:                g.config.Group,
		Brokers:           brokers,
		Dialer:            g.cluster.Dialer,
		Topics:            []string{g.topic},
		StartOffset:       kafka.FirstOffset,
		SessionTimeout:    g.config.SessionTimeout,
		RebalanceTimeout:  g.config.SessionTimeout,
		HeartbeatInterval: min(g.config.SessionTimeout/4, time.Second), // also how soon a rebalance is noticed
		JoinGroupBackoff:  joinInterval,
		GroupBalancers:    g.balancers(),
	})
	if err != nil {
		return err
	}
	defer g.leave(member)

	for ctx.Err() == nil {
		next, err := member.Next(ctx)
		_, answered := errors.AsType[kafka.Error](err)
		switch {
		case err == nil:
			g.joins = retry.Outage{}
			if err := g.newGeneration(next).run(ctx, own); err != nil {
				return err
			}
		case errors.Is(err, kafka.InvalidSessionTimeout):
			return fmt.Errorf("join group %s with a session_timeout of %s: %w",
				g.config.Group, g.config.SessionTimeout, err)
		case ctx.Err() == nil:
			g.joins.Failed(ctx, g.log, "join group "+g.config.Group, err)
			if !answered {
				return errStartOver
			}
			retry.Sleep(ctx, joinInterval/5) // kafka-go has no pause of its own during a rebalance
		}
		if g.topicIsGone.Swap(false) {
			return errStartOver
		}
	}
	return nil
}

// leave tells the group that we are gone, so that it need not wait out our session. kafka-go can't interrupt a join
// that is under way, and shutdown doesn't wait for one.
func (g *Group) leave(member *kafka.ConsumerGroup) {
	left := make(chan error, 1)
	go func() { left <- member.Close() }()
	select {
	case <-left:
	case <-time.After(3 * time.Second):
		g.log.Warn("no answer to leaving the group", "group", g.config.Group)
	}
}

// Status reports on the member. It may be called at any time.
func (g *Group) Status() Status { return g.tracker.status() }
