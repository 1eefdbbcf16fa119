// Package service is `regstream run` and `regstream assemble`: the two tiers, and the operators' endpoints.
package service

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/app/service/order"
	"regstream/internal/assemble"
	"regstream/internal/kafka/events"
	"regstream/internal/page"
	"regstream/pipeline"
	"regstream/producer"
	"regstream/schemas"
)

// Service needs Config, Model and Log.
type Service struct {
	Config config.Config
	Model  *page.Models
	Log    *slog.Logger

	OnlyDocuments bool // leaves the page tier to other processes

	Meters  metric.MeterProvider // default: OpenTelemetry's global one
	Metrics http.Handler         // serves /metrics, if not nil
}

// Run serves until ctx ends, and then drains.
func (s Service) Run(ctx context.Context) error {
	s.Meters = cmp.Or(s.Meters, otel.GetMeterProvider())
	client, err := events.New(s.Config, s.Log)
	if err != nil {
		return err
	}
	defer client.Close()
	client.Refusals = new(producer.Refusals)
	var tiers []tier
	if !s.OnlyDocuments {
		group := client.Member(client.PageTier())
		gate := order.New(client)
		tiers = append(tiers, tier{
			lagMetric: "regstream.consumer.lag",
			status:    func() consumer.Status { return gate.Status(group.Status()) },
			run:       func(ctx context.Context) error { return s.runPageTier(ctx, client, group, gate) },
		})
	}
	if s.OnlyDocuments || s.Config.Assemble.Enabled {
		judge, err := s.Model.Judge(s.Config)
		if err != nil {
			return err
		}
		assembler, err := assemble.New(client, judge, s.Meters)
		if err != nil {
			return err
		}
		tiers = append(tiers, tier{
			prefix:    "assemble: ",
			lagMetric: "regstream.assemble.lag",
			status:    assembler.Status,
			run:       assembler.Run,
		})
	}
	checkHealth := func() error { return errors.Join(client.Refusals.Err(), healthOf(tiers, s.Config)) }
	meter := s.Meters.Meter("regstream/service")
	if err := errors.Join(observe(meter, tiers, checkHealth), observeRefusals(meter, client.Refusals)); err != nil {
		return err
	}
	stopServing, err := s.serve(ctx, tiers, checkHealth)
	if err != nil {
		return err
	}
	defer stopServing()
	return s.supervise(ctx, client.Cluster, tiers)
}

// tier is one of the service's consumer groups.
type tier struct {
	prefix    string // of what the probes say of it
	lagMetric string
	status    func() consumer.Status
	run       func(context.Context) error
}

func (s Service) runPageTier(
	ctx context.Context, client *events.Client, group *consumer.Group, gate *order.Gate,
) error {
	cfg := s.Config
	writer, err := client.Announce(ctx, events.Announcement{
		Writes:      []schemas.Event{new(schemas.Snippet), new(schemas.PageResult), new(schemas.DeadLetter)},
		OtherTopics: []string{cfg.Topics.Pages},
	})
	if ctx.Err() != nil {
		return nil //nolint:nilerr // it was told to stop
	}
	if err != nil {
		return err
	}
	writer.Serve(group)

	p := pipeline.Pipeline{Config: cfg, Model: s.Model, Lookup: client.Lookup, Log: s.Log, MeterProvider: s.Meters}
	sink := &sink{client: client, writer: writer, tracer: otel.Tracer("regstream/service")}
	return p.Run(ctx, fromGroup(group, gate), sink.write)
}

func fromGroup(group *consumer.Group, gate *order.Gate) pipeline.Source {
	return func(running context.Context, submit pipeline.Submit) error {
		err := group.Run(running, func(ctx context.Context, r consumer.Record, done func(bool)) error {
			// A drain fetches no more, so what the record waits for would never come.
			waiting, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(running, cancel)()
			if err := gate.Await(waiting, r); err != nil {
				return err
			}
			return submit(ctx, pipeline.Input{
				Key: r.Key, Value: r.Value, Headers: r.Headers,
				Topic: r.Topic, Partition: r.Partition, Offset: r.Offset, Time: r.Time, Done: done,
			})
		})
		if running.Err() != nil && errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	}
}
