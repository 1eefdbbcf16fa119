package main

import (
	"cmp"
	"context"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"regstream/internal/app/feed"
	"regstream/internal/app/publish"
	"regstream/internal/httpserve"
	"regstream/internal/telemetry"
)

func feedCommand() *cobra.Command {
	var job feed.Job
	var state string
	cmd := &cobra.Command{
		Use:   "feed FEEDS.yaml",
		Short: "Poll RSS and Atom feeds and URLs, and publish what is new or changed",
		Long: `Follows each feed in the file until it is stopped. docs/publishing.md describes the file.
The shortest is:

  feeds:
    - name: notices
      url: https://regulator.example/notices.rss
      publisher: MAV`,
		Example: `  regstream feed feeds.yaml
  regstream feed --once --fetch-user-agent "Acme compliance@acme.example" feeds.yaml`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().BoolVar(&job.Once, "once", false, "poll each feed once, and exit")
	cmd.Flags().StringVar(&state, "state", "",
		"the `file` of what has been seen (default: FEEDS.state, beside the feeds file)")
	return define(cmd, func(ctx context.Context, in *invocation) (err error) {
		feedsFile := in.args[0]
		job.Feeds, err = feed.Load(feedsFile)
		if err != nil {
			return misuse{err}
		}
		besideFeeds := strings.TrimSuffix(feedsFile, filepath.Ext(feedsFile)) + ".state"
		job.State, err = feed.OpenState(cmp.Or(state, besideFeeds))
		if err != nil {
			return err
		}
		defer job.State.Close()
		meters, metrics, err := telemetry.NewMetrics()
		if err != nil {
			return err
		}
		if !job.Once {
			mux := http.NewServeMux()
			mux.Handle("GET /metrics", metrics)
			mux.Handle("GET /healthz", httpserve.Alive)
			stop, err := httpserve.Operators(in.config.HTTP, mux, in.log)
			if err != nil {
				return err
			}
			defer stop()
		}
		publisher, err := publish.Open(ctx, in.config, in.log)
		if err != nil {
			return err
		}
		defer publisher.Close()
		job.Config = in.config
		job.Log = in.log
		job.Meters = meters
		job.Publisher = publisher
		return job.Run(ctx)
	}, kafkaKeys, writerKeys, fileKeys, fetchKeys, []string{"http"})
}
