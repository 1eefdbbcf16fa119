package snippet

import (
	"math"
	"slices"
)

// Head is one of the model's predictions for each token. The zero Head stands for one that the model lacks.
type Head struct {
	Classes       []string
	Probabilities []float32 // token by token, len(Classes) for each
}

func (h Head) at(token int, class string) float64 { return h.mean(run{token, token + 1}, class) }

// mean is 0 for a class that the head lacks.
func (h Head) mean(r run, class string) float64 {
	column := slices.Index(h.Classes, class)
	if column < 0 {
		return 0
	}
	var sum float64
	for token := r.first; token < r.end; token++ {
		sum += float64(h.Probabilities[token*len(h.Classes)+column])
	}
	return sum / float64(r.len())
}

// pooled gives each class's mean log probability.
func (h Head) pooled(r run) []float64 {
	means := make([]float64, len(h.Classes))
	for column := range means {
		product := 1.0
		for token := r.first; token < r.end; token++ {
			// One logarithm serves for many tokens.
			if product *= max(float64(h.Probabilities[token*len(means)+column]), 1e-30); product < 1e-250 || token == r.end-1 {
				means[column], product = means[column]+math.Log(product)/float64(r.len()), 1
			}
		}
	}
	return means
}

// vote is a majority vote: each token picks the class that it finds likeliest. A tie goes to the class with the larger
// mean probability.
func (h Head) vote(r run) string {
	if len(h.Classes) == 0 {
		return ""
	}
	scores := make([]float64, len(h.Classes))
	for row := range slices.Chunk(h.Probabilities[r.first*len(scores):r.end*len(scores)], len(scores)) {
		scores[largest(row)]++
		for column, probability := range row {
			scores[column] += float64(probability) / float64(2*r.len()) // in all, less than one vote
		}
	}
	return h.Classes[largest(scores)]
}

func largest[T float32 | float64](values []T) int {
	return max(slices.Index(values, slices.Max(values)), 0)
}
