package main

import (
	"context"

	"github.com/spf13/cobra"

	"regstream/internal/app/service"
	"regstream/internal/page"
	"regstream/internal/telemetry"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run the service",
		Long: `Reads pages from Kafka, and writes their snippets and results, or a dead letter. It also joins the pages
into provisions, and reports their changes. Start more processes with the same --group to share the work.
On SIGTERM it finishes the pages in flight, commits and exits.`,
		Example: `  regstream run --brokers kafka-1:9092,kafka-2:9092
  regstream run --config regstream.yaml --device cuda
  OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:4318 regstream run`,
		Args: cobra.NoArgs,
	}
	return define(cmd, serve(false), kafkaKeys, writerKeys, serviceKeys, modelKeys, []string{"assemble."})
}

func assembleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "assemble",
		Short: "Run the document tier alone",
		Long: `Reads page results from Kafka, and writes each version's changes, provisions and document event.
run does this too, unless --assemble-enabled=false.
Give it the same --group and model as run: it labels text that crosses a page.`,
		Example: "  regstream assemble --brokers kafka:9092 --assemble-quiet 5m",
		Args:    cobra.NoArgs,
	}
	return define(cmd, serve(true), kafkaKeys, writerKeys, serviceKeys, modelKeys, []string{"assemble.quiet"})
}

func serve(onlyDocuments bool) func(context.Context, *invocation) error {
	return func(ctx context.Context, in *invocation) error {
		meters, metrics, err := telemetry.NewMetrics()
		if err != nil {
			return err
		}
		return in.withModel(func(model *page.Models) error {
			context.AfterFunc(ctx, func() { in.log.Info("draining") })
			return service.Service{
				Config: in.config, Model: model, Log: in.log, Meters: meters, Metrics: metrics, OnlyDocuments: onlyDocuments,
			}.Run(ctx)
		})
	}
}
