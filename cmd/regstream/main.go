// Command regstream finds the provisions on regulation pages, and streams them through Kafka as Avro events.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set by the Makefile.
var version = "development"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills the process
	os.Exit(execute(ctx, newRoot()))
}

func newRoot() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "regstream",
		Short: "Find the provisions on regulation pages, and stream them through Kafka as Avro events",
		Example: `  regstream demo                       # everything, in one process
  regstream extract notice.pdf         # snippets as JSON Lines, with no Kafka
  regstream run --brokers kafka:9092   # the service`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(demoCommand(), runCommand(), assembleCommand(), publishCommand(), withdrawCommand(), statusCommand(),
		feedCommand(), ingestCommand(), tailCommand(), indexCommand(), searchCommand(), consoleCommand(),
		extractCommand(), diffCommand(), annotateCommand(), evalCommand(), alignCommand(), segmentsCommand(),
		benchCommand(), redriveCommand(), configCommand(), checkCommand(), brokerCommand())
	addCompletions(root)
	return root
}

// failure is an error that came after the command line and the settings were accepted. Any other is one of usage.
type failure struct {
	error
	logged bool
}

// execute runs the command line, and returns the exit status.
func execute(ctx context.Context, root *cobra.Command) int {
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if f, ok := errors.AsType[failure](err); ok {
		if !f.logged {
			_, _ = fmt.Fprintf(cmd.ErrOrStderr(), "regstream: %v\n", err)
		}
		return 1
	}
	_, _ = fmt.Fprintf(cmd.ErrOrStderr(), "regstream: %v\nSee `%s --help`.\n", err, cmd.CommandPath())
	return 2
}
