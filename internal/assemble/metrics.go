package assemble

import (
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"regstream/internal/document/revision"
	"regstream/schemas"
)

// The reasons why page results are passed over.
const (
	skippedDuplicate = "duplicate"
	skippedOlder     = "older"
)

type metrics struct {
	revisions, changes, held, skippedPages, deadLetters, repairs metric.Int64Counter

	duration metric.Float64Histogram
}

func newMetrics(meter metric.Meter) (*metrics, error) {
	var errs []error
	// Each series starts at 0, since one that first appears at 1 shows no increase.
	counter := func(name, description, label string, values ...string) metric.Int64Counter {
		c, err := meter.Int64Counter("regstream.assemble."+name, metric.WithDescription(description))
		errs = append(errs, err)
		if label == "" {
			c.Add(context.Background(), 0)
		}
		for _, value := range values {
			c.Add(context.Background(), 0, with(label, value))
		}
		return c
	}
	duration, err := meter.Float64Histogram("regstream.assemble.duration",
		metric.WithUnit("s"),
		metric.WithDescription("The time to make and write a revision."),
		metric.WithExplicitBucketBoundaries(0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100))
	m := &metrics{
		revisions: counter("revisions", "Revisions acknowledged, by state.",
			"state", schemas.StateCurrent, schemas.StateIncomplete, schemas.StateWithdrawn),
		changes: counter("changes", "Changes acknowledged, by type.",
			"type", schemas.ChangeAdded, schemas.ChangeAmended, schemas.ChangeRenumbered, schemas.ChangeRemoved),
		held: counter("held", "Versions that are held, by reason.",
			"reason", schemas.HeldUnrelated, schemas.HeldOlder, schemas.HeldMixed, schemas.HeldFailed),
		skippedPages: counter("skipped", "Page results passed over, by reason.",
			"reason", skippedDuplicate, skippedOlder),
		deadLetters: counter("dead_letters", "Dead letters of the document tier, by reason.",
			"reason", schemas.Reasons()...),
		repairs:  counter("repairs", "Records written again after another process's late write.", ""),
		duration: duration,
	}
	return m, errors.Join(append(errs, err)...)
}

func with(label, value string) metric.MeasurementOption {
	return metric.WithAttributes(attribute.String(label, value))
}

func (m *metrics) revised(ctx context.Context, r *revision.Revision, took time.Duration) {
	for _, c := range r.Changes {
		m.changes.Add(ctx, 1, with("type", c.Type))
	}
	m.duration.Record(ctx, took.Seconds())
	m.revisions.Add(ctx, 1, with("state", r.Document.State))
}

func (m *metrics) versionHeld(ctx context.Context, reason string) {
	m.held.Add(ctx, 1, with("reason", reason))
}

func (m *metrics) skipped(ctx context.Context, reason string, pages int) {
	m.skippedPages.Add(ctx, int64(pages), with("reason", reason))
}

func (m *metrics) deadLetter(ctx context.Context, reason string) {
	m.deadLetters.Add(ctx, 1, with("reason", reason))
}
