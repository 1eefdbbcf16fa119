// Package kafkatest gives tests a broker, which clients reach through a [Proxy] that can inject faults.
//
// The broker is the embedded one. A package that calls [Main] is also run on Apache Kafka by `make test-kafka`, and
// its tests can choose with [SkipOnApache] and [NeedApache].
package kafkatest

import (
	"errors"
	"os"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
)

// Broker is a cluster, usually of one node, that can be stopped and started again with its data.
type Broker struct {
	*Proxy
	dir   string
	nodes nodes
}

// nodes are the servers behind a proxy.
type nodes interface {
	start() error // starts those that are not running
	stop()
	kill(node int) error
}

// Start starts one node. extra is further lines of server.properties, and extraListeners, as in listeners=, are
// opened beside the proxied one. Only Apache Kafka takes those.
func Start(extra string, extraListeners ...string) (*Broker, error) {
	return start(IsApache(), 1, extra, extraListeners)
}

// StartCluster starts several nodes.
func StartCluster(nodes int) (*Broker, error) { return start(IsApache(), nodes, "", nil) }

// StartEmbedded starts embedded nodes whatever TEST_BROKER says, for a test that several JVMs would only make slow.
func StartEmbedded(nodes int) (*Broker, error) { return start(false, nodes, "", nil) }

func start(isApache bool, count int, extra string, extraListeners []string) (*Broker, error) {
	var addresses []string
	for range count {
		addresses = append(addresses, FreeAddress())
	}
	proxy, err := newProxy(addresses)
	if err != nil {
		return nil, err
	}
	b := &Broker{Proxy: proxy}
	b.dir, err = os.MkdirTemp("", "regstream-broker-")
	if err != nil {
		proxy.close()
		return nil, err
	}
	if isApache {
		b.nodes, err = newApache(b.dir, addresses, extra, extraListeners)
	} else {
		b.nodes = &embedded{dir: b.dir, routes: b.routes}
	}
	if err == nil {
		err = b.nodes.start()
	}
	if err != nil {
		proxy.close()
		return nil, errors.Join(err, os.RemoveAll(b.dir))
	}
	return b, nil
}

// Restart stops every node, those of Apache Kafka by kill -9, and starts them again after a pause.
func (b *Broker) Restart(pause time.Duration) error {
	b.nodes.stop()
	time.Sleep(pause)
	return b.nodes.start()
}

// RestartEmpty restarts an embedded broker as one with no data folder restarts.
func (b *Broker) RestartEmpty() error {
	b.nodes.stop()
	if err := os.RemoveAll(b.dir); err != nil {
		return err
	}
	return b.nodes.start()
}

// Kill stops one node. Its id is its index in [Proxy.Addresses].
func (b *Broker) Kill(node int) error { return b.nodes.kill(node) }

// Revive starts the nodes of Apache Kafka that were killed.
func (b *Broker) Revive() error { return b.nodes.start() }

// Compact has the embedded broker compact its topics. Apache Kafka does so by itself.
func (b *Broker) Compact() {
	if e, ok := b.nodes.(*embedded); ok {
		e.cluster.Compact()
	}
}

// Fault has the embedded broker answer some requests with an error.
func (b *Broker) Fault(fault kfake.Fault) *kfake.FaultHandle {
	return b.nodes.(*embedded).cluster.Fault(fault)
}

// Close stops the broker and removes its data.
func (b *Broker) Close() {
	b.close()
	b.nodes.stop()
	_ = os.RemoveAll(b.dir)
}
