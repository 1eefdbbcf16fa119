// Package kafkatest gives tests a broker: the embedded one, or Apache Kafka if TEST_BROKER is "kafka". Clients reach
// it through a [Proxy] that can inject faults.
package kafkatest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"regstream/internal/fixture"
)

// IsApache reports whether the tests run against Apache Kafka.
func IsApache() bool { return os.Getenv("TEST_BROKER") == "kafka" }

// Broker is one node that can be stopped and started again with its data.
type Broker struct {
	*Proxy
	dir  string
	node interface {
		start() error
		stop()
	}
}

// Start starts a broker. extra is further lines of server.properties, and extraListeners, as in listeners=, are
// opened beside the proxied one. Only Apache Kafka takes those.
func Start(extra string, extraListeners ...string) (_ *Broker, err error) {
	b := &Broker{}
	if b.dir, err = os.MkdirTemp("", "regstream-broker-"); err != nil {
		return nil, err
	}
	address := FreeAddress()
	if b.Proxy, err = newProxy(address); err != nil {
		return nil, err
	}
	if IsApache() {
		b.node, err = newApache(b.dir, address, b.Address(), extra, extraListeners)
	} else {
		b.node = &embedded{dir: b.dir, address: address, advertised: b.listener.Addr()}
	}
	if err == nil {
		err = b.node.start()
	}
	if err != nil {
		b.close()
		return nil, errors.Join(err, os.RemoveAll(b.dir))
	}
	return b, nil
}

// Restart stops the broker, Apache Kafka by kill -9, and starts it again after a pause.
func (b *Broker) Restart(pause time.Duration) error {
	b.node.stop()
	time.Sleep(pause)
	return b.node.start()
}

// Compact has the embedded broker compact its topics. Apache Kafka does so by itself.
func (b *Broker) Compact() {
	if e, ok := b.node.(*embedded); ok {
		e.cluster.Compact()
	}
}

// Close stops the broker and removes its data.
func (b *Broker) Close() {
	b.close()
	b.node.stop()
	_ = os.RemoveAll(b.dir)
}

type embedded struct {
	dir, address string
	advertised   net.Addr
	cluster      *kfake.Cluster
}

// advertising makes kfake tell clients to connect to the proxy.
type advertising struct {
	net.Listener
	address net.Addr
}

func (a advertising) Addr() net.Addr { return a.address }

func (e *embedded) start() (err error) {
	e.cluster, err = kfake.NewCluster(kfake.NumBrokers(1), kfake.DataDir(e.dir), kfake.GroupMinSessionTimeout(time.Second),
		kfake.ListenFn(func(network, _ string) (net.Listener, error) {
			listener, err := net.Listen(network, e.address)
			return advertising{listener, e.advertised}, err
		}))
	return err
}

func (e *embedded) stop() { e.cluster.Close() }

// FreeAddress returns a loopback address that nothing listens on. It is on a host of its own in 127/8, so that no
// outgoing connection, which comes from 127.0.0.1, takes its port before or between its uses.
func FreeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		panic(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// Provide runs one of the set-up scripts, and returns the folder that it filled.
func Provide(script string, args ...string) (string, error) {
	cmd := exec.Command(fixture.Path("scripts", script), args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("scripts/%s: %w", script, err)
	}
	return strings.TrimSpace(string(out)), nil
}
