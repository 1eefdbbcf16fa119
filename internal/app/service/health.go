package service

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"regstream/config"
	"regstream/consumer"
	"regstream/producer"
)

// health fails when the service should be making progress and isn't. An idle service is healthy.
func health(status consumer.Status, now time.Time, patience time.Duration) error {
	if waited := now.Sub(status.Since); !status.Joined && waited > patience {
		return fmt.Errorf("not in the consumer group for %s", waited.Round(time.Second))
	}
	var stalls []error
	for _, p := range status.Partitions {
		waited := now.Sub(p.Progress)
		switch {
		case waited > patience && p.Lag > 0:
			stalls = append(stalls, fmt.Errorf("partition %d has a lag of %d and no commit for %s",
				p.Partition, p.Lag, waited.Round(time.Second)))
		case waited > patience+idleAnswer:
			stalls = append(stalls, fmt.Errorf("partition %d has had no answer from its leader for %s",
				p.Partition, waited.Round(time.Second)))
		}
	}
	return errors.Join(stalls...)
}

// The broker holds the fetch of an idle partition for less than this.
const idleAnswer = 3 * time.Second

func readiness(status consumer.Status, stopping bool) error {
	switch {
	case stopping:
		return errors.New("draining")
	case !status.Joined:
		return errors.New("not in the consumer group")
	}
	return nil
}

// checkTiers joins the errors that ask finds in the tiers.
func checkTiers(tiers []tier, ask func(consumer.Status) error) (err error) {
	for _, t := range tiers {
		if own := ask(t.status()); own != nil {
			err = errors.Join(err, fmt.Errorf("%s%w", t.prefix, own))
		}
	}
	return err
}

func healthOf(tiers []tier, cfg config.Config) error {
	return checkTiers(tiers, func(status consumer.Status) error {
		return health(status, time.Now(), cfg.StallTimeout)
	})
}

// observe reports the tiers' status as metrics.
func observe(meter metric.Meter, tiers []tier, checkHealth func() error) (lagErr error) {
	for _, t := range tiers {
		_, err := meter.Int64ObservableGauge(t.lagMetric,
			metric.WithDescription("Offsets from the committed one to the end, for each assigned partition."),
			metric.WithInt64Callback(func(_ context.Context, o metric.Int64Observer) error {
				for _, p := range t.status().Partitions {
					o.Observe(p.Lag, partitionLabel(p))
				}
				return nil
			}))
		lagErr = errors.Join(lagErr, err)
	}
	_, blockedErr := meter.Float64ObservableGauge("regstream.consumer.blocked", metric.WithUnit("s"),
		metric.WithDescription("How long a publisher's open transaction has held each partition back."),
		metric.WithFloat64Callback(func(_ context.Context, o metric.Float64Observer) error {
			for _, p := range tiers[0].status().Partitions {
				o.Observe(p.Blocked.Seconds(), partitionLabel(p))
			}
			return nil
		}))
	_, expiredErr := meter.Int64ObservableCounter("regstream.expired_offsets",
		metric.WithDescription("Offsets that retention removed before they were read. "+
			"With commit=none the group had no offset, so it may just be new."),
		metric.WithInt64Callback(func(_ context.Context, o metric.Int64Observer) error {
			var status consumer.Status
			for _, t := range tiers {
				own := t.status()
				status.Expired += own.Expired
				status.Uncertain += own.Uncertain
			}
			o.Observe(status.Expired, metric.WithAttributes(attribute.String("commit", "known")))
			o.Observe(status.Uncertain, metric.WithAttributes(attribute.String("commit", "none")))
			return nil
		}))
	_, healthErr := meter.Int64ObservableGauge("regstream.healthy",
		metric.WithDescription("1 while /healthz passes, and 0 otherwise."),
		metric.WithInt64Callback(func(_ context.Context, o metric.Int64Observer) error {
			if checkHealth() == nil {
				o.Observe(1)
			} else {
				o.Observe(0)
			}
			return nil
		}))
	return errors.Join(lagErr, blockedErr, expiredErr, healthErr)
}

// observeRefusals reports the writes that a lost acknowledgement could have repeated.
func observeRefusals(meter metric.Meter, refusals *producer.Refusals) error {
	_, err := meter.Int64ObservableCounter("regstream.non_idempotent_records",
		metric.WithDescription("Records that were written with no producer id, because the brokers refuse one."),
		metric.WithInt64Callback(func(_ context.Context, o metric.Int64Observer) error {
			o.Observe(refusals.NotIdempotent())
			return nil
		}))
	return err
}

func partitionLabel(p consumer.PartitionStatus) metric.MeasurementOption {
	return metric.WithAttributes(attribute.String("partition", strconv.Itoa(p.Partition)))
}
