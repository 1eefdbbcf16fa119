// Package catalog shares writers' schemas: through a Confluent registry if one is configured, and otherwise through
// the compacted schemas topic.
package catalog

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"regstream/config"
	"regstream/internal/cluster"
	"regstream/schemas"
)

// Catalog finds and announces schemas. It is safe for concurrent use.
type Catalog struct {
	topic    topic
	registry *registry // nil if there is none
}

// New prepares a Catalog without connecting.
func New(cfg config.Config, log *slog.Logger) (c *Catalog, err error) {
	c = &Catalog{topic: topic{cfg, log}}
	if cfg.Registry.URL != "" {
		c.registry, err = newRegistry(cfg, log)
	}
	return c, err
}

// Announce gets the cluster ready for a writer: it makes sure of its topics and any others named, and makes its
// schemas, given by the topic that each is written to, known to readers. It returns the encoder whose framing leads
// back to them.
func (c *Catalog) Announce(ctx context.Context, byTopic map[string]*schemas.Schema, others ...string) (schemas.Encoder, error) {
	kafka, err := cluster.Connect(ctx, c.topic.config, c.topic.log)
	if err != nil {
		return schemas.Encoder{}, err
	}
	defer kafka.Close()
	topics := append(slices.Sorted(maps.Keys(byTopic)), others...)
	if c.registry == nil {
		topics = append(topics, c.topic.config.Topics.Schemas)
	}
	if err := kafka.EnsureTopics(ctx, topics...); err != nil {
		return schemas.Encoder{}, err
	}
	if c.registry == nil {
		return schemas.Encoder{}, c.topic.announce(ctx, byTopic)
	}
	ids, err := c.registry.announce(ctx, byTopic)
	return schemas.Encoder{RegistryIDs: ids}, err
}

// Lookup is a [schemas.Lookup].
func (c *Catalog) Lookup(ctx context.Context, ref schemas.Ref) (string, error) {
	switch {
	case !ref.Confluent:
		return c.topic.lookup(ctx, ref.Fingerprint)
	case c.registry == nil:
		return "", fmt.Errorf("%w: the value starts like Confluent's framing, but registry.url is not set", schemas.ErrUnknownSchema)
	}
	return c.registry.lookup(ctx, ref.RegistryID)
}
