package inference

import (
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

type length int

func (l length) Len() int { return int(l) }

func TestABatchTakesTheOldestAndThoseLikeIt(t *testing.T) {
	b := NewBatcher[length](310, time.Hour)
	b.Add(100, 20, 300, 95, 22, 103, 900, 21)
	b.Close()
	for _, want := range [][]length{{100, 103, 95}, {20, 21, 22}, {300}, {900}, nil} {
		if got := b.Next(); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestABatchWaitsUntilItIsFullOrDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, start := NewBatcher[length](100, 5*time.Millisecond), time.Now()
		expect := func(windows int, at time.Duration) {
			if got := b.Next(); len(got) != windows || time.Since(start) != at {
				t.Errorf("got %v at %s, want %d windows at %s", got, time.Since(start), windows, at)
			}
		}
		b.Add(10)
		time.AfterFunc(3*time.Millisecond, func() { b.Add(10) })
		expect(2, 5*time.Millisecond)

		b.Add(50)
		time.AfterFunc(time.Millisecond, func() { b.Add(50) })
		expect(2, 6*time.Millisecond)

		b.Add(10)
		time.AfterFunc(time.Millisecond, b.Close)
		expect(1, 7*time.Millisecond)
	})
}

func TestEveryWindowIsBatchedOnceWithinTheBudget(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	const budget = 4096
	b := NewBatcher[length](budget, 0)
	var added, got []length
	for range 2000 {
		added = append(added, length(1+rng.IntN(512)))
	}
	b.Add(added...)
	b.Close()
	padded, tokens := 0, 0
	for batch := b.Next(); batch != nil; batch = b.Next() {
		size := len(batch) * int(slices.Max(batch))
		if size > budget {
			t.Fatalf("a batch of %d tokens", size)
		}
		for _, l := range batch {
			got, tokens = append(got, l), tokens+int(l)
		}
		padded += size
	}
	if slices.Sort(added); !slices.Equal(slices.Sorted(slices.Values(got)), added) || tokens*100 < padded*95 {
		t.Errorf("%d of %d windows, with %d tokens in %d places", len(got), len(added), tokens, padded)
	}
}
