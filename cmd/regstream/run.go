package main

import (
	"context"

	"github.com/spf13/cobra"

	"regstream/inference"
	"regstream/internal/service"
	"regstream/internal/telemetry"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run the service",
		Long: `Reads pages from Kafka, and writes their snippets and results, or a dead letter. Start more processes
with the same --group to share the work. On SIGTERM it finishes the pages in flight, commits and exits.`,
		Example: `  regstream run --brokers kafka-1:9092,kafka-2:9092
  regstream run --config regstream.yaml --device cuda
  OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:4318 regstream run`,
		Args: cobra.NoArgs,
	}
	return define(cmd, func(ctx context.Context, in *invocation) error {
		meters, metrics, err := telemetry.NewMetrics()
		if err != nil {
			return err
		}
		return in.withModel(func(model *inference.Model) error {
			context.AfterFunc(ctx, func() { in.log.Info("draining") })
			return service.Service{Config: in.config, Model: model, Log: in.log, Meters: meters, Metrics: metrics}.Run(ctx)
		})
	}, kafkaKeys, writerKeys, serviceKeys, modelKeys)
}
