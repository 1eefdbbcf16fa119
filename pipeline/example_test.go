package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"

	"regstream/config"
	"regstream/inference"
	"regstream/pipeline"
	"regstream/schemas"
)

// This embeds the pipeline in another program, with no Kafka.
func Example() {
	ctx, cfg := context.Background(), config.Default()
	model, err := inference.Open(ctx, cfg, slog.Default())
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()

	source := func(ctx context.Context, submit pipeline.Submit) error {
		text := "2 Records\n\n2.1 A bank must keep its records for five years."
		return submit(ctx, pipeline.Input{Page: &schemas.Page{DocumentID: "notice", PageNumber: 1, Text: text}})
	}
	sink := func(_ context.Context, outputs []*pipeline.Output) error {
		for _, out := range outputs {
			if out.Fault != nil {
				return out.Fault
			}
			for _, snippet := range out.Snippets() {
				fmt.Println(snippet.Kind, snippet.Text)
			}
		}
		return nil
	}
	if err := (pipeline.Pipeline{Config: cfg, Model: model}).Run(ctx, source, sink); err != nil {
		log.Print(err)
	}
	// Output: obligation 2.1 A bank must keep its records for five years.
}
