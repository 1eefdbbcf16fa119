package events

import (
	"context"
	"errors"
	"fmt"

	"github.com/segmentio/kafka-go"

	"regstream/consumer"
	"regstream/internal/kafka/cluster"
	"regstream/internal/retry"
	"regstream/schemas"
)

// Visit takes one record. An error stops the reading.
type Visit = func(consumer.Record) error

// Offsets are places in one topic, by partition.
type Offsets map[int]int64

// IsBadRecord reports whether an error is the fault of a record, so that reading it again would not help.
func IsBadRecord(err error) bool { return errors.As(err, new(*schemas.RecordError)) }

// Decode reads a value as the event that its schema names. It waits for a registry that is down.
func (c *Client) Decode(ctx context.Context, value []byte) (schemas.Event, error) {
	var event schemas.Event
	err := c.retryDecoding(ctx, func(ctx context.Context) (err error) {
		event, err = c.decoder.Decode(ctx, value)
		return err
	})
	return event, err
}

// DecodeInto is Decode for an event whose type is known. It also reads JSON.
func (c *Client) DecodeInto(ctx context.Context, value []byte, event schemas.Event) error {
	return c.retryDecoding(ctx, func(ctx context.Context) error { return c.decoder.DecodeInto(ctx, value, event) })
}

func (c *Client) retryDecoding(ctx context.Context, decode func(context.Context) error) error {
	if c.givesUp {
		var cancel context.CancelFunc
		ctx, cancel = c.WithPatience(ctx)
		defer cancel()
	}
	return retry.Do(ctx, c.Log, "read a writer's schema", func() error {
		err := decode(ctx)
		if IsBadRecord(err) || (c.givesUp && cluster.IsDenied(err)) {
			return retry.Permanent(err)
		}
		return err
	})
}

// As decodes a record's event. It gives nil for a tombstone, and for an event of another type.
func As[E schemas.Event](ctx context.Context, c *Client, r consumer.Record) (E, error) {
	var none E
	if r.Value == nil {
		return none, nil
	}
	decoded, err := c.Decode(ctx, schemas.Framed(r.Value, r.Headers))
	if err != nil {
		return none, fmt.Errorf("%s: %w", Where(r), err)
	}
	event, _ := decoded.(E)
	return event, nil
}

// Lookup is a [schemas.Lookup].
func (c *Client) Lookup(ctx context.Context, ref schemas.Ref) (string, error) {
	switch {
	case !ref.Confluent:
		return c.schemaTopic.lookup(ctx, ref.Fingerprint)
	case c.registry == nil:
		return "", fmt.Errorf("%w: the record names it as Confluent's clients do, but registry.url is not set",
			schemas.ErrUnknownSchema)
	}
	return c.registry.lookup(ctx, ref)
}

// Scan runs a scan on the Client's connections. It sets the scan's Config and Log.
func (c *Client) Scan(ctx context.Context, scan consumer.Scan, visit Visit) error {
	scan.Config = c.Config
	scan.Log = c.Log
	return scan.RunOn(ctx, c.Cluster, visit)
}

// Partitions counts a topic's partitions. It gives 0 for a topic that the service has yet to create.
func (c *Client) Partitions(ctx context.Context, topic string) (int, error) {
	count, err := c.Cluster.Partitions(ctx, topic)
	if errors.Is(err, kafka.UnknownTopicOrPartition) {
		return 0, nil
	}
	return count, err
}

// ReadPartition visits all that a partition holds, which is nothing if it does not exist.
func (c *Client) ReadPartition(ctx context.Context, topic string, partition int, visit Visit) error {
	count, err := c.Partitions(ctx, topic)
	if err != nil || partition >= count {
		return err
	}
	start, end, err := c.Reader.Bounds(ctx, topic, partition)
	if err != nil {
		return err
	}
	return c.Reader.Read(ctx, topic, partition, start, end, visit)
}

// Ends gives the offset after the last record of each of a topic's partitions.
func (c *Client) Ends(ctx context.Context, topic string) (Offsets, error) {
	count, err := c.Partitions(ctx, topic)
	if err != nil {
		return nil, err
	}
	ends := Offsets{}
	for partition := range count {
		if _, ends[partition], err = c.Reader.Bounds(ctx, topic, partition); err != nil {
			return nil, err
		}
	}
	return ends, nil
}

// ReadFrom reads each partition of a topic from its offset to its end, and moves the offset there.
func (c *Client) ReadFrom(ctx context.Context, topic string, from Offsets, visit Visit) error {
	count, err := c.Partitions(ctx, topic)
	if err != nil {
		return err
	}
	for partition := range count {
		start, end, err := c.Reader.Bounds(ctx, topic, partition)
		if err != nil {
			return err
		}
		if err := c.Reader.Read(ctx, topic, partition, max(start, from[partition]), end, visit); err != nil {
			return err
		}
		from[partition] = end
	}
	return nil
}
