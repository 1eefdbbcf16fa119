package kafkatest

import (
	"context"
	"sync"
	"testing"
	"time"
)

// patience is how long a test waits for what must happen. It is a guard against hanging, not a measure of speed.
const patience = 3 * time.Minute

// Eventually waits until a condition holds.
func Eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	began := time.Now()
	for !holds() {
		waited := time.Since(began)
		if waited > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
		// A long wait asks less often, and leaves the CPU to what it waits for.
		time.Sleep(min(20*time.Millisecond+waited/20, 200*time.Millisecond))
	}
}

// Background runs a blocking function until stop is called or the test ends, and fails the test if it gives an error.
func Background(t *testing.T, run func(context.Context) error) (stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := run(ctx); err != nil {
			t.Errorf("in the background: %v", err)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}
