package catalog

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/cluster"
	"regstream/producer"
	"regstream/schemas"
)

// topic holds each writer's schema under its fingerprint in hexadecimal.
type topic struct {
	config config.Config
	log    *slog.Logger
}

func (t topic) read(ctx context.Context) (map[string]string, error) {
	texts := map[string]string{}
	err := consumer.Scan{Config: t.config, Log: t.log, Topic: t.config.Topics.Schemas}.Run(ctx, func(r consumer.Record) error {
		texts[string(r.Key)] = string(r.Value)
		return nil
	})
	return texts, err
}

func (t topic) lookup(ctx context.Context, fingerprint schemas.Fingerprint) (string, error) {
	texts, err := t.read(ctx)
	// With no registry the topic must exist, so its absence is a fault of the cluster and not of the record.
	if errors.Is(err, consumer.ErrNoTopic) && t.config.Registry.URL != "" {
		err = nil
	}
	if err == nil && texts[fingerprint.String()] == "" {
		err = fmt.Errorf("%w: it is not in %s", schemas.ErrUnknownSchema, t.config.Topics.Schemas)
	}
	return texts[fingerprint.String()], err
}

func (t topic) announce(ctx context.Context, byTopic map[string]*schemas.Schema) error {
	ctx, cancel := cluster.WithPatience(ctx, t.config)
	defer cancel()
	known, err := t.read(ctx)
	if err != nil && !errors.Is(err, consumer.ErrNoTopic) { // a broker may not have heard of a new topic yet
		return err
	}
	var messages []producer.Message
	for _, schema := range byTopic {
		if key := schema.Fingerprint().String(); known[key] != schema.Text() {
			messages = append(messages, producer.Message{Topic: t.config.Topics.Schemas, Key: []byte(key), Value: []byte(schema.Text())})
		}
	}
	writer, err := producer.New(t.config, t.log)
	if err != nil {
		return err
	}
	defer writer.Close()
	return writer.Write(ctx, messages)
}
