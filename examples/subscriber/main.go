// Command subscriber prints each of regstream's snippets once. It uses only the schemas package, so it needs no cgo.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"time"

	"github.com/segmentio/kafka-go"

	"regstream/schemas"
)

func main() {
	broker := flag.String("broker", "127.0.0.1:9092", "a Kafka broker")
	topic := flag.String("topic", "regulation.snippets", "the topic of snippets")
	count := flag.Int("count", -1, "exit after this many snippets")
	flag.Parse()
	if err := subscribe(*broker, *topic, *count); err != nil {
		log.Fatal(err)
	}
}

func subscribe(broker, topic string, count int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	reader := kafka.NewReader(kafka.ReaderConfig{Brokers: []string{broker}, Topic: topic, GroupID: "go-example", MaxWait: time.Second})
	defer reader.Close()

	// Set Lookup to read a registry's framing, or the events of a newer release.
	var decoder schemas.Decoder
	// Delivery is at least once, and a duplicate has the same id. In your database, make id the primary key.
	seen := map[string]bool{}
	for len(seen) != count {
		message, err := reader.FetchMessage(ctx)
		if err != nil {
			return err
		}
		var snippet schemas.Snippet
		if err := decoder.DecodeInto(ctx, message.Value, &snippet); err != nil {
			return fmt.Errorf("partition %d offset %d: %w", message.Partition, message.Offset, err)
		}
		if !seen[snippet.ID] {
			seen[snippet.ID] = true
			fmt.Printf("%s %s %s %q\n", snippet.ID, snippet.Kind, snippet.Label, snippet.Text)
		}
		if err := reader.CommitMessages(ctx, message); err != nil { // only once the snippet is stored
			return err
		}
	}
	return nil
}
