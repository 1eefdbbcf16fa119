package console

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"

	"regstream/internal/kafka/events"
	"regstream/internal/retry"
)

const (
	askEvery   = 2 * time.Second
	askTimeout = 5 * time.Second
)

// group is the state of a tier's consumer group.
type group struct {
	Group string `json:"group"`
	Lag   int64  `json:"lag"`  // the records of its topic that it has yet to commit
	Idle  bool   `json:"idle"` // it has no member

	committed map[int]int64
}

// tiers keeps asking Kafka about the page tier and the document tier.
type tiers struct {
	client *events.Client

	mutex   sync.Mutex
	groups  []group // of the two, or none while they are not known
	problem string  // why not
}

func (t *tiers) state() (groups []group, problem string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.groups, t.problem
}

func (t *tiers) watch(ctx context.Context) {
	for ; ctx.Err() == nil; retry.Sleep(ctx, askEvery) {
		groups, err := t.ask(ctx)
		problem := ""
		if err != nil {
			problem = clip(fmt.Sprintf("%s: %v", strings.Join(t.client.Config.Brokers, ", "), err))
			t.client.Cluster.Refresh() // to try another broker
		}
		t.mutex.Lock()
		t.groups = groups
		t.problem = problem
		t.mutex.Unlock()
	}
}

func (t *tiers) ask(ctx context.Context) ([]group, error) {
	var groups []group
	for _, tier := range []events.Tier{t.client.PageTier(), t.client.DocumentTier()} {
		own, err := t.askAbout(ctx, tier)
		if err != nil {
			return nil, err
		}
		groups = append(groups, own)
	}
	return groups, nil
}

func (t *tiers) askAbout(ctx context.Context, tier events.Tier) (group, error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	g := group{Group: tier.Group, Idle: true}
	partitions, err := t.client.Partitions(ctx, tier.Topic)
	if err != nil || partitions == 0 { // a tier that runs has made its topic
		return g, err
	}
	g.committed, err = t.client.Cluster.Committed(ctx, tier.Group, tier.Topic, partitions)
	if err != nil {
		return g, err
	}
	for partition := range partitions {
		bounds, err := t.client.Cluster.Bounds(ctx, tier.Topic, partition)
		if err != nil {
			return g, err
		}
		g.Lag += max(bounds.End-max(g.committed[partition], bounds.Start), 0)
	}
	g.Idle, err = t.hasNoMember(ctx, tier.Group)
	return g, err
}

func (t *tiers) hasNoMember(ctx context.Context, name string) (bool, error) {
	response, err := t.client.Cluster.Client.DescribeGroups(ctx, &kafka.DescribeGroupsRequest{GroupIDs: []string{name}})
	if err != nil {
		return false, fmt.Errorf("the members of the group %s: %w", name, err)
	}
	for _, described := range response.Groups {
		if described.Error != nil && !errors.Is(described.Error, kafka.GroupIdNotFound) {
			return false, fmt.Errorf("the members of the group %s: %w", name, described.Error)
		}
		if len(described.Members) > 0 {
			return false, nil
		}
	}
	return true, nil
}
