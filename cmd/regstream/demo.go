package main

import (
	"context"

	"github.com/spf13/cobra"

	"regstream/inference"
	"regstream/internal/demo"
	"regstream/internal/telemetry"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo [FILE...]",
		Short: "Send a sample, or your files, through the real service on an embedded broker",
		Long:  "Starts a broker and the service in this process, publishes pages over TCP, and shows the snippets\nand each stage's time. With no file, it uses a fictional regulation.\n\n" + filesHelp,
		Example: `  regstream demo
  regstream demo notice.txt pages.jsonl.gz`,
	}
	return define(cmd, func(ctx context.Context, in *invocation) error {
		return in.withModel(func(model *inference.Model) error {
			job := demo.Job{Config: in.config, Model: model, Log: in.log, Out: cmd.OutOrStdout(), Refuse: in.refuse}
			if in.config.Log.Level == "info" { // topics and partitions are not what the demo is about
				job.Log = telemetry.NewLogger(cmd.ErrOrStderr(), "warn", in.config.Log.Format == "json")
			}
			if len(in.args) == 0 {
				job.Items = demo.Sample(ctx)
			} else {
				job.Items = in.files(ctx)
			}
			return job.Run(ctx)
		})
	}, modelKeys)
}
