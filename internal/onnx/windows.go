package onnx

import (
	"cmp"
	"fmt"
)

// Range is the rows that a model reads at once. A row is a token, a group of tokens, a line or a sentence.
type Range struct {
	Start, End int
	// The rows that have more context here than in any other range, and so take their prediction from it.
	KeepStart, KeepEnd int
}

// Len is the number of rows that are read.
func (r Range) Len() int { return r.End - r.Start }

// Windowing says how a long input is cut into ranges. Overlap is less than Size.
type Windowing struct{ Size, Overlap int }

// OwnOverlap asks [Bundle.Windowing] for the bundle's overlap, scaled to the window.
const OwnOverlap = -1

// Windowing takes a window with its special tokens, or 0 for the bundle's own. The result leaves those tokens out.
func (b *Bundle) Windowing(tokenizer *Tokenizer, window, overlap int) (Windowing, error) {
	window = cmp.Or(window, b.Window)
	specials := tokenizer.Specials()
	if window > b.Window || window <= specials {
		return Windowing{}, fmt.Errorf("window is %d, and this model takes from %d to %d tokens",
			window, specials+1, b.Window)
	}
	if overlap < 0 {
		overlap = b.Overlap * window / b.Window
	}
	size := window - specials
	if overlap >= size {
		return Windowing{}, fmt.Errorf("overlap (%d) must be less than the %d tokens of text in a window of %d",
			overlap, size, window)
	}
	return Windowing{size, overlap}, nil
}

// Cover covers n rows with the fewest ranges, all about as long as each other, so that none has little context.
func (w Windowing) Cover(n int) []Range {
	if n == 0 {
		return nil
	}
	if n <= w.Size {
		return []Range{{End: n, KeepEnd: n}}
	}
	stride := w.Size - w.Overlap
	ranges := make([]Range, (n-w.Overlap+stride-1)/stride)
	start := func(i int) int { return i * (n - w.Overlap) / len(ranges) }
	for i := range ranges {
		ranges[i] = Range{
			Start: start(i), End: start(i+1) + w.Overlap,
			KeepStart: start(i) + w.Overlap/2, KeepEnd: start(i+1) + w.Overlap/2,
		}
	}
	ranges[0].KeepStart = 0
	ranges[len(ranges)-1].KeepEnd = n
	return ranges
}
