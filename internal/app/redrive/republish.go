package redrive

import (
	"context"
	"errors"

	"regstream/consumer"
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
	r := &republisher{Letters: l, client: client}
	if r.writer, err = client.Producer(); err != nil {
		return 0, err
	}
	r.writer.FailIfDenied = true
	if r.sent, err = openHistory(ctx, client, r.writer); err != nil {
		return 0, err
	}
	skipped := 0
	for _, e := range entries {
		if e.letter.Truncated {
			l.Refuse(e.place(), errors.New("the letter does not have its whole record: publish the page again"))
			continue
		}
		isSent, err := r.sent.has(ctx, e)
		switch {
		case errors.Is(err, errCannotTell):
			l.Refuse(e.place(), err)
		case err != nil:
			return r.count, err
		case isSent:
			skipped++
		default:
			if err := r.republish(ctx, e); err != nil {
				return r.count, err
			}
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
	sent   history
	count  int
}

func (r *republisher) republish(ctx context.Context, e entry) error {
	ctx, cancel := r.client.WithPatience(ctx)
	defer cancel()
	var letter *schemas.DeadLetter
	var letterHeaders []schemas.Header
	decode := func(record consumer.Record) error {
		letter = new(schemas.DeadLetter)
		letterHeaders = record.Headers
		return r.client.DecodeInto(ctx, record.Value, letter)
	}
	err := r.client.Reader.Read(ctx, r.Config.Topics.DeadLetters, e.partition, e.offset, e.offset+1, decode)
	if err != nil {
		return err
	}
	if letter == nil {
		r.Refuse(e.place(), errors.New("the letter has just expired: publish the page again"))
		return nil
	}
	err = r.writer.Write(ctx, []producer.Message{r.message(letter, letterHeaders)})
	if _, tooLarge := errors.AsType[*producer.TooLargeError](err); tooLarge {
		r.Refuse(e.place(), errors.New("the record is over max_message_bytes or the topic's max.message.bytes"))
		return nil
	} else if err != nil {
		return err
	}
	r.count++
	return r.sent.add(ctx, e) // second, so that a crash in between repeats one record, and loses none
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
