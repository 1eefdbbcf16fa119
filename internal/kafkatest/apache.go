package kafkatest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// apache is one KRaft node, both broker and controller.
type apache struct {
	dir, jars string
	process   *exec.Cmd
	exited    chan struct{}
}

func newApache(dir, address, advertised, extra string, extraListeners []string) (*apache, error) {
	jars, err := Provide("kafka.sh")
	if err != nil {
		return nil, err
	}
	controller, protocols := FreeAddress(), "DIRECT:PLAINTEXT,PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT"
	// The broker talks to itself past the proxy, so that faults reach only our clients.
	own := append([]string{"DIRECT://" + FreeAddress()}, extraListeners...)
	for _, listener := range extraListeners {
		name, _, _ := strings.Cut(listener, "://") // such as SASL_SSL, or SSL_MUTUAL
		protocols += fmt.Sprintf(",%s:%s", name, strings.TrimSuffix(name, "_MUTUAL"))
	}
	properties := fmt.Sprintf(`process.roles=broker,controller
node.id=1
controller.quorum.voters=1@%[1]s
controller.listener.names=CONTROLLER
inter.broker.listener.name=DIRECT
listeners=CONTROLLER://%[1]s,PLAINTEXT://%[2]s,%[4]s
advertised.listeners=PLAINTEXT://%[3]s,%[4]s
listener.security.protocol.map=%[5]s
log.dirs=%[6]s
auto.create.topics.enable=false
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
broker.session.timeout.ms=4000
broker.heartbeat.interval.ms=500
log.cleaner.backoff.ms=200
log.cleaner.dedupe.buffer.size=8388608
%[7]s
`, controller, address, advertised, strings.Join(own, ","), protocols, filepath.Join(dir, "data"), extra)
	a := &apache{dir: dir, jars: jars}
	if err := os.WriteFile(a.properties(), []byte(properties), 0o600); err != nil {
		return nil, err
	}
	format := a.java("kafka.tools.StorageTool", "format", "--cluster-id", "cmVnc3RyZWFtLXRlc3RzIQ", "--config", a.properties())
	if out, err := format.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("format Kafka's storage: %w\n%s", err, out)
	}
	return a, nil
}

func (a *apache) properties() string { return filepath.Join(a.dir, "server.properties") }

func (a *apache) java(args ...string) *exec.Cmd {
	options := []string{"-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", filepath.Join(a.jars, "*")}
	cmd := exec.Command("java", append(options, args...)...)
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
	process, exited := a.java("kafka.Kafka", a.properties()), make(chan struct{})
	process.Stdout, process.Stderr = log, log
	if err := process.Start(); err != nil {
		return err
	}
	a.process, a.exited = process, exited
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
	_ = a.process.Process.Kill()
	<-a.exited
}
