package publish

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"go.opentelemetry.io/otel/trace"

	"regstream/config"
	"regstream/internal/source"
)

const progressEvery = 5 * time.Second

// Job is one run of `regstream publish`.
type Job struct {
	Config config.Config
	Log    *slog.Logger
	Items  <-chan source.Item
	Refuse func(place string, err error) // is told of each item that was not published
}

// Run publishes every valid page, and returns how many were acknowledged.
func (j Job) Run(ctx context.Context) (acknowledged int, err error) {
	publisher, err := Open(ctx, j.Config, j.Log)
	if err != nil {
		return 0, err
	}
	defer publisher.Close()

	b := &batch{Job: j, publisher: publisher}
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

// batch gathers what has been read so far into one write.
type batch struct {
	Job
	publisher *Publisher

	records []record
	places  []string
	bytes   int

	stamp        Stamp // of the document being read
	acknowledged int
}

func (b *batch) add(ctx context.Context, item source.Item) {
	if item.Err != nil {
		b.Refuse(item.Place, item.Err)
		return
	}
	if item.Extracted {
		if item.Page.PageNumber == 1 {
			b.stamp = NewStamp()
		}
		b.stamp.Apply(item.Page)
		ctx = trace.ContextWithSpanContext(ctx, item.Trace)
	}
	r, err := b.publisher.encode(ctx, item.Page)
	if err != nil {
		b.Refuse(item.Place, err)
		return
	}
	b.records, b.places, b.bytes = append(b.records, r), append(b.places, item.Place), b.bytes+r.Size()
}

func (b *batch) flush(ctx context.Context) error {
	if len(b.records) == 0 {
		return nil
	}
	refused, err := b.publisher.write(ctx, b.records)
	if err != nil {
		return fmt.Errorf("pages from %s on are not acknowledged: %w", b.places[0], err)
	}
	for _, i := range refused {
		b.Refuse(b.places[i], b.records[i].tooLarge())
	}
	b.acknowledged += len(b.records) - len(refused)
	b.records, b.places, b.bytes = nil, nil, 0
	return nil
}
