package snippet

import (
	"slices"

	"regstream/internal/text/tagging"
)

// Mix takes a page whose tokens are whole sentences, with the tags O, B, I, E and S. It gives the weighted mean of that
// and of what a token model says of each sentence. A head is mixed if both models give it the same classes.
func Mix(sentences, tokens Page, weight float64) Page {
	runs := make([]run, len(sentences.Tokens.Start))
	for i := range runs {
		runs[i].first, _ = slices.BinarySearch(tokens.Tokens.Start, sentences.Tokens.Start[i])
		runs[i].end, _ = slices.BinarySearch(tokens.Tokens.Start, sentences.Tokens.End[i])
	}
	alike := func(name string) bool { return slices.Equal(sentences.Heads[name].Classes, tokens.Heads[name].Classes) }
	for name, head := range sentences.Heads {
		// A token model sets the flags only at a snippet's ends.
		if name != "boundary" && (!alike(name) || name == "continued" || name == "continues") {
			continue
		}
		for i, r := range runs {
			if r.len() == 0 {
				continue
			}
			for column, class := range head.Classes {
				theirs := r.mean(tokens.Heads[name], class)
				if name == "boundary" {
					theirs = tagOf(tokens.Heads[name], r, class)
				}
				own := &head.Probabilities[i*len(head.Classes)+column]
				*own = float32(weight*theirs + (1-weight)*float64(*own))
			}
		}
	}
	if tokens.Words != nil && alike("theme") && alike("topic") && alike("subtopic") {
		sentences.Words = func(first, end int) []float64 {
			scores := tokens.Words(runs[first].first, runs[end-1].end)
			for i := range scores {
				scores[i] *= weight
			}
			return scores
		}
	}
	return sentences
}

// tagOf is the probability that a run as a whole has a tag, from those of its tokens.
func tagOf(head tagging.Head, r run, tag string) float64 {
	outside := r.mean(head, "O")
	if tag == "O" {
		return outside
	}
	given := func(token int, edge string) float64 { // that it is inside
		return min(1, (head.At(token, edge, "S"))/max(1-head.At(token, "O"), 1e-6))
	}
	begins, ends := given(r.first, "B"), given(r.end-1, "E")
	if !slices.Contains(head.Classes, "E") && r.end*len(head.Classes) < len(head.Probabilities) {
		ends = 1 - head.At(r.end, "I")
	}
	if tag == "I" || tag == "E" {
		begins = 1 - begins
	}
	if tag == "B" || tag == "I" {
		ends = 1 - ends
	}
	return (1 - outside) * begins * ends
}
