// Package publish writes pages to the pages topic, for the commands publish, feed and ingest.
package publish

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/trace"

	"regstream/config"
	"regstream/internal/catalog"
	"regstream/internal/cluster"
	"regstream/internal/tracing"
	"regstream/producer"
	"regstream/schemas"
)

// One write takes up to about this much, and has connect_timeout to be acknowledged.
const writeBytes = 1 << 20

// ErrTooLarge is wrapped by the error for a page that no retry will get through.
var ErrTooLarge = errors.New("over max_message_bytes or the topic's max.message.bytes")

// Publisher is safe for concurrent use.
type Publisher struct {
	config   config.Config
	encoder  schemas.Encoder
	producer *producer.Producer
}

// Open waits for Kafka, and makes the topic and our schema known to it.
func Open(ctx context.Context, cfg config.Config, log *slog.Logger) (*Publisher, error) {
	writers, err := catalog.New(cfg, log)
	if err != nil {
		return nil, err
	}
	p := &Publisher{config: cfg}
	if p.encoder, err = writers.Announce(ctx, map[string]*schemas.Schema{cfg.Topics.Pages: new(schemas.Page).Schema()}); err != nil {
		return nil, err
	}
	p.producer, err = producer.New(cfg, log)
	return p, err
}

// Close drops the connections.
func (p *Publisher) Close() { p.producer.Close() }

// Stamp marks the pages of one publication of a document.
type Stamp struct {
	id string
	at time.Time
}

// NewStamp starts a publication.
func NewStamp() Stamp { return Stamp{rand.Text(), time.Now()} }

// Apply stamps pages.
func (s Stamp) Apply(pages ...*schemas.Page) {
	for _, page := range pages {
		page.PublicationID, page.ObservedAt = s.id, s.at
	}
}

// Withdrawal is the page that says that a document is repealed.
func Withdrawal(id string) *schemas.Page {
	page := &schemas.Page{DocumentID: id, PageNumber: 1, PageCount: 1, Withdrawn: true}
	NewStamp().Apply(page)
	return page
}

// Pages returns once Kafka has acknowledged them all. If one is over max_message_bytes, it writes none.
func (p *Publisher) Pages(ctx context.Context, pages []*schemas.Page) error {
	records := make([]record, len(pages))
	for i, page := range pages {
		var err error
		if records[i], err = p.encode(ctx, page); err != nil {
			return fmt.Errorf("page %d of %s: %w", page.PageNumber, page.DocumentID, err)
		}
	}
	for first, bytes, i := 0, 0, 0; i < len(records); i++ {
		if bytes += records[i].Size(); bytes < writeBytes && i < len(records)-1 {
			continue
		}
		refused, err := p.write(ctx, records[first:i+1])
		if err != nil {
			return err
		} else if len(refused) > 0 {
			r := records[first+refused[0]]
			return fmt.Errorf("page %d of %s: %w", r.page.PageNumber, r.page.DocumentID, r.tooLarge())
		}
		first, bytes = i+1, 0
	}
	return nil
}

// record is a page that is ready to write, and the context of its trace.
type record struct {
	producer.Message
	page *schemas.Page
	ctx  context.Context
}

func (r record) tooLarge() error {
	return fmt.Errorf("the record is %d bytes, %w", r.Size(), ErrTooLarge)
}

func (p *Publisher) encode(ctx context.Context, page *schemas.Page) (record, error) {
	value, err := p.encoder.Encode(page)
	r := record{producer.Message{Topic: p.config.Topics.Pages, Key: []byte(page.DocumentID), Value: value}, page, ctx}
	if err == nil && r.Size() > int(p.config.MaxMessageBytes) {
		err = r.tooLarge()
	}
	return r, err
}

// write gives the indexes of the records that were too large. The others are acknowledged, unless there is an error.
func (p *Publisher) write(ctx context.Context, records []record) (refused []int, err error) {
	messages, spans := make([]producer.Message, len(records)), make([]trace.Span, len(records))
	for i, r := range records {
		var traced context.Context
		traced, spans[i] = tracing.StartSend(r.ctx, otel.Tracer("regstream/publish"), "publish", r.Topic, r.page.DocumentID, 1)
		spans[i].SetAttributes(tracing.Page(r.page)...)
		messages[i] = r.Message
		messages[i].Headers = tracing.Headers(traced)
	}
	ctx, cancel := cluster.WithPatience(ctx, p.config)
	defer cancel()
	err = p.producer.Write(ctx, messages)
	tracing.EndSends(spans, err)
	if large, ok := errors.AsType[*producer.TooLargeError](err); ok {
		return large.Indexes, nil
	}
	return nil, err
}
