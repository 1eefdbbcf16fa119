package identifier

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"regstream/internal/onnx"
)

func TestACRFsMarginalsAreThoseOfAllItsPaths(t *testing.T) {
	const tags, rows = 3, 4
	rng, numbers := rand.New(rand.NewPCG(1, 0)), make([]float32, tags*(rows+tags))
	for i := range numbers {
		numbers[i] = float32(2 * rng.NormFloat64())
	}
	scores, moves, want, total := numbers[:tags*rows], numbers[tags*rows:], make([]float64, tags*rows), 0.0
	for number := range tags * tags * tags * tags {
		var path []int
		var score float32
		for row := range rows {
			path, number = append(path, number%tags), number/tags
			if score += scores[row*tags+path[row]]; row > 0 {
				score += moves[path[row-1]*tags+path[row]]
			}
		}
		total += math.Exp(float64(score))
		for row, tag := range path {
			want[row*tags+tag] += math.Exp(float64(score))
		}
	}
	marginalise(scores, moves, tags)
	for row := range slices.Chunk(scores, tags) {
		onnx.Softmax(row)
	}
	for i, got := range scores {
		if !(math.Abs(float64(got)-want[i]/total) < 1e-5) {
			t.Errorf("row %d has %g for tag %d, want %g", i/tags, got, i%tags, want[i]/total)
		}
	}
}
