package main

import (
	"cmp"
	"context"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"regstream/internal/app/console"
	"regstream/internal/app/demo"
	sample "regstream/internal/demo"
	"regstream/internal/page"
	"regstream/internal/source"
	"regstream/internal/telemetry"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo [FILE...]",
		Short: "Send a sample, or your files, through the real service on an embedded broker",
		Long: `Starts a broker and the service in this process, publishes pages over TCP, and shows the snippets
and each stage's time. With no file, it uses a fictional regulation, and shows what its second version changes.
With --serve, it then publishes a few more, which cite and amend each other.

` + filesHelp,
		Example: `  regstream demo
  regstream demo notice.pdf pages.jsonl.gz
  regstream demo --serve`,
	}
	serve := cmd.Flags().Bool("serve", false, "then keep running, and serve the console")
	listenMeans(cmd, "console-listen")
	reader := documentFlags(cmd)
	return define(cmd, func(ctx context.Context, in *invocation) error {
		var listener net.Listener
		if *serve {
			var err error
			if listener, err = in.consoleListener(); err != nil {
				return err
			}
			defer listener.Close()
			in.config = console.ForTrials(in.config)
		}
		var later <-chan source.Item
		if len(in.args) == 0 {
			reader.ID = cmp.Or(reader.ID, sample.SampleID)
			in.cmd.SetIn(strings.NewReader(sample.Amended))
			var err error
			if later, err = in.read(ctx, reader, []string{"-"}); err != nil {
				return err
			}
			in.cmd.SetIn(strings.NewReader(sample.Sample))
			in.args = []string{"-"}
		}
		items, err := in.files(ctx, reader)
		if err != nil {
			return err
		}
		return in.withModel(func(model *page.Models) error {
			job := demo.Job{
				Config: in.config, Model: model, Log: in.log, Items: items, Later: later,
				Out: cmd.OutOrStdout(), Refuse: in.refuse, Console: listener, Library: later != nil,
			}
			if in.config.Log.Level == "info" { // topics and partitions are not what the demo is about
				job.Log = telemetry.NewLogger(cmd.ErrOrStderr(), "warn", in.config.Log.Format == "json")
			}
			return job.Run(ctx)
		})
	}, []string{"console."}, modelKeys, fileKeys, fetchKeys)
}
