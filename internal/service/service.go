// Package service is `regstream run` and `regstream assemble`: the two tiers, and the operators' endpoints.
package service

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"
	"golang.org/x/sync/errgroup"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/assemble"
	"regstream/internal/catalog"
	"regstream/internal/revision"
	"regstream/pipeline"
	"regstream/producer"
	"regstream/schemas"
)

// Service needs Config, Model and Log.
type Service struct {
	Config config.Config
	Model  pipeline.Model
	Log    *slog.Logger

	OnlyDocuments bool // leaves the page tier to other processes

	Meters  metric.MeterProvider // default: OpenTelemetry's global one
	Metrics http.Handler         // serves /metrics, if not nil
}

// Run serves until ctx ends, and then drains.
func (s Service) Run(ctx context.Context) error {
	s.Meters = cmp.Or(s.Meters, otel.GetMeterProvider())
	var tiers []tier
	if !s.OnlyDocuments {
		group, err := consumer.NewGroup(s.Config, s.Config.Topics.Pages, s.Log)
		if err != nil {
			return err
		}
		tiers = append(tiers, tier{"", "regstream.consumer.lag", group.Status, func(ctx context.Context) error { return s.pages(ctx, group) }})
	}
	if s.OnlyDocuments || s.Config.Assemble.Enabled {
		judge, err := revision.NewJudge(s.Config, s.Model)
		if err != nil {
			return err
		}
		assembler, err := assemble.New(s.Config, judge, s.Log, s.Meters)
		if err != nil {
			return err
		}
		tiers = append(tiers, tier{"assemble: ", "regstream.assemble.lag", assembler.Status, assembler.Run})
	}
	if err := observe(s.Meters.Meter("regstream/service"), tiers, s.Config); err != nil {
		return err
	}
	stopServing, err := s.serve(ctx, tiers)
	if err != nil {
		return err
	}
	defer stopServing()
	running, ctx := errgroup.WithContext(ctx)
	for _, t := range tiers {
		running.Go(func() error { return t.run(ctx) })
	}
	return running.Wait()
}

// tier is one of the service's consumer groups.
type tier struct {
	prefix    string // of what the probes say of it
	lagMetric string
	status    func() consumer.Status
	run       func(context.Context) error
}

// pages runs the page tier.
func (s Service) pages(ctx context.Context, group *consumer.Group) error {
	cfg := s.Config
	writers, err := catalog.New(cfg, s.Log)
	if err != nil {
		return err
	}
	encoder, err := writers.Announce(ctx, map[string]*schemas.Schema{
		cfg.Topics.Snippets:    new(schemas.Snippet).Schema(),
		cfg.Topics.PageResults: new(schemas.PageResult).Schema(),
		cfg.Topics.DeadLetters: new(schemas.DeadLetter).Schema(),
	}, cfg.Topics.Pages)
	if ctx.Err() != nil {
		return nil
	} else if err != nil {
		return err
	}
	writer, err := producer.New(cfg, s.Log)
	if err != nil {
		return err
	}
	defer writer.Close()

	p := pipeline.Pipeline{Config: cfg, Model: s.Model, Lookup: writers.Lookup, Log: s.Log, MeterProvider: s.Meters}
	sink := &sink{config: cfg, log: s.Log, encoder: encoder, producer: writer, tracer: otel.Tracer("regstream/service")}
	return p.Run(ctx, fromGroup(group), sink.write)
}

func fromGroup(group *consumer.Group) pipeline.Source {
	return func(ctx context.Context, submit pipeline.Submit) error {
		return group.Run(ctx, func(ctx context.Context, r consumer.Record, done func(bool)) error {
			return submit(ctx, pipeline.Input{
				Key: r.Key, Value: r.Value, Headers: r.Headers,
				Topic: r.Topic, Partition: r.Partition, Offset: r.Offset, Time: r.Time, Done: done,
			})
		})
	}
}
