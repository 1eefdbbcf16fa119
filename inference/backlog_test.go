package inference_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/testkit/fixture"
	"regstream/pipeline"
	"regstream/schemas"
)

// slowDevice computes nothing, and takes a fixed time over one batch at a time.
type slowDevice struct {
	busy            chan struct{}
	batches, tokens int
}

const perBatch = 10 * time.Millisecond

func (d *slowDevice) run(_ context.Context, batch []*inference.Window, _, _ int) error {
	time.Sleep(perBatch / 2) // filling the tensors
	d.busy <- struct{}{}
	defer func() { <-d.busy }()
	time.Sleep(perBatch)
	d.batches++
	for _, window := range batch {
		d.tokens += window.Len()
	}
	return nil
}

// backlog submits pages like real ones, which have about 50 lines. One in ten is nearly blank.
func backlog(t *testing.T, pages int) pipeline.Source {
	t.Helper()
	var lines []string
	for _, page := range fixture.Pages(t) {
		lines = slices.AppendSeq(lines, strings.Lines(page.Page.Text))
	}
	twice := slices.Repeat(lines, 2)
	rng := rand.New(rand.NewPCG(1, 0))
	return func(ctx context.Context, submit pipeline.Submit) error {
		for number := range pages {
			length := min(max(1, int(50+20*rng.NormFloat64())), len(lines))
			if rng.IntN(10) == 0 {
				length = 1 + rng.IntN(10)
			}
			text := strings.Join(twice[rng.IntN(len(lines)):][:length], "")
			page := &schemas.Page{DocumentID: "d", PageNumber: number + 1, Text: text}
			if err := submit(ctx, pipeline.Input{Page: page}); err != nil {
				return err
			}
		}
		return nil
	}
}

func TestUnderABacklogThePipelineKeepsADeviceBusyWithFullBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		device := &slowDevice{busy: make(chan struct{}, 1)}
		model := inference.OpenOnDevice(t, device.run)
		cfg := config.Default()
		cfg.Annotate = []string{"none"}
		discard := func(context.Context, []*pipeline.Output) error { return nil }

		start := time.Now()
		fixture.Must(t, pipeline.Pipeline{Config: cfg, Model: model}.Run(t.Context(), backlog(t, 2000), discard))

		fill := float64(device.tokens) / float64(device.batches*model.Info().BatchTokens)
		busy := float64(time.Duration(device.batches)*perBatch) / float64(time.Since(start))
		t.Logf("batches are %.3f full, and the device is busy for %.3f of the time", fill, busy)
		if fill < 0.9 || busy < 0.99 {
			t.Fail()
		}
	})
}
