package snippet

import (
	"math"
	"slices"

	"regstream/internal/text/tagging"
)

// mean is the mean probability that a token of the run has a class. It is 0 for a class that the head lacks.
func (r run) mean(head tagging.Head, class string) float64 {
	column := slices.Index(head.Classes, class)
	if column < 0 {
		return 0
	}
	var sum float64
	for token := r.first; token < r.end; token++ {
		sum += float64(head.Probabilities[token*len(head.Classes)+column])
	}
	return sum / float64(r.len())
}

// pooled gives each class's mean log probability, give or take a constant.
func (r run) pooled(head tagging.Head) []float64 {
	means := make([]float64, len(head.Classes))
	if head.Logits != nil {
		share := 1 / float64(r.len())
		for row := range slices.Chunk(head.Logits[r.first*len(means):r.end*len(means)], len(means)) {
			for column, logit := range row {
				means[column] += share * float64(logit)
			}
		}
		return means
	}
	for column := range means {
		product := 1.0 // one logarithm serves for many tokens
		for token := r.first; token < r.end; token++ {
			product *= max(float64(head.Probabilities[token*len(means)+column]), 1e-30)
			if product < 1e-250 || token == r.end-1 {
				means[column] += math.Log(product) / float64(r.len())
				product = 1
			}
		}
	}
	return means
}

// vote is a majority vote: each token picks the class that it finds likeliest. A tie goes to the class with the larger
// mean probability.
func (r run) vote(head tagging.Head) string {
	classes := len(head.Classes)
	if classes == 0 {
		return ""
	}
	scores := make([]float64, classes)
	for row := range slices.Chunk(head.Probabilities[r.first*classes:r.end*classes], classes) {
		scores[largest(row)]++
		for column, probability := range row {
			scores[column] += float64(probability) / float64(2*r.len()) // in all, less than one vote
		}
	}
	return head.Classes[largest(scores)]
}

func largest[T float32 | float64](values []T) int {
	return max(slices.Index(values, slices.Max(values)), 0)
}
