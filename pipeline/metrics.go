package pipeline

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"regstream/schemas"
)

// metrics take their labels only from our own constants and the bundle's classes, never from a page, so the number
// of series is bounded.
type metrics struct {
	pages, cached, snippets, deadLetters, retries metric.Int64Counter
	stageTime, latency, batchFill, confidence     metric.Float64Histogram

	queues       sync.Map // stage name to func() int
	registration metric.Registration
}

var (
	secondBuckets = []float64{
		.0001, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300, 1800,
	}
	shareBuckets = []float64{.1, .2, .3, .4, .5, .6, .7, .8, .9, .95, .99, 1}
)

func newMetrics(meter metric.Meter) (*metrics, error) {
	var errs []error
	counter := func(name, help string) metric.Int64Counter {
		c, err := meter.Int64Counter(name, metric.WithDescription(help))
		errs = append(errs, err)
		return c
	}
	histogram := func(name, unit, help string, buckets []float64) metric.Float64Histogram {
		h, err := meter.Float64Histogram(name,
			metric.WithUnit(unit), metric.WithDescription(help), metric.WithExplicitBucketBoundaries(buckets...))
		errs = append(errs, err)
		return h
	}
	m := &metrics{
		pages:       counter("regstream.pages", "Pages whose results were acknowledged."),
		cached:      counter("regstream.pages.cached", "Those of the pages whose results came from the cache."),
		snippets:    counter("regstream.snippets", "Snippets acknowledged, by theme and kind."),
		deadLetters: counter("regstream.dead_letters", "Dead letters acknowledged, by reason."),
		retries:     counter("regstream.page.retries", "Times that a page was run again alone."),
		stageTime: histogram("regstream.stage.duration", "s",
			"A page's time in each stage.", secondBuckets),
		latency: histogram("regstream.publish_to_emit.duration", "s",
			"From a page's record timestamp to the acknowledgement of its events.", secondBuckets),
		batchFill: histogram("regstream.batch.fill", "",
			"A batch's tokens as a share of batch.tokens.", shareBuckets),
		confidence: histogram("regstream.snippet.confidence", "",
			"The confidence of each snippet.", shareBuckets),
	}
	depth, err := meter.Int64ObservableGauge("regstream.queue.depth",
		metric.WithDescription("Pages that wait for each stage; for batch, windows."))
	if err := errors.Join(append(errs, err)...); err != nil {
		return nil, err
	}
	// A counter that first appears at 1 shows no increase, and its alert would miss the first dead letter.
	m.pages.Add(context.Background(), 0)
	m.cached.Add(context.Background(), 0)
	m.retries.Add(context.Background(), 0)
	for _, reason := range schemas.Reasons() {
		m.deadLetters.Add(context.Background(), 0, metric.WithAttributes(attribute.String("reason", reason)))
	}
	m.registration, err = meter.RegisterCallback(func(_ context.Context, o metric.Observer) error {
		for stage, length := range m.queues.Range {
			waiting := length.(func() int)()
			o.ObserveInt64(depth, int64(waiting), metric.WithAttributes(attribute.String("stage", stage.(string))))
		}
		return nil
	}, depth)
	return m, err
}

func (m *metrics) close() error { return m.registration.Unregister() }

func (m *metrics) watchQueue(stage string, length func() int) { m.queues.Store(stage, length) }

func (m *metrics) stageTook(ctx context.Context, stage string, d time.Duration) {
	m.stageTime.Record(ctx, d.Seconds(), metric.WithAttributes(attribute.String("stage", stage)))
}

// written counts a job whose output the sink has acknowledged.
func (m *metrics) written(j *job, took time.Duration) {
	ctx := j.Context
	m.stageTook(ctx, "emit", took)
	if j.Fault != nil {
		m.deadLetters.Add(ctx, 1, metric.WithAttributes(attribute.String("reason", j.Fault.Reason)))
		return
	}
	m.pages.Add(ctx, 1)
	if j.cached {
		m.cached.Add(ctx, 1)
	}
	if !j.Time.IsZero() {
		m.latency.Record(ctx, max(0, time.Since(j.Time).Seconds())) // the publisher's clock may be ahead
	}
	for _, s := range j.Result.Snippets {
		labels := metric.WithAttributes(attribute.String("theme", s.Theme), attribute.String("kind", s.Kind))
		m.snippets.Add(ctx, 1, labels)
		m.confidence.Record(ctx, s.Confidence)
	}
}
