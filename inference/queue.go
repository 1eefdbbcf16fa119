package inference

import (
	"context"
	"errors"
	"slices"

	"regstream/internal/guard"
)

var errQueueClosed = errors.New("the model is closed")

// queue puts the windows of callers that wait for them through a [Batcher], and has the workers that run its batches.
type queue struct {
	model   *Model
	batcher *Batcher[waiting]
	open    context.Context
	stop    context.CancelFunc
}

// call is one caller's wait.
type call struct {
	ctx  context.Context
	ends chan error // has room for the end of each of its windows
}

type waiting struct {
	window *Window
	padded int
	call   *call
}

func (w waiting) Len() int { return w.padded }

func startQueue(m *Model) *queue {
	q := &queue{model: m, batcher: NewBatcher[waiting](m.info.BatchTokens, m.info.BatchWait)}
	q.open, q.stop = context.WithCancel(context.Background())
	for range m.info.Workers {
		go func() {
			for batch := q.batcher.Next(); batch != nil; batch = q.batcher.Next() {
				q.runBatch(batch)
			}
		}()
	}
	return q
}

func (q *queue) close() {
	q.stop()
	q.batcher.Close()
}

// run returns when the windows have run. After an error some may still be running, so their pages must not be read.
func (q *queue) run(ctx context.Context, windows []*Window) error {
	c := &call{ctx, make(chan error, len(windows))}
	items := make([]waiting, len(windows))
	for i, window := range windows {
		items[i] = waiting{window, q.model.info.Padded(window.Len()), c}
	}
	q.batcher.Add(items...)
	for range windows {
		select {
		case err := <-c.ends:
			if err != nil {
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		case <-q.open.Done():
			return errQueueClosed
		}
	}
	return nil
}

// runBatch runs the windows of a batch that fails again, each alone, so that no caller gets another's error.
func (q *queue) runBatch(batch []waiting) {
	batch = slices.DeleteFunc(batch, func(w waiting) bool { return w.call.ctx.Err() != nil })
	windows := make([]*Window, len(batch))
	for i, w := range batch {
		windows[i] = w.window
	}
	_, err := guard.Recovering(q.open, "annotate", func(ctx context.Context) (struct{}, error) {
		return struct{}{}, q.model.Run(ctx, windows)
	})
	for _, w := range batch {
		if err != nil && len(batch) > 1 {
			q.runBatch([]waiting{w})
		} else {
			w.call.ends <- err
		}
	}
}
