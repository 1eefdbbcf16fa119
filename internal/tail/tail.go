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

	scan := consumer.Scan{Config: j.Config, Log: j.Log, Topic: j.Topic, Range: consumer.New, Idle: j.Idle}
	waited, err := j.await(ctx, c)
	if err != nil {
		return err
	}
	if j.FromBeginning || waited { // all that a new topic has is new
		scan.Range = consumer.All
	}
	err = scan.Run(ctx, func(r consumer.Record) error {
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
	if ctx.Err() == nil {
		return err
	}
	return nil
}

// await waits for the topic to exist, for Idle at most, and reports whether it had to.
func (j Job) await(ctx context.Context, c *cluster.Cluster) (waited bool, err error) {
	for start := time.Now(); ; waited = true {
		if _, err := c.Partitions(ctx, j.Topic); !errors.Is(err, kafka.UnknownTopicOrPartition) {
			return waited, err
		}
		if j.Idle > 0 && time.Since(start) > j.Idle {
			return waited, fmt.Errorf("topic %s does not exist", j.Topic)
		}
		if !waited {
			j.Log.Info("waiting for the topic to be created", "topic", j.Topic)
		}
		c.Close() // to forget its metadata
		retry.Sleep(ctx, 250*time.Millisecond)
	}
}
