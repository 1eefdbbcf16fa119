package inference

import "math"

// marginalise turns a CRF's scores for each row into logits of its marginal probabilities, by the forward-backward
// algorithm. moves has the score of each tag, from each tag before it.
func marginalise(scores, moves []float32, tags int) {
	// What each row is told by all the rows on one side of it.
	messages := func(first, step, from, to int) []float32 {
		told := make([]float32, len(scores))
		for at := first; at+step >= 0 && at+step < len(scores); at += step {
			own := make([]float32, tags)
			for i := range own {
				own[i] = scores[at+i] + told[at+i]
			}
			softmax(own)
			for j := range tags {
				var sum float64
				for i, p := range own {
					sum += float64(p) * math.Exp(float64(moves[i*from+j*to]))
				}
				told[at+step+j] = float32(math.Log(sum))
			}
		}
		return told
	}
	forward, backward := messages(0, tags, tags, 1), messages(len(scores)-tags, -tags, 1, tags)
	for i := range scores {
		scores[i] += forward[i] + backward[i]
	}
}
