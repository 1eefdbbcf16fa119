package publish

import (
	"context"
	"fmt"
	"slices"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/trace"

	"regstream/internal/kafka/events"
	"regstream/internal/telemetry/tracing"
	"regstream/producer"
	"regstream/schemas"
)

// One write takes up to about this much, and has connect_timeout to be acknowledged.
const batchBytes = 1 << 20

// batcher queues pages, and writes them a batch at a time. It refuses only the page that is too large, and leaves it to
// its caller whether to go on with the others.
type batcher struct {
	*Publisher
	began func(id string) // if not nil, is told of each document once its first page is acknowledged

	queue       []record
	queuedBytes int

	acknowledged int
	sent         publications
}

// record is a page that is ready to write.
type record struct {
	producer.Message
	page   *schemas.Page
	place  string // names the page in an error
	traced context.Context
}

func (r record) tooLarge() error {
	return fmt.Errorf("the record is %d bytes, %w", r.Size(), ErrTooLarge)
}

// add queues a page, unless it is over max_message_bytes or is dated too far ahead. Its span is a child of traced.
func (b *batcher) add(traced context.Context, page *schemas.Page, place string) error {
	if err := CheckDate(page.PublishedAt); err != nil {
		return err
	}
	message, err := b.writer.Message(page.DocumentID, page)
	if err == nil && page.NeedsJSON() {
		message.Value, err = page.MarshalJSON()
	}
	if err != nil {
		return err
	}
	message.Offset = new(int64)
	r := record{Message: message, page: page, place: place, traced: traced}
	if r.Size() > int(b.client.Config.MaxMessageBytes) {
		return r.tooLarge()
	}
	b.queue = append(b.queue, r)
	b.queuedBytes += r.Size()
	return nil
}

// writeBatch writes the front of the queue, and gives the pages that Kafka found too large. After an error, the queue
// is as it was.
func (b *batcher) writeBatch(ctx context.Context) (refused []record, err error) {
	var count, bytes int
	for count < len(b.queue) && bytes < batchBytes {
		bytes += b.queue[count].Size()
		count++
	}
	batch := b.queue[:count]
	tooLarge, err := b.send(ctx, batch)
	if err != nil {
		return nil, err
	}
	for i, r := range batch {
		if slices.Contains(tooLarge, i) {
			refused = append(refused, r)
			continue
		}
		b.acknowledged++
		isFirst := b.sent.add(r)
		if isFirst && b.began != nil {
			b.began(r.page.DocumentID)
		}
	}
	b.queue = slices.Delete(b.queue, 0, count)
	b.queuedBytes -= bytes
	return refused, nil
}

// send writes records, each in a span of its own.
func (b *batcher) send(ctx context.Context, records []record) (tooLarge []int, err error) {
	tracer := otel.Tracer("regstream/publish")
	messages := make([]producer.Message, len(records))
	spans := make([]trace.Span, len(records))
	for i, r := range records {
		traced, span := tracing.StartSend(r.traced, tracer, "publish", r.Topic, r.page.DocumentID, 1)
		span.SetAttributes(tracing.Page(r.page)...)
		spans[i] = span
		messages[i] = r.Message
		messages[i].Headers = tracing.Headers(traced)
	}
	ctx, cancel := b.client.WithPatience(ctx)
	defer cancel()
	tooLarge, err = b.writer.Write(ctx, messages...)
	tracing.EndSends(spans, events.WriteFailure(tooLarge, err))
	return tooLarge, err
}
