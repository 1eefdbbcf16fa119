package events

import (
	"context"
	"errors"

	"github.com/segmentio/kafka-go"

	"regstream/internal/kafka/cluster"
	"regstream/internal/retry"
	"regstream/producer"
)

// Placement says which partition is a document's home: where its page results, state, changes, provisions and
// revisions are. Adding partitions must not move it, so documents are placed among as many as there were when the
// document tier first started. The state topic records that count, as the number of its partitions that are in use.
type Placement struct {
	Partitions int
	// Fixed is false until the document tier has started, and for a user who may not describe the state topic.
	// Partitions is then that of the page results, or 0 if there is no such topic.
	Fixed bool
}

// Home gives a document's partition.
func (p Placement) Home(documentID string) int {
	return producer.PartitionOf([]byte(documentID), max(p.Partitions, 1))
}

// Placement asks the brokers until they answer or ctx ends. It reads no record, so it needs only Describe.
func (c *Client) Placement(ctx context.Context) (p Placement, err error) {
	err = retry.Do(ctx, c.Log, "find the partitions in use of "+c.Config.Topics.State, func() error {
		p, err = c.readPlacement(ctx)
		return err
	})
	return p, err
}

func (c *Client) readPlacement(ctx context.Context) (Placement, error) {
	topics := c.Config.Topics
	partitions, err := c.visiblePartitions(ctx, topics.State)
	if err != nil {
		return Placement{}, err
	}
	for ; partitions > 0; partitions-- {
		bounds, err := c.Cluster.Bounds(ctx, topics.State, partitions-1)
		if err != nil {
			return Placement{}, err
		}
		if bounds.End > 0 {
			return Placement{Partitions: partitions, Fixed: true}, nil
		}
	}
	partitions, err = c.visiblePartitions(ctx, topics.PageResults)
	return Placement{Partitions: partitions}, err
}

// visiblePartitions is 0 for a topic that does not exist, or that this user may not see.
func (c *Client) visiblePartitions(ctx context.Context, topic string) (int, error) {
	partitions, err := c.Cluster.PartitionsNow(ctx, topic)
	if errors.Is(err, kafka.UnknownTopicOrPartition) || cluster.IsDenied(err) {
		return 0, nil
	}
	return partitions, err
}
