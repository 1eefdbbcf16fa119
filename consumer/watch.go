package consumer

import (
	"context"
	"errors"
	"time"

	"github.com/segmentio/kafka-go"
)

// kafka-go's own watch on partitions compares with a count that it takes after the assignment, so it misses those that
// are added in between (its issue 1314), and it rejoins without a pause while the topic is missing. This one compares
// with the count that was assigned.

const (
	watchInterval = time.Second
	neverLed      = -1
)

// countingBalancer tells its group how many partitions it has shared out. Only the group's leader calls it.
type countingBalancer struct {
	kafka.GroupBalancer
	group *Group
}

func (b countingBalancer) AssignGroups(
	members []kafka.GroupMember, all []kafka.Partition,
) kafka.GroupMemberAssignments {
	b.group.assigned.Store(int64(len(all)))
	return b.GroupBalancer.AssignGroups(members, all)
}

// balancers are kafka-go's defaults, which members of earlier releases offer too.
func (g *Group) balancers() []kafka.GroupBalancer {
	return []kafka.GroupBalancer{
		countingBalancer{kafka.RangeGroupBalancer{}, g},
		countingBalancer{kafka.RoundRobinGroupBalancer{}, g},
	}
}

// topicChanged reports whether this member must join again. The leader's join makes the whole group rebalance.
func (g *Group) topicChanged(ctx context.Context) bool {
	count, err := g.cluster.Partitions(ctx, g.topic)
	if errors.Is(err, kafka.UnknownTopicOrPartition) {
		g.topicIsGone.Store(true)
		return true
	}
	assigned := int(g.assigned.Load())
	if err != nil || assigned == neverLed || count == assigned {
		return false
	}
	count, err = g.cluster.PartitionsNow(ctx, g.topic) // the cache may be older than the assignment
	if err != nil || count == assigned {
		return false
	}
	g.log.Info("the number of partitions has changed", "topic", g.topic, "from", assigned, "to", count)
	// A member that no longer leads must not join again every second.
	g.assigned.CompareAndSwap(int64(assigned), int64(count))
	return true
}
