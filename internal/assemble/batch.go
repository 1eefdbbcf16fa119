package assemble

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"go.opentelemetry.io/otel/trace"

	"regstream/consumer"
	"regstream/internal/document/version"
	"regstream/internal/kafka/events"
	"regstream/internal/telemetry/tracing"
	"regstream/producer"
	"regstream/schemas"
)

// batch is the page results of one write to the state topic.
type batch struct {
	pages       []producer.Message
	deadLetters []deadLetter
	misplaced   []pageResult // on their way to their document's partition
	documentIDs []string     // of the pages, each once
	pageCounts  map[versionKey]int
	spans       []trace.Span
}

type versionKey struct{ documentID, name string }

// pageResult is a record of the page results topic, and as much of it as could be decoded.
type pageResult struct {
	consumer.Record
	page *schemas.PageResult
}

// storeBatch stores the first of the deliveries, as many as make one batch. It says how many, and of which documents.
func (o *owner) storeBatch(ctx context.Context, deliveries []delivery) (stored int, documentIDs []string, err error) {
	b := &batch{pageCounts: map[versionKey]int{}}
	defer func() { tracing.EndSends(b.spans, err) }()
	for _, d := range deliveries {
		mayBeLast, err := o.addToBatch(ctx, d.Record, b)
		if err != nil {
			return 0, nil, err
		}
		stored++
		if mayBeLast { // so the next version's pages must not join it
			break
		}
	}
	if err := o.write(ctx, b.pages...); err != nil {
		return 0, nil, err
	}
	if err := o.forwardMisplaced(ctx, b); err != nil {
		return 0, nil, err
	}
	return stored, b.documentIDs, o.writeDeadLetters(ctx, b.deadLetters...)
}

// addToBatch adds a page result, unless it is a duplicate or bad. It reports whether it may be its version's last.
func (o *owner) addToBatch(ctx context.Context, r consumer.Record, b *batch) (mayBeLast bool, err error) {
	traced := tracing.Extract(ctx, r.Headers)
	traced, span := tracing.StartConsume(traced, o.tracer, r.Topic, o.config.Group, r.Partition, r.Offset, len(r.Value))
	b.spans = append(b.spans, span)
	page, err := o.decode(ctx, r.Value)
	result := pageResult{r, page}
	if fault, ok := errors.AsType[*schemas.RecordError](err); ok {
		b.refuse(traced, result, fault)
		return false, nil
	}
	if err != nil {
		return false, err
	}
	span.SetAttributes(tracing.Page(&page.Page)...)

	d := o.documents[page.DocumentID]
	if d == nil && o.placement.Home(page.DocumentID) != o.partition {
		// Its writer went by the topic's present number of partitions.
		b.misplaced = append(b.misplaced, result)
		return false, nil
	}
	described := describePage(traced, result, d.current())
	key := versionKey{page.DocumentID, described.Version.Name}
	if d.isDuplicate(described) && b.pageCounts[key] == 0 {
		o.metrics.skipped(ctx, skippedDuplicate, 1)
		return false, nil
	}
	description := schemas.Header{Key: kindPage, Value: mustJSON(described)}
	message := o.message(o.newKey(kindPage, page.DocumentID), r.Value, description)
	if message.Size() > int(o.config.MaxMessageBytes) {
		reason := fmt.Sprintf("its record in the state topic is %d bytes, over max_message_bytes", message.Size())
		b.refuse(traced, result, &schemas.RecordError{Reason: schemas.ReasonOutputTooLarge, Message: reason})
		return false, nil
	}
	b.add(key, message)

	waiting := b.pageCounts[key]
	if d != nil {
		waiting += len(d.pages)
	}
	ofCurrentVersion := described.Version.Same(d.current().Version)
	return described.Count > 0 && (waiting >= described.Count || ofCurrentVersion), nil
}

func describePage(traced context.Context, r pageResult, current checkpoint) pageHeader {
	page := pageHeader{
		Page:     version.Describe(r.page),
		Model:    r.page.Model,
		Time:     r.Time,
		Trace:    events.Traceparent(traced),
		Redriven: redrivenAs(r.Record),
	}
	page.Version = page.Version.AsOf(r.Time)
	if !r.Time.IsZero() && page.Version.Time.Sub(r.Time) > clockSkew {
		page.Misdated = page.Version.Time
		page.Version.Time = r.Time
	}
	page.Replay = current.Used.cover(page.latestRecord())
	return page
}

// decode waits for a registry that is down. A fault of the record's is a *schemas.RecordError.
func (a *Assembler) decode(ctx context.Context, value []byte) (*schemas.PageResult, error) {
	page := new(schemas.PageResult)
	if err := a.client.DecodeInto(ctx, value, page); err != nil {
		return page, err
	}
	return page, page.Validate(math.MaxInt)
}

func (b *batch) add(key versionKey, page producer.Message) {
	b.pages = append(b.pages, page)
	b.pageCounts[key]++
	if !slices.Contains(b.documentIDs, key.documentID) {
		b.documentIDs = append(b.documentIDs, key.documentID)
	}
}

// refuse makes a dead letter of a page result.
func (b *batch) refuse(traced context.Context, r pageResult, fault *schemas.RecordError) {
	b.deadLetters = append(b.deadLetters, deadLetter{traced, schemas.DeadLetter{
		Reason:          fault.Reason,
		Message:         fmt.Sprintf("offset %d of %s partition %d: %s", r.Offset, r.Topic, r.Partition, fault.Message),
		DocumentID:      r.page.DocumentID,
		PageNumber:      r.page.PageNumber,
		SourceTopic:     r.Topic,
		SourcePartition: r.Partition,
		SourceOffset:    r.Offset,
		Key:             r.Key,
		Value:           r.Value,
		Headers:         r.Headers,
	}})
}

// forwardMisplaced writes each misplaced page result to its document's partition.
func (o *owner) forwardMisplaced(ctx context.Context, b *batch) error {
	messages := make([]producer.Message, len(b.misplaced))
	for i, r := range b.misplaced {
		home := o.placement.Home(r.page.DocumentID)
		messages[i] = producer.Message{Topic: r.Topic, Partition: &home, Key: r.Key, Value: r.Value, Headers: r.Headers}
	}
	tooLarge, err := o.writer.Write(ctx, messages...)
	if err != nil {
		return err
	}
	for _, i := range tooLarge {
		b.refuse(ctx, b.misplaced[i], &schemas.RecordError{
			Reason:  schemas.ReasonOutputTooLarge,
			Message: "it is too large to move to its document's partition",
		})
	}
	return nil
}
