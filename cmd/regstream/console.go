package main

import (
	"context"
	"errors"
	"net"

	"github.com/spf13/cobra"

	"regstream/internal/app/console"
	"regstream/internal/httpserve"
	"regstream/internal/page"
)

func consoleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "console",
		Short: "Serve a web page to search and read the documents, follow their changes and watch the service",
		Long: `Keeps an index from the topics, and writes nothing to them. The index is temporary unless --database names one.
The page also takes a file, and shows its provisions without publishing it.
Off loopback it needs a token. --listen is short for --console-listen.`,
		Example: `  regstream console --brokers kafka:9092 --database regstream.db
  regstream console --listen 0.0.0.0:8470 --console-token-file token.txt --console-hosts regstream.example.com`,
		Args: cobra.NoArgs,
	}
	listenMeans(cmd, "console-listen")
	return define(cmd, func(ctx context.Context, in *invocation) error {
		listener, err := in.consoleListener()
		if err != nil {
			return err
		}
		defer listener.Close()
		given := in.config
		in.config = console.ForTrials(given)
		return in.withModel(func(model *page.Models) error {
			return console.Console{Config: given, Model: model, Log: in.log}.Serve(ctx, listener)
		})
	}, []string{"console.", "group", "database", "index.query_timeout"}, kafkaKeys, modelKeys, fileKeys)
}

func (in *invocation) consoleListener() (net.Listener, error) {
	listener, err := console.Listen(in.config.Console)
	if errors.Is(err, httpserve.ErrNeedsToken) {
		return nil, misuse{err}
	}
	return listener, err
}
