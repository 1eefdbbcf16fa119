// Package events is how regstream's commands use Kafka. It knows which topic, key and partition each event has, and
// where the schemas of writers are kept: in a Confluent registry if one is configured, and otherwise in the compacted
// schemas topic.
//
// A command makes one [Client], which holds its one pool of connections. The Client reads and decodes records, and
// [Client.Announce] gives a [Writer]. Nothing is asked of a topic until it is used, so a command needs ACLs only on the
// topics that it uses.
package events

import (
	"context"
	"log/slog"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/kafka/cluster"
	"regstream/producer"
	"regstream/schemas"
)

// Client is a command's connection to Kafka and to the schema registry. It is safe for concurrent use.
type Client struct {
	Config  config.Config
	Log     *slog.Logger
	Cluster *cluster.Cluster
	Reader  *consumer.Reader
	// Refusals, if set before the first write, holds the writes that the brokers refuse, which then keep trying.
	Refusals *producer.Refusals

	registry    *registry // nil if there is none
	schemaTopic *schemaTopic
	decoder     schemas.Decoder
	givesUp     bool // on a schema that can't be fetched
}

// New prepares a Client for a service, without connecting. It waits for a writer's schema as long as it takes.
func New(cfg config.Config, log *slog.Logger) (*Client, error) {
	pool, err := cluster.New(cfg, log)
	if err != nil {
		return nil, err
	}
	c := &Client{Config: cfg, Log: log, Cluster: pool, Reader: consumer.NewReaderOn(pool, log)}
	c.schemaTopic = newSchemaTopic(c)
	c.decoder.Lookup = c.Lookup
	if cfg.Registry.URL != "" {
		if c.registry, err = newRegistry(cfg, log); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Connect makes a Client for a command that someone is waiting for. It waits up to connect_timeout for a broker. The
// Client gives up on a writer's schema after as long, or at once for want of an ACL.
func Connect(ctx context.Context, cfg config.Config, log *slog.Logger) (*Client, error) {
	c, err := New(cfg, log)
	if err != nil {
		return nil, err
	}
	c.givesUp = true
	if err := c.Cluster.Await(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close drops the connections.
func (c *Client) Close() { c.Cluster.Close() }

// WithPatience limits a step that someone is waiting for to connect_timeout.
func (c *Client) WithPatience(ctx context.Context) (context.Context, context.CancelFunc) {
	return cluster.WithPatience(ctx, c.Config)
}

// Tier is a consumer group of the service, and the topic that it reads.
type Tier struct{ Group, Topic string }

// PageTier reads the pages.
func (c *Client) PageTier() Tier { return Tier{c.Config.Group, c.Config.Topics.Pages} }

// DocumentTier reads the page results.
func (c *Client) DocumentTier() Tier {
	return Tier{c.Config.Group + "-assemble", c.Config.Topics.PageResults}
}

// Member prepares a member of a tier's group.
func (c *Client) Member(tier Tier) *consumer.Group {
	cfg := c.Config
	cfg.Group = tier.Group
	return consumer.NewGroupOn(c.Cluster, cfg, tier.Topic, c.Log)
}

// Producer writes records as they are, with no encoding. It needs no closing.
func (c *Client) Producer() (*producer.Producer, error) {
	p, err := producer.NewOn(c.Cluster, c.Config, c.Log)
	if err != nil {
		return nil, err
	}
	p.Refusals = c.Refusals
	return p, nil
}
