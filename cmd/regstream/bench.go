package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"regstream/config"
	"regstream/internal/app/bench"
	"regstream/internal/demo"
)

func benchCommand() *cobra.Command {
	var setup bench.Setup
	var asJSON bool
	var other string
	suite := choice{string(bench.Speed), []string{string(bench.Speed), string(bench.Processes), string(bench.Versions)}}
	cmd := &cobra.Command{
		Use:   "bench [FILE...]",
		Short: "Measure the page tier's speed, latency and memory on this machine, with your files",
		Long: `Starts a broker and the service, with tracing on, and sends pages from Kafka to Kafka: as a backlog,
one at a time, at 80% of the backlog's rate, and beside a long document. It does so with the annotators off and on,
unless --annotate chooses. With no file, it uses the demo's two short pages. docs/performance.md defines each figure.

` + filesHelp,
		Example: `  regstream bench circulars/
  regstream bench --suite versions rulebook.pdf
  regstream bench --device cuda --json pages.jsonl.gz`,
		PreRunE: func(*cobra.Command, []string) error {
			if setup.Duration < 100*time.Millisecond || setup.Processes < 1 || setup.Processes > 6 {
				return errors.New("--duration must be 100ms or more, and --processes from 1 to 6")
			}
			return nil
		},
	}
	cmd.Flags().DurationVar(&setup.Duration, "duration", 5*time.Second,
		"about how long each phase takes; the backlog has every page at least once")
	cmd.Flags().Var(&suite, "suite",
		"speed; processes: one, two and four on one backlog; or versions: a new version of a document, in both tiers")
	cmd.Flags().IntVar(&setup.Processes, "processes", 1, "how many processes share the work")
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
				setup.Pages = append(setup.Pages, item.Page)
			}
		}
		self, err := os.Executable()
		if err != nil || len(setup.Pages) == 0 {
			return errors.Join(errors.New("there is no page to measure with"), err)
		}
		setup.Config, setup.Log, setup.Command = in.config, in.log, []string{self, "run"}
		setup.Suite = bench.Suite(suite.value)
		isOurs := strings.TrimSpace(other) == ""
		if !isOurs {
			setup.Command = strings.Fields(other)
		}
		var report bench.Report
		for _, setup := range benchSetups(setup, cmd, isOurs) {
			row, err := setup.Run(ctx)
			if err != nil {
				return err
			}
			report = append(report, row)
		}
		return write(cmd.OutOrStdout(), report, asJSON)
	}, modelKeys, fileKeys, fetchKeys)
}

// benchSetups gives the set-ups that a suite compares.
func benchSetups(chosen bench.Setup, cmd *cobra.Command, isOurs bool) []bench.Setup {
	chosen.Name = "annotate " + strings.Join(chosen.Config.Annotate, ",")
	bare := chosen
	bare.Name = "annotate none"
	bare.Config.Annotate = []string{"none"}
	bare.Config.Risk = config.Default().Risk
	switch {
	case chosen.Suite == bench.Processes && !cmd.Flags().Changed("processes"):
		var setups []bench.Setup
		for _, n := range []int{1, 2, 4} {
			chosen.Name, chosen.Processes = fmt.Sprint("processes: ", n), n
			setups = append(setups, chosen)
		}
		return setups
	case !isOurs:
		return []bench.Setup{bare}
	case chosen.Suite != bench.Speed || cmd.Flags().Changed("annotate") || len(chosen.Config.Annotators()) == 0:
		return []bench.Setup{chosen}
	}
	return []bench.Setup{bare, chosen}
}
