package feed

import (
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"regstream/internal/source/fetch"
)

// How a check of a document ends.
const (
	published = "published"
	unchanged = "unchanged"
	missing   = "missing"
	refused   = "refused"
	deferred  = "deferred"
	failed    = "failed"
)

func outcomeOf(err error) string {
	switch {
	case fetch.IsMissing(err):
		return missing
	case errors.Is(err, fetch.ErrPrivate):
		return refused
	case errors.As(err, new(fetch.PausedError)):
		return deferred
	}
	return failed
}

// observe gives the pollers their counters, and reports their gauges until stop is called.
func observe(meter metric.Meter, pollers []*poller) (stop func(), err error) {
	checks, checksErr := meter.Int64Counter("regstream.feed.documents",
		metric.WithDescription("Checks of documents, by how they ended."))
	age, ageErr := meter.Float64ObservableGauge("regstream.feed.since_success",
		metric.WithUnit("s"), metric.WithDescription("The time since a feed was last polled in full."))
	every, everyErr := meter.Float64ObservableGauge("regstream.feed.interval",
		metric.WithUnit("s"), metric.WithDescription("How often a feed is meant to be polled."))
	if err := errors.Join(checksErr, ageErr, everyErr); err != nil {
		return nil, err
	}
	for _, p := range pollers {
		add := func(n int64, outcome string) {
			labels := metric.WithAttributes(attribute.String("feed", p.Name), attribute.String("outcome", outcome))
			checks.Add(context.Background(), n, labels)
		}
		for _, outcome := range []string{published, unchanged, missing, refused, deferred, failed} {
			add(0, outcome) // so that the first one shows as an increase
		}
		p.count = func(outcome string) { add(1, outcome) }
	}
	registration, err := meter.RegisterCallback(func(_ context.Context, o metric.Observer) error {
		for _, p := range pollers {
			feed := metric.WithAttributes(attribute.String("feed", p.Name))
			o.ObserveFloat64(age, p.Now().Sub(time.Unix(0, p.succeeded.Load())).Seconds(), feed)
			o.ObserveFloat64(every, p.Every.Seconds(), feed)
		}
		return nil
	}, age, every)
	return func() { _ = registration.Unregister() }, err
}
