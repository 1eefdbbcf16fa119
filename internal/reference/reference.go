// Package reference finds cross-references from a tagger's tags, and parses them.
package reference

import (
	"math"
	"slices"

	"regstream/internal/tagging"
	"regstream/schemas"
)

// The types of reference.
const (
	Unit = "unit"
	Act  = "act"
)

var states = [...]string{"O", "B-unit", "I-unit", "B-act", "I-act"}

// Find gives a text's references, in order and with no overlap.
func Find(text tagging.Text, tags tagging.Head) []schemas.Reference {
	var found []schemas.Reference
	for i, state := range likeliest(text, tags) {
		switch tag := states[state]; tag[0] {
		case 'B':
			found = append(found, schemas.Reference{Span: schemas.Span{Start: text.Start[i], End: text.End[i]}, Type: tag[2:]})
		case 'I':
			found[len(found)-1].End = text.End[i]
		}
	}
	return Parse(text.Runes, mend(text.Runes, found))
}

// likeliest is Viterbi's path, in which an I follows its own type and a word is never cut.
func likeliest(text tagging.Text, tags tagging.Head) []int {
	scores, from := [len(states)]float64{0, math.Inf(-1), math.Inf(-1), math.Inf(-1), math.Inf(-1)}, make([][len(states)]uint8, len(text.Start))
	for i := range from {
		before, inside := scores, text.InsideWord(i)
		for to, tag := range states {
			scores[to] = math.Inf(-1)
			for state, score := range before {
				goesOn := tag[0] != 'B' && states[state][1:] == tag[1:]
				if (goesOn || (tag[0] != 'I' && !inside)) && score > scores[to] {
					scores[to], from[i][to] = score, uint8(state)
				}
			}
			scores[to] += math.Log(tags.At(i, tag) + 1e-9)
		}
	}
	path, state := make([]int, len(from)), slices.Index(scores[:], slices.Max(scores[:]))
	for i := range slices.Backward(from) {
		path[i], state = state, int(from[i][state])
	}
	return path
}
