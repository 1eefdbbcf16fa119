// Package publish writes pages to the pages topic, for the commands publish, feed and ingest.
package publish

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"regstream/config"
	"regstream/internal/document/version"
	"regstream/internal/kafka/events"
	"regstream/schemas"
)

// ErrTooLarge is wrapped by the error for a page that no retry will get through.
var ErrTooLarge = errors.New("over max_message_bytes or the topic's max.message.bytes")

// ErrFutureDate is wrapped by the error for a published_at that is too far ahead to be true.
var ErrFutureDate = errors.New("is more than two days ahead: mend it, or give the date of effect as effective_from")

// CheckDate refuses a published_at that would have the version outrank all that follow it.
func CheckDate(publishedAt time.Time) error {
	if time.Until(publishedAt) > version.MostAhead {
		return fmt.Errorf("published_at %s %w", publishedAt.Format(time.DateOnly), ErrFutureDate)
	}
	return nil
}

// Publisher is safe for concurrent use.
type Publisher struct {
	client *events.Client
	writer *events.Writer
}

// New makes the pages topic and our schema known to Kafka.
func New(ctx context.Context, client *events.Client) (*Publisher, error) {
	writer, err := client.AnnouncePublisher(ctx)
	if err != nil {
		return nil, err
	}
	return &Publisher{client: client, writer: writer}, nil
}

// Open connects to Kafka and calls New, for a command that does nothing with Kafka but publish.
func Open(ctx context.Context, cfg config.Config, log *slog.Logger) (*Publisher, error) {
	client, err := events.Connect(ctx, cfg, log)
	if err != nil {
		return nil, err
	}
	p, err := New(ctx, client)
	if err != nil {
		client.Close()
	}
	return p, err
}

// Close drops the connections that Open made.
func (p *Publisher) Close() { p.client.Close() }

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
		page.PublicationID = s.id
		page.ObservedAt = s.at
	}
}

// Withdrawal is the page that says that a document is repealed.
func Withdrawal(id string) *schemas.Page {
	page := &schemas.Page{DocumentID: id, PageNumber: 1, PageCount: 1, Withdrawn: true}
	NewStamp().Apply(page)
	return page
}

// Pages is Publish for a caller that won't ask what became of them.
func (p *Publisher) Pages(ctx context.Context, pages []*schemas.Page) error {
	_, err := p.Publish(ctx, pages)
	return err
}

// Publish returns once Kafka has acknowledged all the pages. If one is over max_message_bytes or is dated too far
// ahead, it writes none.
func (p *Publisher) Publish(ctx context.Context, pages []*schemas.Page) ([]Publication, error) {
	b := &batcher{Publisher: p}
	for _, page := range pages {
		place := fmt.Sprintf("page %d of %s", page.PageNumber, page.DocumentID)
		if err := b.add(ctx, page, place); err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
	}
	for len(b.queue) > 0 {
		refused, err := b.writeBatch(ctx)
		if err != nil {
			return nil, err
		}
		if len(refused) > 0 {
			return nil, fmt.Errorf("%s: %w", refused[0].place, refused[0].tooLarge())
		}
	}
	return b.sent.all, nil
}
