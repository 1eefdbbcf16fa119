package assemble

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"regstream/internal/revision"
	"regstream/internal/tracing"
	"regstream/producer"
	"regstream/schemas"
)

// output is an event, or with none a tombstone.
type output struct {
	key   string
	event schemas.Event
}

func provisionKey(document, id string) string { return document + "/" + id }

func (o *owner) emit(ctx context.Context, r *revision.Revision) error {
	d, topics := &r.Document, o.config.Topics
	var changes, provisions []output
	for _, c := range r.Changes {
		changes = append(changes, output{d.DocumentID, c})
	}
	for _, p := range r.Version.Provisions() {
		provisions = append(provisions, output{provisionKey(d.DocumentID, p.ID), p})
	}
	for _, id := range r.Gone {
		provisions = append(provisions, output{key: provisionKey(d.DocumentID, id)})
	}
	if err := o.send(ctx, topics.Changes, d, changes); err != nil {
		return err
	} else if err := o.send(ctx, topics.Provisions, d, provisions); err != nil {
		return err
	}
	return o.send(ctx, topics.Documents, d, []output{{d.DocumentID, d}})
}

// send writes events of a document's revision. One that is too large gets a dead letter, and holds nothing up.
func (o *owner) send(ctx context.Context, topic string, d *schemas.Document, outputs []output) (err error) {
	if len(outputs) == 0 {
		return nil
	}
	ctx, span := tracing.StartSend(ctx, o.tracer, "emit", topic, d.DocumentID, len(outputs))
	defer func() { tracing.End(span, err) }()
	headers := append(tracing.Headers(ctx), o.signature(), schemas.Header{Key: "revision", Value: strconv.AppendInt(nil, d.Revision, 10)})
	messages, offsets := make([]producer.Message, len(outputs)), slices.Repeat([]int64{-1}, len(outputs))
	for i, out := range outputs {
		m := producer.Message{Topic: topic, Key: []byte(out.key), Headers: slices.Concat(headers, filters(out.event, d)), Offset: &offsets[i]}
		if topic != o.config.Topics.Changes {
			m.Partition = &o.partition
		}
		if out.event != nil {
			if m.Value, err = o.encoder.Encode(out.event); err != nil {
				return err
			}
		}
		messages[i] = m
	}
	err = o.writer.Write(ctx, messages)
	for _, offset := range offsets {
		if at, ok := o.checked[topic]; ok && offset == at { // our own writes need no check
			o.checked[topic]++
		}
	}
	refused, ok := errors.AsType[*producer.TooLargeError](err)
	if !ok {
		return err
	}
	letter, err := o.deadLetter(ctx, schemas.DeadLetter{
		Reason: schemas.ReasonOutputTooLarge, DocumentID: d.DocumentID, SourceTopic: topic, SourcePartition: o.partition, SourceOffset: -d.Revision, Truncated: true,
		Message: fmt.Sprintf("revision %d of %.200s: %s refused %d events: raise max_message_bytes and the topic's max.message.bytes", d.Revision, d.DocumentID, topic, len(refused.Indexes)),
	})
	if err != nil {
		return err
	}
	return o.writer.Write(ctx, []producer.Message{letter})
}

// filters are the headers by which a subscriber can choose events without decoding them.
func filters(event schemas.Event, d *schemas.Document) (headers []schemas.Header) {
	add := func(key, value string) {
		if value != "" {
			headers = append(headers, schemas.Header{Key: key, Value: []byte(value)})
		}
	}
	p, _ := event.(*schemas.Provision)
	if c, ok := event.(*schemas.Change); ok {
		add("type", c.Type)
		p = cmp.Or(c.After, c.Before)
	}
	if p != nil {
		add("theme", p.Theme)
		add("kind", p.Kind)
	}
	add("jurisdiction", d.Jurisdiction)
	return headers
}
