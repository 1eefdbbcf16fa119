package cluster

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
)

// Advice is something to mend about a topic.
type Advice struct {
	Problem string
	Remedy  string
	Blocks  bool // the service would not start, or could not write
}

// Review gives all that [Cluster.CheckTopics] would say of a topic that exists, and what would stop writes to it.
func (c *Cluster) Review(ctx context.Context, topic string) ([]Advice, error) {
	found, err := c.inspect(ctx, topic)
	if errors.Is(err, errNoSettings) {
		problem := "the settings of " + topic + " can't be read, so it may lose records unnoticed"
		return []Advice{{Problem: problem, Remedy: "grant DescribeConfigs on it"}}, nil
	} else if err != nil {
		return nil, err
	}
	var all []Advice
	if problem, policy := c.policyProblem(found); problem != "" {
		all = append(all, Advice{problem, c.alterCommand(topic, policy), true})
	}
	if needed := found.number("min.insync.replicas"); needed > found.leastInSync {
		problem := fmt.Sprintf("a partition of %s has %d replicas in sync, and a write needs %d (min.insync.replicas)",
			topic, found.leastInSync, needed)
		all = append(all, Advice{problem, "start the brokers that are down, or add replicas", true})
	}
	if found.replicas < found.wantedReplicas {
		problem := fmt.Sprintf("%s has %d replicas, and a new topic would get %d",
			topic, found.replicas, found.wantedReplicas)
		all = append(all, Advice{Problem: problem, Remedy: "add more with kafka-reassign-partitions.sh"})
	}
	if changes := c.unsafeSettings(found); changes != "" {
		problem := topic + " may lose records that a new topic would keep"
		all = append(all, Advice{Problem: problem, Remedy: c.alterCommand(topic, changes)})
	}
	if limit, ours := found.number("max.message.bytes"), int(c.config.MaxMessageBytes); limit > 0 && limit < ours {
		problem := fmt.Sprintf("%s takes records of up to %d bytes, and max_message_bytes is %d", topic, limit, ours)
		remedy := "lower that setting, or run " + c.alterCommand(topic, "max.message.bytes="+strconv.Itoa(ours))
		all = append(all, Advice{Problem: problem, Remedy: remedy})
	}
	return all, nil
}

// number is 0 for a setting that the brokers did not give.
func (found inspection) number(setting string) int {
	n, _ := strconv.Atoi(found.settings[setting])
	return n
}

// TryCreating has the controller say which of some topics it would refuse to create, and why. It creates nothing. The
// error is kafka.UnsupportedVersion if the controller can't be asked that.
func (c *Cluster) TryCreating(
	ctx context.Context, controller string, partitions int, topics ...string,
) (refusals map[string]error, err error) {
	probe, err := c.Probe(ctx, controller)
	if err != nil {
		return nil, err
	}
	defer probe.Close()
	if !probe.Takes(protocol.CreateTopics, 1) { // version 0 would create them
		return nil, kafka.UnsupportedVersion
	}
	request := &kafka.CreateTopicsRequest{ValidateOnly: true}
	for _, topic := range topics {
		request.Topics = append(request.Topics, c.topicConfig(topic, partitions, c.replicasAmong(len(probe.Brokers))))
	}
	// Not through the pool, which would wait for the topics to appear.
	client := kafka.Client{Addr: kafka.TCP(controller), Transport: probe, Timeout: RequestTimeout}
	response, err := client.CreateTopics(ctx, request)
	if err != nil {
		return nil, err
	}
	return response.Errors, nil
}

// CreateCommand gives the command that creates a topic as regstream would.
func (c *Cluster) CreateCommand(topic string, partitions, brokers int) string {
	replicas := c.replicasAmong(brokers)
	t := c.topicConfig(topic, partitions, replicas)
	var command strings.Builder
	fmt.Fprintf(&command, "kafka-topics.sh --bootstrap-server %s --create --topic %s", c.config.Brokers[0], topic)
	fmt.Fprintf(&command, " --partitions %d --replication-factor %d", t.NumPartitions, replicas)
	for _, entry := range t.ConfigEntries {
		fmt.Fprintf(&command, " --config %s=%s", entry.ConfigName, entry.ConfigValue)
	}
	return command.String()
}
