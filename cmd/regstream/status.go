package main

import (
	"context"

	"github.com/spf13/cobra"

	"regstream/internal/status"
)

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status ID",
		Short: "Show a document's state, times, trace id and dead letters",
		Long:  "Reads the document's partition of the documents, state and dead-letter topics. It exits with 1 if they have nothing of it.",
		Example: `  regstream status MAS/notice-626
  regstream status --json MAS/notice-626 | jq .document.revision`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return define(cmd, func(ctx context.Context, in *invocation) error {
		s, err := status.Read(ctx, in.config, in.log, in.args[0], false)
		if err != nil {
			return err
		}
		return write(cmd.OutOrStdout(), s, asJSON)
	}, kafkaKeys)
}
