// Package feed is `regstream feed`: it polls RSS and Atom feeds and plain URLs, and publishes what is new or changed.
//
// A feed is a tree of resources: its own URL, the items that it lists, and the documents that their pages link to.
// Each has a time when it is next due. What a resource was last seen to be is stored only after Kafka has acknowledged
// its pages, so a crash repeats a publication and loses none.
package feed

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/metric"

	"regstream/config"
	"regstream/internal/fetch"
	"regstream/internal/retry"
	"regstream/schemas"
)

// Publisher writes pages, and returns once they are acknowledged.
type Publisher interface {
	Pages(ctx context.Context, pages []*schemas.Page) error
}

// Job is one run of the command.
type Job struct {
	Config    config.Config
	Feeds     []Feed
	State     *State
	Publisher Publisher
	Log       *slog.Logger
	Meters    metric.MeterProvider
	// Once polls each feed once, and then gives an error if anything failed.
	Once bool
	// Now is the clock that says what is due. The default is the real one.
	Now func() time.Time
}

// Run polls each feed on its own, until ctx ends.
func (j Job) Run(ctx context.Context) error {
	if j.Now == nil {
		j.Now = time.Now
	}
	client := fetch.New(j.Config)
	defer client.Close()
	var pollers []*poller
	for _, feed := range j.Feeds {
		p, err := newPoller(j, feed, client)
		if err != nil {
			return err
		}
		pollers = append(pollers, p)
	}
	stop, err := observe(j.Meters.Meter("regstream/feed"), pollers)
	if err != nil {
		return err
	}
	defer stop()
	var running sync.WaitGroup
	var troubled atomic.Int64
	for _, p := range pollers {
		running.Go(func() {
			if p.run(ctx); p.troubled {
				troubled.Add(1)
			}
		})
	}
	running.Wait()
	switch {
	case !j.Once:
		return nil
	case ctx.Err() == nil && troubled.Load() > 0:
		return fmt.Errorf("%d of %d feeds had failures, as logged above", troubled.Load(), len(pollers))
	}
	return ctx.Err()
}

func (p *poller) run(ctx context.Context) {
	for failures := 0; ctx.Err() == nil; {
		started := time.Now()
		err := p.poll(ctx)
		wait := p.Every - time.Since(started)
		if failures++; err == nil {
			failures = 0
		} else if ctx.Err() == nil {
			wait = backoff(p.Every, failures, max(p.Every, time.Hour))
			if paused, ok := errors.AsType[fetch.PausedError](err); ok {
				wait = max(time.Until(paused.Until), time.Second)
			}
			p.troubled = true
			p.Log.Error("the poll failed", "error", err)
		}
		if p.Once {
			return
		}
		retry.Sleep(ctx, wait)
	}
}

// backoff doubles from a minute, or from the usual interval if that is shorter.
func backoff(every time.Duration, failures int, longest time.Duration) time.Duration {
	wait := min(min(every, time.Minute)<<min(failures-1, 20), longest)
	return wait + rand.N(wait/4+1)
}
