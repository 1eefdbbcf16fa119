// Package service is `regstream run`: the pipeline between a consumer group and the event topics.
package service

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/catalog"
	"regstream/pipeline"
	"regstream/producer"
	"regstream/schemas"
)

// Service needs Config, Model and Log.
type Service struct {
	Config config.Config
	Model  pipeline.Model
	Log    *slog.Logger

	Meters  metric.MeterProvider // default: OpenTelemetry's global one
	Metrics http.Handler         // serves /metrics, if not nil
}

// Run serves until ctx ends, and then drains.
func (s Service) Run(ctx context.Context) error {
	cfg := s.Config
	group, err := consumer.NewGroup(cfg, cfg.Topics.Pages, s.Log)
	if err != nil {
		return err
	}
	meters := cmp.Or(s.Meters, otel.GetMeterProvider())
	if err := observe(meters.Meter("regstream/service"), group, cfg); err != nil {
		return err
	}
	stopServing, err := s.serve(ctx, group)
	if err != nil {
		return err
	}
	defer stopServing()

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

	p := pipeline.Pipeline{Config: cfg, Model: s.Model, Lookup: writers.Lookup, Log: s.Log, MeterProvider: meters}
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
