package pdfium

import (
	"math"
	"slices"
)

// piece is characters of a line that have no wide gap among them.
type piece struct {
	characters []Character // with the spaces after them
	first      *Character
	last       *Character
}

// inDrawnOrder undoes PDFium's sorting of each line from the left, where that moved text past a wide gap. The order
// of drawing is what tells one row of a table from the next.
func inDrawnOrder(characters []Character) []Character {
	pieces := cutAtGaps(characters)
	bySequence := func(a, b piece) int { return a.first.Run.sequence - b.first.Run.sequence }
	moved := false
	for start, end := 0, 0; start < len(pieces); start = end {
		end++
		for end < len(pieces) && isLevel(pieces[end-1].last, pieces[end].first) {
			end++
		}
		if line := pieces[start:end]; !slices.IsSortedFunc(line, bySequence) {
			slices.SortStableFunc(line, bySequence)
			moved = true
		}
	}
	if !moved {
		return characters
	}
	sorted := make([]Character, 0, len(characters))
	for i, p := range pieces {
		sorted = append(sorted, p.characters...)
		touchesNext := i+1 < len(pieces) && math.Abs(gap(p.last, pieces[i+1].first)) < 0.1
		for touchesNext && sorted[len(sorted)-1].Inferred {
			sorted = sorted[:len(sorted)-1]
		}
		if !touchesNext && sorted[len(sorted)-1].Run != nil {
			sorted = append(sorted, Character{Rune: ' ', Inferred: true})
		}
	}
	return sorted
}

func cutAtGaps(characters []Character) []piece {
	const wide = 1.5 // ems
	var pieces []piece
	start := 0
	for i := range characters {
		c := &characters[i]
		if c.Run != nil && (len(pieces) == 0 || math.Abs(gap(pieces[len(pieces)-1].last, c)) > wide) {
			pieces = append(pieces, piece{first: c})
			start = i
		}
		if len(pieces) == 0 {
			continue
		}
		open := &pieces[len(pieces)-1]
		open.characters = characters[start : i+1]
		if c.Run != nil {
			open.last = c
		}
	}
	return pieces
}

func isLevel(a, b *Character) bool {
	return a.Run.Direction == b.Run.Direction && math.Abs(a.Run.Baseline-b.Run.Baseline) < 0.6*b.Run.Font.Size
}

// gap is in ems, and infinite between two lines.
func gap(last, next *Character) float64 {
	if !isLevel(last, next) {
		return math.Inf(1)
	}
	direction := next.Run.Direction
	return (next.Turned(direction).Left - last.Turned(direction).Right) / max(next.Run.Font.Size, 1)
}
