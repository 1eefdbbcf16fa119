package assemble

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/document/provision"
	"regstream/internal/kafka/events"
	"regstream/producer"
	"regstream/schemas"
)

// Assembler is one member of the document tier's group.
type Assembler struct {
	config  config.Config
	log     *slog.Logger
	judge   provision.Judge
	tracer  trace.Tracer
	metrics *metrics
	group   *consumer.Group

	client    *events.Client
	reader    *consumer.Reader
	announced *events.Writer // outside any transaction. Each owner has its own.

	placement events.Placement

	stepSlots chan struct{} // bounds the documents that are in memory at once
	progress  sync.Map      // by partition: when a restore or a revision last got on
	released  sync.Map      // by partition: the *releasedState of its last owner here
}

// New prepares a member. It connects in Run.
func New(client *events.Client, judge provision.Judge, meters metric.MeterProvider) (*Assembler, error) {
	metrics, err := newMetrics(meters.Meter("regstream/assemble"))
	if err != nil {
		return nil, err
	}
	tier := client.DocumentTier()
	cfg := client.Config
	cfg.Group = tier.Group
	return &Assembler{
		config:    cfg,
		log:       client.Log,
		judge:     judge,
		tracer:    otel.Tracer("regstream/assemble"),
		metrics:   metrics,
		group:     client.Member(tier),
		client:    client,
		reader:    client.Reader,
		stepSlots: make(chan struct{}, 2),
	}, nil
}

// Run works until ctx ends, and then drains.
func (a *Assembler) Run(ctx context.Context) error {
	a.released.Clear() // the topics may have been made anew since an earlier run
	if err := a.connect(ctx); err != nil {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // It was stopped while it connected.
		}
		return err
	}
	a.announced.Serve(a.group)
	return a.group.RunOwners(ctx, func(ctx context.Context, partition int) (consumer.Handler, func() error) {
		o := a.newOwner(partition, consumer.TransactionOf(ctx))
		return o.handle, func() error { return o.run(ctx) }
	})
}

func (a *Assembler) connect(ctx context.Context) error {
	topics := a.config.Topics
	c := a.client.Cluster
	if err := c.Await(ctx); err != nil {
		return err
	}
	if err := c.EnsureTopics(ctx, topics.PageResults); err != nil {
		return err
	}
	partitions, err := c.PartitionsNow(ctx, topics.PageResults)
	if err != nil {
		return err
	}
	a.announced, err = a.client.Announce(ctx, events.Announcement{
		Writes: []schemas.Event{
			new(schemas.Clause), new(schemas.Provision), new(schemas.Change), new(schemas.Document),
			new(schemas.DeadLetter),
		},
		OtherTopics: []string{topics.State},
		Partitions:  partitions,
	})
	if err != nil {
		return err
	}
	return a.placeDocuments(ctx)
}

// placeDocuments finds how many partitions the documents are placed among, and on the first start fixes that.
func (a *Assembler) placeDocuments(ctx context.Context) (err error) {
	topics := a.config.Topics
	needed := []string{topics.PageResults, topics.State, topics.Clauses, topics.Provisions, topics.Documents}
	a.placement, err = a.client.Placement(ctx)
	if err != nil {
		return err
	}
	least := a.placement.Partitions
	for _, topic := range needed {
		n, err := a.client.Cluster.PartitionsNow(ctx, topic)
		if err != nil {
			return err
		}
		if n < least {
			return fmt.Errorf("%s has %d partitions, and documents are placed among %d: "+
				"add some with `kafka-topics.sh --alter --topic %[1]s --partitions %[3]d`", topic, n, least)
		}
	}
	if a.placement.Fixed {
		return nil
	}
	return a.announced.WriteAll(ctx, producer.Message{
		Topic:     topics.State,
		Partition: new(least - 1),
		Key:       recordKey{kind: kindPlacement}.encode(),
		Value:     mustJSON(least),
	})
}

// Status is the group's. A partition that is being restored commits nothing, but is not stalled.
func (a *Assembler) Status() consumer.Status {
	status := a.group.Status()
	for i, p := range status.Partitions {
		if at, ok := a.progress.Load(p.Partition); ok && at.(time.Time).After(p.Progress) {
			status.Partitions[i].Progress = at.(time.Time)
		}
	}
	return status
}
