package signin

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"
)

func TestATokenIsRenewedAtHalfItsLifeAndOutlastsAnOutage(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		issuer := make(chan string, 1) // its state: up, down or silent
		fetches := 0
		source := &tokens{log: slog.New(slog.DiscardHandler), fetch: func(ctx context.Context) (token, error) {
			fetches++
			switch <-issuer {
			case "silent":
				<-ctx.Done()
				return token{}, ctx.Err()
			case "down":
				return token{}, errors.New("down")
			}
			return newToken(fmt.Sprint("token ", fetches), time.Now().Add(time.Hour)), nil
		}}
		for i, step := range []struct {
			after        time.Duration
			issuer, want string // issuer is "" if it must not be asked
		}{
			{0, "up", "token 1"},
			{29 * time.Minute, "", "token 1"},
			{2 * time.Minute, "up", "token 2"},
			{31 * time.Minute, "down", "token 2"},
			{0, "", "token 2"},
			{time.Minute, "silent", "token 2"},
			{30 * time.Minute, "down", "down"},
			{0, "", "down"},
			{time.Minute, "up", "token 6"},
		} {
			time.Sleep(step.after)
			if step.issuer != "" {
				issuer <- step.issuer
			}
			began := time.Now()
			text, err := source.get(t.Context())
			got := string(text)
			if err != nil {
				got = err.Error()
			}
			if waited := time.Since(began); got != step.want || waited > renewalWait || len(issuer) > 0 {
				t.Fatalf("step %d: get gave %q after %s, want %+v", i, got, waited, step)
			}
		}
	})
}
