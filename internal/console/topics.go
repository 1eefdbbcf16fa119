package console

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/catalog"
	"regstream/internal/cluster"
	"regstream/internal/retry"
	"regstream/internal/risk"
	"regstream/producer"
	"regstream/schemas"
)

// So many documents are read at once, each of up to so many bytes of records.
const (
	loadsAtOnce = 2
	loadBytes   = 64 * config.MiB
	loadTimeout = time.Minute
)

// topics is the console's side of Kafka.
type topics struct {
	config  config.Config
	log     *slog.Logger
	decoder *schemas.Decoder
	index   *index
	loading chan struct{}
	risks   []risk.Risk // the service's register, if the console was told of it
}

func openTopics(cfg config.Config, log *slog.Logger) (*topics, error) {
	writers, err := catalog.New(cfg, log)
	if err != nil {
		return nil, err
	}
	return &topics{cfg, log, &schemas.Decoder{Lookup: writers.Lookup}, newIndex(mostDocuments, cfg.Assemble.Quiet), make(chan struct{}, loadsAtOnce), nil}, nil
}

func (t *topics) names() []string {
	names := t.config.Topics
	return []string{names.Documents, names.PageResults, names.Provisions, names.Changes, names.DeadLetters}
}

// follow indexes a topic from its start, once it exists, until ctx ends.
func (t *topics) follow(ctx context.Context, topic string) {
	for ; ctx.Err() == nil; retry.Sleep(ctx, time.Second) {
		err := consumer.Scan{Config: t.config, Log: t.log, Topic: topic, Range: consumer.All}.Run(ctx, func(r consumer.Record) error {
			event, err := t.decode(ctx, r)
			t.index.add(r, event, err)
			return ctx.Err()
		})
		t.log.Debug("not following a topic", "topic", topic, "error", err)
	}
}

// decode waits for a registry that is down. A tombstone has no event.
func (t *topics) decode(ctx context.Context, r consumer.Record) (event schemas.Event, err error) {
	if r.Value == nil {
		return nil, nil
	}
	err = retry.Do(ctx, t.log, "read a writer's schema", func() error {
		if event, err = t.decoder.Decode(ctx, r.Value); errors.As(err, new(*schemas.RecordError)) {
			return retry.Permanent(err)
		}
		return err
	})
	return event, err
}

// load is the reading of one document. Its connections are its own, since older ones may not know of a new topic.
type load struct {
	*topics
	cluster    *cluster.Cluster
	reader     *consumer.Reader
	id         string
	everywhere bool // the index is not to be trusted
	trimmed    bool // retention has been at the last partition read
	bytes      int
}

// load calls read, and again on whole partitions if that finds less than it should.
func (t *topics) load(ctx context.Context, id string, read func(context.Context, *load) (whole bool, err error)) error {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	select {
	case t.loading <- struct{}{}:
		defer func() { <-t.loading }()
	case <-ctx.Done():
		return refuse(http.StatusTooManyRequests, "the console is busy with other documents")
	}
	c, err := cluster.New(t.config, t.log)
	if err != nil {
		return err
	}
	defer c.Close()
	reader, err := consumer.NewReader(t.config, t.log)
	if err != nil {
		return err
	}
	defer reader.Close()
	l := &load{topics: t, cluster: c, reader: reader, id: id}
	whole, err := read(ctx, l)
	if err == nil && !whole {
		l.everywhere, l.bytes = true, 0
		_, err = read(ctx, l)
	}
	return err
}

// each gives keep the document's events in a topic, in order. What keep says that it holds counts against the limit.
func each[E schemas.Event](ctx context.Context, l *load, topic string, keep func(E) bool) error {
	partitions, err := l.cluster.Partitions(ctx, topic)
	if errors.Is(err, kafka.UnknownTopicOrPartition) {
		return nil
	} else if err != nil {
		return fmt.Errorf("read %s: %w", topic, err)
	}
	p := place{topic, producer.PartitionOf([]byte(l.id), partitions)}
	start, end, err := l.reader.Bounds(ctx, topic, p.partition)
	if err != nil {
		return err
	}
	where := l.index.where(l.id, p, end)
	if l.trimmed = start > 0; l.everywhere {
		where = runs{{start, end}}
	}
	for _, run := range where {
		err := l.reader.Read(ctx, topic, p.partition, max(run[0], start), min(run[1], end), func(r consumer.Record) error {
			key := string(r.Key)
			if topic == l.config.Topics.Provisions {
				key = key[:max(strings.LastIndexByte(key, '/'), 0)]
			}
			if key != l.id {
				return nil
			}
			decoded, err := l.decode(ctx, r)
			if event, ok := decoded.(E); ok && err == nil && keep(event) {
				l.bytes += len(r.Value)
			}
			if l.bytes > int(loadBytes) {
				return refuse(http.StatusRequestEntityTooLarge, "the document's events are over the console's limit of %s: use `regstream tail`", loadBytes)
			}
			return ctx.Err() // the index reports the records that can't be read
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// revision gives the latest, or nil.
func (l *load) revision(ctx context.Context) (latest *schemas.Document, err error) {
	err = each(ctx, l, l.config.Topics.Documents, func(d *schemas.Document) bool {
		if latest == nil || d.Revision >= latest.Revision {
			latest = d
		}
		return false
	})
	return latest, err
}
