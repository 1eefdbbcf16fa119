package status

import (
	"context"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/kafka/events"
	"regstream/schemas"
)

// Topics reads the service's topics. It is safe for concurrent use.
type Topics struct {
	client *events.Client
	names  config.Topics
}

// New asks nothing of Kafka yet.
func New(client *events.Client) *Topics {
	return &Topics{client: client, names: client.Config.Topics}
}

// home gives a document's partition.
func (t *Topics) home(ctx context.Context, id string) (int, error) {
	ctx, cancel := t.client.WithPatience(ctx)
	defer cancel()
	placement, err := t.client.Placement(ctx)
	return placement.Home(id), err
}

// eventOf gives a record's event, or nil if it is a tombstone or is not the document's.
func eventOf[E schemas.Event](ctx context.Context, t *Topics, id string, r consumer.Record) (E, error) {
	if t.client.DocumentID(r) != id {
		var none E
		return none, nil
	}
	return events.As[E](ctx, t.client, r)
}
