package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/segmentio/kafka-go"

	"regstream/internal/retry"
)

// CheckTopics reads the settings of topics that exist. It fails for those that would lose state, and warns of those
// that are less safe than a new topic would be. Both come with the command that mends them.
func (c *Cluster) CheckTopics(ctx context.Context, topics ...string) error {
	var refusals []error
	var unread []string
	for _, topic := range topics {
		found, err := c.inspect(ctx, topic)
		switch {
		case errors.Is(err, errNoSettings):
			unread = append(unread, topic)
		case err != nil:
			return err
		default:
			refusals = append(refusals, c.checkPolicy(found))
			c.advise(found)
		}
	}
	if len(unread) > 0 {
		c.log.Warn("cannot check that these topics keep their records: grant DescribeConfigs on them", "topics", unread)
	}
	return errors.Join(refusals...)
}

// inspection is what the brokers say of a topic.
type inspection struct {
	topic          string
	settings       map[string]string
	replicas       int
	wantedReplicas int
	leastInSync    int // of any partition
}

// errNoSettings is usually for want of an ACL. Some services that speak the protocol give no settings to anyone.
var errNoSettings = errors.New("the brokers do not give the topic's settings")

func (c *Cluster) inspect(ctx context.Context, topic string) (inspection, error) {
	found := inspection{topic: topic}
	err := c.patiently(ctx, "read the settings of "+topic, func(ctx context.Context) error {
		partitions, err := c.describe(ctx, topic)
		if err != nil {
			return err
		}
		found.replicas = len(partitions[0].ReplicaNodes)
		found.leastInSync = found.replicas
		for _, p := range partitions {
			found.leastInSync = min(found.leastInSync, len(p.IsrNodes))
		}
		if found.wantedReplicas, err = c.replicas(ctx); err != nil {
			return err
		}
		found.settings, err = c.settings(ctx, topic)
		return err
	})
	return found, err
}

func (c *Cluster) settings(ctx context.Context, topic string) (map[string]string, error) {
	response, err := c.Client.DescribeConfigs(ctx, &kafka.DescribeConfigsRequest{
		Resources: []kafka.DescribeConfigRequestResource{
			{ResourceType: kafka.ResourceTypeTopic, ResourceName: topic},
		},
	})
	if err != nil {
		return nil, err
	}
	settings := map[string]string{}
	for _, resource := range response.Resources {
		if code, failed := errors.AsType[kafka.Error](resource.Error); failed && code.Temporary() {
			return nil, resource.Error
		}
		for _, entry := range resource.ConfigEntries {
			settings[entry.ConfigName] = entry.ConfigValue
		}
	}
	if settings["cleanup.policy"] == "" {
		return nil, retry.Permanent(errNoSettings)
	}
	return settings, nil
}

func (c *Cluster) checkPolicy(found inspection) error {
	problem, policy := c.policyProblem(found)
	if problem == "" {
		return nil
	}
	return fmt.Errorf("%s. Mend it with: %s", problem, c.alterCommand(found.topic, policy))
}

// policyProblem says how a topic's cleanup.policy would lose state, if it would, and gives the setting that mends it.
func (c *Cluster) policyProblem(found inspection) (problem, setting string) {
	policy := found.settings["cleanup.policy"]
	expires := strings.Contains(policy, "delete") &&
		(isLimit(found.settings["retention.ms"]) || isLimit(found.settings["retention.bytes"]))
	table := c.isTable(found.topic)
	has := fmt.Sprintf("topic %s has cleanup.policy=%s", found.topic, policy)
	switch {
	case table && expires:
		return has + ", so records that are still needed would expire", "cleanup.policy=compact"
	case !table && strings.Contains(policy, "compact"):
		return has + ", so it would keep only each document's last record", "cleanup.policy=delete"
	}
	return "", ""
}

// isLimit reports whether a setting is a number that is not negative, which in Kafka means no limit.
func isLimit(value string) bool {
	n, err := strconv.ParseInt(value, 10, 64)
	return err == nil && n >= 0
}

// advise only warns, since topics of earlier releases have these settings, and an operator may have chosen them.
func (c *Cluster) advise(found inspection) {
	if found.replicas < found.wantedReplicas {
		c.log.Warn("a topic has too few replicas: add more with kafka-reassign-partitions.sh",
			"topic", found.topic, "replicas", found.replicas, "wanted", found.wantedReplicas)
	}
	if changes := c.unsafeSettings(found); changes != "" {
		c.log.Warn("a topic may lose records that a new one would keep",
			"topic", found.topic, "mend_with", c.alterCommand(found.topic, changes))
	}
}

// unsafeSettings gives the changes that would make a topic as safe as a new one, or "".
func (c *Cluster) unsafeSettings(found inspection) string {
	wanted := c.durableSettings(found.topic, found.replicas)
	if found.settings["unclean.leader.election.enable"] == "true" {
		wanted["unclean.leader.election.enable"] = "false"
	}
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if value, ok := found.settings[name]; ok && fallsShort(value, wanted[name]) {
			changes = append(changes, name+"="+wanted[name])
		}
	}
	return strings.Join(changes, ",")
}

func fallsShort(value, wanted string) bool {
	if !isLimit(wanted) {
		return value != wanted
	}
	have, _ := strconv.ParseInt(value, 10, 64)
	least, _ := strconv.ParseInt(wanted, 10, 64)
	return have < least
}

func (c *Cluster) alterCommand(topic, settings string) string {
	return fmt.Sprintf("kafka-configs.sh --bootstrap-server %s --alter --entity-type topics "+
		"--entity-name %s --add-config %s",
		c.config.Brokers[0], topic, settings)
}
