// Package reference finds English cross-references, from a tagger's tags and from their fixed forms, and parses them.
package reference

import (
	"math"
	"slices"

	"regstream/internal/text/tagging"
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
	var tagged []schemas.Reference
	for i, state := range likeliest(text, tags) {
		switch tag := states[state]; tag[0] {
		case 'B':
			span := schemas.Span{Start: text.Start[i], End: text.End[i]}
			tagged = append(tagged, schemas.Reference{Span: span, Type: tag[len("B-"):]})
		case 'I':
			tagged[len(tagged)-1].End = text.End[i]
		}
	}
	return Parse(text.Runes, mend(text.Runes, tagged))
}

// likeliest is Viterbi's path, in which an I follows its own type and a word is never cut.
func likeliest(text tagging.Text, tags tagging.Head) []int {
	never := math.Inf(-1)
	scores := [len(states)]float64{0, never, never, never, never}
	from := make([][len(states)]uint8, len(text.Start))
	for i := range from {
		before := scores
		allowed := &betweenWords
		if text.InsideWord(i) {
			allowed = &insideWord
		}
		for to, tag := range states {
			scores[to] = never
			for _, state := range allowed[to] {
				if before[state] > scores[to] {
					scores[to] = before[state]
					from[i][to] = state
				}
			}
			scores[to] += math.Log(tags.At(i, tag) + 1e-9)
		}
	}
	path := make([]int, len(from))
	state := slices.Index(scores[:], slices.Max(scores[:]))
	for i := range slices.Backward(from) {
		path[i] = state
		state = int(from[i][state])
	}
	return path
}

var betweenWords, insideWord = statesBefore(false), statesBefore(true)

// statesBefore gives the states that each state can follow.
func statesBefore(insideWord bool) (allowed [len(states)][]uint8) {
	for to, tag := range states {
		for state, before := range states {
			goesOn := tag[0] != 'B' && before[1:] == tag[1:]
			if goesOn || (tag[0] != 'I' && !insideWord) {
				allowed[to] = append(allowed[to], uint8(state))
			}
		}
	}
	return allowed
}
