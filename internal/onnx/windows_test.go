package onnx

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"regstream/internal/testkit/fixture"
)

func TestWindowsAreThoseThatPythonTrainedOn(t *testing.T) {
	var golden struct {
		Windows []struct {
			Tokens, Size, Overlap int
			Plan                  [][4]int
		}
	}
	fixture.Must(t, json.Unmarshal(fixture.Read(t, fixture.Path("testdata", "golden", "tokens.json")), &golden))
	if len(golden.Windows) == 0 {
		t.Fatal("the golden file is empty")
	}
	for _, want := range golden.Windows {
		var got [][4]int
		for _, r := range (Windowing{want.Size, want.Overlap}).Cover(want.Tokens) {
			got = append(got, [4]int{r.Start, r.End, r.KeepStart, r.KeepEnd})
		}
		if !slices.Equal(got, want.Plan) {
			t.Errorf("got %v, want %+v", got, want)
		}
	}
}

func TestEachTokenIsKeptOnceFromTheWindowWhereItHasMostContext(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	context := func(r Range, token int) int { return min(token-r.Start, r.End-1-token) }
	for range 1000 {
		size := 1 + rng.IntN(40)
		tokens, overlap := rng.IntN(200), rng.IntN(size)
		ranges := Windowing{size, overlap}.Cover(tokens)
		next := 0
		for i, r := range ranges {
			nested := r.Start <= r.KeepStart && r.KeepEnd <= r.End && r.End <= tokens
			overlaps := i == 0 || ranges[i-1].End-r.Start == overlap
			if r.KeepStart != next || r.Len() > size || !nested || !overlaps {
				t.Fatalf("%d tokens, size %d, overlap %d: window %d is %+v", tokens, size, overlap, i, r)
			}
			for ; next < r.KeepEnd; next++ {
				// Windows differ in length by up to a token, and so may their contexts.
				if slices.ContainsFunc(ranges, func(other Range) bool { return context(other, next) > context(r, next)+1 }) {
					t.Fatalf("%d tokens, size %d, overlap %d: token %d has more context elsewhere", tokens, size, overlap, next)
				}
			}
		}
		if next != tokens {
			t.Fatalf("%d of %d tokens are covered", next, tokens)
		}
	}
}
