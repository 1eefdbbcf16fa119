package producer

import (
	"context"
	"errors"
	"io"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/initproducerid"
	"golang.org/x/sync/semaphore"

	"regstream/internal/kafka/cluster"
)

// identities hands out the producer id for writes outside transactions.
type identities struct {
	cluster *cluster.Cluster

	turn    *semaphore.Weighted // guards current. Unlike a mutex, it lets a waiter give up.
	current identity
}

func newIdentities(c *cluster.Cluster) *identities {
	return &identities{cluster: c, turn: semaphore.NewWeighted(1), current: anonymous}
}

// after gives an identity that is newer than a spent one. It asks the brokers at most once.
func (i *identities) after(ctx context.Context, spent identity) (_ identity, err error) {
	if err := i.turn.Acquire(ctx, 1); err != nil {
		return anonymous, err
	}
	defer i.turn.Release(1)
	if i.current == spent || i.current == anonymous {
		i.current, err = askIdentity(ctx, i.cluster, &idempotentInit{ProducerID: -1, ProducerEpoch: -1})
	}
	return i.current, err
}

// askIdentity gives anonymous with any error.
func askIdentity(ctx context.Context, c *cluster.Cluster, request kafka.Request) (identity, error) {
	ctx, cancel := context.WithTimeout(ctx, cluster.RequestTimeout)
	defer cancel()
	message, err := c.Client.Transport.RoundTrip(ctx, c.Client.Addr, request)
	if err != nil {
		return anonymous, err
	}
	response := message.(*initproducerid.Response)
	if response.ErrorCode != 0 {
		return anonymous, kafka.Error(response.ErrorCode)
	}
	return identity{response.ProducerID, response.ProducerEpoch}, nil
}

// isAnswer reports whether an error is a broker's answer to a request, and not a failure to connect.
func isAnswer(err error) bool {
	code, ok := errors.AsType[kafka.Error](err)
	return ok && code != kafka.BrokerNotAvailable && code != kafka.SASLAuthenticationFailed
}

// isPassing reports whether a broker's answer means "not now".
func isPassing(err error) bool {
	code, _ := errors.AsType[kafka.Error](err)
	return code.Temporary() || code == kafka.ConcurrentTransactions
}

// The two requests below are kafka-go's InitProducerId with other methods. A broker drops the connection on a request
// that it doesn't know, which would pass for an outage. So where the broker's versions rule a request out, Required
// has kafka-go call RawExchange in place of sending it.

// idempotentInit goes to any broker. kafka-go's own request first looks for the coordinator of the transactional id "",
// which needs an ACL, and makes the brokers create their topic of transactions.
type idempotentInit initproducerid.Request

func (*idempotentInit) ApiKey() protocol.ApiKey { return protocol.InitProducerId } //nolint:revive // kafka-go's name

func (*idempotentInit) Required(versions map[protocol.ApiKey]int16) bool {
	_, known := versions[protocol.InitProducerId]
	return !known
}

func (*idempotentInit) RawExchange(io.ReadWriter) (protocol.Message, error) {
	return nil, kafka.UnsupportedVersion
}

// transactionalInit needs brokers that check the generation of a transaction's offsets.
type transactionalInit initproducerid.Request

func (*transactionalInit) ApiKey() protocol.ApiKey { return protocol.InitProducerId } //nolint:revive // kafka-go's name

func (r *transactionalInit) Transaction() string { return r.TransactionalID }

func (*transactionalInit) Required(versions map[protocol.ApiKey]int16) bool {
	const withGeneration = 3
	return versions[protocol.TxnOffsetCommit] < withGeneration
}

func (*transactionalInit) RawExchange(io.ReadWriter) (protocol.Message, error) {
	return nil, kafka.UnsupportedVersion
}
