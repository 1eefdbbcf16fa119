// Package demo is `regstream demo`: the embedded broker, the real service, and a few pages through both.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"time"

	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"golang.org/x/sync/errgroup"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/app/console"
	"regstream/internal/app/publish"
	"regstream/internal/app/service"
	"regstream/internal/export/redline"
	"regstream/internal/kafka/broker"
	"regstream/internal/kafka/events"
	"regstream/internal/page"
	"regstream/internal/source"
	"regstream/schemas"
)

// Job is one run of the command. Of Config it uses the settings of the model and the limits.
type Job struct {
	Config config.Config
	Model  *page.Models
	Log    *slog.Logger
	Items  <-chan source.Item
	// Later, if not nil, is published after Items. Only its changes are shown.
	Later  <-chan source.Item
	Out    io.Writer
	Refuse func(place string, err error)
	// Console, if not nil, is where the console is served afterwards, until the context ends.
	Console net.Listener
	// Library has more fictional documents published for the console.
	Library bool
}

// Run publishes the items, waits for the service to finish them, and shows what a subscriber would receive.
func (j Job) Run(ctx context.Context) error {
	cluster, err := broker.Start("127.0.0.1:0", "")
	if err != nil {
		return err
	}
	defer cluster.Close()
	cfg := onEmbeddedBroker(j.Config, cluster.ListenAddrs())
	cfg.Assemble.Enabled = j.Later != nil
	client, err := events.Connect(ctx, cfg, j.Log)
	if err != nil {
		return err
	}
	defer client.Close()
	publisher, err := publish.New(ctx, client)
	if err != nil {
		return err
	}
	first, err := publisher.PublishStream(ctx, publish.Stream{Items: j.Items, Refuse: j.Refuse})
	if err != nil || first.Pages == 0 {
		return err
	}
	var later publish.Result
	if j.Later != nil {
		later, err = publisher.PublishStream(ctx, publish.Stream{Items: j.Later, Refuse: j.Refuse})
		if err != nil {
			return err
		}
	}
	seen, err := j.process(ctx, cfg, first.Pages+later.Pages)
	if err != nil {
		return err
	}
	if err := j.report(ctx, client, first.Pages, seen); err != nil {
		return err
	}
	if j.Console == nil {
		return nil
	}
	if j.Library {
		if err := publishLibrary(ctx, client, publisher); err != nil {
			return err
		}
	}
	return j.serve(ctx, cfg)
}

// onEmbeddedBroker replaces the settings that are meant for the user's own cluster.
func onEmbeddedBroker(cfg config.Config, brokers []string) config.Config {
	defaults := config.Default()
	cfg.Brokers = brokers
	cfg.HTTP = "off"
	cfg.Database = defaults.Database
	cfg.TLS = defaults.TLS
	cfg.SASL = defaults.SASL
	cfg.OAuth = defaults.OAuth
	cfg.Registry = defaults.Registry
	cfg.Topics = defaults.Topics
	cfg.Topics.Partitions = 1 // so that pages are shown in the order given
	return cfg
}

// process runs the service until it has finished a number of pages, and the second version if there is one.
func (j Job) process(ctx context.Context, cfg config.Config, pages int) (seen tally, err error) {
	metrics := sdkmetric.NewManualReader()
	meters := sdkmetric.NewMeterProvider(sdkmetric.WithReader(metrics))
	running, stop := context.WithCancel(ctx)
	defer stop()
	group, running := errgroup.WithContext(running)
	group.Go(func() error {
		return service.Service{Config: cfg, Model: j.Model, Log: j.Log, Meters: meters}.Run(running)
	})
	for err == nil && running.Err() == nil && !j.isDone(seen, pages) {
		time.Sleep(20 * time.Millisecond)
		seen, err = count(ctx, metrics)
	}
	stop()
	return seen, errors.Join(err, group.Wait(), ctx.Err())
}

func (j Job) isDone(seen tally, pages int) bool {
	awaitsRevision := j.Later != nil && seen.revisions < 2 && seen.refused == 0
	return seen.finished >= pages && !awaitsRevision
}

// serve runs both tiers and the console.
func (j Job) serve(ctx context.Context, cfg config.Config) error {
	cfg.Assemble.Enabled = true
	cfg.Assemble.Quiet = 2 * time.Second // a file of pages may have no page_count
	_, err := fmt.Fprintf(j.Out, "\nThe console is at http://%s until you press Ctrl-C. To send it more:\n\n"+
		"  regstream publish --brokers %s --publisher NAME FILE\n", j.Console.Addr(), cfg.Brokers[0])
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return service.Service{Config: cfg, Model: j.Model, Log: j.Log}.Run(ctx) })
	group.Go(func() error { return console.Console{Config: cfg, Model: j.Model, Log: j.Log}.Serve(ctx, j.Console) })
	return group.Wait()
}

// report reads back what a subscriber would receive, and prints it.
func (j Job) report(ctx context.Context, client *events.Client, pages int, seen tally) error {
	names := client.Config.Topics
	r := &report{out: j.Out}
	r.printf("Published %s to %s on the embedded broker at %s.\nRead back from %s:\n",
		plural(pages, "page"), names.Pages, client.Config.Brokers[0], names.Snippets)
	lastPage := 0
	isSecondVersion := false
	err := readBack(ctx, client, names.Snippets, func(s *schemas.Snippet) {
		if j.Later != nil && s.PageNumber < lastPage {
			isSecondVersion = true
		}
		lastPage = s.PageNumber
		if !isSecondVersion {
			r.snippet(s)
		}
	})
	if err != nil {
		return err
	}
	err = readBack(ctx, client, names.DeadLetters, func(letter *schemas.DeadLetter) {
		j.Refuse("dead letter", errors.New(letter.Message))
	})
	if err != nil {
		return err
	}
	r.printf("\n%s on %s.\n", plural(r.snippets, "snippet"), plural(pages, "page"))
	if j.Later != nil {
		r.printf("\nPublished a second version. Read back from %s:\n\n", names.Changes)
		if err := j.reportChanges(ctx, client); err != nil {
			return err
		}
	}
	r.summary(j.Model.Info().Device, seen)
	return r.err
}

func (j Job) reportChanges(ctx context.Context, client *events.Client) error {
	var changes []*schemas.Change
	err := readBack(ctx, client, client.Config.Topics.Changes, func(c *schemas.Change) {
		if c.Revision > 1 {
			changes = append(changes, c)
		}
	})
	if err != nil {
		return err
	}
	return redline.Write(j.Out, changes, false)
}

// readBack visits the events that a topic holds.
func readBack[E schemas.Event](ctx context.Context, client *events.Client, topic string, visit func(E)) error {
	err := client.Scan(ctx, consumer.Scan{Topic: topic}, func(r consumer.Record) error {
		decoded, err := client.Decode(ctx, r.Value)
		if event, ok := decoded.(E); ok {
			visit(event)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("read %s: %w", topic, err)
	}
	return nil
}
