package producer

import (
	"context"
	"errors"
	"time"

	"github.com/segmentio/kafka-go"
	"golang.org/x/sync/semaphore"
)

const (
	// A partition that refuses this many producer ids for one batch takes none.
	mostIdentities = 3
	// A partition that takes no producer id is offered one again after this long, since an ACL may have been granted.
	stampAgainAfter = time.Minute
)

// stream is a Producer's batches to one partition, outside transactions. One is in flight at a time.
type stream struct {
	*Producer
	to destination

	turn     *semaphore.Weighted // guards the rest
	identity identity
	sequence int32
	// spent is set when we no longer know which sequence the broker expects. A guess could have it take a new batch
	// for a repeat, and drop it.
	spent bool
	// stampAgainAt is in the future if the partition has just refused a producer id, and taken the batch without one.
	stampAgainAt time.Time
}

func (p *Producer) streamTo(to destination) *stream {
	fresh := &stream{Producer: p, to: to, turn: semaphore.NewWeighted(1), identity: anonymous}
	s, _ := p.streams.LoadOrStore(to, fresh)
	return s.(*stream)
}

// appendOnce is an [appender] whose retries the broker recognises.
func (p *Producer) appendOnce(ctx context.Context, to destination, batch []Message) (offset int64, err error) {
	s := p.streamTo(to)
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer s.turn.Release(1)
	tries, refusedIdentities := 0, 0
	err = p.persist(ctx, to, func() (err error) {
		tries++
		if time.Now().Before(s.stampAgainAt) {
			offset, err = s.appendUnstamped(ctx, batch)
			return err
		}
		offset, err = s.appendStamped(ctx, batch)
		if isStampRefused(err) {
			s.spent = true
			refusedIdentities++
		}
		if mayRefuseAllStamps(err) || (isStampRefused(err) && refusedIdentities >= mostIdentities) {
			offset, err = s.giveUpStamps(ctx, batch, err)
		}
		return err
	})
	isNotStored := isTooLarge(err) && tries == 1 // an earlier try may have reached a broker with a higher limit
	if err != nil && !isNotStored {
		s.spent = true
	}
	return offset, err
}

func (s *stream) appendStamped(ctx context.Context, batch []Message) (int64, error) {
	if s.spent || s.identity == anonymous {
		next, err := s.identities.after(ctx, s.identity)
		if err != nil {
			return 0, err
		}
		s.identity = next
		s.sequence = 0
		s.spent = false
	}
	offset, err := s.produce(ctx, s.to, batch, stamp{identity: s.identity, sequence: s.sequence})
	if err == nil {
		s.sequence = sequenceAfter(s.sequence, batch)
	}
	return offset, err
}

// giveUpStamps sends a batch without the stamp that may be why it was refused. Only if that is taken was it the stamp:
// a user who may not write at all gets no producer id either, and must have one as soon as the ACL is granted.
func (s *stream) giveUpStamps(ctx context.Context, batch []Message, refusal error) (int64, error) {
	offset, err := s.appendUnstamped(ctx, batch)
	if err != nil {
		return 0, err
	}
	s.spent = true // an earlier try may have been stored under its sequence
	s.stampAgainAt = time.Now().Add(stampAgainAfter)
	s.warnings.Do(func() {
		s.log.Warn("the brokers refuse idempotent writes, so a lost acknowledgement can give a duplicate: "+
			"before Kafka 2.8, grant IdempotentWrite on the cluster", "topic", s.to.topic, "cause", refusal)
	})
	return offset, nil
}

func (s *stream) appendUnstamped(ctx context.Context, batch []Message) (int64, error) {
	offset, err := s.produce(ctx, s.to, batch, noStamp)
	if err == nil && s.Refusals != nil {
		s.Refusals.unstamped.Add(int64(len(batch)))
	}
	return offset, err
}

// isStampRefused reports whether a broker has forgotten or replaced an identity, or expects another sequence.
func isStampRefused(err error) bool {
	switch code, _ := errors.AsType[kafka.Error](err); code {
	case kafka.OutOfOrderSequenceNumber, kafka.DuplicateSequenceNumber, kafka.UnknownProducerId,
		kafka.InvalidProducerIDMapping, kafka.InvalidProducerEpoch, kafka.ProducerFenced, kafka.InvalidTransactionState:
		return true
	default:
		return false
	}
}

// mayRefuseAllStamps reports whether a refusal may be for asking for a producer id, or having one, at all. Brokers
// before Kafka 2.8 refuse a user without the ACL IdempotentWrite, and some services that speak the protocol refuse
// everyone. Any other failure is waited out, however long it lasts.
func mayRefuseAllStamps(err error) bool {
	switch code, _ := errors.AsType[kafka.Error](err); code {
	case kafka.UnsupportedVersion, kafka.UnsupportedForMessageFormat, kafka.InvalidRequest,
		kafka.ClusterAuthorizationFailed:
		return true
	default:
		return false
	}
}
