package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"regstream/internal/kafka/cluster"
)

const checkAgain = "mend what the brokers' log says, and check again"

func (k *kafkaCheck) checkTopics(ctx context.Context) {
	topics := k.report.on("topics")
	var existing, missing, hidden []string
	for _, topic := range k.needs.topics {
		switch access := k.access[topic]; {
		case access.Exists:
			existing = append(existing, topic)
		case !access.Hidden:
			missing = append(missing, topic)
		case len(k.needs.rights[topic]) > 0:
			hidden = append(hidden, topic)
		}
	}
	partitions, err := k.partitionsInUse(ctx, existing)
	if err != nil {
		topics.fail(err.Error(), checkAgain)
		return
	}
	for _, topic := range existing {
		k.review(ctx, topic, partitions)
	}
	if len(existing) > 0 {
		topics.okIfSilent("these have safe settings: " + strings.Join(existing, ", "))
	}
	if len(missing) > 0 && k.needs.onlyReads() {
		topics.warn("these do not exist: "+strings.Join(missing, ", "), "start the service, or check the topics' names")
	} else if len(missing) > 0 {
		k.checkCreation(ctx, missing, partitions)
	}
	if len(hidden) > 0 {
		topics.skip("the user may not see " + strings.Join(hidden, ", "))
	}
}

// partitionsInUse is how many partitions the documents are placed among, or will be.
func (k *kafkaCheck) partitionsInUse(ctx context.Context, existing []string) (int, error) {
	ctx, cancel := k.client.WithPatience(ctx)
	defer cancel()
	if _, err := k.client.Cluster.Missing(ctx, existing...); err != nil { // so that the rest share one connection
		return 0, err
	}
	if len(k.needs.placed) == 0 {
		return k.config.Topics.Partitions, nil
	}
	placement, err := k.client.Placement(ctx)
	return cmp.Or(placement.Partitions, k.config.Topics.Partitions), err
}

func (k *kafkaCheck) review(ctx context.Context, topic string, partitions int) {
	topics := k.report.on("topics")
	if len(k.needs.tiers) == 0 { // only the service need be able to read settings, and it checks them
		topics.ok(topic + " exists")
		return
	}
	advice, err := k.client.Cluster.Review(ctx, topic)
	if err != nil {
		topics.fail(err.Error(), checkAgain)
		return
	}
	for _, a := range advice {
		if a.Blocks {
			topics.fail(a.Problem, a.Remedy)
		} else {
			topics.warn(a.Problem, a.Remedy)
		}
	}
	count, err := k.client.Cluster.Partitions(ctx, topic)
	if err == nil && count < partitions && slices.Contains(k.needs.placed, topic) {
		topics.fail(fmt.Sprintf("%s has %d partitions, and documents are placed among %d", topic, count, partitions),
			fmt.Sprintf("kafka-topics.sh --bootstrap-server %s --alter --topic %s --partitions %d",
				k.config.Brokers[0], topic, partitions))
	}
}

// checkCreation asks whether the command could create the topics that are missing.
func (k *kafkaCheck) checkCreation(ctx context.Context, missing []string, partitions int) {
	topics := k.report.on("topics")
	var refusals map[string]error
	var unasked error
	if k.config.Topics.Create {
		refusals, unasked = k.client.Cluster.TryCreating(ctx, k.broker.Controller, partitions, missing...)
	}
	var created []string
	for _, topic := range missing {
		command := k.client.Cluster.CreateCommand(topic, partitions, len(k.broker.Brokers))
		problem := topic + " does not exist, and "
		isOptional := len(k.needs.rights[topic]) == 0
		switch refusal := refusals[topic]; {
		case !k.config.Topics.Create:
			topics.fail(problem+"topics.create is off", command)
		case unasked != nil:
			topics.warn(problem+"the brokers did not say whether they would create it: "+unasked.Error(), command)
		case refusal == nil:
			created = append(created, topic)
		case cluster.IsDenied(refusal) && isOptional:
		case cluster.IsDenied(refusal):
			topics.fail(problem+"the user may not create it", "grant Create on it, or run "+command)
		default:
			topics.fail(problem+"the brokers would not create it: "+refusal.Error(),
				"set topics.replication, topics.partitions and max_message_bytes as the cluster allows, or adapt "+command)
		}
	}
	if len(created) > 0 {
		topics.ok("these will be created at start-up: " + strings.Join(created, ", "))
	}
}
