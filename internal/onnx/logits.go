package onnx

import (
	"math"
	"slices"

	"regstream/internal/text/tagging"
)

// Logits collects a model's outputs for an input that it reads in several ranges.
type Logits struct {
	// ByHead has each head's logits, row by row, in the manifest's order.
	ByHead [][]float32

	heads []HeadSpec
	width int
}

// NewLogits makes room for so many rows.
func (b *Bundle) NewLogits(rows int) Logits {
	logits := Logits{heads: b.Heads, width: b.width()}
	for _, head := range b.Heads {
		logits.ByHead = append(logits.ByHead, make([]float32, rows*len(head.Classes)))
	}
	return logits
}

// Keep stores the rows that a range keeps. output begins with the range's first row. Ranges may be kept concurrently.
func (l Logits) Keep(r Range, output []float32) {
	for row := r.KeepStart; row < r.KeepEnd; row++ {
		values := output[(row-r.Start)*l.width:]
		for i, head := range l.heads {
			classes := len(head.Classes)
			copy(l.ByHead[i][row*classes:], values[:classes])
			values = values[classes:]
		}
	}
}

// Heads gives the probabilities by head name, and the logits of those named in raw. Call it once: it works in place.
func (l Logits) Heads(raw ...string) map[string]tagging.Head {
	heads := make(map[string]tagging.Head, len(l.heads))
	for i, head := range l.heads {
		if slices.Contains(raw, head.Name) {
			heads[head.Name] = tagging.Head{Classes: head.Classes, Logits: l.ByHead[i]}
			continue
		}
		for row := range slices.Chunk(l.ByHead[i], len(head.Classes)) {
			Softmax(row)
		}
		heads[head.Name] = tagging.Head{Classes: head.Classes, Probabilities: l.ByHead[i]}
	}
	if tags, ok := heads[TagsHead]; ok && len(heads) == 1 {
		return splitTags(tags)
	}
	return heads
}

// Softmax turns logits into probabilities, in place.
func Softmax(row []float32) {
	top := row[0]
	for _, logit := range row {
		if logit > top { // max is slower, for the sake of NaN
			top = logit
		}
	}
	var sum float32
	for i, logit := range row {
		row[i] = exp(logit - top)
		sum += row[i]
	}
	share := 1 / sum
	for i := range row {
		row[i] *= share
	}
}

// exp is for x up to 0, and is right to five digits. A page needs some 15,000, and math.Exp is several times slower.
func exp(x float32) float32 {
	if x < -87 { // too small for a float32
		return 0
	}
	// x is n ln 2 + r. The series is short for so small an r, and 2 to the n is only a float's exponent.
	n := int32(x*math.Log2E - 0.5)
	r := x - float32(n)*math.Ln2
	series := 1 + r*(1+r*(1.0/2+r*(1.0/6+r*(1.0/24+r*(1.0/120)))))
	return series * math.Float32frombits(uint32(n+127)<<23)
}
