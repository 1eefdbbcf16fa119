package snippet

import "slices"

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

// vote is a majority vote: each token picks the allowed class that it finds likeliest. A tie goes to the class with
// the larger mean probability. A nil allowed allows all.
func (h Head) vote(r run, allowed map[string]bool) string {
	var columns []int
	for column, class := range h.Classes {
		if allowed == nil || allowed[class] {
			columns = append(columns, column)
		}
	}
	if len(columns) == 0 {
		return ""
	}
	scores := make([]float64, len(h.Classes))
	for token := r.first; token < r.end; token++ {
		row := h.Probabilities[token*len(h.Classes):]
		scores[largest(columns, row)]++
		for _, column := range columns {
			scores[column] += float64(row[column]) / float64(2*r.len()) // in all, less than one vote
		}
	}
	return h.Classes[largest(columns, scores)]
}

func largest[T float32 | float64](columns []int, values []T) int {
	best := columns[0]
	for _, column := range columns {
		if values[column] > values[best] {
			best = column
		}
	}
	return best
}
