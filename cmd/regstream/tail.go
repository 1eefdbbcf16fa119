package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"regstream/internal/app/tail"
)

func tailCommand() *cobra.Command {
	var printer tail.Printer
	cmd := &cobra.Command{
		Use:   "tail",
		Short: "Print a topic's events as JSON Lines",
		Long:  "Prints events as they arrive. It joins no group and commits nothing.",
		Example: `  regstream tail --from-beginning --idle 5s
  regstream tail --topic regulation.dead-letters | jq -r .message`,
		Args: cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			if printer.Idle < 0 {
				return errors.New("--idle must not be negative")
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&printer.Topic, "topic", "", "the topic to read (default: the snippets topic)")
	cmd.Flags().BoolVar(&printer.FromBeginning, "from-beginning", false,
		"start with the oldest event, not the next new one")
	cmd.Flags().DurationVar(&printer.Idle, "idle", 0, "exit after this long with no event")
	return define(cmd, func(ctx context.Context, in *invocation) error {
		printer.Config, printer.Log, printer.Out, printer.Refuse = in.config, in.log, cmd.OutOrStdout(), in.refuse
		printer.Topic = cmp.Or(printer.Topic, in.config.Topics.Snippets)
		return printer.Run(ctx)
	}, kafkaKeys)
}
