package inference

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"regstream/config"
	"regstream/internal/fixture"
)

// simulated is a model whose device computes nothing, and has memory for so many tokens.
func simulated(t *testing.T, memory int, ran func(batch []*Window, rows, length int)) *Model {
	t.Helper()
	m := open(t, config.Default())
	m.info.BatchTokens, m.info.longest = 8192, 512
	m.device = func(_ context.Context, batch []*Window, rows, length int) error {
		if rows*length > memory {
			return errors.New("Error running network: BFCArena::AllocateRawInternal Failed to allocate memory for requested buffer of size 201326592")
		}
		ran(batch, rows, length)
		return nil
	}
	return m
}

func TestEveryShapeThatABatchTakesHasBeenWarmedUp(t *testing.T) {
	warm := map[[2]int]bool{}
	m := simulated(t, 1<<30, func(_ []*Window, rows, length int) { warm[[2]int{rows, length}] = true })
	fixture.Must(t, m.warmUp(t.Context()))
	for longest := 1; longest <= 512; longest++ {
		for windows := 1; windows <= m.info.BatchTokens/m.info.Padded(longest); windows++ {
			if rows, length := m.info.shape(windows, longest); !warm[[2]int{rows, length}] || rows < windows || length < longest || rows*length > m.info.BatchTokens {
				t.Fatalf("%d windows of %d tokens run as %d by %d", windows, longest, rows, length)
			}
		}
	}
	if len(warm) > 250 {
		t.Errorf("there are %d shapes", len(warm))
	}
}

func TestABatchThatDoesNotFitIsHalved(t *testing.T) {
	var done []*Window
	m := simulated(t, 3000, func(batch []*Window, _, _ int) { done = append(done, batch...) })
	page, err := m.Tokenize(strings.Repeat("word\n", 10_000))
	fixture.Must(t, err)
	fixture.Must(t, m.warmUp(t.Context()))
	fixture.Must(t, m.Run(t.Context(), page.Windows))
	if !slices.Equal(done[len(done)-len(page.Windows):], page.Windows) || m.tooMany.Load() > 8*512 {
		t.Errorf("%d windows ran, and %d tokens are too many", len(done), m.tooMany.Load())
	}
	m.device = simulated(t, 100, nil).device
	if err := m.Run(t.Context(), page.Windows); !isOutOfMemory(err) {
		t.Errorf("with no room for one window, got %v", err)
	}
}

type padded struct{ tokens, length int }

func (p padded) Len() int { return p.length }

func TestUnderABacklogADeviceNeverWaitsAndItsBatchesAreNineTenthsFull(t *testing.T) {
	m, rng := simulated(t, 0, nil), rand.New(rand.NewPCG(1, 0))
	info, lengths := m.info, []int{}
	var lines []string
	for _, page := range fixture.Pages(t) {
		lines = slices.AppendSeq(lines, strings.Lines(page.Page.Text))
	}
	lines = slices.Repeat(lines, 2)
	for range 300 { // real pages have about 50 lines, and one in ten is nearly blank
		n := []int{min(max(1, int(50+20*rng.NormFloat64())), len(lines)/2), 1 + rng.IntN(10)}[min(rng.IntN(10), 1)^1]
		page, err := m.Tokenize(strings.Join(lines[rng.IntN(len(lines)/2):][:n], ""))
		fixture.Must(t, err)
		for _, w := range page.Windows {
			lengths = append(lengths, w.Len())
		}
	}
	synctest.Test(t, func(t *testing.T) {
		const backlog, perBatch = 1800, 10 * time.Millisecond // the windows that the pipeline's gate admits on a GPU
		b, room := NewBatcher[padded](info.BatchTokens, 5*time.Millisecond), make(chan struct{}, backlog)
		device, start := make(chan struct{}, 1), time.Now()
		var workers sync.WaitGroup
		var batches, tokens int
		for range 2 {
			workers.Go(func() {
				for time.Sleep(time.Millisecond); ; {
					batch := b.Next()
					if batch == nil {
						return
					}
					time.Sleep(perBatch / 2) // filling the tensors
					device <- struct{}{}
					time.Sleep(perBatch)
					for _, w := range batch {
						tokens += w.tokens
						<-room
					}
					batches++
					<-device
				}
			})
		}
		for range 30000 {
			length := lengths[rng.IntN(len(lengths))]
			room <- struct{}{}
			b.Add(padded{length, info.Padded(length)})
		}
		b.Close()
		workers.Wait()
		fill, busy := float64(tokens)/float64(batches*info.BatchTokens), float64(time.Duration(batches)*perBatch)/float64(time.Since(start))
		if t.Logf("batches are %.3f full, and the device is busy for %.3f of the time", fill, busy); fill < 0.9 || busy < 0.99 {
			t.Fail()
		}
	})
}
