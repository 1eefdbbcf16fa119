package retry_test

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"regstream/internal/retry"
)

var (
	quiet   = slog.New(slog.DiscardHandler)
	errDown = errors.New("down")
)

func TestDoOutlastsALongOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		back := time.Now().Add(time.Hour)
		err := retry.Do(t.Context(), quiet, "write", func() error {
			if time.Now().Before(back) {
				return errDown
			}
			return nil
		})
		if err != nil {
			t.Errorf("Do gave %v after an outage of an hour, want nil", err)
		}
	})
}

func TestDoReturnsAPermanentErrorAtOnce(t *testing.T) {
	tries := 0
	err := retry.Do(t.Context(), quiet, "write", func() error {
		tries++
		return retry.Permanent(errDown)
	})
	if !errors.Is(err, errDown) || err.Error() != "down" || tries != 1 {
		t.Errorf("Do gave %v after %d tries, want the bare error after one", err, tries)
	}
}

func TestDoNamesTheLastFailureBeforeItWasStopped(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	tries := 0
	err := retry.Do(ctx, quiet, "write", func() error {
		tries++
		if tries == 1 {
			return errDown
		}
		cancel()
		return ctx.Err()
	})
	if !errors.Is(err, context.Canceled) || !errors.Is(err, errDown) {
		t.Errorf("Do gave %v, want both the cancellation and the failure before it", err)
	}
}
