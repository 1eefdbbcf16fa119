package inference

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
)

// simulated is a model whose device computes nothing, and has memory for so many tokens.
func simulated(t *testing.T, memory int, ran func(batch []*Window, rows, length int)) *Model {
	t.Helper()
	return OpenOnDevice(t, func(_ context.Context, batch []*Window, rows, length int) error {
		if rows*length > memory {
			return errors.New("BFCArena::AllocateRawInternal Failed to allocate memory for requested buffer of size 201326592")
		}
		ran(batch, rows, length)
		return nil
	})
}

func TestEveryShapeThatABatchTakesHasBeenWarmedUp(t *testing.T) {
	warm := map[[2]int]bool{}
	m := simulated(t, 1<<30, func(_ []*Window, rows, length int) { warm[[2]int{rows, length}] = true })
	fixture.Must(t, m.warmUp(t.Context(), nil))
	for longest := 1; longest <= 512; longest++ {
		for windows := 1; windows <= m.info.BatchTokens/m.info.Padded(longest); windows++ {
			rows, length := m.info.shape(windows, longest)
			if !warm[[2]int{rows, length}] || rows < windows || length < longest || rows*length > m.info.BatchTokens {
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
	fixture.Must(t, m.warmUp(t.Context(), nil))
	fixture.Must(t, m.Run(t.Context(), page.Windows))
	if !slices.Equal(done[len(done)-len(page.Windows):], page.Windows) || m.tooMany.Load() > 8*512 {
		t.Errorf("%d windows ran, and %d tokens are too many", len(done), m.tooMany.Load())
	}
	m.device = simulated(t, 100, nil).device
	if err := m.Run(t.Context(), page.Windows); !isOutOfMemory(err) {
		t.Errorf("with no room for one window, got %v", err)
	}
}
