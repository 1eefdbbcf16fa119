package risk

import (
	"slices"

	"gonum.org/v1/gonum/blas/gonum"
)

// vectors are embeddings, each with a length of 1. One may be nil.
type vectors [][]float32

// search gives the exact cosine of each with a query. docs/risks.md has the time of an approximate search.
func (v vectors) search(query []float32) []float32 {
	cosines := make([]float32, len(v))
	for i, vector := range v {
		cosines[i] = gonum.Implementation{}.Sdot(len(vector), vector, 1, query, 1)
	}
	return cosines
}

// normalised scales a vector in place.
func normalised(vector []float32) []float32 {
	if length := (gonum.Implementation{}).Snrm2(len(vector), vector, 1); length > 0 {
		gonum.Implementation{}.Sscal(len(vector), 1/length, vector, 1)
	}
	return vector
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
