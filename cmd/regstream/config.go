package main

import (
	"context"

	"github.com/spf13/cobra"
)

func configCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Check the settings, and print them as YAML",
		Long: "Prints the settings that run would use: " +
			"the defaults, under the YAML file, REGSTREAM_* variables and flags.\n" +
			"Secrets are hidden. It does not open the model or reach Kafka.",
		Example: `  regstream config > regstream.yaml
  regstream config --config regstream.yaml`,
		Args: cobra.NoArgs,
	}
	printSettings := func(_ context.Context, in *invocation) error { return in.config.WriteYAML(cmd.OutOrStdout()) }
	return define(cmd, printSettings, allKeys)
}
