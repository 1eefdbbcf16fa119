package main

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"regstream/config"
	"regstream/internal/bench"
	"regstream/internal/demo"
)

func benchCommand() *cobra.Command {
	var job bench.Job
	var asJSON bool
	var other string
	cmd := &cobra.Command{
		Use:   "bench [FILE...]",
		Short: "Measure the page tier's speed, latency and memory on this machine, with your files",
		Long: `Starts a broker and the service, with tracing on, and sends pages from Kafka to Kafka: as a backlog, one at a time,
at 80% of the backlog's rate, and beside a long document. It does so with the annotators off and on, unless --annotate chooses. With no file, it
uses the demo's two short pages. docs/performance.md defines each figure.

` + filesHelp,
		Example: `  regstream bench circulars/
  regstream bench --device cuda --json pages.jsonl.gz`,
		PreRunE: func(*cobra.Command, []string) error {
			if job.Duration < 100*time.Millisecond || job.Processes < 1 || job.Processes > 6 {
				return errors.New("--duration must be 100ms or more, and --processes from 1 to 6")
			}
			return nil
		},
	}
	cmd.Flags().DurationVar(&job.Duration, "duration", 5*time.Second, "about how long each phase takes; the backlog has every page at least once")
	cmd.Flags().IntVar(&job.Processes, "processes", 1, "how many processes share the work")
	cmd.Flags().StringVar(&other, "service", "", "measure this `command` in place of run; it gets REGSTREAM_BROKERS")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an object for each set-up")
	reader := documentFlags(cmd)
	return define(cmd, func(ctx context.Context, in *invocation) error {
		if len(in.args) == 0 {
			in.cmd.SetIn(strings.NewReader(demo.Sample))
			in.args = []string{"-"}
		}
		items, err := in.files(ctx, reader)
		if err != nil {
			return err
		}
		for item := range items {
			if item.Err != nil {
				in.refuse(item.Place, item.Err)
			} else {
				job.Pages = append(job.Pages, item.Page)
			}
		}
		self, err := os.Executable()
		if err != nil || len(job.Pages) == 0 {
			return errors.Join(errors.New("there is no page to measure with"), err)
		}
		job.Config, job.Log, job.Command = in.config, in.log, []string{self, "run"}
		choices := [][]string{{"none"}, in.config.Annotate}
		if strings.TrimSpace(other) != "" {
			job.Command, choices = strings.Fields(other), choices[:1]
		} else if cmd.Flags().Changed("annotate") || len(in.config.Annotators()) == 0 {
			choices = choices[1:]
		}
		var report bench.Report
		for i, annotate := range choices {
			if job.Config.Annotate, job.Config.Risk = annotate, in.config.Risk; i < len(choices)-1 {
				job.Config.Risk = config.Default().Risk
			}
			job.Name = "annotate " + strings.Join(job.Config.Annotate, ",")
			row, err := job.Run(ctx)
			if report = append(report, row); err != nil {
				return err
			}
		}
		return write(cmd.OutOrStdout(), report, asJSON)
	}, modelKeys, fileKeys, fetchKeys)
}
