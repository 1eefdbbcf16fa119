package assemble

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"go.opentelemetry.io/otel/trace"

	"regstream/consumer"
	"regstream/internal/retry"
	"regstream/internal/tracing"
	"regstream/producer"
	"regstream/schemas"
)

// batch is the pages of one write to the state topic.
type batch struct {
	pages, letters []producer.Message
	documents      []string // of the pages, each once
	counts         map[[2]string]int
	spans          []trace.Span
}

func (b *batch) end(err error) { tracing.EndSends(b.spans, err) }

// admit adds a page result to a batch, unless it is old or bad. It reports whether the page may make its version whole.
func (o *owner) admit(ctx context.Context, r consumer.Record, b *batch) (last bool, err error) {
	traced, span := tracing.StartConsume(tracing.Extract(ctx, r.Headers), o.tracer, r.Topic, o.config.Group, r.Partition, r.Offset, len(r.Value))
	b.spans = append(b.spans, span)
	page, err := o.decode(ctx, r.Value)
	if fault, ok := errors.AsType[*schemas.RecordError](err); ok {
		return false, o.refuse(traced, b, r, page, fault)
	} else if err != nil {
		return false, err
	}
	span.SetAttributes(tracing.Page(&page.Page)...)
	note := pageNote{editionOf(page), page.PageNumber, page.PageCount, page.TextSource == "unreadable", page.Model, r.Time, traceparent(traced)}
	if page.Withdrawn {
		note.Count = 1
	}
	id, d := page.DocumentID, o.documents[page.DocumentID]
	if !d.wants(note) && b.counts[[2]string{id, note.Edition.Name}] == 0 {
		o.metrics.passedOver(ctx, "duplicate", 1)
		return false, nil
	}
	m := o.message(address{kindPage, o.stamp(), id}, r.Value, schemas.Header{Key: kindPage, Value: mustJSON(note)})
	if m.Size() > int(o.config.MaxMessageBytes) {
		return false, o.refuse(traced, b, r, page, &schemas.RecordError{
			Reason: schemas.ReasonOutputTooLarge, Message: fmt.Sprintf("its record in the state topic is %d bytes, over max_message_bytes", m.Size()),
		})
	}
	if b.pages = append(b.pages, m); !slices.Contains(b.documents, id) {
		b.documents = append(b.documents, id)
	}
	if b.counts == nil {
		b.counts = map[[2]string]int{}
	}
	key := [2]string{id, note.Edition.Name}
	if b.counts[key]++; d == nil {
		d = new(account)
	}
	return note.Count > 0 && (b.counts[key]+len(d.pages) >= note.Count || note.Edition.Name == d.head().Edition.Name), nil
}

func traceparent(ctx context.Context) string {
	if headers := tracing.Headers(ctx); len(headers) > 0 && headers[0].Key == "traceparent" {
		return string(headers[0].Value)
	}
	return ""
}

// decode waits for a registry that is down. A fault of the record's is a *schemas.RecordError.
func (a *Assembler) decode(ctx context.Context, value []byte) (*schemas.PageResult, error) {
	page := new(schemas.PageResult)
	err := retry.Do(ctx, a.log, "read a writer's schema", func() error {
		err := a.decoder.DecodeInto(ctx, value, page)
		if _, ok := errors.AsType[*schemas.RecordError](err); ok {
			return retry.Permanent(err)
		}
		return err
	})
	if err != nil {
		return page, err
	} else if (page.SourcePartition == nil) != (page.SourceOffset == nil) {
		page.SourcePartition, page.SourceOffset = nil, nil
	}
	return page, page.Validate(math.MaxInt)
}

func (o *owner) refuse(ctx context.Context, b *batch, r consumer.Record, page *schemas.PageResult, fault *schemas.RecordError) error {
	letter, err := o.deadLetter(ctx, schemas.DeadLetter{
		Reason: fault.Reason, Message: fmt.Sprintf("offset %d of %s partition %d: %s", r.Offset, r.Topic, r.Partition, fault.Message),
		DocumentID: page.DocumentID, PageNumber: page.PageNumber, SourceTopic: r.Topic, SourcePartition: r.Partition, SourceOffset: r.Offset,
		Key: r.Key, Value: r.Value, Headers: r.Headers,
	})
	b.letters = append(b.letters, letter)
	return err
}

func (o *owner) deadLetter(ctx context.Context, letter schemas.DeadLetter) (producer.Message, error) {
	o.log.WarnContext(ctx, "dead letter", "reason", letter.Reason, "cause", letter.Message)
	o.metrics.deadLetter(ctx, letter.Reason)
	// It stays under a broker's default limit, since nothing would be left to do with one that the topic refused.
	headers := []schemas.Header{{Key: "traceparent", Value: []byte(traceparent(ctx))}}
	return producer.DeadLetter(o.encoder, o.config.Topics.DeadLetters, letter, headers, min(int(o.config.MaxMessageBytes), 1_000_000))
}
