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
		Long:  "Writes pages to the pages topic, and exits with 0 only once Kafka has acknowledged them all.\n\n" + filesHelp,
		Example: `  regstream publish pages.jsonl.gz
  pdftotext notice.pdf && regstream publish --brokers kafka:9092 notice.txt`,
		Args: needFiles,
	}
	return define(cmd, func(ctx context.Context, in *invocation) error {
		pages, err := publish.Job{Config: in.config, Log: in.log, Items: in.files(ctx), Refuse: in.refuse}.Run(ctx)
		if err == nil || pages > 0 {
			in.log.Info("published", "pages", pages, "topic", in.config.Topics.Pages)
		}
		return err
	}, kafkaKeys, writerKeys, fileKeys)
}
