package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/kafka/cluster"
	"regstream/internal/kafka/events"
)

// checkACLs returns an error only if the broker can't be asked.
func (k *kafkaCheck) checkACLs(ctx context.Context, address string) error {
	probe, err := k.client.Cluster.Probe(ctx, address)
	if err != nil {
		return err
	}
	defer probe.Close()
	if k.access, err = probe.Topics(k.needs.allTopics()); err != nil {
		return err
	}
	k.checkTopicRights()
	for _, tier := range k.needs.tiers {
		if err := k.checkGroup(probe, tier.Group); err != nil {
			return err
		}
		if err := k.checkTransactions(probe, tier); err != nil {
			return err
		}
	}
	if err := k.checkIdempotence(probe); err != nil {
		return err
	}
	k.report.on("ACLs").okIfSilent("nothing that the command needs is denied")
	return nil
}

func (k *kafkaCheck) checkTopicRights() {
	var untold []string
	for _, topic := range k.needs.allTopics() {
		access := k.access[topic]
		var denied []kafka.ACLOperationType
		for _, operation := range k.needs.rights[topic] {
			if !access.Allows(operation) {
				denied = append(denied, operation)
			}
		}
		switch {
		case len(denied) == 0:
		case access.IsKnown():
			k.deny("topic", topic, "--topic "+topic, denied...)
		case access.Exists:
			untold = append(untold, topic)
		}
	}
	if len(untold) > 0 {
		k.report.on("ACLs").warn("the brokers don't say who may read or write "+strings.Join(untold, ", "),
			"compare the user's rights with the table of ACLs in the manual")
	}
}

func (k *kafkaCheck) checkGroup(probe *cluster.Probe, group string) error {
	allowed, err := probe.MayJoin(group)
	if err == nil && !allowed {
		k.deny("group", group, "--group "+group, read)
	}
	return err
}

func (k *kafkaCheck) checkTransactions(probe *cluster.Probe, tier events.Tier) error {
	if k.config.Delivery != config.ExactlyOnce {
		return nil
	}
	const withGeneration = 3
	if !probe.Takes(protocol.TxnOffsetCommit, withGeneration) {
		k.report.on("ACLs").fail("the brokers lack the transactions of Kafka 2.5, which the group "+tier.Group+" needs",
			"set delivery to "+config.AtLeastOnce)
		return nil
	}
	for partition := range cmp.Or(k.access[tier.Topic].Partitions, k.config.Topics.Partitions) {
		id := consumer.TransactionalID(tier.Group, partition)
		allowed, err := probe.MayTransact(id)
		if err != nil {
			return err
		}
		if !allowed { // one prefix mends them all
			k.deny("transactional id", id, "--transactional-id "+tier.Group+". --resource-pattern-type prefixed", write)
			break
		}
	}
	return nil
}

// checkIdempotence only warns, since a command that gets no producer id writes without one.
func (k *kafkaCheck) checkIdempotence(probe *cluster.Probe) error {
	if k.needs.onlyReads() {
		return nil
	}
	const risk = ", so a lost acknowledgement can give a duplicate"
	acls := k.report.on("ACLs")
	if !probe.Takes(protocol.InitProducerId, 0) {
		acls.warn("the brokers take no idempotent writes"+risk, "have subscribers skip an id that they have seen")
		return nil
	}
	allowed, err := probe.MayWriteIdempotently()
	if err == nil && !allowed {
		acls.warn("the user may not write idempotently"+risk, k.grant("cluster", "--cluster", idempotentWrite))
	}
	return err
}

// iamActions has what an IAM policy must allow in place of an ACL, by the kind of resource and the operation.
var iamActions = map[string]string{
	"topic Read":              "DescribeTopic ReadData",
	"topic Write":             "DescribeTopic WriteData",
	"topic Describe":          "DescribeTopic",
	"cluster IdempotentWrite": "WriteDataIdempotently",
	"group Read":              "DescribeGroup AlterGroup",
	"transactional id Write":  "DescribeTransactionalId AlterTransactionalId",
}

// deny reports missing rights on a resource.
func (k *kafkaCheck) deny(kind, name, option string, operations ...kafka.ACLOperationType) {
	problem := fmt.Sprintf("the user lacks %s on the %s %s", strings.Join(namesOf(operations), " and "), kind, name)
	k.report.on("ACLs").fail(problem, k.grant(kind, option, operations...))
}

// grant says how to allow operations on a resource. option is how kafka-acls.sh names that.
func (k *kafkaCheck) grant(kind, option string, operations ...kafka.ACLOperationType) string {
	names := namesOf(operations)
	if k.config.SASL.Mechanism == "aws-msk-iam" {
		var actions []string
		for _, name := range names {
			actions = append(actions, strings.Fields(iamActions[kind+" "+name])...)
		}
		slices.Sort(actions)
		return "in the IAM policy, allow kafka-cluster:" + strings.Join(slices.Compact(actions), ", kafka-cluster:")
	}
	user := cmp.Or(k.config.SASL.Username, "NAME") // the brokers may take it from a token or a certificate
	return fmt.Sprintf("kafka-acls.sh --bootstrap-server %s --add --allow-principal User:%s --operation %s %s",
		k.config.Brokers[0], user, strings.Join(names, " --operation "), option)
}

func namesOf(operations []kafka.ACLOperationType) (names []string) {
	for _, operation := range operations {
		names = append(names, operation.String())
	}
	return names
}
