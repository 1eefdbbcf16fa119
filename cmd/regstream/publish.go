package main

import (
	"context"

	"github.com/spf13/cobra"

	"regstream/internal/publish"
)

func publishCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "publish FILE...",
		Short: "Publish files as pages",
		Long:  "Writes pages to the pages topic, and exits with 0 only once Kafka has acknowledged them all.\nA document needs --publisher or --id.\n\n" + filesHelp,
		Example: `  regstream publish --publisher MAS --jurisdiction SG circulars/
  regstream publish --id MAS/626 --effective-from 2026-07-01 notice-626.pdf
  regstream publish --brokers kafka:9092 pages.jsonl.gz`,
		Args: needFiles,
	}
	reader := documentFlags(cmd)
	reader.NeedsOwner = true
	return define(cmd, func(ctx context.Context, in *invocation) error {
		items, err := in.files(ctx, reader)
		if err != nil {
			return err
		}
		pages, err := publish.Job{Config: in.config, Log: in.log, Items: items, Refuse: in.refuse}.Run(ctx)
		if err == nil || pages > 0 {
			in.log.Info("published", "pages", pages, "topic", in.config.Topics.Pages)
		}
		return err
	}, kafkaKeys, writerKeys, fileKeys, fetchKeys)
}
