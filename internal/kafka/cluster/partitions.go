package cluster

import (
	"context"
	"errors"
	"fmt"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/metadata"
)

// Partitions returns how many partitions a topic has, as of some seconds ago. The error for a missing topic wraps
// kafka.UnknownTopicOrPartition, and that for one that this user may not see kafka.TopicAuthorizationFailed.
func (c *Cluster) Partitions(ctx context.Context, topic string) (int, error) {
	partitions, err := c.describe(ctx, topic)
	return len(partitions), err
}

// PartitionsNow is Partitions with an answer straight from a broker.
func (c *Cluster) PartitionsNow(ctx context.Context, topic string) (int, error) {
	partitions, err := c.describeNow(ctx, topic)
	return len(partitions), err
}

func (c *Cluster) describe(ctx context.Context, topic string) ([]metadata.ResponsePartition, error) {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	cached, err := c.transport.cached(ctx, c.transport.current(), topic)
	if err != nil {
		return nil, err
	}
	if partitions, err := partitionsIn(cached, topic); err == nil {
		return partitions, nil
	}
	return c.describeNow(ctx, topic) // the cache also lacks topics that are new, forbidden or not used yet
}

func (c *Cluster) describeNow(ctx context.Context, topic string) ([]metadata.ResponsePartition, error) {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	fresh, err := c.transport.update(ctx, topic)
	if err != nil {
		return nil, err
	}
	return partitionsIn(fresh, topic)
}

func partitionsIn(response *metadata.Response, topic string) ([]metadata.ResponsePartition, error) {
	for _, t := range response.Topics {
		switch {
		case t.Name != topic:
		case t.ErrorCode != 0:
			return nil, fmt.Errorf("topic %s: %w", topic, kafka.Error(t.ErrorCode))
		case len(t.Partitions) > 0:
			return t.Partitions, nil
		}
	}
	return nil, fmt.Errorf("topic %s: %w", topic, kafka.UnknownTopicOrPartition)
}

// Bounds is a range of a partition. End is exclusive.
type Bounds struct{ Start, End int64 }

// Bounds asks a partition's leader for the range that a read-committed consumer can fetch now. It ends where the first
// open transaction begins.
func (c *Cluster) Bounds(ctx context.Context, topic string, partition int) (Bounds, error) {
	return c.bounds(ctx, topic, partition, kafka.ReadCommitted)
}

// Written is Bounds with the open transactions, and with the records that wait behind them.
func (c *Cluster) Written(ctx context.Context, topic string, partition int) (Bounds, error) {
	return c.bounds(ctx, topic, partition, kafka.ReadUncommitted)
}

func (c *Cluster) bounds(ctx context.Context, topic string, partition int, level kafka.IsolationLevel) (Bounds, error) {
	ends := []kafka.OffsetRequest{kafka.FirstOffsetOf(partition), kafka.LastOffsetOf(partition)}
	response, err := c.Client.ListOffsets(ctx, &kafka.ListOffsetsRequest{
		Topics:         map[string][]kafka.OffsetRequest{topic: ends},
		IsolationLevel: level,
	})
	if err != nil {
		return Bounds{}, err
	}
	for _, p := range response.Topics[topic] {
		if p.Error != nil || (p.FirstOffset >= 0 && p.LastOffset >= 0) {
			return Bounds{p.FirstOffset, p.LastOffset}, p.Error
		}
	}
	return Bounds{}, fmt.Errorf("no offsets for %s partition %d", topic, partition)
}

// AllBounds is Bounds for each of a topic's first partitions, in one request to each leader.
func (c *Cluster) AllBounds(ctx context.Context, topic string, partitions int) ([]Bounds, error) {
	var ends []kafka.OffsetRequest
	for partition := range partitions {
		ends = append(ends, kafka.FirstOffsetOf(partition), kafka.LastOffsetOf(partition))
	}
	response, err := c.Client.ListOffsets(ctx, &kafka.ListOffsetsRequest{
		Topics:         map[string][]kafka.OffsetRequest{topic: ends},
		IsolationLevel: kafka.ReadCommitted,
	})
	if err != nil {
		return nil, err
	}
	bounds := make([]Bounds, partitions)
	for _, p := range response.Topics[topic] {
		if p.Error != nil {
			return nil, fmt.Errorf("the offsets of %s partition %d: %w", topic, p.Partition, p.Error)
		}
		if p.FirstOffset < 0 || p.LastOffset < 0 {
			return nil, fmt.Errorf("no offsets for %s partition %d", topic, p.Partition)
		}
		bounds[p.Partition] = Bounds{p.FirstOffset, p.LastOffset}
	}
	return bounds, nil
}

// Committed gives a group's offset in each of a topic's first partitions. One with no commit is negative or left out.
func (c *Cluster) Committed(ctx context.Context, group, topic string, partitions int) (map[int]int64, error) {
	numbers := make([]int, partitions)
	for i := range numbers {
		numbers[i] = i
	}
	request := &kafka.OffsetFetchRequest{GroupID: group, Topics: map[string][]int{topic: numbers}}
	response, err := c.Client.OffsetFetch(ctx, request)
	if err == nil {
		err = response.Error
	}
	committed := map[int]int64{}
	if errors.Is(err, kafka.GroupIdNotFound) { // it has never run
		return committed, nil
	}
	if err != nil {
		return nil, fmt.Errorf("the offsets of the group %s: %w", group, err)
	}
	for _, p := range response.Topics[topic] {
		committed[p.Partition] = p.CommittedOffset
	}
	return committed, nil
}
