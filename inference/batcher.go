package inference

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// Sized is something with a length in tokens, such as a *[Window].
type Sized interface{ Len() int }

// Batcher groups windows from many pages into batches. A batch is made only when a worker asks for one, so that it
// draws on everything that arrived while the worker was busy. The Batcher does not bound what waits in it.
type Batcher[T Sized] struct {
	budget int
	wait   time.Duration

	mutex   sync.Mutex
	changed *sync.Cond
	waiting []queued[T] // oldest first
	tokens  int
	closed  bool
}

type queued[T any] struct {
	item T
	due  time.Time
}

// NewBatcher returns a Batcher whose batches hold at most budget tokens once they are padded, or else one window.
// A window waits at most wait for the budget to fill.
func NewBatcher[T Sized](budget int, wait time.Duration) *Batcher[T] {
	b := &Batcher[T]{budget: budget, wait: wait}
	b.changed = sync.NewCond(&b.mutex)
	return b
}

// Add queues windows. It never blocks.
func (b *Batcher[T]) Add(items ...T) {
	due := time.Now().Add(b.wait)
	b.update(func() {
		for _, item := range items {
			b.waiting = append(b.waiting, queued[T]{item, due})
			b.tokens += item.Len()
		}
	})
}

// Close says that nothing more will be added, so what waits is due at once.
func (b *Batcher[T]) Close() { b.update(func() { b.closed = true }) }

// Len is the number of windows that wait.
func (b *Batcher[T]) Len() int {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return len(b.waiting)
}

func (b *Batcher[T]) update(change func()) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	change()
	b.changed.Broadcast()
}

// Next blocks until a batch is full or due. It returns nil once the Batcher is closed and empty.
func (b *Batcher[T]) Next() []T {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for {
		switch {
		case len(b.waiting) == 0 && b.closed:
			return nil
		case len(b.waiting) == 0:
			b.changed.Wait()
		case b.closed || b.tokens >= b.budget || !time.Now().Before(b.waiting[0].due):
			return b.take()
		default:
			alarm := time.AfterFunc(time.Until(b.waiting[0].due), func() { b.update(func() {}) })
			b.changed.Wait()
			alarm.Stop()
		}
	}
}

// take removes the oldest window, so that none starves, and those nearest to it in length, so that little is padding.
func (b *Batcher[T]) take() []T {
	longest := b.waiting[0].item.Len()
	distances := make([]int, len(b.waiting))
	order := make([]int, len(b.waiting))
	for i, q := range b.waiting {
		distances[i] = max(q.item.Len()-longest, longest-q.item.Len())
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(distances[i], distances[j]) })

	var batch []T
	taken := make([]bool, len(b.waiting))
	for _, i := range order {
		item := b.waiting[i].item
		if len(batch) == 0 || (len(batch)+1)*max(longest, item.Len()) <= b.budget {
			batch = append(batch, item)
			longest = max(longest, item.Len())
			taken[i] = true
			b.tokens -= item.Len()
		}
	}
	rest := b.waiting[:0]
	for i, q := range b.waiting {
		if !taken[i] {
			rest = append(rest, q)
		}
	}
	clear(b.waiting[len(rest):])
	b.waiting = rest
	return batch
}
