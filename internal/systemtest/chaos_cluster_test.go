package systemtest

import (
	"github.com/twmb/franz-go/pkg/kadm"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

// These are the chaos test's faults that change the cluster.

// growPages adds partitions while a burst is still waiting. The next burst moves documents to other partitions, where
// their later versions must wait for the earlier ones.
func (c *chaos) growPages() {
	c.space.RefuseWrites.Store(true)
	c.burst()
	more := 1 + c.rng.IntN(2)
	c.space.AddPartitions(c.space.Config.Topics.Pages, more)
	c.pagePartitions += more
	if c.space.Lag() == 0 {
		c.t.Fatal("the lag is 0 as partitions are added, want pages to be waiting")
	}
	c.burst()
	c.space.RefuseWrites.Store(false)
}

func (c *chaos) growOthers() {
	c.burst()
	names := c.space.Config.Topics
	for _, topic := range []string{
		names.Snippets, names.PageResults, names.DeadLetters,
		names.State, names.Changes, names.Clauses, names.Provisions, names.Documents,
	} {
		c.space.AddPartitions(topic, 1+c.rng.IntN(3))
	}
}

func (c *chaos) killLeader() {
	state := c.space.Config.Topics.State
	c.killBroker(int(c.awaitInSync()[state].Partitions[c.rng.Int32N(6)].Leader))
}

// killBroker leaves a broker dead until both tiers have finished a burst without it.
func (c *chaos) killBroker(node int) {
	c.awaitInSync()
	c.burst()
	fixture.Must(c.t, c.space.Kill(node))
	c.space.AwaitNoLag()
	c.space.AwaitAssembled()
	fixture.Must(c.t, c.space.Revive())
	// It gets its partitions back, so that the next kill takes leaders too.
	partitions := c.awaitInSync().TopicsSet()
	_, err := c.space.Admin.ElectLeaders(c.t.Context(), kadm.ElectPreferredReplica, partitions)
	fixture.Must(c.t, err)
}

// awaitInSync waits until every topic has a replica in sync on every broker.
func (c *chaos) awaitInSync() (topics kadm.TopicDetails) {
	kafkatest.Eventually(c.t, "every replica to be in sync", func() bool {
		var err error
		topics, err = c.space.Admin.ListTopicsWithInternal(c.t.Context())
		inSync := err == nil && len(topics) > 0
		topics.EachPartition(func(p kadm.PartitionDetail) { inSync = inSync && len(p.ISR) == *chaosBrokers })
		return inSync
	})
	return topics
}
