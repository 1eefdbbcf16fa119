package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"regstream/config"
	"regstream/internal/app/indexer"
	"regstream/internal/httpserve"
	"regstream/internal/page/risk"
	"regstream/internal/telemetry"
)

func indexCommand() *cobra.Command {
	var idle time.Duration
	cmd := &cobra.Command{
		Use:   "index",
		Short: "Keep a SQL copy of the documents, provisions and changes, and serve searches of it",
		Long: `Reads the topics into SQLite or PostgreSQL, and writes nothing to Kafka. Serves /v1, which GET /openapi.yaml
describes. Off loopback it needs a bearer token. --listen is short for --index-listen.`,
		Example: `  regstream index &
  curl 'http://127.0.0.1:8490/v1/provisions?q=keep+records&actor=bank'
  regstream index --database postgres://regstream@db/regstream --idle 5s`,
		Args: cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			if idle < 0 {
				return errors.New("--idle must not be negative")
			}
			return nil
		},
	}
	listenMeans(cmd, "index-listen")
	cmd.Flags().DurationVar(&idle, "idle", 0,
		"exit after this long with nothing to read; it then serves only if it is given an address")
	return define(cmd, func(ctx context.Context, in *invocation) (err error) {
		s := indexer.Service{Config: in.config, Log: in.log, Idle: idle}
		hasAddress := cmd.Flags().Changed("index-listen") || s.Config.Index.Listen != config.Default().Index.Listen
		if idle > 0 && !hasAddress {
			s.Config.Index.Listen = "off"
		}
		if s.Meters, s.Metrics, err = telemetry.NewMetrics(); err != nil {
			return err
		}
		if s.Risks, err = risk.Descriptions(s.Config.Risk.Register); err != nil {
			return err
		}
		err = s.Run(ctx)
		if errors.Is(err, httpserve.ErrNeedsToken) {
			return misuse{err}
		}
		return err
	}, []string{"database", "index.", "drain_timeout", "onnxruntime", "risk.register"}, kafkaKeys)
}
