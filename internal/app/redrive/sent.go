package redrive

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/segmentio/kafka-go"

	"regstream/consumer"
	"regstream/internal/kafka/cluster"
	"regstream/internal/kafka/events"
	"regstream/producer"
)

// history knows which letters have been republished.
type history interface {
	// has fails with errCannotTell if the letter may have been.
	has(ctx context.Context, e entry) (bool, error)
	add(ctx context.Context, e entry) error
}

var errCannotTell = errors.New("cannot tell whether it was republished before")

// openHistory uses redrive's own topic. A user who can't have that is served by the topics that the records go back to.
func openHistory(ctx context.Context, client *events.Client, writer *producer.Producer) (history, error) {
	topic := cluster.RedrivenTopic(client.Config.Topics)
	noted := &notes{topic: topic, writer: writer, keys: map[string]bool{}}
	err := noted.load(ctx, client)
	unusable := cluster.IsDenied(err) || errors.Is(err, consumer.ErrNoTopic) || errors.Is(err, kafka.PolicyViolation)
	if !unusable {
		return noted, err
	}
	client.Log.Info("looking through the pages for what was republished before", "cause", err)
	remedy := fmt.Sprintf("create the compacted topic %s, and grant Read and Write on it", topic)
	return &copies{client: client, remedy: remedy, partitions: map[source]*partitionCopies{}}, nil
}

// notes is a history in a topic that has a record for each letter.
type notes struct {
	topic  string
	writer *producer.Producer
	keys   map[string]bool
}

// load also makes sure that a note can be written, before any record is sent that would need one.
func (n *notes) load(ctx context.Context, client *events.Client) error {
	creates := client.Config.Topics.Create
	if creates {
		if err := client.Cluster.EnsureTopics(ctx, n.topic); err != nil {
			return err
		}
	}
	err := client.Scan(ctx, consumer.Scan{Topic: n.topic}, func(r consumer.Record) error {
		n.keys[string(r.Key)] = r.Value != nil
		return nil
	})
	isNew := creates && errors.Is(err, consumer.ErrNoTopic) // so new that a broker has not heard of it
	if err != nil && !isNew {
		return err
	}
	ctx, cancel := client.WithPatience(ctx)
	defer cancel()
	return n.writer.Write(ctx, []producer.Message{{Topic: n.topic, Key: []byte("trial")}})
}

// noteKey names a letter for good. The time tells it from one at the same offset of a topic that was made anew.
func noteKey(e entry) string {
	return fmt.Sprintf("%d/%d/%d", e.partition, e.offset, e.time.UnixMilli())
}

func (n *notes) has(_ context.Context, e entry) (bool, error) { return n.keys[noteKey(e)], nil }

func (n *notes) add(ctx context.Context, e entry) error {
	return n.writer.Write(ctx, []producer.Message{{Topic: n.topic, Key: []byte(noteKey(e)), Value: []byte(e.place())}})
}

// copies is a history that looks for the republished records themselves. It must read whole partitions, and knows only
// as much as they keep.
type copies struct {
	client     *events.Client
	remedy     string
	partitions map[source]*partitionCopies
}

type source struct {
	topic     string
	partition int
}

type partitionCopies struct {
	since time.Time                    // no later record has expired
	last  map[recordID]events.Position // of each record that was republished
}

func (c *copies) has(ctx context.Context, e entry) (bool, error) {
	from := source{e.letter.SourceTopic, e.letter.SourcePartition}
	if names := c.client.Config.Topics; from.topic != names.Pages && from.topic != names.PageResults {
		return false, fmt.Errorf("%w, as it is from another topic: to send it, %s", errCannotTell, c.remedy)
	}
	found := c.partitions[from]
	if found == nil {
		var err error
		if found, err = c.read(ctx, from); err != nil {
			return false, fmt.Errorf("look for what was republished before: %w; or %s", err, c.remedy)
		}
		c.partitions[from] = found
	}
	last, isCopied := found.last[e.record]
	// A copy that has failed again is the letter's own record, or older than the letter.
	if isCopied && last.Offset != e.letter.SourceOffset && !last.Time.Before(e.time) {
		return true, nil
	}
	if found.since.After(e.time) {
		return false, fmt.Errorf("%w, as records of that time have expired: "+
			"leave it out with --since, or to send it, %s", errCannotTell, c.remedy)
	}
	return false, nil
}

func (c *copies) read(ctx context.Context, from source) (*partitionCopies, error) {
	bounding, cancel := c.client.WithPatience(ctx)
	defer cancel()
	start, end, err := c.client.Reader.Bounds(bounding, from.topic, from.partition)
	if err != nil {
		return nil, err
	}
	found := &partitionCopies{last: map[recordID]events.Position{}}
	if start > 0 {
		found.since = time.Now()
	}
	return found, c.client.Reader.Read(ctx, from.topic, from.partition, start, end, func(r consumer.Record) error {
		if !r.Time.IsZero() && r.Time.Before(found.since) {
			found.since = r.Time
		}
		if events.HasHeader(r.Headers, events.HeaderOrigin) || events.HasHeader(r.Headers, events.HeaderRedriven) {
			sum := sha256.Sum256(r.Value)
			at := events.Position{Partition: r.Partition, Offset: r.Offset, Time: r.Time}
			found.last[newRecordID(hex.EncodeToString(sum[:]), r.Key)] = at
		}
		return nil
	})
}

func (*copies) add(context.Context, entry) error { return nil }
