// Package demo is `regstream demo`: the embedded broker, the real service, and a few pages through both.
package demo

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net"
	"time"

	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"golang.org/x/sync/errgroup"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/broker"
	"regstream/internal/console"
	"regstream/internal/publish"
	"regstream/internal/redline"
	"regstream/internal/service"
	"regstream/internal/source"
	"regstream/pipeline"
	"regstream/schemas"
)

// Sample is a short, fictional regulation of two pages.
//
//go:embed fictional-notice.txt
var Sample string

// Amended is its second version.
//
//go:embed fictional-notice-amended.txt
var Amended string

// SampleID is its document id.
const SampleID = "fictional-notice"

// Job is one run of the command. Of Config it uses the settings of the model and the limits.
type Job struct {
	Config config.Config
	Model  pipeline.Model
	Log    *slog.Logger
	Items  <-chan source.Item
	// Later, if not nil, is published after Items. Only its changes are shown.
	Later  <-chan source.Item
	Out    io.Writer
	Refuse func(place string, err error)
	// Console, if not nil, is where the console is served afterwards, until the context ends.
	Console net.Listener
}

// Run publishes the items, waits for the service to finish them, and shows what a subscriber would receive.
func (j Job) Run(ctx context.Context) error {
	cluster, err := broker.Start("127.0.0.1:0", "")
	if err != nil {
		return err
	}
	defer cluster.Close()
	cfg, defaults := j.Config, config.Default()
	cfg.Brokers, cfg.HTTP = cluster.ListenAddrs(), "off"
	cfg.TLS, cfg.SASL, cfg.Registry, cfg.Topics = defaults.TLS, defaults.SASL, defaults.Registry, defaults.Topics
	cfg.Topics.Partitions = 1 // so that pages are shown in the order given

	pages, err := publish.Job{Config: cfg, Log: j.Log, Items: j.Items, Refuse: j.Refuse}.Run(ctx)
	if err != nil || pages == 0 {
		return err
	}
	all := pages
	if j.Later != nil {
		more, err := publish.Job{Config: cfg, Log: j.Log, Items: j.Later, Refuse: j.Refuse}.Run(ctx)
		if all += more; err != nil {
			return err
		}
	}
	cfg.Assemble.Enabled = j.Later != nil
	metrics := sdkmetric.NewManualReader()
	running, stop := context.WithCancel(ctx)
	defer stop()
	group, running := errgroup.WithContext(running)
	group.Go(func() error {
		meters := sdkmetric.NewMeterProvider(sdkmetric.WithReader(metrics))
		return service.Service{Config: cfg, Model: j.Model, Log: j.Log, Meters: meters}.Run(running)
	})
	var seen tally
	for running.Err() == nil && (seen.finished < all || (j.Later != nil && seen.revisions < 2 && seen.refused == 0)) {
		time.Sleep(20 * time.Millisecond)
		if seen, err = count(ctx, metrics); err != nil {
			break
		}
	}
	stop()
	if err := errors.Join(err, group.Wait(), ctx.Err()); err != nil {
		return err
	}
	if err := j.report(ctx, cfg, pages, seen); err != nil || j.Console == nil {
		return err
	}
	return j.serve(ctx, cfg)
}

// serve runs both tiers and the console.
func (j Job) serve(ctx context.Context, cfg config.Config) error {
	cfg.Assemble.Enabled, cfg.Assemble.Quiet = true, 2*time.Second // a file of pages may have no page_count
	_, err := fmt.Fprintf(j.Out, "\nThe console is at http://%s until you press Ctrl-C. To send it more:\n\n  regstream publish --brokers %s --publisher NAME FILE\n",
		j.Console.Addr(), cfg.Brokers[0])
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return service.Service{Config: cfg, Model: j.Model, Log: j.Log}.Run(ctx) })
	group.Go(func() error { return console.Console{Config: cfg, Model: j.Model, Log: j.Log}.Serve(ctx, j.Console) })
	return group.Wait()
}

func (j Job) report(ctx context.Context, cfg config.Config, pages int, seen tally) error {
	r := &report{out: j.Out}
	r.printf("Published %s to %s on the embedded broker at %s.\nRead back from %s:\n", plural(pages, "page"), cfg.Topics.Pages, cfg.Brokers[0], cfg.Topics.Snippets)
	var decoder schemas.Decoder
	var changes []*schemas.Change
	topics, number := []string{cfg.Topics.Snippets, cfg.Topics.DeadLetters}, 0
	if j.Later != nil {
		topics = append(topics, cfg.Topics.Changes)
	}
	for _, topic := range topics {
		err := consumer.Scan{Config: cfg, Log: j.Log, Topic: topic}.Run(ctx, func(record consumer.Record) error {
			event, err := decoder.Decode(ctx, record.Value)
			switch event := event.(type) {
			case *schemas.Snippet:
				if j.Later == nil || event.PageNumber >= number {
					r.snippet(event)
					number = event.PageNumber
				} else {
					number = math.MaxInt // the second version has begun
				}
			case *schemas.Change:
				if event.Revision > 1 {
					changes = append(changes, event)
				}
			case *schemas.DeadLetter:
				j.Refuse("dead letter", errors.New(event.Message))
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("read %s: %w", topic, err)
		}
	}
	r.printf("\n%s on %s.\n", plural(r.snippets, "snippet"), plural(pages, "page"))
	if j.Later != nil {
		r.printf("\nPublished a second version. Read back from %s:\n\n", cfg.Topics.Changes)
		r.err = cmp.Or(r.err, redline.Write(j.Out, changes, false))
	}
	r.summary(j.Model.Info().Device, seen)
	return r.err
}
