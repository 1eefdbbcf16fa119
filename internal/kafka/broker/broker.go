// Package broker is a Kafka broker inside the process, for the demo, development and tests. It is franz-go's kfake,
// which speaks the real protocol over TCP. It is one node, and keeps every record in memory.
package broker

import (
	"fmt"
	"net"

	"github.com/twmb/franz-go/pkg/kfake"
)

// Start listens on an address, whose port may be 0. With a dataDir, records and offsets outlast a clean stop.
func Start(address, dataDir string, options ...kfake.Opt) (*kfake.Cluster, error) {
	options = append(options, kfake.NumBrokers(1), kfake.ListenFn(func(network, _ string) (net.Listener, error) {
		return net.Listen(network, address)
	}))
	if dataDir != "" {
		options = append(options, kfake.DataDir(dataDir))
	}
	cluster, err := kfake.NewCluster(options...)
	if err != nil {
		return nil, fmt.Errorf("start the broker on %s: %w", address, err)
	}
	return cluster, nil
}
