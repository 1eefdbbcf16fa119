package service

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"regstream/internal/kafka/cluster"
	"regstream/internal/retry"
)

const watchInterval = time.Second

var errTopicsGone = errors.New("topics are gone, with their records")

// supervise runs the tiers. If a topic disappears, as all do when a memory-only broker restarts, it stops them and runs
// them again, so that they create and check their topics, store their schemas and read their state anew.
func (s Service) supervise(ctx context.Context, c *cluster.Cluster, tiers []tier) error {
	for {
		err := s.runTiers(ctx, c, tiers)
		if !errors.Is(err, errTopicsGone) {
			return err
		}
		if !s.awaitCluster(ctx, c) {
			return nil
		}
	}
}

func (s Service) runTiers(ctx context.Context, c *cluster.Cluster, tiers []tier) error {
	running, ctx := errgroup.WithContext(ctx)
	for _, t := range tiers {
		running.Go(func() error { return t.run(ctx) })
	}
	running.Go(func() error { return s.watchTopics(ctx, c) })
	return running.Wait()
}

// watchTopics returns an error if a topic disappears, and nil when ctx ends.
func (s Service) watchTopics(ctx context.Context, c *cluster.Cluster) error {
	created := false // until then, a topic that is missing may be one that the tiers are about to create
	deadline := time.Now().Add(s.Config.ConnectTimeout)
	for ; ctx.Err() == nil; retry.Sleep(ctx, watchInterval) {
		missing, err := c.Missing(ctx, s.topics()...)
		switch {
		case err != nil: // the tiers report an outage
			deadline = time.Now().Add(s.Config.ConnectTimeout)
		case len(missing) == 0:
			created = true
		case created || time.Now().After(deadline):
			s.Log.Error("topics are gone, with their records; starting again", "topics", missing)
			return errTopicsGone
		}
	}
	return nil
}

// awaitCluster waits until the tiers can start, which they would give up on after connect_timeout. It returns false if
// ctx ends first.
func (s Service) awaitCluster(ctx context.Context, c *cluster.Cluster) bool {
	err := retry.Do(ctx, s.Log, "start again", func() error {
		c.Refresh() // to forget what existed before
		missing, err := c.Missing(ctx, s.topics()...)
		if len(missing) > 0 && !s.Config.Topics.Create {
			return fmt.Errorf("topics.create is off, and these topics are missing: %s", strings.Join(missing, ", "))
		}
		return err
	})
	return err == nil
}

// topics lists those that the tiers need.
func (s Service) topics() []string {
	names := s.Config.Topics
	topics := []string{names.PageResults, names.DeadLetters}
	if s.Config.Registry.URL == "" {
		topics = append(topics, names.Schemas)
	}
	if !s.OnlyDocuments {
		topics = append(topics, names.Pages, names.Snippets)
	}
	if s.OnlyDocuments || s.Config.Assemble.Enabled {
		topics = append(topics, names.State, names.Clauses, names.Provisions, names.Changes, names.Documents)
	}
	return topics
}
