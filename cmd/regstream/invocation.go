package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/source"
	"regstream/internal/telemetry"
)

// invocation is what every command with settings starts from.
type invocation struct {
	cmd    *cobra.Command
	args   []string
	config config.Config
	log    *slog.Logger

	mutex   sync.Mutex
	refused int
}

// define gives a command its settings and its action, with logs and tracing set up around that.
func define(cmd *cobra.Command, action func(context.Context, *invocation) error, keys ...[]string) *cobra.Command {
	load := addSettings(cmd, keys...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := load()
		if err != nil {
			return err
		}
		asJSON := cfg.Log.Format == "json" || (cfg.Log.Format == "auto" && cmd.Name() == "run" && !term.IsTerminal(int(os.Stderr.Fd())))
		in := &invocation{cmd: cmd, args: args, config: cfg, log: telemetry.NewLogger(cmd.ErrOrStderr(), cfg.Log.Level, asJSON)}
		flush, err := telemetry.StartTracing(cmd.Context(), version, in.log)
		if err != nil {
			return err
		}
		defer flush()

		switch err = action(cmd.Context(), in); {
		case errors.Is(err, context.Canceled):
			err = errors.New("interrupted")
		case err == nil && in.refused > 0:
			err = fmt.Errorf("refused %d of the inputs, as listed above", in.refused)
		case err == nil:
			return nil
		}
		if asJSON {
			in.log.Error("failed", "error", err)
		}
		return failure{err, asJSON}
	}
	return cmd
}

// refuse reports one bad input. The command goes on, and then exits with 1.
func (in *invocation) refuse(place string, err error) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.refused++
	in.cmd.PrintErrf("regstream: %s: %v\n", place, err)
}

// files reads the arguments.
func (in *invocation) files(ctx context.Context) <-chan source.Item {
	return source.Reader{Stdin: in.cmd.InOrStdin(), PageBytes: int(in.config.Limits.PageBytes), Log: in.log}.Read(ctx, in.args)
}

// withModel has the model open while use runs.
func (in *invocation) withModel(use func(*inference.Model) error) error {
	model, err := inference.Open(in.config, in.log)
	if err != nil {
		return err
	}
	return errors.Join(use(model), model.Close())
}

func needFiles(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name at least one file, or - for standard input")
	}
	return nil
}

const filesHelp = `A .jsonl or .jsonl.gz file holds one page to a line, with document_id, page_number and text.
Any other file is plain text, whose pages end at form feeds. A folder is read whole, and - is standard input.
A bad file or line is reported, the rest go through, and the exit status is 1.`
