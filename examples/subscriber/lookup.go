package main

import (
	"context"
	"fmt"
	"log/slog"

	"regstream/config"
	"regstream/consumer"
	"regstream/schemas"
)

// lookupIn finds a newer release's schemas in the topic where regstream keeps them. The decoder asks once for each.
func lookupIn(cfg config.Config, log *slog.Logger) schemas.Lookup {
	return func(ctx context.Context, ref schemas.Ref) (string, error) {
		if ref.Confluent {
			return "", fmt.Errorf("%w: it is in a registry, which this example doesn't read", schemas.ErrUnknownSchema)
		}
		text := ""
		scan := consumer.Scan{Config: cfg, Log: log, Topic: cfg.Topics.Schemas, Range: consumer.Stored}
		err := scan.Run(ctx, func(record consumer.Record) error {
			if string(record.Key) == ref.Fingerprint.String() {
				text = string(record.Value)
			}
			return nil
		})
		if err == nil && text == "" {
			return "", fmt.Errorf("%w: it is not in %s", schemas.ErrUnknownSchema, cfg.Topics.Schemas)
		}
		return text, err
	}
}
