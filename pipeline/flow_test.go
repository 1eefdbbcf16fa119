package pipeline_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/pipeline"
)

func TestEachPartitionKeepsItsOrderWithoutHoldingUpOthers(t *testing.T) {
	p := open(t, func(c *config.Config) { c.Workers = 4 })
	release := make(chan struct{})
	p.Model = &troubled{Model: p.Model, tokenize: func(text string) {
		if text == "slow" {
			<-release
		}
	}}
	inputs := texts("slow", duty, "", duty, duty)
	inputs[2] = pipeline.Input{Value: []byte("garbage")}
	for i := range inputs {
		inputs[i].Topic, inputs[i].Offset = "t", int64(i)
	}
	inputs[4].Partition, inputs[4].Done = 1, func(bool) { close(release) }

	var offsets []int64
	for _, out := range process(t, p, inputs...) {
		offsets = append(offsets, out.Offset)
	}
	if !slices.Equal(offsets, []int64{4, 0, 1, 2, 3}) {
		t.Errorf("written in the order %v", offsets)
	}
}

func TestAStalledSinkStopsAdmissionAndPartitionsTakeTurns(t *testing.T) {
	p := open(t, func(c *config.Config) { c.Limits.InFlightBytes = 64 * config.KiB })
	synctest.Test(t, func(t *testing.T) {
		var admitted [2]atomic.Int64
		flood := func(ctx context.Context, submit pipeline.Submit) error {
			var partitions sync.WaitGroup
			for partition := range admitted {
				partitions.Go(func() {
					for submit(ctx, pipeline.Input{Topic: "t", Partition: partition, Value: make([]byte, 39<<10)}) == nil {
						admitted[partition].Add(1)
					}
				})
			}
			partitions.Wait()
			return ctx.Err()
		}
		proceed := make(chan struct{})
		ctx, cancel := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() {
			_ = p.Run(ctx, flood, func(context.Context, []*pipeline.Output) error { <-proceed; return nil })
		})
		for written := range int64(20) {
			synctest.Wait()
			if a, b := admitted[0].Load(), admitted[1].Load(); a+b != written+1 || max(a-b, b-a) > 2 {
				t.Errorf("%d and %d admitted with %d written", a, b, written)
			}
			proceed <- struct{}{}
		}
		cancel()
		close(proceed)
		running.Wait()
	})
}

func TestCancelledPagesAreDroppedAndLaterOnesGoOn(t *testing.T) {
	p := open(t, nil)
	revoked, revoke := context.WithCancel(t.Context())
	p.Model = &troubled{Model: p.Model, tokenize: func(text string) {
		if text == "slow" {
			<-revoked.Done()
		}
	}}
	inputs, written := texts("slow", duty, duty), make([]bool, 3)
	for i := range inputs {
		written[i], inputs[i].Done = i < 2, func(ok bool) { written[i] = ok }
	}
	var outputs []*pipeline.Output
	fixture.Must(t, p.Run(t.Context(), func(ctx context.Context, submit pipeline.Submit) error {
		defer revoke()
		return errors.Join(submit(revoked, inputs[0]), submit(revoked, inputs[1]), submit(ctx, inputs[2]))
	}, into(&outputs)))
	if len(outputs) != 1 || !slices.Equal(written, []bool{false, false, true}) {
		t.Errorf("%d outputs, and Done got %v", len(outputs), written)
	}
}

func TestASinksErrorStopsTheSourceAndAcknowledgesNothing(t *testing.T) {
	broken := errors.New("broken")
	var written atomic.Int64
	input := pipeline.Input{Value: []byte(strings.Repeat("x", 10)), Done: func(ok bool) { written.Add(int64(count(ok))) }}
	err := open(t, nil).Run(t.Context(), func(ctx context.Context, submit pipeline.Submit) error {
		for ctx.Err() == nil {
			_ = submit(ctx, input)
		}
		return nil
	}, func(context.Context, []*pipeline.Output) error { return broken })
	if !errors.Is(err, broken) || written.Load() != 0 {
		t.Errorf("got %v with %d acknowledged", err, written.Load())
	}
}
