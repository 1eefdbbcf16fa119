package snippet

import (
	"math"
	"slices"
	"unicode"

	"regstream/internal/text/tagging"
)

// strayTokens is the length from which a doubtful snippet is kept, since it is then mostly a provision that is cut
// in the wrong place. A shorter one is mostly a header or a caption.
const strayTokens = 32

// stray says whether a snippet is short, less likely than not to be a provision, and no part of another page's.
func (b boundaries) stray(r run) bool {
	if len(b.rules.Calibration.Confidence) == 0 || r.len() >= strayTokens {
		return false
	}
	continued, continues := b.flags(r)
	continued = continued && unicode.IsLower(b.page.Text[b.page.Tokens.Start[r.first]]) // a header is often flagged too
	return !continued && !continues && b.confidence(r) < 0.5
}

// confidence is a logistic regression on the model's belief in the snippet's body, in each of its ends and in a cut
// inside it, and on its length. With no calibration, it is the mean of the first three.
func (b boundaries) confidence(r run) float64 {
	weights := b.rules.Calibration.Confidence
	switch {
	case len(weights) == 0 && b.hasEnd:
		return (b.inside(r) + b.begins(r) + b.ends(r)) / 3
	case len(weights) == 0:
		return (b.inside(r) + b.begins(r)) / 2
	}
	var cut float64
	byStart := func(piece run, first int) int { return piece.first - first }
	i, _ := slices.BinarySearchFunc(b.pieces, r.first+1, byStart)
	for ; i < len(b.pieces) && b.pieces[i].first < r.end; i++ {
		cut = max(cut, (b.ends(b.pieces[i-1])+b.begins(b.pieces[i]))/2)
	}
	odds := func(p float64) float64 { return math.Log((p + 1e-3) / (1 - p + 1e-3)) }
	evidence := [tagging.EvidencePieces]float64{
		1, odds(b.inside(r)), odds(b.begins(r)), odds(b.ends(r)), odds(cut), math.Log(float64(r.len())),
	}
	var sum float64
	for i, piece := range evidence {
		sum += weights[i] * piece
	}
	return 1 / (1 + math.Exp(-sum))
}
