package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/segmentio/kafka-go"

	"regstream/config"
	"regstream/internal/retry"
)

const (
	defaultReplicas = 3
	// With three replicas, a write then outlasts the loss of any one broker, and can still be made without it.
	minInSync = 2
	unlimited = "-1"
	// delete.retention.ms has no value for "never", and a broker adds it to a time, so the largest would overflow.
	century = "3153600000000"
)

// RedrivenTopic names the compacted topic in which redrive notes the dead letters that it has republished.
func RedrivenTopic(names config.Topics) string { return names.DeadLetters + ".redriven" }

// EnsureTopics creates those of the topics that are missing, or fails for them if topics.create is off.
func (c *Cluster) EnsureTopics(ctx context.Context, topics ...string) error {
	return c.EnsureTopicsOf(ctx, c.config.Topics.Partitions, topics...)
}

// EnsureTopicsOf is EnsureTopics with a number of partitions for new topics, in place of topics.partitions.
func (c *Cluster) EnsureTopicsOf(ctx context.Context, partitions int, topics ...string) error {
	return c.patiently(ctx, "create topics", func(ctx context.Context) error {
		missing, err := c.Missing(ctx, topics...)
		switch {
		case IsDenied(err):
			return retry.Permanent(err)
		case err != nil || len(missing) == 0:
			return err
		case !c.config.Topics.Create:
			return retry.Permanent(fmt.Errorf("topic %s does not exist, and topics.create is off", missing[0]))
		}
		if err := c.create(ctx, missing, partitions); err != nil {
			return err
		}
		return c.checkListed(ctx, missing)
	})
}

// checkListed fails until a broker lists the topics. A busy one does so some time after it has agreed to create them.
func (c *Cluster) checkListed(ctx context.Context, topics []string) error {
	for _, topic := range topics {
		if _, err := c.Partitions(ctx, topic); err != nil {
			return err
		}
	}
	return nil
}

// Missing returns those of the topics that do not exist.
func (c *Cluster) Missing(ctx context.Context, topics ...string) ([]string, error) {
	if err := c.transport.follow(ctx, topics...); err != nil { // all at once, since each addition reconnects
		return nil, err
	}
	var missing []string
	for _, topic := range topics {
		_, err := c.Partitions(ctx, topic)
		if errors.Is(err, kafka.UnknownTopicOrPartition) {
			missing = append(missing, topic)
		} else if err != nil {
			return nil, err
		}
	}
	return missing, nil
}

func (c *Cluster) create(ctx context.Context, topics []string, partitions int) error {
	replicas, err := c.replicas(ctx)
	if err != nil {
		return err
	}
	request := new(kafka.CreateTopicsRequest)
	for _, topic := range topics {
		request.Topics = append(request.Topics, c.topicConfig(topic, partitions, replicas))
	}
	response, err := c.Client.CreateTopics(ctx, request)
	if err != nil {
		return err
	}
	for _, t := range request.Topics {
		err := response.Errors[t.Topic]
		code, _ := errors.AsType[kafka.Error](err)
		switch {
		case err == nil:
			c.log.Info("topic created", "topic", t.Topic, "partitions", t.NumPartitions, "replicas", replicas)
		case code == kafka.TopicAlreadyExists || code.Temporary(): // another process may have been quicker
			return err
		default:
			return retry.Permanent(fmt.Errorf("create topic %s: %w", t.Topic, err))
		}
	}
	return nil
}

// replicas is how many a topic should have.
func (c *Cluster) replicas(ctx context.Context) (int, error) {
	response, err := c.Client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{}})
	if err != nil {
		return 0, err
	}
	return c.replicasAmong(len(response.Brokers)), nil
}

func (c *Cluster) replicasAmong(brokers int) int {
	return cmp.Or(c.config.Topics.Replication, min(defaultReplicas, brokers))
}

func (c *Cluster) topicConfig(topic string, partitions, replicas int) kafka.TopicConfig {
	names := c.config.Topics
	t := kafka.TopicConfig{Topic: topic, NumPartitions: partitions, ReplicationFactor: replicas}
	if topic == names.Schemas || topic == RedrivenTopic(names) {
		t.NumPartitions = 1
	}
	settings := c.durableSettings(topic, replicas)
	settings["max.message.bytes"] = strconv.Itoa(int(c.config.MaxMessageBytes))
	settings["cleanup.policy"] = "delete"
	if c.isTable(topic) {
		settings["cleanup.policy"] = "compact"
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		t.ConfigEntries = append(t.ConfigEntries, kafka.ConfigEntry{ConfigName: name, ConfigValue: settings[name]})
	}
	return t
}

// isTable reports whether a topic holds the latest value of each key. The others hold events, of which each counts.
func (c *Cluster) isTable(topic string) bool {
	names := c.config.Topics
	tables := []string{names.Schemas, names.Clauses, names.Provisions, names.Documents, names.State, RedrivenTopic(names)}
	return slices.Contains(tables, topic)
}

// durableSettings gives the settings that keep a topic's records when a broker is lost, and keep the audit trail
// for a subscriber who comes late.
func (c *Cluster) durableSettings(topic string, replicas int) map[string]string {
	settings := map[string]string{}
	if replicas >= defaultReplicas {
		settings["min.insync.replicas"] = strconv.Itoa(minInSync)
	}
	switch names := c.config.Topics; topic {
	case names.Changes, names.DeadLetters:
		settings["retention.ms"] = unlimited
		settings["retention.bytes"] = unlimited
	case names.Clauses, names.Provisions, names.Documents:
		settings["delete.retention.ms"] = century
	}
	return settings
}
