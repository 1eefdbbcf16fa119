// Command subscriber prints each of regstream's snippets once. It needs no cgo.
//
// It reads with regstream's consumer package, which gives only committed records. Don't use kafka-go's own Reader if
// the service has delivery: exactly-once. Even with ReadCommitted, it gives aborted records and transaction markers.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"os"
	"os/signal"
	"sync"

	"regstream/config"
	"regstream/consumer"
	"regstream/schemas"
)

func main() {
	cfg := config.Default()
	cfg.Group = "go-example"
	flag.StringVar(&cfg.Brokers[0], "broker", cfg.Brokers[0], "a Kafka broker")
	flag.StringVar(&cfg.Topics.Snippets, "topic", cfg.Topics.Snippets, "the topic of snippets")
	flag.StringVar(&cfg.Topics.Schemas, "schemas", cfg.Topics.Schemas, "the topic of schemas")
	count := flag.Int("count", -1, "exit after this many snippets")
	flag.Parse()
	if err := subscribe(cfg, *count); err != nil {
		log.Fatal(err)
	}
}

func subscribe(cfg config.Config, count int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	warnings := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	group, err := consumer.NewGroup(cfg, cfg.Topics.Snippets, warnings)
	if err != nil {
		return err
	}

	// The decoder knows the schemas of this release and of earlier ones. Lookup finds those of later ones.
	decoder := schemas.Decoder{Lookup: lookupIn(cfg, warnings)}
	// A duplicate has the same id. One can come unless the service has delivery: exactly-once, and also if you stop
	// between storing a snippet and the commit. In your database, make id the primary key.
	seen := map[string]bool{}
	var mutex sync.Mutex // each partition has a goroutine
	return group.Run(ctx, func(ctx context.Context, record consumer.Record, done func(stored bool)) error {
		var snippet schemas.Snippet
		if err := decoder.DecodeInto(ctx, record.Value, &snippet); err != nil {
			return fmt.Errorf("partition %d offset %d: %w", record.Partition, record.Offset, err)
		}
		mutex.Lock()
		defer mutex.Unlock()
		if !seen[snippet.ID] && len(seen) != count {
			seen[snippet.ID] = true
			fmt.Printf("%s %s %s %q\n", snippet.ID, snippet.Kind, snippet.Label, snippet.Text)
		}
		done(seen[snippet.ID]) // only a snippet that is stored is committed
		if len(seen) == count {
			stop()
		}
		return nil
	})
}
