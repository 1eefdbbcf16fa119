package systemtest

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

var (
	chaosSeed    = flag.Uint64("chaos.seed", 1, "the seed of the pages and the schedule")
	chaosPages   = flag.Int("chaos.pages", 1500, "how many pages to publish")
	chaosRounds  = flag.Int("chaos.rounds", 1, "how many times each kind of fault happens")
	chaosBrokers = flag.Int("chaos.brokers", 1, "how many brokers to start; with three, leaders are killed too")

	chaosDelivery = flag.String("chaos.delivery", config.AtLeastOnce,
		"the processes' delivery, or switching: each new one has the other")
	chaosBroken = flag.String("chaos.broken", "", "run a build that the checks must catch: early or unfenced")
)

const switching = "switching"

func isExactlyOnce() bool { return *chaosDelivery == config.ExactlyOnce }

// TestChaos runs three processes over six partitions through a seeded schedule of faults. Before each fault it
// publishes a burst of pages, so that the fault meets pages in flight. The processes are told of only the first broker.
func TestChaos(t *testing.T) {
	kafkatest.NeedApache(t)
	t.Parallel()
	broker, err := kafkatest.StartCluster(*chaosBrokers)
	fixture.Must(t, err)
	t.Cleanup(broker.Close)
	c := &chaos{
		t:              t,
		rng:            rand.New(rand.NewPCG(*chaosSeed, 0)),
		space:          kafkatest.On(t, broker),
		registry:       kafkatest.NewRegistry(t),
		pagePartitions: 6,
	}
	cfg := &c.space.Config
	cfg.Topics.Partitions = 6
	cfg.Workers = 1
	cfg.Limits.CacheBytes = 16 * config.KiB // the texts repeat, and most must still keep the model busy
	cfg.Registry.URL = c.registry.Address
	cfg.Assemble.Quiet = time.Hour // so that no fault makes a version incomplete
	c.space.CreateTopic(cfg.Topics.Pages, c.pagePartitions)
	c.shell = newShell(t, cfg)
	load := newWorkload(t, c.rng, *chaosPages, c.registry)
	clean, _ := c.shell.fed(load.jsonLines).run(0, "extract", "--emit=page-results", "--workers=0", "-")
	isBroken := *chaosBroken != ""
	if isBroken {
		c.shell = c.shell.running(buildBroken(t, *chaosBroken))
	}

	for range 3 {
		c.members = append(c.members, c.start())
	}
	for _, member := range c.members {
		member.awaitLog(t, "partitions assigned")
	}
	topics := cfg.Topics
	follower := follow(t, c.space,
		topics.Snippets, topics.PageResults, topics.DeadLetters,
		topics.Changes, topics.Clauses, topics.Provisions, topics.Documents)
	late := []string{
		topics.PageResults, topics.State, topics.Changes, topics.Clauses, topics.Provisions, topics.Documents,
	}
	c.sendLate = c.space.Copy(late...)
	schedule := slices.Repeat(c.faults(), *chaosRounds)
	c.rng.Shuffle(len(schedule), func(i, j int) { schedule[i], schedule[j] = schedule[j], schedule[i] })
	c.bursts = load.split(len(schedule) + *chaosRounds) // growPages takes two
	for _, f := range schedule {
		f.inject()
		t.Logf("%-28s lag after it %d", f.name, c.space.Lag())
	}
	c.space.AwaitNoLag()
	c.space.AwaitAssembled()
	if sent, err := c.sendLate(); err != nil || sent != len(late) {
		t.Fatalf("sendLate() = %d, %v, want %d writes", sent, err, len(late))
	}
	c.space.AwaitAssembled()
	results := resultsIn(t, clean)
	want := cleanRevisions(t, topics, results)
	if !isBroken {
		kafkatest.Eventually(t, "the compacted topics to be current", func() bool {
			problem := want.compacted(c.space)
			if problem != "" {
				t.Log(problem)
				time.Sleep(time.Second)
			}
			return problem == ""
		})
	}
	for _, member := range c.members {
		member.stop(t) // which also shows that none has crashed
	}

	problems := append(checkHistory(t, c.space, load, results, want), follower.problems()...)
	switch {
	case isBroken && len(problems) == 0:
		t.Errorf("the checks did not notice the broken build %q", *chaosBroken)
	case isBroken:
		t.Logf("the checks caught the broken build:\n%s", strings.Join(problems, "\n"))
	case len(problems) > 0:
		t.Errorf("seed %d:\n%s", *chaosSeed, strings.Join(problems, "\n"))
	}
}

type chaos struct {
	t        *testing.T
	rng      *rand.Rand
	space    *kafkatest.Space
	registry *kafkatest.Registry
	shell    shell
	members  []*process
	bursts   [][]*kgo.Record     // those still to be published
	sendLate func() (int, error) // the first write to each of the document tier's topics, again

	pagePartitions int
	started        int // how many processes
}

func (c *chaos) start() *process {
	delivery := *chaosDelivery
	if delivery == switching {
		delivery = []string{config.ExactlyOnce, config.AtLeastOnce}[c.started%2]
	}
	c.started++
	return c.shell.with("REGSTREAM_DELIVERY=" + delivery).start("run")
}
