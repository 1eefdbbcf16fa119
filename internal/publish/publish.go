// Package publish is `regstream publish`: pages from files to the pages topic.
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
	"regstream/internal/source"
	"regstream/internal/tracing"
	"regstream/producer"
	"regstream/schemas"
)

const (
	// One write takes what has been read so far, up to about this much.
	writeBytes    = 1 << 20
	progressEvery = 5 * time.Second
)

// Job is one run of the command.
type Job struct {
	Config config.Config
	Log    *slog.Logger
	Items  <-chan source.Item
	Refuse func(place string, err error) // is told of each item that was not published
}

// Run publishes every valid page, and returns how many were acknowledged.
func (j Job) Run(ctx context.Context) (acknowledged int, err error) {
	encoder, err := j.prepare(ctx)
	if err != nil {
		return 0, err
	}
	writer, err := producer.New(j.Config, j.Log)
	if err != nil {
		return 0, err
	}
	defer writer.Close()

	b := &batch{Job: j, encoder: encoder, producer: writer}
	progress := time.Tick(progressEvery)
	for more := true; more; {
		var item source.Item
		select {
		case <-ctx.Done():
			return b.acknowledged, ctx.Err()
		case <-progress:
			j.Log.Info("publishing", "acknowledged", b.acknowledged)
		case item, more = <-j.Items:
			if more {
				b.add(ctx, item)
			}
		}
		if len(j.Items) == 0 || b.bytes >= writeBytes {
			if err := b.flush(ctx); err != nil {
				return b.acknowledged, err
			}
		}
	}
	return b.acknowledged, ctx.Err()
}

func (j Job) prepare(ctx context.Context) (schemas.Encoder, error) {
	writers, err := catalog.New(j.Config, j.Log)
	if err != nil {
		return schemas.Encoder{}, err
	}
	return writers.Announce(ctx, map[string]*schemas.Schema{j.Config.Topics.Pages: new(schemas.Page).Schema()})
}

// batch gathers the pages of one write.
type batch struct {
	Job
	encoder  schemas.Encoder
	producer *producer.Producer

	messages []producer.Message
	places   []string
	spans    []trace.Span
	bytes    int

	publicationID string // of the document being read
	observedAt    time.Time
	acknowledged  int
}

func (b *batch) add(ctx context.Context, item source.Item) {
	if item.Err != nil {
		b.Refuse(item.Place, item.Err)
		return
	}
	page := item.Page
	if item.Extracted {
		if page.PageNumber == 1 {
			b.publicationID, b.observedAt = rand.Text(), time.Now()
		}
		page.PublicationID, page.ObservedAt = b.publicationID, b.observedAt
	}
	value, err := b.encoder.Encode(page)
	if err != nil {
		b.Refuse(item.Place, err)
		return
	}
	topic := b.Config.Topics.Pages
	ctx, span := tracing.StartSend(ctx, otel.Tracer("regstream/publish"), "publish", topic, page.DocumentID, 1)
	span.SetAttributes(tracing.Page(page)...)
	m := producer.Message{Topic: topic, Key: []byte(page.DocumentID), Value: value, Headers: tracing.Headers(ctx)}
	b.messages, b.places, b.spans, b.bytes = append(b.messages, m), append(b.places, item.Place), append(b.spans, span), b.bytes+m.Size()
}

func (b *batch) flush(ctx context.Context) error {
	ctx, cancel := cluster.WithPatience(ctx, b.Config)
	defer cancel()
	err := b.producer.Write(ctx, b.messages)
	tracing.EndSends(b.spans, err)
	if refused, ok := errors.AsType[*producer.TooLargeError](err); ok {
		for _, i := range refused.Indexes {
			b.Refuse(b.places[i], fmt.Errorf("the record is %d bytes, over max_message_bytes (%s) or the topic's max.message.bytes",
				b.messages[i].Size(), b.Config.MaxMessageBytes))
		}
		b.acknowledged -= len(refused.Indexes)
	} else if err != nil {
		return fmt.Errorf("pages from %s on are not acknowledged: %w", b.places[0], err)
	}
	b.acknowledged += len(b.messages)
	b.messages, b.places, b.spans, b.bytes = nil, nil, nil, 0
	return nil
}
