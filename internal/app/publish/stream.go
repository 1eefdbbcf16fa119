package publish

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"go.opentelemetry.io/otel/trace"

	"regstream/internal/source"
)

const progressEvery = 5 * time.Second

// Stream is pages that are published as they are read, as by `regstream publish`.
type Stream struct {
	Items  <-chan source.Item
	Refuse func(place string, err error) // is told of each item that was not published

	Replace bool            // sets [schemas.Page.Replace] on every page
	Began   func(id string) // if not nil, is told of each document once its first page is acknowledged
}

// Result is what Kafka has acknowledged.
type Result struct {
	Pages        int
	Publications []Publication
}

// PublishStream publishes every valid page. A page that is refused does not stop the others.
func (p *Publisher) PublishStream(ctx context.Context, stream Stream) (Result, error) {
	s := &streamer{Stream: stream, batcher: batcher{Publisher: p, began: stream.Began}}
	err := s.run(ctx)
	return Result{Pages: s.acknowledged, Publications: s.sent.all}, err
}

// streamer is the state of one call of PublishStream.
type streamer struct {
	Stream
	batcher
	stamp Stamp // of the document being read
}

func (s *streamer) run(ctx context.Context) error {
	progress := time.Tick(progressEvery)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-progress:
			s.client.Log.Info("publishing", "acknowledged", s.acknowledged)
		case item, open := <-s.Items:
			if !open {
				return cmp.Or(s.flush(ctx), ctx.Err())
			}
			s.addItem(ctx, item)
		}
		if len(s.Items) == 0 || s.queuedBytes >= batchBytes {
			if err := s.flush(ctx); err != nil {
				return err
			}
		}
	}
}

func (s *streamer) addItem(ctx context.Context, item source.Item) {
	if item.Err != nil {
		s.Refuse(item.Place, item.Err)
		return
	}
	if item.Extracted {
		if item.Page.PageNumber == 1 {
			s.stamp = NewStamp()
		}
		s.stamp.Apply(item.Page)
		ctx = trace.ContextWithSpanContext(ctx, item.Trace)
	}
	item.Page.Replace = item.Page.Replace || s.Replace
	if err := s.add(ctx, item.Page, item.Place); err != nil {
		s.Refuse(item.Place, err)
	}
}

func (s *streamer) flush(ctx context.Context) error {
	for len(s.queue) > 0 {
		refused, err := s.writeBatch(ctx)
		if err != nil {
			return fmt.Errorf("pages from %s on are not acknowledged: %w", s.queue[0].place, err)
		}
		for _, r := range refused {
			s.Refuse(r.place, r.tooLarge())
		}
	}
	return nil
}
