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
	"regstream/internal/catalog"
	"regstream/internal/cluster"
	"regstream/internal/document"
	"regstream/producer"
	"regstream/schemas"
)

// Assembler is one member of the document tier's group.
type Assembler struct {
	config  config.Config
	log     *slog.Logger
	judge   document.Judge
	tracer  trace.Tracer
	metrics *metrics
	group   *consumer.Group

	encoder schemas.Encoder
	decoder *schemas.Decoder
	reader  *consumer.Reader
	writer  *producer.Producer

	building chan struct{} // bounds the documents that are in memory at once
	progress sync.Map      // by partition: when a restore or a revision last got on
	kept     sync.Map      // by partition: the ledger that its last owner here left
}

// New prepares a member. It connects in Run.
func New(cfg config.Config, judge document.Judge, log *slog.Logger, meters metric.MeterProvider) (a *Assembler, err error) {
	cfg.Group += "-assemble"
	a = &Assembler{config: cfg, log: log, judge: judge, tracer: otel.Tracer("regstream/assemble"), building: make(chan struct{}, 2)}
	if a.metrics, err = newMetrics(meters.Meter("regstream/assemble")); err != nil {
		return nil, err
	}
	a.group, err = consumer.NewGroup(cfg, cfg.Topics.PageResults, log)
	return a, err
}

// Run works until ctx ends, and then drains.
func (a *Assembler) Run(ctx context.Context) error {
	if err := a.connect(ctx); err != nil {
		if ctx.Err() != nil {
			return nil
		}
		return err
	}
	defer a.reader.Close()
	defer a.writer.Close()
	return a.group.RunOwners(ctx, func(ctx context.Context, partition int) (consumer.Handler, func() error) {
		o := a.newOwner(partition)
		return o.handle, func() error { return o.run(ctx) }
	})
}

func (a *Assembler) connect(ctx context.Context) error {
	cfg, topics := a.config, a.config.Topics
	c, err := cluster.Connect(ctx, cfg, a.log)
	if err != nil {
		return err
	}
	defer c.Close()
	if err := c.EnsureTopics(ctx, topics.PageResults); err != nil {
		return err
	} else if cfg.Topics.Partitions, err = c.Partitions(ctx, topics.PageResults); err != nil {
		return err
	}
	writers, err := catalog.New(cfg, a.log)
	if err != nil {
		return err
	}
	a.decoder = &schemas.Decoder{Lookup: writers.Lookup}
	a.encoder, err = writers.Announce(ctx, map[string]*schemas.Schema{
		topics.Provisions: new(schemas.Provision).Schema(), topics.Changes: new(schemas.Change).Schema(),
		topics.Documents: new(schemas.Document).Schema(), topics.DeadLetters: new(schemas.DeadLetter).Schema(),
	}, topics.State)
	if err != nil {
		return err
	}
	c.Close() // to forget that the topics were missing
	for _, topic := range []string{topics.State, topics.Provisions, topics.Documents} {
		if err := c.EnsureTopics(ctx, topic); err != nil {
			return err
		} else if n, err := c.Partitions(ctx, topic); err != nil {
			return err
		} else if n != cfg.Topics.Partitions {
			return fmt.Errorf("%s has %d partitions, and must have as many as %s, which has %d", topic, n, topics.PageResults, cfg.Topics.Partitions)
		}
	}
	if a.reader, err = consumer.NewReader(cfg, a.log); err != nil {
		return err
	}
	a.writer, err = producer.New(cfg, a.log)
	return err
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
