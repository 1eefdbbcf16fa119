package events

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"regstream/internal/kafka/cluster"
	"regstream/schemas"
)

// Announcement is what a tier needs of the cluster.
type Announcement struct {
	Writes      []schemas.Event // an empty event of each type that it writes
	OtherTopics []string        // that it uses too
	Partitions  int             // of the topics that are created; 0 for topics.partitions
}

// Announce gets the cluster ready for a tier. It waits up to connect_timeout for a broker, creates the topics that are
// missing, refuses those whose settings would lose state, and makes the tier's schemas known to readers.
func (c *Client) Announce(ctx context.Context, a Announcement) (*Writer, error) {
	names := c.Config.Topics
	byTopic := map[string]*schemas.Schema{}
	for _, event := range a.Writes {
		byTopic[c.topicOf(event)] = event.Schema()
	}
	topics := append(slices.Sorted(maps.Keys(byTopic)), a.OtherTopics...)
	if c.registry == nil {
		topics = append(topics, names.Schemas)
	}
	if err := c.Cluster.Await(ctx); err != nil {
		return nil, err
	}
	if err := c.Cluster.EnsureTopicsOf(ctx, cmp.Or(a.Partitions, names.Partitions), topics...); err != nil {
		return nil, err
	}
	if err := c.Cluster.CheckTopics(ctx, topics...); err != nil {
		return nil, err
	}
	if c.registry != nil {
		return c.registeredWriter(ctx, byTopic)
	}
	own := slices.Collect(maps.Values(byTopic))
	if slices.Contains(a.OtherTopics, names.Pages) { // for the publishers that may not store it
		own = append(own, new(schemas.Page).Schema())
	}
	if err := c.storeSchemas(ctx, own...); err != nil {
		return nil, err
	}
	return c.newWriter(schemas.Encoder{})
}

// AnnouncePublisher is Announce for a writer of pages, which needs no ACL but Write on their topic. The service knows
// the page schema of its own release and of earlier ones, and makes any other page a dead letter that can be redriven.
func (c *Client) AnnouncePublisher(ctx context.Context) (*Writer, error) {
	names := c.Config.Topics
	page := new(schemas.Page).Schema()
	if err := c.Cluster.EnsureTopics(ctx, names.Pages); err != nil {
		return nil, err
	}
	if c.registry != nil {
		return c.registeredWriter(ctx, map[string]*schemas.Schema{names.Pages: page})
	}
	err := c.Cluster.EnsureTopics(ctx, names.Schemas)
	if err == nil {
		err = c.storeSchemas(ctx, page)
	}
	switch {
	case cluster.IsDenied(err):
		c.Log.Debug("leaving it to the service to store the page schema", "cause", err)
	case err != nil:
		return nil, err
	}
	return c.newWriter(schemas.Encoder{})
}

func (c *Client) registeredWriter(ctx context.Context, byTopic map[string]*schemas.Schema) (*Writer, error) {
	ids, err := c.registry.announce(ctx, byTopic)
	if err != nil {
		return nil, err
	}
	return c.newWriter(schemas.Encoder{RegistryIDs: ids})
}

func (c *Client) newWriter(encoder schemas.Encoder) (*Writer, error) {
	p, err := c.Producer()
	if err != nil {
		return nil, err
	}
	return &Writer{client: c, encoder: encoder, producer: p}, nil
}
