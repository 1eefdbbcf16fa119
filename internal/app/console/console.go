// Package console is `regstream console`: a web page of the documents, their changes and the service's pace.
//
// It keeps an index up to date from the topics, and answers from that. Only a document's pages are read from Kafka when
// someone asks for them. It writes nothing to Kafka.
package console

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"regstream/config"
	"regstream/internal/app/search"
	"regstream/internal/httpserve"
	"regstream/internal/index"
	"regstream/internal/kafka/events"
	"regstream/internal/page"
	"regstream/internal/page/risk"
)

// Listen opens the console's address.
func Listen(cfg config.Console) (net.Listener, error) {
	address, err := httpserve.Address("console", cfg.Listen, string(cfg.Token))
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address.String())
	if err != nil {
		return nil, fmt.Errorf("console.listen: %w", err)
	}
	return listener, nil
}

// ForTrials gives the settings with which to open a Console's model: with no register of the user's, it has the sample.
func ForTrials(cfg config.Config) config.Config {
	cfg.Risk.Register = cmp.Or(cfg.Risk.Register, risk.Sample)
	return cfg
}

// Console needs all its fields. The model is for files that people try.
type Console struct {
	Config config.Config
	Model  *page.Models
	Log    *slog.Logger
}

// server answers from the index and from Kafka.
type server struct {
	index    *index.Index
	follower *index.Follower
	client   *events.Client
	tiers    *tiers
	model    *page.Models
	risks    []risk.Risk   // the service's register, if the console was told of it
	turns    chan struct{} // limits the documents, searches and downloads that are in hand
}

// Serve serves until ctx ends. It does so while Kafka is away too, and says that on the page.
func (c Console) Serve(ctx context.Context, listener net.Listener) error {
	tried := newTrials(c)
	var err error
	tried.risks, err = risk.ReadRegister(tried.Config.Risk.Register, slog.New(slog.DiscardHandler))
	if err != nil {
		return fmt.Errorf("risk.register: %w", err)
	}
	client, err := events.New(c.Config, c.Log)
	if err != nil {
		return err
	}
	defer client.Close()
	x, closeIndex, err := c.openIndex(ctx)
	if err != nil && ctx.Err() != nil {
		return nil // it was told to stop
	}
	if err != nil {
		return err
	}
	defer closeIndex()
	encoder := search.NewEncoder(c.Config)
	defer encoder.Close()
	x.Encoder = encoder
	s := &server{
		index:    x,
		follower: index.NewFollower(x, client),
		client:   client,
		tiers:    &tiers{client: client},
		model:    c.Model,
		turns:    make(chan struct{}, turnsAtOnce),
	}
	if c.Config.Risk.Register != "" { // the sample's words would be wrong for another register's ids
		s.risks = tried.risks
	}
	defer s.awaitTurns()

	site := &http.Server{
		Handler:      routes(newGuard(c.Config.Console), s, tried),
		ReadTimeout:  trialWait + 5*time.Minute,
		WriteTimeout: 20 * time.Minute,
	}
	stop := httpserve.Serve(listener, site, time.Second, c.Log)
	defer stop()
	c.Log.Info("serving the console", "url", "http://"+listener.Addr().String())
	watchers, ctx := errgroup.WithContext(ctx)
	watchers.Go(func() error { return s.follower.Run(ctx) })
	watchers.Go(func() error {
		s.tiers.watch(ctx)
		return nil
	})
	return watchers.Wait()
}

// openIndex opens the configured database, or else a temporary one that closing removes.
func (c Console) openIndex(ctx context.Context) (x *index.Index, closeIndex func(), err error) {
	database := string(c.Config.Database)
	remove := func() {}
	if database == "" {
		folder, err := os.MkdirTemp("", "regstream-console-")
		if err != nil {
			return nil, nil, fmt.Errorf("make a temporary index (or set --database): %w", err)
		}
		database = filepath.Join(folder, "index.db")
		remove = func() { _ = os.RemoveAll(folder) }
	}
	x, err = index.Open(ctx, database)
	if err != nil {
		remove()
		return nil, nil, err
	}
	return x, func() {
		_ = x.Close()
		remove()
	}, nil
}
