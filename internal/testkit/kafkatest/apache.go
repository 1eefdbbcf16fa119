package kafkatest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

// apacheCluster is some KRaft nodes, each both broker and controller.
type apacheCluster []*apache

type apache struct {
	dir, jars string
	options   []string  // of the JVM
	process   *exec.Cmd // nil while it is stopped
	exited    chan struct{}
}

const serverProperties = `process.roles=broker,controller
controller.listener.names=CONTROLLER
inter.broker.listener.name=PLAINTEXT
auto.create.topics.enable=false
offsets.topic.num.partitions=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
broker.session.timeout.ms=4000
broker.heartbeat.interval.ms=500
initial.broker.registration.timeout.ms=180000
log.cleaner.backoff.ms=200
log.cleaner.dedupe.buffer.size=8388608`

func newApache(dir string, addresses []string, extra string, extraListeners []string) (apacheCluster, error) {
	jars, err := Provide("kafka.sh")
	if err != nil {
		return nil, err
	}
	protocols := "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT"
	for _, listener := range extraListeners {
		name, _, _ := strings.Cut(listener, "://") // such as SASL_SSL, or SSL_MUTUAL
		protocols += fmt.Sprintf(",%s:%s", name, strings.TrimSuffix(name, "_MUTUAL"))
	}
	var controllers, voters []string
	for id := range addresses {
		controllers = append(controllers, FreeAddress())
		voters = append(voters, fmt.Sprintf("%d@%s", id, controllers[id]))
	}
	var nodes apacheCluster
	var formatting errgroup.Group
	for id, address := range addresses {
		a := &apache{dir: filepath.Join(dir, strconv.Itoa(id)), jars: jars, options: allowingKeys(extra)}
		nodes = append(nodes, a)
		listeners := strings.Join(append([]string{"PLAINTEXT://" + address}, extraListeners...), ",")
		properties := []string{
			serverProperties,
			fmt.Sprintf("node.id=%d", id),
			"controller.quorum.voters=" + strings.Join(voters, ","),
			fmt.Sprintf("listeners=CONTROLLER://%s,%s", controllers[id], listeners),
			"advertised.listeners=" + listeners,
			"listener.security.protocol.map=" + protocols,
			"log.dirs=" + filepath.Join(a.dir, "data"),
			fmt.Sprintf("offsets.topic.replication.factor=%d", len(addresses)),
			fmt.Sprintf("transaction.state.log.replication.factor=%d", len(addresses)),
			extra,
		}
		formatting.Go(func() error { return a.format(strings.Join(properties, "\n")) })
	}
	return nodes, formatting.Wait()
}

// start starts the nodes together, since none is ready before most of them run.
func (nodes apacheCluster) start() error {
	var starting errgroup.Group
	for _, a := range nodes {
		if a.process == nil {
			starting.Go(a.start)
		}
	}
	err := starting.Wait()
	if err != nil {
		nodes.stop()
	}
	return err
}

func (nodes apacheCluster) stop() {
	for _, a := range nodes {
		a.stop()
	}
}

func (nodes apacheCluster) kill(node int) error {
	nodes[node].stop()
	return nil
}

func (a *apache) format(properties string) error {
	if err := os.Mkdir(a.dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(a.properties(), []byte(properties), 0o600); err != nil {
		return err
	}
	const clusterID = "cmVnc3RyZWFtLXRlc3RzIQ"
	format := a.java("kafka.tools.StorageTool", "format", "--cluster-id", clusterID, "--config", a.properties())
	if out, err := format.CombinedOutput(); err != nil {
		return fmt.Errorf("format Kafka's storage: %w\n%s", err, out)
	}
	return nil
}

func (a *apache) properties() string { return filepath.Join(a.dir, "server.properties") }

func (a *apache) java(args ...string) *exec.Cmd {
	options := []string{"-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", filepath.Join(a.jars, "*")}
	cmd := exec.Command("java", slices.Concat(a.options, options, args)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // even if the tests time out
	return cmd
}

func (a *apache) start() error {
	path := filepath.Join(a.dir, "kafka.log")
	log, err := os.Create(path)
	if err != nil {
		return err
	}
	defer log.Close()
	process := a.java("kafka.Kafka", a.properties())
	process.Stdout, process.Stderr = log, log
	if err := process.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	a.process = process
	a.exited = exited
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	go func() {
		_ = process.Wait()
		close(exited)
		cancel()
	}()
	for {
		text, _ := os.ReadFile(path)
		if strings.Contains(string(text), "Kafka Server started") {
			return nil
		}
		if ctx.Err() != nil {
			a.stop()
			return fmt.Errorf("the broker did not start:\n%s", text[max(0, len(text)-4000):])
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (a *apache) stop() {
	if a.process == nil {
		return
	}
	_ = a.process.Process.Kill()
	<-a.exited
	a.process = nil
}
