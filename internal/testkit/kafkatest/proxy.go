package kafkatest

import (
	"net"
	"sync"
	"sync/atomic"
)

// Proxy stands between the clients and the brokers.
type Proxy struct {
	// LoseAcks is how many of regstream's coming writes are stored by the broker, but never acknowledged.
	LoseAcks atomic.Int64
	// RefuseWrites, while set, drops the connection of each of regstream's writes before the broker sees it.
	RefuseWrites atomic.Bool
	// RefuseCommits, while set, keeps offsets from being added to a transaction, which so stays open. RefusedCommits
	// counts the tries.
	RefuseCommits  atomic.Bool
	RefusedCommits atomic.Int64
	// LoseCommitAcks is how many of the coming transactions are committed, but never acknowledged.
	LoseCommitAcks atomic.Int64
	// WeakWrites counts regstream's writes that did not ask for all replicas, which one node could not show otherwise.
	WeakWrites atomic.Int64
	// Joins counts the requests to join a group.
	Joins atomic.Int64
	// Answered counts the bytes that the brokers have sent.
	Answered atomic.Int64

	copies  sync.Map // by topic: the write that was copied, or nil. See [Proxy.Copy]
	routes  []route
	clients sync.Map // net.Conn to nothing
	running sync.WaitGroup
}

// route leads to one node.
type route struct {
	listener net.Listener
	target   string
}

// newProxy opens a route to each node. The nodes' addresses are from [FreeAddress].
func newProxy(targets []string) (*Proxy, error) {
	p := new(Proxy)
	for _, target := range targets {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			p.close()
			return nil, err
		}
		p.routes = append(p.routes, route{listener, target})
	}
	for _, r := range p.routes {
		p.running.Go(func() { p.accept(r) })
	}
	return p, nil
}

func (p *Proxy) accept(r route) {
	for {
		client, err := r.listener.Accept()
		if err != nil {
			p.Cut()
			return
		}
		p.clients.Store(client, nil)
		p.running.Go(func() { p.relay(client, r.target) })
	}
}

// Address is where clients connect to the first node.
func (p *Proxy) Address() string { return p.Addresses()[0] }

// Addresses has an address for each node.
func (p *Proxy) Addresses() []string {
	var addresses []string
	for _, r := range p.routes {
		addresses = append(addresses, r.listener.Addr().String())
	}
	return addresses
}

// Cut closes every connection.
func (p *Proxy) Cut() {
	for client := range p.clients.Range {
		_ = client.(net.Conn).Close()
	}
}

func (p *Proxy) close() {
	for _, r := range p.routes {
		_ = r.listener.Close()
	}
	p.running.Wait()
}
