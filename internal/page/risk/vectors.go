package risk

import (
	"slices"

	"regstream/internal/page/encoder"
)

// vectors are embeddings, each with a length of 1. One may be nil.
type vectors [][]float32

// search gives the exact cosine of each with a query. models/risks/README.md says why it is not approximate.
func (v vectors) search(query []float32) []float32 {
	cosines := make([]float32, len(v))
	for i, one := range v {
		cosines[i] = encoder.Dot(one, query)
	}
	return cosines
}

// largest gives the places of the n largest values, from the largest, and of equals the earliest.
func largest(values []float32, n int) []int {
	best := make([]int, 0, min(n, len(values))+1)
	for i, value := range values {
		if len(best) == n && value <= values[best[n-1]] {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, value, func(j int, value float32) int {
			if values[j] >= value {
				return -1
			}
			return 1
		})
		best = slices.Insert(best, at, i)[:min(len(best)+1, n)]
	}
	return best
}
