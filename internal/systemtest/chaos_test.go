package systemtest

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
)

var (
	chaosSeed   = flag.Uint64("chaos.seed", 1, "the seed of the pages and the schedule")
	chaosPages  = flag.Int("chaos.pages", 1500, "how many pages to publish")
	chaosRounds = flag.Int("chaos.rounds", 1, "how many times each kind of fault happens")
	chaosBroken = flag.Bool("chaos.broken", false, "run a build that commits too early, and pass only if the checks notice")
)

// TestChaos runs three processes over six partitions through a seeded schedule of faults. Before each fault it
// publishes a burst of pages, so that the fault meets pages in flight.
func TestChaos(t *testing.T) {
	if !kafkatest.IsApache() {
		t.Skip("needs Apache Kafka: make chaos")
	}
	broker, err := kafkatest.Start("")
	fixture.Must(t, err)
	t.Cleanup(broker.Close)
	c := &chaos{t: t, rng: rand.New(rand.NewPCG(*chaosSeed, 0)), space: kafkatest.On(t, broker), registry: kafkatest.NewRegistry(t)}
	cfg := &c.space.Config
	cfg.Topics.Partitions, cfg.Workers, cfg.Registry.URL = 6, 1, c.registry.Address
	cfg.Assemble.Quiet = time.Hour // so that no fault makes a version incomplete
	c.space.CreateTopic(cfg.Topics.Pages, 6)
	c.shell = newShell(t, cfg)
	load := newWorkload(t, c.rng, *chaosPages, c.registry)
	clean, _ := c.shell.fed(load.jsonLines).run(0, "extract", "--emit=page-results", "--workers=0", "-")
	if *chaosBroken {
		c.shell = c.shell.running(buildBroken(t))
	}

	for range 3 {
		c.members = append(c.members, c.shell.start("run"))
	}
	for _, member := range c.members {
		member.awaitLog(t, "partitions assigned")
	}
	c.sendLate = c.space.Copy(cfg.Topics.PageResults, cfg.Topics.State, cfg.Topics.Changes, cfg.Topics.Provisions, cfg.Topics.Documents)
	schedule := slices.Repeat(c.faults(), *chaosRounds)
	c.rng.Shuffle(len(schedule), func(i, j int) { schedule[i], schedule[j] = schedule[j], schedule[i] })
	for i, f := range schedule {
		burst := load.records[i*len(load.records)/len(schedule) : (i+1)*len(load.records)/len(schedule)]
		c.publish = func() { c.space.Produce(burst...) }
		f.inject()
		t.Logf("%-28s lag after it %d", f.name, c.space.Lag())
	}
	c.space.AwaitNoLag()
	c.space.AwaitAssembled()
	if sent, err := c.sendLate(); err != nil || sent != 5 {
		t.Fatalf("%d late writes: %v", sent, err)
	}
	c.space.AwaitAssembled()
	want := cleanRevisions(t, clean)
	if !*chaosBroken {
		kafkatest.Eventually(t, "the compacted topics to be current", func() bool { return want.compacted(c.space) == "" })
	}
	for _, member := range c.members {
		member.stop(t) // which also shows that none has crashed
	}

	problems := checkHistory(t, c.space, load, clean, want)
	switch {
	case *chaosBroken && len(problems) == 0:
		t.Error("the checks did not notice a build that commits too early")
	case *chaosBroken:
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
	publish  func()              // the next burst
	sendLate func() (int, error) // the first write to each of the document tier's topics, again
}

type fault struct {
	name   string
	inject func()
}

func (c *chaos) faults() []fault {
	return []fault{
		{"kill -9", func() { c.replace(syscall.SIGKILL) }},
		{"kill -9 in a write stall", c.killInStall},
		{"SIGTERM and a new member", func() { c.replace(syscall.SIGTERM) }},
		{"a fourth joins and leaves", c.visit},
		{"SIGSTOP past the timeout", c.freeze},
		{"broker restart", c.restartBroker},
		{"cut connections", c.cutConnections},
		{"lost acknowledgements", c.loseAcks},
		{"registry outage", c.stopRegistry},
	}
}

// burst publishes, and lets the members get some way into it.
func (c *chaos) burst() {
	c.publish()
	c.pause(100*time.Millisecond, 700*time.Millisecond)
}

func (c *chaos) pause(least, most time.Duration) {
	time.Sleep(least + time.Duration(c.rng.Int64N(int64(most-least))))
}

func (c *chaos) join() *process {
	member := c.shell.start("run")
	member.awaitLog(c.t, "partitions assigned")
	return member
}

func (c *chaos) replace(signal syscall.Signal) {
	c.burst()
	i := c.rng.IntN(len(c.members))
	c.members[i].signal(signal)
	c.members[i].await(c.t, map[syscall.Signal]int{syscall.SIGKILL: -1, syscall.SIGTERM: 0}[signal])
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
	member, timeout := c.members[c.rng.IntN(len(c.members))], c.space.Config.SessionTimeout
	member.signal(syscall.SIGSTOP)
	c.space.RefuseWrites.Store(false)
	c.pause(timeout+3*time.Second, timeout+5*time.Second)
	member.signal(syscall.SIGCONT)
	_, err := c.sendLate()
	fixture.Must(c.t, err)
	c.pause(time.Second, 2*time.Second)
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

// buildBroken builds the service with one change: it counts a record as finished as soon as it is handed out.
func buildBroken(t *testing.T) string {
	t.Helper()
	path := fixture.Path("consumer", "watermark.go")
	source := string(fixture.Read(t, path))
	broken := strings.Replace(source, "return w.open[0].offset", "return w.position", 1)
	if broken == source {
		t.Fatal("the commit rule is no longer where this test breaks it")
	}
	overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{path: fixture.Write(t, "watermark.go", broken)}})
	fixture.Must(t, err)
	program, err := compile("broken", "regstream/cmd/regstream", "-overlay", fixture.Write(t, "overlay.json", string(overlay)))
	fixture.Must(t, err)
	return program
}
