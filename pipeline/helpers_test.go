package pipeline_test

import (
	"context"
	"log/slog"
	"testing"

	"regstream/config"
	"regstream/internal/page"
	"regstream/internal/testkit/fixture"
	"regstream/pipeline"
	"regstream/schemas"
)

// open makes a pipeline around the real model.
func open(t *testing.T, change func(*config.Config)) pipeline.Pipeline {
	t.Helper()
	cfg := config.Default()
	cfg.Device = "cpu"
	if change != nil {
		change(&cfg)
	}
	model, err := page.Open(t.Context(), cfg, slog.New(slog.DiscardHandler))
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, model.Close()) })
	return pipeline.Pipeline{Config: cfg, Model: model, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
}

func from(inputs ...pipeline.Input) pipeline.Source {
	return func(ctx context.Context, submit pipeline.Submit) error {
		for _, input := range inputs {
			if err := submit(ctx, input); err != nil {
				return err
			}
		}
		return nil
	}
}

func into(all *[]*pipeline.Output) pipeline.Sink {
	return func(_ context.Context, outputs []*pipeline.Output) error {
		*all = append(*all, outputs...)
		return nil
	}
}

func process(t *testing.T, p pipeline.Pipeline, inputs ...pipeline.Input) []*pipeline.Output {
	t.Helper()
	var outputs []*pipeline.Output
	fixture.Must(t, p.Run(t.Context(), from(inputs...), into(&outputs)))
	if len(outputs) != len(inputs) {
		t.Fatalf("%d outputs for %d inputs", len(outputs), len(inputs))
	}
	return outputs
}

func texts(all ...string) []pipeline.Input {
	var inputs []pipeline.Input
	for i, text := range all {
		inputs = append(inputs, pipeline.Input{Page: &schemas.Page{DocumentID: "d", PageNumber: i + 1, Text: text}})
	}
	return inputs
}

func records(pages []fixture.Labelled) []pipeline.Input {
	var inputs []pipeline.Input
	for _, page := range pages {
		inputs = append(inputs, pipeline.Input{Value: page.JSON})
	}
	return inputs
}

const duty = "1. A bank must report every suspicious transaction to the Authority within three days."
