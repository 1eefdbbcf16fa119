package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"regstream/config"
	"regstream/internal/page"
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

// services are the commands that run until they are stopped.
var services = []string{"run", "assemble", "feed", "ingest", "index", "console"}

// misuse is an error of usage that only the action can find.
type misuse struct{ error }

// define gives a command its settings and its action, with logs and tracing set up around that.
func define(cmd *cobra.Command, action func(context.Context, *invocation) error, keys ...[]string) *cobra.Command {
	load := addSettings(cmd, keys...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := load()
		if err != nil {
			return err
		}
		in := &invocation{cmd: cmd, args: args, config: cfg}
		in.log = telemetry.NewLogger(cmd.ErrOrStderr(), cfg.Log.Level, in.logsJSON())
		flush, err := telemetry.StartTracing(cmd.Context(), version, in.log)
		if err != nil {
			return err
		}
		defer flush()
		return in.outcome(action(cmd.Context(), in))
	}
	return cmd
}

func (in *invocation) isService() bool { return slices.Contains(services, in.cmd.Name()) }

func (in *invocation) logsJSON() bool {
	if in.config.Log.Format == "auto" {
		return in.isService() && !term.IsTerminal(int(os.Stderr.Fd()))
	}
	return in.config.Log.Format == "json"
}

// outcome makes an action's error into the command's.
func (in *invocation) outcome(err error) error {
	stopped := errors.Is(err, context.Canceled)
	switch {
	case errors.As(err, new(misuse)):
		return err
	case stopped && in.isService() && !in.cmd.Flags().Changed("once") && !in.cmd.Flags().Changed("idle"):
		return nil // it was stopped before it had started
	case stopped:
		err = errors.New("interrupted")
	case err == nil && in.refused > 0:
		err = fmt.Errorf("refused %d of the inputs, as listed above", in.refused)
	case err == nil:
		return nil
	}
	if in.logsJSON() {
		in.log.Error("failed", "error", err)
	}
	return failure{err, in.logsJSON()}
}

// refuse reports one bad input. The command goes on, and then exits with 1.
func (in *invocation) refuse(place string, err error) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.refused++
	in.cmd.PrintErrf("regstream: %s: %v\n", place, err)
}

// withModel has the models open while use runs.
func (in *invocation) withModel(use func(*page.Models) error) error {
	model, err := page.Open(in.cmd.Context(), in.config, in.log)
	if err != nil {
		return err
	}
	return errors.Join(use(model), model.Close())
}
