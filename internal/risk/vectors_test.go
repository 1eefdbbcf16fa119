package risk

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"regstream/internal/vector"

	"github.com/coder/hnsw"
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

// BenchmarkSearch finds the candidates among 10,000 embeddings, which lie in clusters as real ones do.
func BenchmarkSearch(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 0))
	near := func(centre []float32) []float32 {
		one := slices.Clone(centre)
		for i := range one {
			one[i] += float32(rng.NormFloat64()) / 20
		}
		return vector.Unit(one)
	}
	var all vectors
	for range 100 {
		centre := near(make([]float32, 384))
		for range 100 {
			all = append(all, near(centre))
		}
	}
	rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	graph := hnsw.NewGraph[int]()
	graph.Rng.Seed(1)
	for i, vector := range all {
		graph.Add(hnsw.MakeNode(i, vector))
	}
	graph.EfSearch = 2 * candidates
	b.Run("exact", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			largest(all.search(all[i%len(all)]), candidates)
		}
	})
	b.Run("hnsw", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			graph.Search(all[i%len(all)], candidates)
		}
		var right float64
		for range 100 {
			query := near(all[rng.IntN(len(all))])
			best := largest(all.search(query), 10)
			for _, node := range graph.Search(query, candidates) {
				if slices.Contains(best, node.Key) {
					right++
				}
			}
		}
		b.ReportMetric(right/1000, "of-the-best-10")
	})
}
