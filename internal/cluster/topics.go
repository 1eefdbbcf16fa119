package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/segmentio/kafka-go"

	"regstream/internal/retry"
)

// Partitions returns how many partitions a topic has, as of the last metadata refresh. The error for a missing
// topic wraps kafka.UnknownTopicOrPartition.
func (c *Cluster) Partitions(ctx context.Context, topic string) (int, error) {
	response, err := c.Client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{topic}})
	if err != nil {
		return 0, err
	}
	if len(response.Topics) == 0 || len(response.Topics[0].Partitions) == 0 {
		err = kafka.UnknownTopicOrPartition
	}
	for _, t := range response.Topics {
		err = cmp.Or(t.Error, err)
	}
	if err != nil {
		return 0, fmt.Errorf("topic %s: %w", topic, err)
	}
	return len(response.Topics[0].Partitions), nil
}

// EnsureTopics creates those of the topics that are missing, or fails for them if topics.create is off.
func (c *Cluster) EnsureTopics(ctx context.Context, topics ...string) error {
	return c.patiently(ctx, "create topics", func(ctx context.Context) error {
		var missing []kafka.TopicConfig
		for _, topic := range topics {
			_, err := c.Partitions(ctx, topic)
			switch {
			case !errors.Is(err, kafka.UnknownTopicOrPartition) && err != nil:
				return err
			case err != nil && !c.config.Topics.Create:
				return retry.Permanent(fmt.Errorf("topic %s does not exist, or this user may not see it, and topics.create is off", topic))
			case err != nil:
				missing = append(missing, c.topicConfig(topic))
			}
		}
		if len(missing) == 0 {
			return nil
		}
		return c.create(ctx, missing)
	})
}

func (c *Cluster) topicConfig(topic string) kafka.TopicConfig {
	t := kafka.TopicConfig{
		Topic:             topic,
		NumPartitions:     c.config.Topics.Partitions,
		ReplicationFactor: cmp.Or(c.config.Topics.Replication, -1),
		ConfigEntries:     []kafka.ConfigEntry{{ConfigName: "max.message.bytes", ConfigValue: strconv.Itoa(int(c.config.MaxMessageBytes))}},
	}
	names := c.config.Topics
	if topic == names.Schemas {
		t.NumPartitions = 1
	}
	if slices.Contains([]string{names.Schemas, names.Provisions, names.Documents, names.State}, topic) {
		t.ConfigEntries = append(t.ConfigEntries, kafka.ConfigEntry{ConfigName: "cleanup.policy", ConfigValue: "compact"})
	}
	return t
}

func (c *Cluster) create(ctx context.Context, topics []kafka.TopicConfig) error {
	response, err := c.Client.CreateTopics(ctx, &kafka.CreateTopicsRequest{Topics: topics})
	if err != nil {
		return err
	}
	for _, t := range topics {
		err := response.Errors[t.Topic]
		switch code, _ := errors.AsType[kafka.Error](err); {
		case err == nil:
			c.log.Info("topic created", "topic", t.Topic, "partitions", t.NumPartitions)
		case code == kafka.TopicAlreadyExists: // another process was quicker; look again with fresh metadata
			c.Close()
			return err
		case code.Temporary():
			return err
		default:
			return retry.Permanent(fmt.Errorf("create topic %s: %w", t.Topic, err))
		}
	}
	return nil
}

// Bounds is the range of a partition that a read-committed consumer can fetch. End is exclusive.
type Bounds struct{ Start, End int64 }

// Bounds asks a partition's leader for its range.
func (c *Cluster) Bounds(ctx context.Context, topic string, partition int) (Bounds, error) {
	response, err := c.Client.ListOffsets(ctx, &kafka.ListOffsetsRequest{
		Topics:         map[string][]kafka.OffsetRequest{topic: {kafka.FirstOffsetOf(partition), kafka.LastOffsetOf(partition)}},
		IsolationLevel: kafka.ReadCommitted,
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
