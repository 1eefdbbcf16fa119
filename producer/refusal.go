package producer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/segmentio/kafka-go"

	"regstream/internal/retry"
)

// RefusedError is the brokers' refusal of a write that they will refuse again, until a setting changes.
type RefusedError struct {
	Topic  string
	Cause  error // a kafka.Error
	Remedy string
}

func (e *RefusedError) Error() string {
	return fmt.Sprintf("%s refuses our writes: %s: %v", e.Topic, e.Remedy, e.Cause)
}

func (e *RefusedError) Unwrap() error { return e.Cause }

// remedy is "" for an error that may pass.
func (p *Producer) remedy(err error) string {
	switch code, _ := errors.AsType[kafka.Error](err); code {
	case kafka.UnsupportedCompressionType, kafka.UnsupportedForMessageFormat:
		if p.compression == 0 {
			return "check that the topic takes the record format of Kafka 0.11"
		}
		return fmt.Sprintf("the brokers may not take %s, so set compression to gzip or none", p.compression)
	case kafka.InvalidTimestamp:
		return "check this machine's clock, and the topic's limits on timestamps"
	case kafka.InvalidRecord:
		return "check the topic's cleanup.policy, and any validation of schemas by the brokers"
	case kafka.InvalidTopic:
		return "check the topic's name"
	case kafka.InvalidRequiredAcks, kafka.UnsupportedVersion, kafka.InvalidRequest:
		return "check that the brokers take acks=all, and the protocol of Kafka 0.11"
	default:
		return ""
	}
}

// Refusals holds the writes that wait for a [RefusedError] to be mended. The zero value is empty. It is safe for
// concurrent use.
type Refusals struct {
	mutex   sync.Mutex
	waiting map[*RefusedError]bool

	unstamped atomic.Int64
}

// NotIdempotent counts the records that were written with no producer id, because the brokers refuse one.
func (r *Refusals) NotIdempotent() int64 { return r.unstamped.Load() }

// Err gives a refusal for each topic that has one now, or nil.
func (r *Refusals) Err() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	byTopic := func(a, b *RefusedError) int { return strings.Compare(a.Topic, b.Topic) }
	all := slices.SortedFunc(maps.Keys(r.waiting), byTopic)
	var err error
	for _, refusal := range slices.CompactFunc(all, func(a, b *RefusedError) bool { return a.Topic == b.Topic }) {
		err = errors.Join(err, refusal)
	}
	return err
}

func (r *Refusals) add(refusal *RefusedError) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.waiting == nil {
		r.waiting = map[*RefusedError]bool{}
	}
	r.waiting[refusal] = true
}

func (r *Refusals) remove(refusal *RefusedError) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.waiting, refusal)
}

// persist repeats a write until it succeeds, ctx ends, or it fails in a way that the caller must hear of.
func (p *Producer) persist(ctx context.Context, to destination, try func() error) error {
	var waiting *RefusedError
	err := retry.Do(ctx, p.log, fmt.Sprintf("write to %s partition %d", to.topic, to.partition), func() error {
		err := try()
		remedy := p.remedy(err)
		if remedy == "" {
			return p.markPermanent(err)
		}
		refusal := &RefusedError{Topic: to.topic, Cause: err, Remedy: remedy}
		if p.Refusals == nil {
			return retry.Permanent(refusal)
		}
		if waiting == nil {
			waiting = refusal
			p.Refusals.add(refusal)
			p.log.ErrorContext(ctx, "a write is refused, and will be until a setting changes", "error", refusal)
		}
		return refusal
	})
	if waiting != nil {
		p.Refusals.remove(waiting)
	}
	return err
}
