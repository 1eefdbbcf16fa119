package risk

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLargestIsTheStartOfAStableSort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		values, order, n := make([]float32, rng.IntN(30)), []int{}, 1+rng.IntN(12)
		for i := range values {
			values[i], order = float32(rng.IntN(8)), append(order, i)
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
		if got := largest(values, n); !slices.Equal(got, order[:min(n, len(order))]) {
			t.Fatalf("the %d largest of %v are not %v", n, values, got)
		}
	}
}
