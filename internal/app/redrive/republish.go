package redrive

import (
	"context"
	"errors"
	"fmt"

	"github.com/segmentio/kafka-go"

	"regstream/consumer"
	"regstream/internal/kafka/cluster"
	"regstream/internal/kafka/events"
	"regstream/producer"
	"regstream/schemas"
)

// Republish writes each letter's record, with its key and headers, to the partition of the pages topic that it came
// from, which its publisher may have chosen differently than we would.
//
// A header keeps the record's place among the versions of its document. A letter is sent once, and a record that fails
// again has a new letter.
func (l Letters) Republish(ctx context.Context) (count int, err error) {
	client, err := events.Connect(ctx, l.Config, l.Log)
	if err != nil {
		return 0, err
	}
	defer client.Close()
	entries, err := l.entries(ctx, client)
	if err != nil || len(entries) == 0 {
		return 0, err
	}
	r := &republisher{
		Letters:   l,
		client:    client,
		sentTopic: cluster.RedrivenTopic(l.Config.Topics),
		sent:      map[string]bool{},
	}
	if r.writer, err = client.Producer(); err != nil {
		return 0, err
	}
	r.writer.FailIfDenied = true
	if err := r.readSent(ctx); err != nil {
		return 0, err
	}
	skipped := 0
	for _, e := range entries {
		if r.sent[e.key()] {
			skipped++
			continue
		}
		if err := r.republish(ctx, e); err != nil {
			return r.count, err
		}
	}
	if skipped > 0 {
		l.Log.Info("left out letters that were republished before", "letters", skipped)
	}
	return r.count, nil
}

// republisher is the state of one call of Republish.
type republisher struct {
	Letters
	client *events.Client
	writer *producer.Producer

	sentTopic string          // "" if it can't be used
	sent      map[string]bool // its keys
	count     int
}

// key names a letter for good. The time tells it from one at the same offset of a topic that was made anew.
func (e entry) key() string {
	return fmt.Sprintf("%d/%d/%d", e.partition, e.offset, e.time.UnixMilli())
}

func (r *republisher) readSent(ctx context.Context) error {
	if r.Config.Topics.Create {
		if err := r.client.Cluster.EnsureTopics(ctx, r.sentTopic); err != nil {
			return r.doWithoutSent(err)
		}
	}
	err := r.client.Scan(ctx, consumer.Scan{Topic: r.sentTopic}, func(record consumer.Record) error {
		r.sent[string(record.Key)] = record.Value != nil
		return nil
	})
	if errors.Is(err, consumer.ErrNoTopic) && r.Config.Topics.Create { // so new that a broker has not heard of it
		return nil
	}
	return r.doWithoutSent(err)
}

// doWithoutSent keeps the command working where topics and ACLs were set up for a release that had no such topic.
// It returns any other error.
func (r *republisher) doWithoutSent(err error) error {
	unusable := cluster.IsDenied(err) || errors.Is(err, consumer.ErrNoTopic) || errors.Is(err, kafka.PolicyViolation)
	if !unusable {
		return err
	}
	r.Log.Warn("cannot note what is republished, so the next run would send it again: create this compacted topic, "+
		"and grant Read and Write on it", "topic", r.sentTopic, "error", err)
	r.sentTopic = ""
	return nil
}

func (r *republisher) republish(ctx context.Context, e entry) error {
	ctx, cancel := r.client.WithPatience(ctx)
	defer cancel()
	place := events.Where(consumer.Record{
		Topic:     e.letter.SourceTopic,
		Partition: e.letter.SourcePartition,
		Offset:    e.letter.SourceOffset,
	})
	var letter *schemas.DeadLetter
	var letterHeaders []schemas.Header
	decode := func(record consumer.Record) error {
		letter = new(schemas.DeadLetter)
		letterHeaders = record.Headers
		return r.client.DecodeInto(ctx, record.Value, letter)
	}
	err := r.client.Reader.Read(ctx, r.Config.Topics.DeadLetters, e.partition, e.offset, e.offset+1, decode)
	switch {
	case err != nil:
		return err
	case letter == nil:
		r.Refuse(place, errors.New("the letter has just expired: publish the page again"))
		return nil
	case letter.Truncated:
		r.Refuse(place, fmt.Errorf("the letter has only %d of the record's %d bytes: publish the page again",
			len(letter.Value), letter.ValueBytes))
		return nil
	}
	err = r.writer.Write(ctx, []producer.Message{r.message(letter, letterHeaders)})
	if _, tooLarge := errors.AsType[*producer.TooLargeError](err); tooLarge {
		r.Refuse(place, errors.New("the record is over max_message_bytes or the topic's max.message.bytes"))
		return nil
	} else if err != nil {
		return err
	}
	r.count++
	if r.sentTopic == "" {
		return nil
	}
	// The note comes second, so that a crash in between repeats one record, and loses none.
	note := producer.Message{Topic: r.sentTopic, Key: []byte(e.key()), Value: []byte(place)}
	return r.doWithoutSent(r.writer.Write(ctx, []producer.Message{note}))
}

func (r *republisher) message(letter *schemas.DeadLetter, letterHeaders []schemas.Header) producer.Message {
	value := append([]byte{}, letter.Value...) // an empty value must not become a tombstone
	m := producer.Message{Topic: r.Config.Topics.Pages, Key: letter.Key, Value: value, Headers: letter.Headers}
	mark := originOf(letter, letterHeaders).Header(events.HeaderOrigin)
	if letter.SourceTopic == r.Config.Topics.PageResults { // the document tier's
		m.Topic = letter.SourceTopic
		mark = schemas.Header{Key: events.HeaderRedriven}
	}
	if letter.SourceTopic != m.Topic { // its offset in another topic says nothing here
		return m
	}
	m.Partition = &letter.SourcePartition
	if !events.HasHeader(m.Headers, mark.Key) { // one that was redriven before keeps its first place
		m.Headers = append(m.Headers, mark)
	}
	return m
}

// originOf gives the place of a letter's record. A letter need not have its timestamp.
func originOf(letter *schemas.DeadLetter, letterHeaders []schemas.Header) events.Position {
	if origin, ok := events.PositionIn(letterHeaders, events.HeaderOrigin); ok {
		return origin
	}
	return events.Position{Partition: letter.SourcePartition, Offset: letter.SourceOffset}
}
