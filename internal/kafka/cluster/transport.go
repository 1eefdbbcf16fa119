package cluster

import (
	"context"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/createtopics"
	"github.com/segmentio/kafka-go/protocol/metadata"
)

// rerouteTimeout bounds the question that follows a failed request. The pool's own refresh goes on regardless.
const rerouteTimeout = 2 * time.Second

// transport routes requests through a kafka-go pool, and replaces that pool when what it was made with is out of date.
// A pool can't be told anything once it is made, and left alone it would:
//   - refresh its metadata only through its first addresses, and so never learn of a new leader once those have stopped
//   - fetch the metadata of every topic in the cluster, every few seconds
//   - go on sending to a broker that has said that it is not the leader, until its next refresh
type transport struct {
	dial func(ctx context.Context, network, address string) (net.Conn, error)
	book *addressBook

	mutex  sync.Mutex
	topics []string // those that have been used, and that existed then
	pool   *pool    // nil until it is needed
}

type pool struct {
	*kafka.Transport
	addresses []string
}

// RoundTrip sends a request, whatever the address.
func (t *transport) RoundTrip(ctx context.Context, _ net.Addr, request kafka.Request) (kafka.Response, error) {
	topics := routedBy(request)
	if err := t.follow(ctx, topics...); err != nil {
		return nil, err
	}
	if creation, ok := request.(*createtopics.Request); ok { // the pool waits until its metadata has them
		for _, topic := range creation.Topics {
			t.add(topic.Name)
		}
	}
	response, err := t.send(ctx, t.current(), request)
	if len(topics) > 0 && ctx.Err() == nil && (err != nil || wentAstray(response)) {
		asking, cancel := context.WithTimeout(ctx, rerouteTimeout)
		defer cancel()
		_, _ = t.update(asking, topics...) // the caller tries again, and must see the request's own failure
	}
	return response, err
}

func (t *transport) send(ctx context.Context, p *pool, request kafka.Request) (kafka.Response, error) {
	defer t.release(p)
	address := kafka.TCP(p.addresses...)
	// The pool answers this from its cache.
	cached, err := p.RoundTrip(ctx, address, &metadata.Request{TopicNames: []string{}})
	if err != nil {
		if ctx.Err() == nil {
			t.retire(p) // or it would repeat this error until its next refresh
		}
		return nil, err
	}
	t.book.note(cached.(*metadata.Response).Brokers)
	return p.RoundTrip(ctx, address, request)
}

// cached gives the metadata by which requests are routed. A topic that is not followed is unknown there.
func (t *transport) cached(ctx context.Context, p *pool, topics ...string) (*metadata.Response, error) {
	response, err := t.send(ctx, p, &metadata.Request{TopicNames: topics})
	if err != nil {
		return nil, err
	}
	return response.(*metadata.Response), nil
}

// follow asks about those of the topics that are not followed yet.
func (t *transport) follow(ctx context.Context, topics ...string) error {
	var others []string
	t.mutex.Lock()
	for _, topic := range topics {
		if !slices.Contains(t.topics, topic) {
			others = append(others, topic)
		}
	}
	t.mutex.Unlock()
	if len(others) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	_, err := t.update(ctx, others...)
	return err
}

// update asks a broker about topics, and follows those that it lists. A topic that is forbidden is left out, or it
// would fill the brokers' audit log. The connections are dropped only if requests would now go elsewhere.
func (t *transport) update(ctx context.Context, topics ...string) (*metadata.Response, error) {
	p := t.current()
	cached, err := t.cached(ctx, p, topics...)
	if err != nil {
		return nil, err
	}
	fresh, err := t.ask(ctx, p, topics)
	if err != nil {
		return nil, err
	}
	for _, topic := range topics {
		was, _ := partitionsIn(cached, topic)
		now, err := partitionsIn(fresh, topic)
		if err == nil {
			t.add(topic)
		}
		if !sameLeaders(was, now) {
			t.retire(p)
		}
	}
	return fresh, nil
}

// ask gets metadata from a broker, and not from the cache.
func (t *transport) ask(ctx context.Context, p *pool, topics []string) (*metadata.Response, error) {
	request := uncached{&metadata.Request{TopicNames: topics}}
	response, err := t.send(ctx, p, request)
	if err != nil && ctx.Err() == nil { // the broker may have closed an idle connection, which the pool has now dropped
		response, err = t.send(ctx, p, request)
	}
	if err != nil {
		return nil, err
	}
	return response.(uncachedResponse).Response, nil
}

func (t *transport) add(topic string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if !slices.Contains(t.topics, topic) {
		t.topics = append(t.topics, topic)
		t.dropPool()
	}
}

func (t *transport) current() *pool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	known := t.book.all()
	if t.pool != nil && !slices.Equal(known, t.pool.addresses) {
		t.dropPool()
	}
	if t.pool == nil {
		topics := append([]string{}, t.topics...) // nil would mean all
		t.pool = &pool{
			Transport: &kafka.Transport{ClientID: clientID, Dial: t.dial, DialTimeout: dialTimeout, MetadataTopics: topics},
			addresses: known,
		}
	}
	return t.pool
}

// release ends a use of a pool. One that was dropped meanwhile may have connected again for that use.
func (t *transport) release(p *pool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if p != t.pool {
		p.CloseIdleConnections()
	}
}

// retire drops a pool, unless it has been replaced already.
func (t *transport) retire(p *pool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if p == t.pool {
		t.dropPool()
	}
}

// forget drops the metadata and the connections. Requests that are under way keep theirs.
func (t *transport) forget() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.dropPool()
}

// dropPool needs the mutex.
func (t *transport) dropPool() {
	if t.pool != nil {
		t.pool.CloseIdleConnections()
		t.pool = nil
	}
}
