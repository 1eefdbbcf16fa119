// Package tail is `regstream tail`: a topic's events as JSON Lines.
package tail

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"time"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/kafka/events"
	"regstream/internal/retry"
	"regstream/schemas"
)

// Printer prints one topic.
type Printer struct {
	Config        config.Config
	Log           *slog.Logger
	Topic         string
	FromBeginning bool
	Idle          time.Duration // 0 for no limit
	Out           io.Writer
	Refuse        func(place string, err error) // is told of each record that is no event
}

// Run prints events until ctx ends or the topic has been idle. It waits for a topic that does not exist yet.
func (p Printer) Run(ctx context.Context) error {
	client, err := events.Connect(ctx, p.Config, p.Log)
	if err != nil {
		return err
	}
	defer client.Close()
	waited, err := p.awaitTopic(ctx, client)
	if err != nil {
		return err
	}
	scan := consumer.Scan{Topic: p.Topic, Range: consumer.New, Idle: p.Idle}
	if p.FromBeginning || waited { // all that a new topic has is new
		scan.Range = consumer.All
	}
	encoder := json.NewEncoder(p.Out)
	encoder.SetEscapeHTML(false)
	err = client.Scan(ctx, scan, func(r consumer.Record) error {
		if r.Value == nil {
			return nil
		}
		if json.Valid(r.Value) {
			return encoder.Encode(json.RawMessage(r.Value))
		}
		event, err := client.Decode(ctx, schemas.Framed(r.Value, r.Headers))
		if events.IsBadRecord(err) {
			p.Refuse(events.Where(r), err)
			return nil
		}
		if err != nil {
			return err
		}
		return encoder.Encode(event)
	})
	if ctx.Err() == nil {
		return err
	}
	return nil
}

// awaitTopic waits for the topic to exist, for Idle at most, and reports whether it had to.
func (p Printer) awaitTopic(ctx context.Context, client *events.Client) (waited bool, err error) {
	start := time.Now()
	for {
		partitions, err := client.Partitions(ctx, p.Topic)
		if err != nil || partitions > 0 {
			return waited, err
		}
		if p.Idle > 0 && time.Since(start) > p.Idle {
			return waited, fmt.Errorf("topic %s does not exist", p.Topic)
		}
		if !waited {
			p.Log.Info("waiting for the topic to be created", "topic", p.Topic)
		}
		waited = true
		retry.Sleep(ctx, 250*time.Millisecond)
	}
}
