package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"go.opentelemetry.io/otel/trace"

	"regstream/config"
	"regstream/internal/tracing"
	"regstream/pipeline"
	"regstream/producer"
	"regstream/schemas"
)

// Each snippet repeats the document's metadata, so a page's events are limited together too: to this many times
// max_message_bytes.
const pageOutputFactor = 8

// sink writes a page's events, or its dead letter.
type sink struct {
	config   config.Config
	log      *slog.Logger
	encoder  schemas.Encoder
	producer *producer.Producer
	tracer   trace.Tracer
}

// parcel is the messages of one write.
type parcel struct {
	messages []producer.Message
	owners   []*pipeline.Output // of each message
	spans    []trace.Span
	bytes    int
}

func (s *sink) write(ctx context.Context, outputs []*pipeline.Output) error {
	var p parcel
	for i, out := range outputs {
		if err := s.pack(&p, out, int(s.config.MaxMessageBytes)); err != nil {
			tracing.EndSends(p.spans, err)
			return err
		}
		if i == len(outputs)-1 || p.bytes > int(s.config.MaxMessageBytes) {
			if err := s.send(ctx, p); err != nil {
				return err
			}
			p = parcel{}
		}
	}
	for _, out := range outputs {
		if out.Fault != nil {
			s.log.WarnContext(out.Context, "dead letter", "reason", out.Fault.Reason, "cause", out.Describe(), "partition", out.Partition, "offset", out.Offset)
		} else {
			s.log.DebugContext(out.Context, "page emitted", "document_id", out.Page.DocumentID, "page_number", out.Page.PageNumber,
				"snippets", len(out.Result.Snippets), "partition", out.Partition, "offset", out.Offset)
		}
	}
	return nil
}

// send writes a parcel. A topic may have a lower limit than ours, and what it refuses must not block the partition:
// the page gets a dead letter instead, and a dead letter is cut down until it fits.
func (s *sink) send(ctx context.Context, p parcel) error {
	for limit := int(s.config.MaxMessageBytes); ; {
		err := s.producer.Write(ctx, p.messages)
		tracing.EndSends(p.spans, err)
		refused, ok := errors.AsType[*producer.TooLargeError](err)
		if !ok {
			return err
		}
		var owners []*pipeline.Output
		for _, i := range refused.Indexes {
			m, out := p.messages[i], p.owners[i]
			if m.Topic == s.config.Topics.DeadLetters {
				if limit = min(limit, m.Size()) / 2; limit == 0 {
					return fmt.Errorf("%s refuses even the shortest dead letter: raise its max.message.bytes", m.Topic)
				}
			} else {
				refuse(out, "%s refused an event of %d bytes: raise the topic's max.message.bytes", m.Topic, m.Size())
			}
			owners = append(owners, out)
		}
		p = parcel{}
		for _, out := range slices.Compact(owners) {
			if err := s.pack(&p, out, limit); err != nil {
				return err
			}
		}
	}
}

func refuse(out *pipeline.Output, format string, args ...any) {
	out.Result, out.Fault = nil, &schemas.RecordError{Reason: schemas.ReasonOutputTooLarge, Message: fmt.Sprintf(format, args...)}
}

// pack adds all of an output's events to p, or none of them and a dead letter of at most letterLimit.
func (s *sink) pack(p *parcel, out *pipeline.Output, letterLimit int) error {
	var messages []producer.Message
	var err error
	if out.Fault == nil {
		messages, err = s.events(p, out)
	}
	if out.Fault != nil {
		messages = make([]producer.Message, 1)
		messages[0], err = s.deadLetter(p, out, letterLimit)
	}
	for _, m := range messages {
		p.messages, p.owners, p.bytes = append(p.messages, m), append(p.owners, out), p.bytes+m.Size()
	}
	return err
}

// events encodes a page's snippets and its result. If they are too large, it sets the output's fault instead.
func (s *sink) events(p *parcel, out *pipeline.Output) ([]producer.Message, error) {
	var messages []producer.Message
	page, topics, limit, total := out.Page, s.config.Topics, s.config.MaxMessageBytes, 0
	key := []byte(page.DocumentID)
	add := func(topic string, event schemas.Event, headers []schemas.Header) error {
		value, err := s.encoder.Encode(event)
		m := producer.Message{Topic: topic, Key: key, Value: value, Headers: withHeader(headers, "jurisdiction", page.Jurisdiction)}
		switch total += m.Size(); {
		case m.Size() > int(limit):
			refuse(out, "a %s event is %d bytes, over the %s limit (max_message_bytes)", event.Schema().Name(), m.Size(), limit)
		case total > pageOutputFactor*int(limit):
			refuse(out, "its events are over %s in all (%d times max_message_bytes)", pageOutputFactor*limit, pageOutputFactor)
		}
		messages = append(messages, m)
		return err
	}

	if snippets := out.Snippets(); len(snippets) > 0 {
		headers := s.startEmit(p, out, topics.Snippets, page.DocumentID, len(snippets))
		for _, snippet := range snippets {
			err := add(topics.Snippets, snippet, withHeader(withHeader(headers, "theme", snippet.Theme), "kind", snippet.Kind))
			if err != nil || out.Fault != nil {
				return nil, err
			}
		}
	}
	err := add(topics.PageResults, out.Result, s.startEmit(p, out, topics.PageResults, page.DocumentID, 1))
	return messages, err
}

func (s *sink) deadLetter(p *parcel, out *pipeline.Output, limit int) (producer.Message, error) {
	letter := schemas.DeadLetter{
		Reason: out.Fault.Reason, Message: out.Describe(),
		SourceTopic: out.Topic, SourcePartition: out.Partition, SourceOffset: out.Offset,
		Key: out.Key, Value: out.Value, Headers: out.Headers,
	}
	if out.Page != nil {
		letter.DocumentID, letter.PageNumber = out.Page.DocumentID, out.Page.PageNumber
	}
	topic := s.config.Topics.DeadLetters
	// Only traceparent: the other headers are the publisher's, and may be what is too large.
	headers := slices.DeleteFunc(s.startEmit(p, out, topic, "", 1), func(h schemas.Header) bool { return h.Key != "traceparent" })
	return producer.DeadLetter(s.encoder, topic, letter, headers, limit)
}

// startEmit starts the span of a page's write to one topic, and returns the headers that continue it.
func (s *sink) startEmit(p *parcel, out *pipeline.Output, topic, key string, count int) []schemas.Header {
	ctx, span := tracing.StartSend(out.Context, s.tracer, "emit", topic, key, count)
	p.spans = append(p.spans, span)
	return tracing.Headers(ctx)
}

func withHeader(headers []schemas.Header, key, value string) []schemas.Header {
	if value == "" {
		return headers
	}
	return append(slices.Clip(headers), schemas.Header{Key: key, Value: []byte(value)})
}
