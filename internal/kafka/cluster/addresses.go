package cluster

import (
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/segmentio/kafka-go/protocol/metadata"
)

// addressBooks has an *addressBook for each list of configured brokers. It is shared by the whole process, because
// a Cluster may be made long after the configured brokers have stopped.
var addressBooks sync.Map

// addressBook is every address at which a cluster is known.
type addressBook struct {
	configured []string

	mutex      sync.Mutex
	discovered map[int32]string // by node id. A broker that is down keeps its entry, since it may be the first back.
}

func addressBookOf(configured []string) *addressBook {
	empty := &addressBook{configured: configured, discovered: map[int32]string{}}
	book, _ := addressBooks.LoadOrStore(strings.Join(configured, ","), empty)
	return book.(*addressBook)
}

func (b *addressBook) note(brokers []metadata.ResponseBroker) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, broker := range brokers {
		b.discovered[broker.NodeID] = addressOf(broker)
	}
}

func addressOf(broker metadata.ResponseBroker) string {
	return net.JoinHostPort(broker.Host, strconv.Itoa(int(broker.Port)))
}

// all lists the configured addresses, and then the others.
func (b *addressBook) all() []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	addresses := slices.Clone(b.configured)
	for _, address := range slices.Sorted(maps.Values(b.discovered)) {
		if !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}
