package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"regstream/internal/app/redrive"
	"regstream/schemas"
)

func redriveCommand() *cobra.Command {
	var letters redrive.Letters
	var republish bool
	var since time.Duration
	cmd := &cobra.Command{
		Use:   "redrive",
		Short: "List dead letters, and republish them",
		Long: `Lists the dead letters with their reasons. With --republish, writes their records back to the pages topic,
unchanged. The letters stay in their topic and in the list, but each is republished only once.`,
		Example: `  regstream redrive
  regstream redrive --reason page_too_large --since 24h --republish`,
		Args: cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			for _, reason := range letters.Reasons {
				if !slices.Contains(schemas.Reasons(), reason) {
					return fmt.Errorf("--reason: %q is not one of %s", reason, strings.Join(schemas.Reasons(), ", "))
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&republish, "republish", false, "write the records back to the pages topic")
	cmd.Flags().StringSliceVar(&letters.Reasons, "reason", nil,
		"only these reasons: "+strings.Join(schemas.Reasons(), ", "))
	cmd.Flags().StringVar(&letters.DocumentID, "document", "", "only this document's pages")
	cmd.Flags().DurationVar(&since, "since", 0, "only letters younger than this")
	return define(cmd, func(ctx context.Context, in *invocation) error {
		letters.Config, letters.Log, letters.Refuse = in.config, in.log, in.refuse
		if since > 0 {
			letters.Since = time.Now().Add(-since)
		}
		if republish {
			records, err := letters.Republish(ctx)
			in.log.Info("republished", "records", records, "topic", in.config.Topics.Pages)
			return err
		}
		count, err := letters.List(ctx, cmd.OutOrStdout())
		if err == nil && count == 0 {
			in.log.Info("no dead letters")
		}
		return err
	}, kafkaKeys, writerKeys)
}
