package main

import (
	"context"

	"github.com/spf13/cobra"

	"regstream/internal/app/status"
	"regstream/internal/kafka/events"
)

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status ID",
		Short: "Show a document's state, times, trace id, held version and dead letters",
		Long:  "Reads the documents, state and dead-letter topics. It exits with 1 if they have nothing of it.",
		Example: `  regstream status MAS/notice-626
  regstream status --json MAS/notice-626 | jq .document.revision`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return define(cmd, func(ctx context.Context, in *invocation) error {
		client, err := events.Connect(ctx, in.config, in.log)
		if err != nil {
			return err
		}
		defer client.Close()
		s, err := status.New(client).Status(ctx, in.args[0])
		if err != nil {
			return err
		}
		return write(cmd.OutOrStdout(), s, asJSON)
	}, kafkaKeys)
}
