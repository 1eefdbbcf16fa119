package events

import (
	"context"
	"errors"
	"fmt"

	"github.com/segmentio/kafka-go"
	"golang.org/x/sync/semaphore"

	"regstream/consumer"
	"regstream/internal/kafka/cluster"
	"regstream/internal/retry"
	"regstream/producer"
	"regstream/schemas"
)

// schemaTopic is the topic that holds each writer's schema, under its fingerprint in hexadecimal.
type schemaTopic struct {
	client *Client
	name   string

	turn  *semaphore.Weighted     // guards the rest. Unlike a mutex, it lets a waiter give up.
	texts map[string]string       // all that has been read
	last  map[int]consumer.Record // by partition: where the reading got to
}

func newSchemaTopic(client *Client) *schemaTopic {
	return &schemaTopic{
		client: client,
		name:   client.Config.Topics.Schemas,
		turn:   semaphore.NewWeighted(1),
		texts:  map[string]string{},
		last:   map[int]consumer.Record{},
	}
}

// lookup never trusts an earlier miss, since the writer may have stored its schema since.
func (t *schemaTopic) lookup(ctx context.Context, fingerprint schemas.Fingerprint) (string, error) {
	if err := t.turn.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer t.turn.Release(1)
	err := t.catchUp(ctx)
	// With no registry the topic must exist, so its absence is a fault of the cluster and not of the record.
	absent := errors.Is(err, kafka.UnknownTopicOrPartition) || errors.Is(err, errHidden)
	unneeded := absent && t.client.registry != nil
	if err != nil && !unneeded {
		return "", err
	}
	text := t.texts[fingerprint.String()]
	if text == "" {
		return "", fmt.Errorf("%w: it is not in %s", schemas.ErrUnknownSchema, t.name)
	}
	return text, nil
}

// errHidden marks the denial of a topic that this user may not even see, and that may well not exist.
var errHidden = errors.New("this user may not see the topic")

// catchUp reads what is new in the topic.
func (t *schemaTopic) catchUp(ctx context.Context) error {
	ctx, cancel := t.client.WithPatience(ctx)
	defer cancel()
	partitions, err := t.partitions(ctx)
	if err != nil {
		return err
	}
	for partition := range partitions {
		if err := t.readPartition(ctx, partition); err != nil {
			return err
		}
	}
	return nil
}

// partitions asks a broker, since the cache may lack a partition that was added a moment ago.
func (t *schemaTopic) partitions(ctx context.Context) (count int, err error) {
	err = retry.Do(ctx, t.client.Log, "find the partitions of "+t.name, func() (err error) {
		count, err = t.client.Cluster.PartitionsNow(ctx, t.name)
		switch {
		case cluster.IsDenied(err):
			return retry.Permanent(fmt.Errorf("%w: %w", errHidden, err))
		case errors.Is(err, kafka.UnknownTopicOrPartition):
			return retry.Permanent(err)
		}
		return err
	})
	return count, err
}

func (t *schemaTopic) readPartition(ctx context.Context, partition int) error {
	reader := t.client.Reader
	from, end, err := reader.Bounds(ctx, t.name, partition)
	if err != nil {
		return err
	}
	// Offsets start again in a topic that is made anew. So go on from the last record only if it is still there.
	if last, ok := t.last[partition]; ok && from <= last.Offset && last.Offset < end {
		err := reader.Read(ctx, t.name, partition, last.Offset, last.Offset+1, func(r consumer.Record) error {
			if r.Time.Equal(last.Time) && string(r.Key) == string(last.Key) {
				from = last.Offset + 1
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return reader.Read(ctx, t.name, partition, from, end, func(r consumer.Record) error {
		t.texts[string(r.Key)] = string(r.Value)
		t.last[partition] = r
		return nil
	})
}

// storeSchemas writes those of the schemas that the schemas topic lacks.
func (c *Client) storeSchemas(ctx context.Context, own ...*schemas.Schema) error {
	stored := newSchemaTopic(c) // the Client's may remember a topic that is gone
	err := stored.catchUp(ctx)
	// A broker may not have heard of a new topic yet.
	if err != nil && !errors.Is(err, kafka.UnknownTopicOrPartition) {
		return err
	}
	var messages []producer.Message
	for _, schema := range own {
		key := schema.Fingerprint().String()
		if stored.texts[key] != schema.Text() {
			m := producer.Message{Topic: stored.name, Key: []byte(key), Value: []byte(schema.Text())}
			messages = append(messages, m)
		}
	}
	writer, err := c.Producer()
	if err != nil {
		return err
	}
	writer.FailIfDenied = true
	ctx, cancel := c.WithPatience(ctx)
	defer cancel()
	return writer.Write(ctx, messages)
}
