package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"regstream/internal/app/ingest"
	"regstream/internal/httpserve"
	"regstream/internal/telemetry"
)

func ingestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ingest",
		Short: "Take documents and pages over HTTP",
		Long: `Serves POST /v1/documents and POST /v1/pages, and answers 202 once Kafka has acknowledged the pages.
GET /openapi.yaml describes both. Off loopback it needs a bearer token. --listen is short for --ingest-listen.`,
		Example: `  regstream ingest &
  curl -F publisher=MAS -F file=@notice.pdf http://127.0.0.1:8480/v1/documents
  regstream ingest --listen 0.0.0.0:8480 --ingest-token-file token.txt`,
		Args: cobra.NoArgs,
	}
	listenMeans(cmd, "ingest-listen")
	return define(cmd, func(ctx context.Context, in *invocation) error {
		meters, metrics, err := telemetry.NewMetrics()
		if err != nil {
			return err
		}
		err = ingest.Server{Config: in.config, Log: in.log, Meters: meters, Metrics: metrics}.Run(ctx)
		if errors.Is(err, httpserve.ErrNeedsToken) {
			return misuse{err}
		}
		return err
	}, []string{"ingest.", "drain_timeout"}, kafkaKeys, writerKeys, fileKeys)
}
