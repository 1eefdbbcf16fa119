package identifier

import (
	"math"
	"slices"

	"regstream/internal/onnx"
)

// marginalise turns a CRF's scores for each row into logits of its marginal probabilities, by the forward-backward
// algorithm. moves has the score of each tag, from each tag before it.
func marginalise(scores, moves []float32, tags int) {
	rows := slices.Collect(slices.Chunk(scores, tags))
	forward := messages(rows, func(from, to int) float32 { return moves[from*tags+to] })
	backwards := slices.Clone(rows)
	slices.Reverse(backwards)
	backward := messages(backwards, func(from, to int) float32 { return moves[to*tags+from] })
	slices.Reverse(backward)
	for i, row := range rows {
		for tag := range row {
			row[tag] += forward[i][tag] + backward[i][tag]
		}
	}
}

// messages gives what each row is told of its tags by all the rows before it, as logits.
func messages(rows [][]float32, move func(from, to int) float32) [][]float32 {
	told := make([][]float32, len(rows))
	for i, row := range rows {
		told[i] = make([]float32, len(row))
		if i == 0 {
			continue
		}
		before := slices.Clone(rows[i-1])
		for tag := range before {
			before[tag] += told[i-1][tag]
		}
		onnx.Softmax(before)
		for to := range row {
			var sum float64
			for from, probability := range before {
				sum += float64(probability) * math.Exp(float64(move(from, to)))
			}
			told[i][to] = float32(math.Log(sum))
		}
	}
	return told
}
