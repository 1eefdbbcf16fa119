package consumer

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheWatermarkIsAlwaysTheFirstUnfinishedOffset(t *testing.T) {
	t.Parallel()
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var w watermark
		var open []int64
		var position int64
		finishers := map[int64]func(){}
		for range 100 {
			switch rng.IntN(5) {
			case 0:
				position += rng.Int64N(3)
				w.skipTo(position)
			case 1, 2:
				offset := position + rng.Int64N(3)
				finishers[offset] = w.start(offset)
				open = append(open, offset)
				position = offset + 1
			default:
				if len(open) > 0 {
					i := rng.IntN(len(open))
					finishers[open[i]]()
					open = slices.Delete(open, i, i+1)
				}
			}
			got := w.committable()
			want := append(open, position)[0]
			if got != want {
				t.Fatalf("seed %d: committable is %d, want %d with %v open", seed, got, want, open)
			}
		}
	}
}
