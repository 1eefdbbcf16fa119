// Package producer writes records to Kafka and waits until every in-sync replica has them. It knows nothing of
// models. A write whose acknowledgement is lost is sent again, and the broker knows it for a repeat. A [Transactor]
// also makes several writes and a consumer's commit take effect together, or not at all.
package producer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"regstream/config"
	"regstream/internal/kafka/cluster"
	"regstream/internal/retry"
	"regstream/schemas"
)

// Message is a record to write, or with a nil Value a tombstone. Its key chooses the partition, as with Java's client.
type Message struct {
	Topic   string
	Key     []byte
	Value   []byte
	Headers []schemas.Header
	// Partition, if not nil and the topic has it, is used instead of the key's.
	Partition *int
	// Offset, if not nil, is set to that of the copy that was acknowledged.
	Offset *int64
}

// What Kafka's format adds at most: to a batch, to each record, and to each header.
const (
	batchOverhead  = 61
	recordOverhead = 36
	headerOverhead = 10
)

// Size is the most that the message takes in a batch of its own, which is what max_message_bytes limits.
func (m Message) Size() int {
	size := batchOverhead + recordOverhead + len(m.Key) + len(m.Value)
	for _, header := range m.Headers {
		size += headerOverhead + len(header.Key) + len(header.Value)
	}
	return size
}

// TooLargeError lists the messages of a write that max_message_bytes, or their topic's own limit, refused. All the
// others were written.
type TooLargeError struct {
	Indexes []int // in ascending order
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%d records are over max_message_bytes or their topic's max.message.bytes", len(e.Indexes))
}

// A batch stays under the brokers' default limit, whatever ours is, unless one message alone is larger.
const batchBytes = 512 << 10

// Producer writes to any topic. It uses kafka-go's Client and not its Writer, which lets a later batch overtake one
// that it has given up on, and holds a lone message back for a timer.
type Producer struct {
	// FailIfDenied makes a write fail at once for want of an ACL. Otherwise it waits for the ACL to be granted.
	FailIfDenied bool
	// Refusals, if not nil, holds each *[RefusedError] while its write keeps trying. Otherwise the write fails at once.
	Refusals *Refusals

	cluster     *cluster.Cluster
	log         *slog.Logger
	limit       int
	compression kafka.Compression

	identities *identities
	streams    sync.Map       // by destination: its *stream
	warnings   rate.Sometimes // that writes are not idempotent
}

// New prepares a Producer. It connects on its first write.
func New(cfg config.Config, log *slog.Logger) (*Producer, error) {
	c, err := cluster.New(cfg, log)
	if err != nil {
		return nil, err
	}
	return NewOn(c, cfg, log)
}

// NewOn is New on connections that are shared. Only regstream's own commands can call it.
func NewOn(c *cluster.Cluster, cfg config.Config, log *slog.Logger) (*Producer, error) {
	p := &Producer{cluster: c, log: log, limit: int(cfg.MaxMessageBytes), identities: newIdentities(c)}
	p.warnings.Interval = 10 * time.Minute
	return p, p.compression.UnmarshalText([]byte(cfg.Compression))
}

// Close drops the connections.
func (p *Producer) Close() { p.cluster.Close() }

type destination struct {
	topic     string
	partition int
}

// Write returns once all the messages are acknowledged, and keeps trying until ctx ends. Within a partition, the
// messages are in order, also across writes that are made one after the other. Each is stored once, unless the brokers
// refuse idempotent writes or lose track of this Producer. If Write fails, any of them may be stored.
//
// A message that is too large doesn't stop the others, and gives a *[TooLargeError]. A refusal that would never pass
// gives a *[RefusedError].
func (p *Producer) Write(ctx context.Context, messages []Message) error {
	routes, err := p.route(ctx, messages)
	if err != nil {
		return err
	}
	return p.deliver(ctx, messages, routes, p.appendOnce)
}

// appender stores one batch, and gives the offset of its first record. It keeps trying until ctx ends.
type appender func(ctx context.Context, to destination, batch []Message) (offset int64, err error)

// deliver writes to all the partitions at once. routes has the indexes of each one's messages.
func (p *Producer) deliver(ctx context.Context, messages []Message, routes map[destination][]int, a appender) error {
	w := &write{Producer: p, messages: messages, appendBatch: a}
	senders, ctx := errgroup.WithContext(ctx)
	for to, indexes := range routes {
		senders.Go(func() error { return w.sendAll(ctx, to, indexes) })
	}
	if err := senders.Wait(); err != nil {
		return err
	}
	if len(w.tooLarge) == 0 {
		return nil
	}
	slices.Sort(w.tooLarge)
	return &TooLargeError{w.tooLarge}
}

// PartitionOf gives a key's partition among so many, as Java's client does.
func PartitionOf(key []byte, partitions int) int {
	all := make([]int, partitions)
	for i := range all {
		all[i] = i
	}
	return kafka.Murmur2Balancer{Consistent: true}.Balance(kafka.Message{Key: key}, all...)
}

func (p *Producer) route(ctx context.Context, messages []Message) (map[destination][]int, error) {
	highest := map[string]int{} // by topic: the highest partition that a message names
	for _, m := range messages {
		named := 0
		if m.Partition != nil {
			named = *m.Partition
		}
		highest[m.Topic] = max(highest[m.Topic], named)
	}
	partitions := map[string]int{}
	for topic, named := range highest {
		var err error
		if partitions[topic], err = p.partitions(ctx, topic, named); err != nil {
			return nil, err
		}
	}
	routes := map[destination][]int{}
	for i, m := range messages {
		to := destination{m.Topic, PartitionOf(m.Key, partitions[m.Topic])}
		if m.Partition != nil && *m.Partition >= 0 && *m.Partition < partitions[m.Topic] {
			to.partition = *m.Partition
		}
		routes[to] = append(routes[to], i)
	}
	return routes, nil
}

// partitions counts a topic's partitions. If the named one is not among them, it may just have been added.
func (p *Producer) partitions(ctx context.Context, topic string, named int) (count int, err error) {
	err = retry.Do(ctx, p.log, "find the partitions of "+topic, func() (err error) {
		count, err = p.cluster.Partitions(ctx, topic)
		if err == nil && named >= count {
			count, err = p.cluster.PartitionsNow(ctx, topic)
		}
		return p.markPermanent(err)
	})
	return count, err
}

// markPermanent marks the errors that another try would only repeat.
func (p *Producer) markPermanent(err error) error {
	if isTooLarge(err) || (p.FailIfDenied && cluster.IsDenied(err)) {
		return retry.Permanent(err)
	}
	return err
}

// write is the state of one call of Write.
type write struct {
	*Producer
	messages    []Message
	appendBatch appender

	mutex    sync.Mutex
	tooLarge []int
}

// sendAll writes the messages of one partition in order, a batch at a time.
func (w *write) sendAll(ctx context.Context, to destination, indexes []int) error {
	for len(indexes) > 0 {
		batch := w.firstBatch(indexes)
		indexes = indexes[len(batch):]
		if w.messages[batch[0]].Size() > w.limit {
			w.refuse(batch[0])
			continue
		}
		if err := w.send(ctx, to, batch); err != nil {
			return err
		}
	}
	return nil
}

// firstBatch gives as many of the messages as fit in one batch, and at least one.
func (w *write) firstBatch(indexes []int) []int {
	size := 0
	for i, index := range indexes {
		size += w.messages[index].Size()
		if i > 0 && size > min(batchBytes, w.limit) {
			return indexes[:i]
		}
	}
	return indexes
}

// send writes one batch. If the topic's limit is lower than ours, it halves the batch until that fits.
func (w *write) send(ctx context.Context, to destination, indexes []int) error {
	batch := make([]Message, len(indexes))
	for i, index := range indexes {
		batch[i] = w.messages[index]
	}
	offset, err := w.appendBatch(ctx, to, batch)
	half := len(indexes) / 2
	switch {
	case err == nil:
		setOffsets(batch, offset)
		return nil
	case w.FailIfDenied && cluster.IsDenied(err):
		return fmt.Errorf("write to %s: %w", to.topic, err)
	case !isTooLarge(err):
		return err
	case half == 0:
		w.refuse(indexes[0])
		return nil
	default:
		if err := w.send(ctx, to, indexes[:half]); err != nil {
			return err
		}
		return w.send(ctx, to, indexes[half:])
	}
}

func setOffsets(batch []Message, first int64) {
	for i, m := range batch {
		if m.Offset != nil {
			*m.Offset = first + int64(i)
		}
	}
}

func (w *write) refuse(index int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.tooLarge = append(w.tooLarge, index)
}

func isTooLarge(err error) bool {
	return errors.Is(err, kafka.MessageSizeTooLarge) || errors.Is(err, kafka.RecordListTooLarge)
}
