package producer

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"

	"regstream/internal/kafka/cluster"
	"regstream/internal/retry"
)

// Transactor writes in transactions, one after the other, under one transactional id. It is not safe for concurrent
// use. After any error but a *[TooLargeError], the transaction may have been committed or not, and the Transactor is of
// no more use: a new one for the same id settles that.
type Transactor struct {
	producer *Producer
	id       string
	timeout  time.Duration
	identity identity

	open       bool                 // the coordinator may know of a transaction
	partitions map[destination]bool // of that transaction
	sequences  sync.Map             // by destination: the next one, as an int32
}

// Position is how far a member of a consumer group has got in a partition.
type Position struct {
	Group      string
	Generation int
	Member     string
	Topic      string
	Partition  int
	Offset     int64 // the next to read
}

// NewTransactor fences every earlier user of a transactional id, and returns once its last transaction is committed or
// aborted. The brokers abort a transaction that is open for longer than timeout. It keeps trying until ctx ends, unless
// the brokers will never agree.
func (p *Producer) NewTransactor(ctx context.Context, id string, timeout time.Duration) (*Transactor, error) {
	t := &Transactor{producer: p, id: id, timeout: timeout, partitions: map[destination]bool{}}
	err := t.ask(ctx, "take over", func() error {
		err := t.renew(ctx)
		if remedy := t.remedy(err); remedy != "" {
			return retry.Permanent(fmt.Errorf("%s: %w", remedy, err))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

// renew asks once for a new epoch, which aborts any open transaction.
func (t *Transactor) renew(ctx context.Context) (err error) {
	t.identity, err = askIdentity(ctx, t.producer.cluster, &transactionalInit{
		TransactionalID:      t.id,
		TransactionTimeoutMs: int32(t.timeout.Milliseconds()),
		ProducerID:           -1,
		ProducerEpoch:        -1,
	})
	return err
}

// remedy is "" unless the brokers will never give an epoch.
func (t *Transactor) remedy(err error) string {
	switch code, _ := errors.AsType[kafka.Error](err); code {
	case kafka.TransactionalIDAuthorizationFailed:
		return "delivery: exactly-once needs the ACL Write on this transactional id"
	case kafka.InvalidTransactionTimeout:
		return fmt.Sprintf("transaction_timeout is %s, over the brokers' transaction.max.timeout.ms", t.timeout)
	case kafka.UnsupportedVersion, kafka.UnsupportedForMessageFormat, kafka.InvalidRequest:
		return "delivery: exactly-once needs the transactions of Kafka 2.5 or later"
	default:
		return ""
	}
}

// Write is [Producer.Write] in the open transaction, or in a new one.
func (t *Transactor) Write(ctx context.Context, messages []Message) error {
	routes, err := t.producer.route(ctx, messages)
	if err != nil {
		return err
	}
	if err := t.addPartitions(ctx, routes); err != nil {
		return err
	}
	return t.producer.deliver(ctx, messages, routes, t.append)
}

func (t *Transactor) addPartitions(ctx context.Context, routes map[destination][]int) error {
	topics := map[string][]kafka.AddPartitionToTxn{}
	for to := range routes {
		if !t.partitions[to] {
			topics[to.topic] = append(topics[to.topic], kafka.AddPartitionToTxn{Partition: to.partition})
			t.partitions[to] = true
		}
	}
	if len(topics) == 0 {
		return nil
	}
	t.open = true
	return t.ask(ctx, "add partitions to", func() error {
		response, err := t.client().AddPartitionsToTxn(ctx, &kafka.AddPartitionsToTxnRequest{
			TransactionalID: t.id, ProducerID: int(t.identity.id), ProducerEpoch: int(t.identity.epoch), Topics: topics,
		})
		if err != nil {
			return err
		}
		for topic, partitions := range response.Topics {
			for _, p := range partitions {
				// A partition is not attempted if another is at fault.
				if p.Error != nil && (err == nil || errors.Is(err, errNotAttempted)) {
					err = fmt.Errorf("%s: %w", topic, p.Error)
				}
			}
		}
		return failUnlessPassing(err)
	})
}

// errNotAttempted is Kafka's OPERATION_NOT_ATTEMPTED, for which kafka-go has another name.
const errNotAttempted = kafka.BrokerAuthorizationFailed

// append is an [appender].
func (t *Transactor) append(ctx context.Context, to destination, batch []Message) (offset int64, err error) {
	next, _ := t.sequences.LoadOrStore(to, int32(0))
	s := stamp{identity: t.identity, sequence: next.(int32), transactionalID: t.id}
	tries := 0
	err = t.producer.persist(ctx, to, func() (err error) {
		tries++
		offset, err = t.producer.produce(ctx, to, batch, s)
		if isTooLarge(err) && tries > 1 { // a broker with a higher limit may have it, so the next sequence is unknown
			err = kafka.OutOfOrderSequenceNumber
		}
		if isStampRefused(err) || errors.Is(err, kafka.TransactionalIDAuthorizationFailed) {
			return retry.Permanent(fmt.Errorf("write to %s in the transaction %s: %w", to.topic, t.id, err))
		}
		return err
	})
	if err == nil {
		t.sequences.Store(to, sequenceAfter(s.sequence, batch))
	}
	return offset, err
}

// Advance makes a group's commit part of the open transaction, or of a new one. The brokers refuse it if the
// member's generation is over.
func (t *Transactor) Advance(ctx context.Context, to Position) error {
	t.open = true
	err := t.ask(ctx, "add a group to", func() error {
		response, err := t.client().AddOffsetsToTxn(ctx, &kafka.AddOffsetsToTxnRequest{
			TransactionalID: t.id, ProducerID: int(t.identity.id), ProducerEpoch: int(t.identity.epoch),
			GroupID: to.Group,
		})
		if err != nil {
			return err
		}
		return failUnlessPassing(response.Error)
	})
	if err != nil {
		return err
	}
	return t.ask(ctx, "add an offset to", func() error {
		response, err := t.client().TxnOffsetCommit(ctx, &kafka.TxnOffsetCommitRequest{
			TransactionalID: t.id, ProducerID: int(t.identity.id), ProducerEpoch: int(t.identity.epoch),
			GroupID: to.Group, GenerationID: to.Generation, MemberID: to.Member,
			Topics: map[string][]kafka.TxnOffsetCommit{to.Topic: {{Partition: to.Partition, Offset: to.Offset}}},
		})
		if err != nil {
			return unanswered(err)
		}
		answers := response.Topics[to.Topic]
		if len(answers) != 1 {
			return unanswered(errors.New("the broker's answer does not have the partition"))
		}
		return failUnlessPassing(answers[0].Error)
	})
}

// Commit commits the open transaction, if there is one. Readers see it a moment later.
func (t *Transactor) Commit(ctx context.Context) error {
	if !t.open {
		return nil
	}
	err := t.ask(ctx, "commit", func() error {
		response, err := t.client().EndTxn(ctx, &kafka.EndTxnRequest{
			TransactionalID: t.id, ProducerID: int(t.identity.id), ProducerEpoch: int(t.identity.epoch),
			Committed: true,
		})
		if err != nil {
			return unanswered(err)
		}
		return failUnlessPassing(response.Error)
	})
	if err != nil {
		return err
	}
	t.open = false
	clear(t.partitions)
	return nil
}

// Close aborts the open transaction, if there is one, so that readers need not wait for its timeout. It does so with a
// new epoch, so that the brokers also refuse any write that is still on its way.
func (t *Transactor) Close(ctx context.Context) error {
	if !t.open {
		return nil
	}
	return t.ask(ctx, "abort", func() error { return failUnlessPassing(t.renew(ctx)) })
}

func (t *Transactor) client() *kafka.Client { return t.producer.cluster.Client }

// A coordinator takes some milliseconds to finish one transaction, and won't begin the next before that.
const (
	busyPause = 5 * time.Millisecond
	busyTries = 10
)

// ask repeats a request to a coordinator until it succeeds, fails permanently or ctx ends.
func (t *Transactor) ask(ctx context.Context, verb string, try func() error) error {
	what := verb + " the transaction " + t.id
	err := retry.Do(ctx, t.producer.log, what, func() error {
		err := try()
		for tries := 1; tries < busyTries && errors.Is(err, kafka.ConcurrentTransactions); tries++ {
			retry.Sleep(ctx, busyPause)
			err = try()
		}
		return err
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	return err
}

// failUnlessPassing stops the retries at a broker's answer, unless that is "not now" or for want of an ACL.
func failUnlessPassing(err error) error {
	if isAnswer(err) && !isPassing(err) && !cluster.IsDenied(err) {
		return retry.Permanent(err)
	}
	return err
}

// unanswered stops the retries of a request that may still be on its way. Transactions of one epoch can't be told
// apart, so if we went on, a late copy could commit half of the next one, or move its offset back.
func unanswered(err error) error { return retry.Permanent(err) }
