package cluster

import (
	"context"
	"math"
	"net"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/endtxn"
	"github.com/segmentio/kafka-go/protocol/heartbeat"
	"github.com/segmentio/kafka-go/protocol/initproducerid"
	"github.com/segmentio/kafka-go/protocol/metadata"

	"regstream/internal/retry"
)

// Probe is one connection to one broker, for asking what this user may do. None of its questions changes anything. They
// don't even look for a coordinator, since that makes a new cluster create its internal topics.
type Probe struct {
	Brokers     []string      // as the cluster advertises them
	Controller  string        // the one of them that creates topics
	SessionLife time.Duration // 0 if the broker sets no limit

	conn     *protocol.Conn
	versions map[protocol.ApiKey]int16
}

// Probe connects to a broker and signs in. It keeps trying until connect_timeout, unless it is refused. Close the Probe
// soon, since its session is not renewed.
func (c *Cluster) Probe(ctx context.Context, address string) (p *Probe, err error) {
	err = c.patiently(ctx, "reach "+address, func(ctx context.Context) error {
		p, err = c.newProbe(ctx, address)
		if isNotLetIn(err) {
			return retry.Permanent(err)
		}
		return err
	})
	return p, err
}

func (c *Cluster) newProbe(ctx context.Context, address string) (*Probe, error) {
	conn, life, err := c.open(ctx, address)
	if err != nil {
		return nil, err
	}
	p := &Probe{Controller: address, SessionLife: life}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := p.greet(conn); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return p, nil
}

func (p *Probe) greet(conn net.Conn) (err error) {
	_ = conn.SetDeadline(time.Now().Add(RequestTimeout))
	if p.conn, p.versions, err = agreeVersions(conn); err != nil {
		return err
	}
	p.versions[protocol.Heartbeat] = 0 // in later ones, kafka-go takes the answer's throttle time for its error code
	p.conn.SetVersions(p.versions)
	answer, err := p.ask(&metadata.Request{TopicNames: []string{}})
	if err != nil {
		return err
	}
	cluster := answer.(*metadata.Response)
	for _, broker := range cluster.Brokers {
		p.Brokers = append(p.Brokers, addressOf(broker))
		if broker.NodeID == cluster.ControllerID {
			p.Controller = addressOf(broker)
		}
	}
	return nil
}

func (p *Probe) ask(request protocol.Message) (protocol.Message, error) {
	_ = p.conn.SetDeadline(time.Now().Add(RequestTimeout))
	return p.conn.RoundTrip(request)
}

// RoundTrip lets a kafka.Client use this one connection.
func (p *Probe) RoundTrip(_ context.Context, _ net.Addr, request kafka.Request) (kafka.Response, error) {
	return p.ask(request)
}

// Close drops the connection.
func (p *Probe) Close() { _ = p.conn.Close() }

// Takes reports whether the broker takes a request in this version or a later one.
func (p *Probe) Takes(key protocol.ApiKey, version int16) bool {
	agreed, known := p.versions[key]
	return known && agreed >= version
}

// Access is what a broker says of a topic and this user.
type Access struct {
	Exists     bool
	Partitions int
	Hidden     bool // the user may not even describe it, so it may exist or not

	operations int32 // a bit for each kafka.ACLOperationType
}

// IsKnown is false where the broker does not say what is allowed, as before Kafka 2.3.
func (a Access) IsKnown() bool { return a.Hidden || a.operations > 0 }

// Allows reports whether an operation is known to be allowed.
func (a Access) Allows(operation kafka.ACLOperationType) bool {
	return !a.Hidden && a.operations&(1<<operation) != 0
}

// Topics asks about some topics, which need not exist.
func (p *Probe) Topics(topics []string) (map[string]Access, error) {
	answer, err := p.ask(&metadata.Request{TopicNames: topics, IncludeTopicAuthorizedOperations: true})
	if err != nil {
		return nil, err
	}
	access := map[string]Access{}
	for _, t := range answer.(*metadata.Response).Topics {
		code := kafka.Error(t.ErrorCode)
		access[t.Name] = Access{
			Exists:     code != kafka.UnknownTopicOrPartition && code != kafka.TopicAuthorizationFailed,
			Partitions: len(t.Partitions),
			Hidden:     code == kafka.TopicAuthorizationFailed,
			operations: t.TopicAuthorizedOperations,
		}
	}
	return access, nil
}

// MayJoin reports whether the user has Read on a group. It sends the heartbeat of a member that does not exist: any
// broker checks the ACL first, and then refuses that for another reason.
func (p *Probe) MayJoin(group string) (bool, error) {
	answer, err := p.ask(&heartbeat.Request{GroupID: group, GenerationID: -1, MemberID: "regstream-check"})
	if err != nil {
		return false, err
	}
	return kafka.Error(answer.(*heartbeat.Response).ErrorCode) != kafka.GroupAuthorizationFailed, nil
}

// MayWriteIdempotently reports whether the broker would give the user a producer id. That id is never used.
func (p *Probe) MayWriteIdempotently() (bool, error) {
	answer, err := p.ask(&initproducerid.Request{ProducerID: -1, ProducerEpoch: -1})
	if err != nil {
		return false, err
	}
	return kafka.Error(answer.(*initproducerid.Response).ErrorCode) != kafka.ClusterAuthorizationFailed, nil
}

// MayTransact reports whether the user has Write on a transactional id. In the same way as MayJoin, it asks for a
// producer that does not exist, so it fences no running process.
func (p *Probe) MayTransact(id string) (bool, error) {
	answer, err := p.ask(&endtxn.Request{TransactionalID: id, ProducerID: math.MaxInt64})
	if err != nil {
		return false, err
	}
	return kafka.Error(answer.(*endtxn.Response).ErrorCode) != kafka.TransactionalIDAuthorizationFailed, nil
}
