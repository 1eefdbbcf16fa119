package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"go.opentelemetry.io/otel/trace"
	"golang.org/x/sync/errgroup"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/kafka/events"
	"regstream/internal/telemetry/tracing"
	"regstream/pipeline"
	"regstream/producer"
	"regstream/schemas"
)

// Each snippet repeats the document's metadata, so a page's events are limited together too: to this many times
// max_message_bytes.
const pageOutputFactor = 8

// sink writes a page's events, or its dead letter.
type sink struct {
	client *events.Client
	writer *events.Writer
	tracer trace.Tracer

	// placement is where the document tier wants the page results. It is nil until the first write.
	placement *events.Placement
}

// batch is the pages of one write.
type batch struct {
	outputs  []*pipeline.Output
	messages []producer.Message
	pages    []*pipeline.Output // of each message
	spans    []trace.Span
	bytes    int
}

func (s *sink) write(ctx context.Context, outputs []*pipeline.Output) error {
	if s.placement == nil {
		placement, err := s.client.Placement(ctx)
		if err != nil {
			return err
		}
		s.placement = &placement
	}
	if s.client.Config.Delivery == config.ExactlyOnce {
		return s.writeInTransactions(ctx, outputs)
	}
	return s.writePages(ctx, outputs)
}

// writeInTransactions writes each page in the transaction of the partition that it came from.
func (s *sink) writeInTransactions(ctx context.Context, outputs []*pipeline.Output) error {
	byTransaction := map[*consumer.Transaction][]*pipeline.Output{}
	for _, out := range outputs {
		transaction := consumer.TransactionOf(out.Context)
		byTransaction[transaction] = append(byTransaction[transaction], out)
	}
	var writers errgroup.Group
	for transaction, pages := range byTransaction {
		within := *s
		within.writer = s.writer.In(transaction)
		writers.Go(func() error {
			err := within.writePages(ctx, pages)
			if errors.Is(err, consumer.ErrAborted) { // nothing more of it is committed, and the pages come again
				return nil
			}
			if err == nil {
				transaction.Finish(pages[len(pages)-1].Offset)
			}
			return err
		})
	}
	return writers.Wait()
}

func (s *sink) writePages(ctx context.Context, outputs []*pipeline.Output) error {
	var b batch
	for i, out := range outputs {
		if err := s.add(&b, out); err != nil {
			tracing.EndSends(b.spans, err)
			return err
		}
		if i == len(outputs)-1 || b.bytes > int(s.client.Config.MaxMessageBytes) {
			if err := s.send(ctx, b); err != nil {
				return err
			}
			b = batch{}
		}
	}
	for _, out := range outputs {
		s.logOutcome(out)
	}
	return nil
}

// add puts a page in a batch, with all of its events or with none.
func (s *sink) add(b *batch, out *pipeline.Output) error {
	b.outputs = append(b.outputs, out)
	if out.Fault == nil {
		messages, err := s.encode(b, out)
		if err != nil {
			return err
		}
		for _, m := range messages {
			b.messages = append(b.messages, m)
			b.pages = append(b.pages, out)
			b.bytes += m.Size()
		}
	}
	if out.Fault != nil {
		b.bytes += len(out.Value) // for its dead letter
	}
	return nil
}

// encode gives a page's snippets and its result. If they are too large, it sets the output's fault and gives none.
func (s *sink) encode(b *batch, out *pipeline.Output) ([]producer.Message, error) {
	page := out.Page
	topics := s.client.Config.Topics
	encoded := &pageMessages{sink: s, out: out}
	if snippets := out.Snippets(); len(snippets) > 0 {
		traceHeaders := s.startEmit(b, out, topics.Snippets, len(snippets))
		for _, snippet := range snippets {
			headers := events.WithFilter(traceHeaders, "theme", snippet.Theme)
			headers = events.WithFilter(headers, "kind", snippet.Kind)
			err := encoded.add(snippet, headers, nil)
			if err != nil || out.Fault != nil {
				return nil, err
			}
		}
	}
	var home *int
	if s.placement.Partitions > 0 {
		home = new(s.placement.Home(page.DocumentID))
	}
	headers := slices.Concat(s.startEmit(b, out, topics.PageResults, 1), restoreOrigin(out))
	err := encoded.add(out.Result, headers, home)
	if err != nil || out.Fault != nil {
		return nil, err
	}
	return encoded.messages, nil
}

// pageMessages is the events of one page that have been encoded so far.
type pageMessages struct {
	sink     *sink
	out      *pipeline.Output
	messages []producer.Message
	bytes    int
}

// add encodes an event, and sets the page's fault if that is over a limit. With no partition, its key chooses one.
func (p *pageMessages) add(event schemas.Event, headers []schemas.Header, partition *int) error {
	m, err := p.sink.writer.Message(p.out.Page.DocumentID, event)
	if err != nil {
		return err
	}
	m.Headers = events.WithFilter(headers, "jurisdiction", p.out.Page.Jurisdiction)
	m.Partition = partition
	p.messages = append(p.messages, m)
	p.bytes += m.Size()

	limit := p.sink.client.Config.MaxMessageBytes
	switch {
	case m.Size() > int(limit):
		refuse(p.out, "a %s event is %d bytes, over the %s limit (max_message_bytes)",
			event.Schema().Name(), m.Size(), limit)
	case p.bytes > pageOutputFactor*int(limit):
		refuse(p.out, "its events are over %s in all (%d times max_message_bytes)",
			pageOutputFactor*limit, pageOutputFactor)
	}
	return nil
}

// startEmit starts the span of a page's write to one topic, and returns the headers that continue it.
func (s *sink) startEmit(b *batch, out *pipeline.Output, topic string, count int) []schemas.Header {
	ctx, span := tracing.StartSend(out.Context, s.tracer, "emit", topic, out.Page.DocumentID, count)
	b.spans = append(b.spans, span)
	return tracing.Headers(ctx)
}

// send writes a batch's events, and then its dead letters. A topic may have a lower limit than ours, and what it
// refuses must not block the partition, so that page gets a dead letter too.
func (s *sink) send(ctx context.Context, b batch) error {
	tooLarge, err := s.writer.Write(ctx, b.messages...)
	tracing.EndSends(b.spans, events.WriteFailure(tooLarge, err))
	if err != nil {
		return err
	}
	for _, i := range tooLarge {
		m := b.messages[i]
		refuse(b.pages[i], "%s refused an event of %d bytes: raise the topic's max.message.bytes", m.Topic, m.Size())
	}
	failed := slices.DeleteFunc(b.outputs, func(out *pipeline.Output) bool { return out.Fault == nil })
	return s.sendLetters(ctx, failed)
}

func (s *sink) sendLetters(ctx context.Context, failed []*pipeline.Output) error {
	var letters []events.Letter
	var spans []trace.Span
	for _, out := range failed {
		traced, span := tracing.StartSend(out.Context, s.tracer, "emit", s.client.Config.Topics.DeadLetters, "", 1)
		spans = append(spans, span)
		letters = append(letters, events.Letter{
			DeadLetter:  deadLetter(out),
			Traceparent: events.Traceparent(traced),
			Origin:      new(positionOf(out)),
		})
	}
	err := s.writer.WriteLetters(ctx, letters...)
	tracing.EndSends(spans, err)
	return err
}

func deadLetter(out *pipeline.Output) schemas.DeadLetter {
	letter := schemas.DeadLetter{
		Reason:          out.Fault.Reason,
		Message:         out.Describe(),
		SourceTopic:     out.Topic,
		SourcePartition: out.Partition,
		SourceOffset:    out.Offset,
		Key:             out.Key,
		Value:           out.Value,
		Headers:         out.Headers,
	}
	if out.Page != nil {
		letter.DocumentID = out.Page.DocumentID
		letter.PageNumber = out.Page.PageNumber
	}
	return letter
}

// refuse fails a page whose events are too large.
func refuse(out *pipeline.Output, format string, args ...any) {
	out.Result = nil
	out.Fault = &schemas.RecordError{Reason: schemas.ReasonOutputTooLarge, Message: fmt.Sprintf(format, args...)}
}

func (s *sink) logOutcome(out *pipeline.Output) {
	if out.Fault != nil {
		s.client.Log.WarnContext(out.Context, "dead letter",
			"reason", out.Fault.Reason, "cause", out.Describe(), "partition", out.Partition, "offset", out.Offset)
		return
	}
	s.client.Log.DebugContext(out.Context, "page emitted",
		"document_id", out.Page.DocumentID, "page_number", out.Page.PageNumber,
		"snippets", len(out.Result.Snippets), "partition", out.Partition, "offset", out.Offset)
}
