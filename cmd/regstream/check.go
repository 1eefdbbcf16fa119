package main

import (
	"context"

	"github.com/spf13/cobra"

	"regstream/internal/app/check"
)

func checkCommand() *cobra.Command {
	command := choice{"run", []string{"run", "assemble", "index", "publish"}}
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Try the settings against Kafka, the registry and this host, and say what to mend",
		Long: `Tries the brokers, the sign-in, the ACLs, the topics' settings, the registry, the OTLP endpoint, Tesseract and
the device. On a GPU it compares the sample's snippets with the CPU's, and times both.
It changes nothing in Kafka or the registry, so it is safe beside a running service.
It exits with 1 if anything failed.`,
		Example: `  regstream check --config regstream.yaml
  regstream check --for publish --brokers kafka:9092
  regstream check --device cuda --json`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().Var(&command, "for",
		"the command to check for: run, assemble, index, or publish, which stands for feed and ingest too")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return define(cmd, func(ctx context.Context, in *invocation) error {
		report := check.Job{Config: in.config, For: command.value, Version: version, Log: in.log}.Run(ctx)
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := write(cmd.OutOrStdout(), report, asJSON); err != nil {
			return err
		}
		return report.Err()
	}, kafkaKeys, writerKeys, serviceKeys, modelKeys, []string{"assemble.", "files.tesseract", "database"})
}
