package systemtest

import (
	"slices"
	"strings"
	"syscall"
	"time"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

// These are the chaos test's faults to the processes and the network.

type fault struct {
	name   string
	inject func()
}

func (c *chaos) faults() []fault {
	faults := []fault{
		{"kill -9", func() { c.replace(syscall.SIGKILL, -1) }},
		{"kill -9 in a write stall", c.killInStall},
		{"SIGTERM and a new member", func() { c.replace(syscall.SIGTERM, 0) }},
		{"a fourth joins and leaves", c.visit},
		{"SIGSTOP past the timeout", c.freeze},
		{"broker restart", c.restartBroker},
		{"cut connections", c.cutConnections},
		{"lost acknowledgements", c.loseAcks},
		{"registry outage", c.stopRegistry},
		{"more partitions of pages", c.growPages},
		{"more partitions of the rest", c.growOthers},
	}
	if isExactlyOnce() {
		faults = append(faults,
			fault{"SIGSTOP in a commit", c.freezeInCommit},
			fault{"lost answers to commits", c.loseCommitAcks})
	}
	if *chaosBrokers >= 3 {
		faults = append(faults,
			fault{"kill -9 of a leader", c.killLeader},
			fault{"kill -9 of the named broker", func() { c.killBroker(0) }})
	}
	return faults
}

// burst publishes, and lets the members get some way into it.
func (c *chaos) burst() {
	c.space.Produce(placeByKey(c.bursts[0], c.pagePartitions)...)
	c.bursts = c.bursts[1:]
	c.pause(100*time.Millisecond, 700*time.Millisecond)
}

func (c *chaos) pause(least, most time.Duration) {
	time.Sleep(least + time.Duration(c.rng.Int64N(int64(most-least))))
}

func (c *chaos) join() *process {
	member := c.start()
	member.awaitLog(c.t, "partitions assigned")
	return member
}

// replace signals a member, expects an exit status, and starts another.
func (c *chaos) replace(signal syscall.Signal, status int) {
	c.burst()
	i := c.rng.IntN(len(c.members))
	c.members[i].signal(signal)
	c.members[i].await(c.t, status)
	c.members[i] = c.join()
}

func (c *chaos) killInStall() {
	c.space.RefuseWrites.Store(true)
	c.burst()
	c.pause(time.Second, 2*time.Second)
	i := c.rng.IntN(len(c.members))
	c.members[i].signal(syscall.SIGKILL)
	c.members[i].await(c.t, -1)
	c.space.RefuseWrites.Store(false)
	c.members[i] = c.join()
}

func (c *chaos) visit() {
	c.burst()
	visitor := c.join()
	c.pause(time.Second, 2*time.Second)
	visitor.stop(c.t)
}

// freeze wakes a member after its partitions have gone to others, with its unwritten events and stale offsets.
func (c *chaos) freeze() {
	c.burst()
	c.space.RefuseWrites.Store(true) // so that it has writes in hand
	c.pause(100*time.Millisecond, 300*time.Millisecond)
	member := c.members[c.rng.IntN(len(c.members))]
	timeout := c.space.Config.SessionTimeout
	member.signal(syscall.SIGSTOP)
	c.space.RefuseWrites.Store(false)
	c.pause(timeout+3*time.Second, timeout+5*time.Second)
	member.signal(syscall.SIGCONT)
	_, err := c.sendLate()
	fixture.Must(c.t, err)
	c.pause(time.Second, 2*time.Second)
}

// freezeInCommit wakes a member that was about to commit pages, after others have committed them.
func (c *chaos) freezeInCommit() {
	stuck := func(member *process) int {
		return strings.Count(member.stderr.String(), "cannot add a group to the transaction "+c.space.Config.Group+".")
	}
	before := map[*process]int{}
	for _, member := range c.members {
		before[member] = stuck(member)
	}
	c.space.RefuseCommits.Store(true)
	c.burst()
	var i int
	kafkatest.Eventually(c.t, "a member to be stuck in a commit", func() bool {
		i = slices.IndexFunc(c.members, func(member *process) bool { return stuck(member) > before[member] })
		return i >= 0
	})
	c.members[i].signal(syscall.SIGSTOP)
	c.space.RefuseCommits.Store(false)
	c.space.AwaitNoLag()
	c.members[i].signal(syscall.SIGCONT)
	c.pause(time.Second, 2*time.Second)
}

func (c *chaos) loseCommitAcks() {
	c.space.LoseCommitAcks.Store(4)
	c.burst()
	kafkatest.Eventually(c.t, "the answers to be lost", func() bool { return c.space.LoseCommitAcks.Load() == 0 })
}

func (c *chaos) restartBroker() {
	c.burst()
	fixture.Must(c.t, c.space.Restart(time.Duration(c.rng.Int64N(int64(2*time.Second)))))
}

func (c *chaos) cutConnections() {
	c.burst()
	for range 5 {
		c.space.Cut()
		c.pause(100*time.Millisecond, 600*time.Millisecond)
	}
}

func (c *chaos) loseAcks() {
	c.space.LoseAcks.Store(20)
	c.burst()
	kafkatest.Eventually(c.t, "the acknowledgements to be lost", func() bool { return c.space.LoseAcks.Load() == 0 })
}

// stopRegistry waits until a member has run into the outage. Each burst has schemas that no member has seen.
func (c *chaos) stopRegistry() {
	refused := c.registry.Refused.Load()
	c.registry.Down.Store(true)
	c.burst()
	kafkatest.Eventually(c.t, "a lookup to fail", func() bool { return c.registry.Refused.Load() > refused })
	c.pause(2*time.Second, 4*time.Second)
	c.registry.Down.Store(false)
}
