package catalog

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/segmentio/kafka-go"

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
	err := consumer.Scan(ctx, t.config, t.config.Topics.Schemas, consumer.Stored, t.log, func(r consumer.Record) error {
		texts[string(r.Key)] = string(r.Value)
		return nil
	})
	if errors.Is(err, kafka.UnknownTopicOrPartition) {
		return texts, nil
	}
	return texts, err
}

func (t topic) lookup(ctx context.Context, fingerprint schemas.Fingerprint) (string, error) {
	texts, err := t.read(ctx)
	if err == nil && texts[fingerprint.String()] == "" {
		err = fmt.Errorf("%w: it is not in %s", schemas.ErrUnknownSchema, t.config.Topics.Schemas)
	}
	return texts[fingerprint.String()], err
}

func (t topic) announce(ctx context.Context, byTopic map[string]*schemas.Schema) error {
	ctx, cancel := cluster.WithPatience(ctx, t.config)
	defer cancel()
	known, err := t.read(ctx)
	if err != nil {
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
