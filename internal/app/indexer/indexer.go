// Package indexer is `regstream index`: it keeps the index from the topics, and serves /v1 from it. openapi.yaml
// describes that.
package indexer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"go.opentelemetry.io/otel/metric"

	"regstream/config"
	"regstream/internal/app/search"
	"regstream/internal/httpserve"
	"regstream/internal/index"
	"regstream/internal/kafka/events"
)

// Service needs all its fields but Idle and Risks.
type Service struct {
	Config  config.Config
	Log     *slog.Logger
	Meters  metric.MeterProvider
	Metrics http.Handler
	// Idle, if positive, makes Run return once there has been nothing to read for that long.
	Idle time.Duration
	// Risks has the descriptions of the register's risks, by id.
	Risks map[string]string
}

// Run follows the topics and serves until ctx ends. It serves while Kafka is away too.
func (s Service) Run(ctx context.Context) error {
	listener, err := listen(s.Config.Index)
	if err != nil {
		return err
	}
	if listener != nil {
		defer listener.Close()
	}
	client, err := events.New(s.Config, s.Log)
	if err != nil {
		return err
	}
	defer client.Close()
	x, err := index.Open(ctx, search.Database(s.Config))
	if err != nil {
		return err
	}
	defer x.Close()
	encoder := search.NewEncoder(s.Config)
	defer encoder.Close()
	x.Encoder = encoder
	follower := index.NewFollower(x, client)
	follower.Idle = s.Idle
	if listener != nil {
		a, err := newAPI(s, x, follower)
		if err != nil {
			return err
		}
		defer a.waitForQueries()
		server := &http.Server{Handler: a.routes(), WriteTimeout: 10*time.Minute + a.comparisonTime()}
		stop := httpserve.Serve(listener, server, s.Config.DrainTimeout, s.Log)
		defer stop()
		s.Log.Info("serving the search API", "address", listener.Addr().String())
	}
	s.Log.Info("keeping the index", "database", config.Database(search.Database(s.Config)))
	if err := follower.Run(ctx); err != nil || s.Idle == 0 {
		return err
	}
	return s.report(ctx, x, follower.Health())
}

// listen gives nil if there is to be no server.
func listen(cfg config.Index) (net.Listener, error) {
	if cfg.Listen == "off" {
		return nil, nil
	}
	address, err := httpserve.Address("index", cfg.Listen, string(cfg.Token))
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address.String())
	if err != nil {
		return nil, fmt.Errorf("index.listen: %w", err)
	}
	return listener, nil
}

// report tells what a run that has read everything could not put in the index.
func (s Service) report(ctx context.Context, x *index.Index, health index.Health) error {
	if len(health.Missing) > 0 {
		s.Log.Warn("these topics do not exist, so the service may never have run here", "topics", health.Missing)
	}
	waiting, waitingErr := x.Waiting(ctx)
	if len(waiting) > 0 {
		s.Log.Warn("these documents have a revision that is not whole, and is left out", "document_ids", waiting)
	}
	count, err := x.CountDocuments(ctx)
	s.Log.Info("the index has read all that the topics hold", "documents", count)
	return errors.Join(waitingErr, err)
}
