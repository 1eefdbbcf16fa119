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
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.opentelemetry.io/otel/metric"

	"regstream/config"
	"regstream/internal/retry"
	"regstream/internal/source"
	"regstream/internal/source/fetch"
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
	sheets := source.NewSheets(client, sheetStore{j.State, j.Log, j.Now})
	var pollers []*poller
	for _, feed := range j.Feeds {
		p, err := newPoller(j, feed, client, sheets)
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
			p.run(ctx)
			if p.troubled {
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
	failures := 0
	for ctx.Err() == nil {
		started := time.Now()
		err := p.poll(ctx)
		wait := p.Every - time.Since(started)
		if err == nil {
			failures = 0
		} else if ctx.Err() == nil {
			failures++
			wait = p.pauseAfter(failures, max(p.Every, time.Hour))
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

// pauseAfter doubles with each failure, from a minute or from the feed's interval if that is shorter. It goes by the
// count alone, which is what the state keeps.
func (f *Feed) pauseAfter(failures int, longest time.Duration) time.Duration {
	const mostDoublings = 20
	pauses := backoff.ExponentialBackOff{
		InitialInterval:     min(f.Every, time.Minute, longest),
		MaxInterval:         longest,
		Multiplier:          2,
		RandomizationFactor: 0.125,
	}
	for range min(failures-1, mostDoublings) {
		pauses.NextBackOff()
	}
	return pauses.NextBackOff()
}
