package consumer

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheWatermarkIsAlwaysTheFirstUnfinishedOffset(t *testing.T) {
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
				finishers[offset], open, position = w.start(offset), append(open, offset), offset+1
			default:
				if len(open) > 0 {
					i := rng.IntN(len(open))
					finishers[open[i]]()
					open = slices.Delete(open, i, i+1)
				}
			}
			if got, want := w.committable(), append(open, position)[0]; got != want {
				t.Fatalf("seed %d: committable is %d, want %d with %v open", seed, got, want, open)
			}
		}
	}
}
