package identifier

import (
	"slices"
	"testing"

	"regstream/schemas"
)

func TestGraphSegJoinsRelatedNeighboursAndLeavesNoShortSegment(t *testing.T) {
	// Each letter is a sentence on that subject, and a capital a long one.
	for subjects, want := range map[string][]int{
		"AABBC": {2, 2, 1}, "ABA": {1, 1, 1}, "aBC": {2, 1}, "AbB": {1, 2}, "Abc": {3}, "a": {1}, "": nil,
	} {
		var sentences []Segment
		at := 0
		for _, subject := range subjects {
			vector, length := make([]float32, 3), shortestGroup/4
			if vector[subject|0x20-'a'] = 1; subject < 'a' {
				length = shortestGroup
			}
			sentences, at = append(sentences, Segment{schemas.Span{Start: at, End: at + length}, vector}), at+length
		}
		var got []int
		for _, s := range graphSeg(sentences) {
			got = append(
				got,
				len(
					slices.DeleteFunc(
						slices.Clone(sentences),
						func(one Segment) bool { return one.Start < s.Start || one.End > s.End },
					),
				),
			)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", subjects, got, want)
		}
	}
}
