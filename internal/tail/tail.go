// Package tail is `regstream tail`: a topic's events as JSON Lines.
package tail

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/segmentio/kafka-go"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/catalog"
	"regstream/internal/cluster"
	"regstream/internal/retry"
	"regstream/schemas"
)

// Job is one run of the command.
type Job struct {
	Config        config.Config
	Log           *slog.Logger
	Topic         string
	FromBeginning bool
	Idle          time.Duration // 0 for no limit
	Out           io.Writer
	Refuse        func(place string, err error) // is told of each record that is no event
}

// Run prints events until ctx ends or the topic has been idle. It waits for a topic that does not exist yet.
func (j Job) Run(ctx context.Context) error {
	c, err := cluster.Connect(ctx, j.Config, j.Log)
	if err != nil {
		return err
	}
	defer c.Close()
	writers, err := catalog.New(j.Config, j.Log)
	if err != nil {
		return err
	}
	decoder, encoder := &schemas.Decoder{Lookup: writers.Lookup}, json.NewEncoder(j.Out)
	encoder.SetEscapeHTML(false)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	idle := time.AfterFunc(time.Hour, stop)
	rest := func() {
		if idle.Stop(); j.Idle > 0 {
			idle.Reset(j.Idle)
		}
	}
	defer idle.Stop()
	rest()
	return j.follow(ctx, c, func(r consumer.Record) error {
		idle.Stop() // a slow reader of our output is not an idle topic
		defer rest()
		if r.Value == nil {
			return nil
		}
		if json.Valid(r.Value) {
			return encoder.Encode(json.RawMessage(r.Value))
		}
		event, err := decoder.Decode(ctx, r.Value)
		if _, bad := errors.AsType[*schemas.RecordError](err); bad {
			j.Refuse(fmt.Sprintf("%s partition %d offset %d", r.Topic, r.Partition, r.Offset), err)
			return nil
		} else if err != nil {
			return err
		}
		return encoder.Encode(event)
	})
}

func (j Job) follow(ctx context.Context, c *cluster.Cluster, visit func(consumer.Record) error) error {
	what := consumer.New
	if j.FromBeginning {
		what = consumer.All
	}
	if err := j.await(ctx, c, &what); err != nil {
		return err
	}
	if err := consumer.Scan(ctx, j.Config, j.Topic, what, j.Log, visit); ctx.Err() == nil {
		return err
	}
	return nil
}

// await waits for the topic to exist. All that a topic gets after that is new, so it widens the range.
func (j Job) await(ctx context.Context, c *cluster.Cluster, what *consumer.Range) error {
	for first := true; ctx.Err() == nil; first = false {
		_, err := c.Partitions(context.WithoutCancel(ctx), j.Topic)
		if !errors.Is(err, kafka.UnknownTopicOrPartition) {
			return err
		}
		if first {
			j.Log.Info("waiting for the topic to be created", "topic", j.Topic)
		}
		*what = consumer.All
		c.Close() // to forget its metadata
		retry.Sleep(ctx, 250*time.Millisecond)
	}
	return fmt.Errorf("topic %s does not exist", j.Topic)
}
