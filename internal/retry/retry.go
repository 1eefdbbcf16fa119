// Package retry repeats an operation that failed through no fault of its input.
package retry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	// Each pause is up to a third shorter or longer, so none is over two seconds.
	firstPause   = 40 * time.Millisecond
	longestPause = 1500 * time.Millisecond
	// A leader election passes unlogged, and an outage is logged this often.
	quietFor = time.Second
	logEvery = 10 * time.Second
)

// Permanent marks an error that [Do] should return at once.
func Permanent(err error) error { return backoff.Permanent(err) }

// Do calls try, with growing pauses, until it succeeds, fails permanently or ctx ends. In that last case the error
// wraps both why ctx ended and the last failure.
func Do(ctx context.Context, log *slog.Logger, what string, try func() error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("%s: %w", what, context.Cause(ctx))
	}
	var last error
	var outage Outage
	operation := func() (struct{}, error) {
		err := try()
		// A try that ctx cut short says less than the failure before it.
		if ctx.Err() == nil || last == nil || isFinal(err) {
			last = err
		}
		return struct{}{}, err
	}
	pauses := &backoff.ExponentialBackOff{
		InitialInterval:     firstPause,
		MaxInterval:         longestPause,
		Multiplier:          2,
		RandomizationFactor: 1.0 / 3,
	}
	_, err := backoff.Retry(ctx, operation,
		backoff.WithBackOff(pauses),
		backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, _ time.Duration) { outage.Failed(ctx, log, what, err) }),
	)
	if isFinal(last) {
		return err
	}
	return fmt.Errorf("%s: %w: %w", what, err, last)
}

// isFinal reports whether a try's result ends the retries.
func isFinal(err error) bool {
	return err == nil || errors.As(err, new(*backoff.PermanentError))
}

// Outage logs a run of failures without flooding. The zero Outage has seen none.
type Outage struct{ logAt time.Time }

// Failed notes a failure of something that will be tried again.
func (o *Outage) Failed(ctx context.Context, log *slog.Logger, what string, err error) {
	now := time.Now()
	switch {
	case o.logAt.IsZero():
		o.logAt = now.Add(quietFor)
	case now.After(o.logAt):
		log.WarnContext(ctx, "cannot "+what+", and will keep trying", "error", err)
		o.logAt = now.Add(logEvery)
	}
}

// ModelTries is how many tries a model gets when it reports errors, as a GPU out of memory does. With [PauseForModel]
// between them, they take about six seconds.
const ModelTries = 6

// PauseForModel waits after a model's failed try, counted from 1, or until ctx ends.
func PauseForModel(ctx context.Context, try int) { Sleep(ctx, 100*time.Millisecond<<try) }

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
