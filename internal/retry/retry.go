// Package retry repeats an operation that failed through no fault of its input.
package retry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"
)

const (
	firstPause   = 50 * time.Millisecond
	longestPause = 2 * time.Second
	// A leader election passes unlogged, and an outage is logged this often.
	quietFor = time.Second
	logEvery = 10 * time.Second
)

type permanent struct{ error }

// Permanent marks an error that [Do] should return at once.
func Permanent(err error) error { return permanent{err} }

// Do calls try, with growing pauses, until it succeeds, fails permanently or ctx ends. In that last case the error
// wraps both why ctx ended and the last failure.
func Do(ctx context.Context, log *slog.Logger, what string, try func() error) error {
	var last error
	var outage Outage
	for pause := firstPause; ctx.Err() == nil; pause = min(2*pause, longestPause) {
		err := try()
		if p, ok := errors.AsType[permanent](err); ok {
			return p.error
		} else if err == nil {
			return nil
		}
		if ctx.Err() == nil || last == nil {
			last = err
		}
		if ctx.Err() == nil {
			outage.Failed(ctx, log, what, err)
		}
		Sleep(ctx, pause/2+rand.N(pause/2))
	}
	if last == nil {
		return fmt.Errorf("%s: %w", what, context.Cause(ctx))
	}
	return fmt.Errorf("%s: %w: %w", what, context.Cause(ctx), last)
}

// Outage logs a run of failures without flooding. The zero Outage has seen none.
type Outage struct{ logAt time.Time }

// Failed notes a failure of something that will be tried again.
func (o *Outage) Failed(ctx context.Context, log *slog.Logger, what string, err error) {
	if now := time.Now(); o.logAt.IsZero() {
		o.logAt = now.Add(quietFor)
	} else if now.After(o.logAt) {
		log.WarnContext(ctx, "cannot "+what+", and will keep trying", "error", err)
		o.logAt = now.Add(logEvery)
	}
}

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
