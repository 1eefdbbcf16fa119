// Package producer writes records to Kafka and waits until every in-sync replica has them. It knows nothing of
// models. Delivery is at least once: a write whose acknowledgement is lost is sent again.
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

	"regstream/config"
	"regstream/internal/cluster"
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
	cluster     *cluster.Cluster
	log         *slog.Logger
	limit       int
	compression kafka.Compression
}

// New prepares a Producer. It connects on its first write.
func New(cfg config.Config, log *slog.Logger) (*Producer, error) {
	c, err := cluster.New(cfg, log)
	if err != nil {
		return nil, err
	}
	p := &Producer{cluster: c, log: log, limit: int(cfg.MaxMessageBytes)}
	return p, p.compression.UnmarshalText([]byte(cfg.Compression))
}

// Close drops the connections.
func (p *Producer) Close() { p.cluster.Close() }

type destination struct {
	topic     string
	partition int
}

// Write returns once all the messages are acknowledged, and keeps trying until ctx ends. Within a partition, the
// first copies of the messages are in order, also across writes that are made one after the other.
//
// A message that is too large doesn't stop the others, and gives a *[TooLargeError].
func (p *Producer) Write(ctx context.Context, messages []Message) error {
	routes, err := p.route(ctx, messages)
	if err != nil {
		return err
	}
	w := &write{Producer: p, messages: messages}
	senders, ctx := errgroup.WithContext(ctx)
	for to, indexes := range routes {
		senders.Go(func() error { return w.sendAll(ctx, to, indexes) })
	}
	if err := senders.Wait(); err != nil || len(w.tooLarge) == 0 {
		return err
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
	routes, partitions := map[destination][]int{}, map[string]int{}
	for i, m := range messages {
		if partitions[m.Topic] == 0 {
			err := retry.Do(ctx, p.log, "find the partitions of "+m.Topic, func() (err error) {
				partitions[m.Topic], err = p.cluster.Partitions(ctx, m.Topic)
				return err
			})
			if err != nil {
				return nil, err
			}
		}
		to := destination{m.Topic, PartitionOf(m.Key, partitions[m.Topic])}
		if m.Partition != nil && *m.Partition >= 0 && *m.Partition < partitions[m.Topic] {
			to.partition = *m.Partition
		}
		routes[to] = append(routes[to], i)
	}
	return routes, nil
}

// write is the state of one call of Write.
type write struct {
	*Producer
	messages []Message

	mutex    sync.Mutex
	tooLarge []int
}

func (w *write) sendAll(ctx context.Context, to destination, indexes []int) error {
	for len(indexes) > 0 {
		n, size := 1, w.messages[indexes[0]].Size()
		for ; n < len(indexes) && size+w.messages[indexes[n]].Size() <= min(batchBytes, w.limit); n++ {
			size += w.messages[indexes[n]].Size()
		}
		if size > w.limit {
			w.refuse(indexes[0])
		} else if err := w.send(ctx, to, indexes[:n]); err != nil {
			return err
		}
		indexes = indexes[n:]
	}
	return nil
}

// send writes one batch. If the topic's limit is lower than ours, it halves the batch until that fits.
func (w *write) send(ctx context.Context, to destination, indexes []int) error {
	err := retry.Do(ctx, w.log, fmt.Sprintf("write to %s partition %d", to.topic, to.partition), func() error {
		err := w.produce(ctx, to, indexes)
		if isTooLarge(err) {
			return retry.Permanent(err)
		}
		return err
	})
	switch half := len(indexes) / 2; {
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

func (w *write) produce(ctx context.Context, to destination, indexes []int) error {
	records, now := make([]kafka.Record, len(indexes)), time.Now()
	for i, index := range indexes {
		m := w.messages[index]
		records[i] = kafka.Record{Time: now, Key: kafka.NewBytes(m.Key), Value: kafka.NewBytes(m.Value)}
		for _, header := range m.Headers {
			records[i].Headers = append(records[i].Headers, kafka.Header(header))
		}
	}
	response, err := w.cluster.Client.Produce(ctx, &kafka.ProduceRequest{
		Topic: to.topic, Partition: to.partition, RequiredAcks: kafka.RequireAll,
		Compression: w.compression, Records: kafka.NewRecordReader(records...),
	})
	if err != nil {
		return err
	}
	for i, index := range indexes {
		if offset := w.messages[index].Offset; offset != nil && response.Error == nil {
			*offset = response.BaseOffset + int64(i)
		}
	}
	return response.Error
}

func (w *write) refuse(index int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.tooLarge = append(w.tooLarge, index)
}

func isTooLarge(err error) bool {
	return errors.Is(err, kafka.MessageSizeTooLarge) || errors.Is(err, kafka.RecordListTooLarge)
}
