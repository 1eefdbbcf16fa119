package layout

import (
	"math"
	"slices"

	"regstream/internal/text/marker"
)

// In a narrow cell that is justified, a space may be wider than the gap to the next cell. This file finds such spaces
// by how the cell's lines wrap.

const (
	widestJustified = 22  // ems. A wider line has enough words for isStretched
	flush           = 0.1 // ems between two edges that line up
)

// markJustified sets stretched on the words that follow such a space.
func markJustified(words []Word) {
	var cell [][]Word // its lines so far
	start := 0
	for end := 1; end <= len(words); end++ {
		if end < len(words) && isFurtherAlong(words[end-1], words[end]) {
			continue
		}
		drawn := words[start:end]
		start = end
		var full []Word
		if end < len(words) {
			full = wrappedPart(drawn, words[end])
		}
		if len(full) != len(drawn) && cell != nil {
			markCell(cell, drawn[:len(drawn)-len(full)])
			cell = nil
		}
		if full != nil {
			cell = append(cell, full)
		}
	}
}

func isFurtherAlong(last, next Word) bool {
	return next.Left > last.Left && beside(last.Middle(), last.Size, next.Middle(), next.Size)
}

// wrappedPart gives the end of a drawn line that goes on in the next word, if it is narrow and evenly spaced.
func wrappedPart(drawn []Word, next Word) []Word {
	last := drawn[len(drawn)-1]
	step := (next.Middle() - last.Middle()) / last.Size
	if step < 0.9 || step > 1.7 || last.Right-next.Left > widestJustified*last.Size {
		return nil
	}
	first := slices.IndexFunc(drawn, func(w Word) bool { return math.Abs(w.Left-next.Left) < flush*w.Size })
	if first < 0 {
		return nil
	}
	part := drawn[first:]
	const usualSpace = 0.3 // ems
	var space, slack float64
	for i := 1; i < len(part); i++ {
		gap := part[i].Left - part[i-1].Right
		switch {
		case gap < touching*last.Size:
			continue
		case space > 0 && math.Abs(gap-space) > flush*last.Size:
			return nil
		}
		space = gap
		slack += gap - usualSpace*last.Size
	}
	if wouldFit := slack > next.Width()+last.Size; wouldFit {
		return nil
	}
	return part
}

// markCell takes the full lines of a cell, and what was drawn on the line after them. Rows of a table may look much
// the same, but their gaps lie one under another, and no sentence runs over them.
func markCell(full [][]Word, after []Word) {
	right := math.Inf(-1)
	for _, line := range full {
		right = max(right, line[len(line)-1].Right)
	}
	var wide []*Word
	isProse := len(after) > 0 && startsLower(after[0].Text)
	hasGutter := false
	for n, line := range full {
		last := line[len(line)-1]
		isProse = isProse || n > 0 && startsLower(line[0].Text)
		for i := 1; i < len(line); i++ {
			if followsOn(line[i-1], line[i]) {
				continue
			}
			if right-last.Right > flush*last.Size || n == 0 && i == 1 && isNumber(line[0].Text) {
				return
			}
			wide = append(wide, &line[i])
			isProse = isProse || startsLower(line[i].Text)
			hasGutter = hasGutter || isGutter(line[i-1].Right, line[i].Left, full, after)
		}
	}
	for _, word := range wide {
		word.stretched = isProse && !hasGutter
	}
}

// isNumber is true of a paragraph's marker that can't be a word.
func isNumber(text string) bool { return len(text) > 1 && marker.Is(text) }

// isGutter reports whether a gap is as open in all the other lines of a cell, and has text on both sides in each.
func isGutter(left, right float64, full [][]Word, after []Word) bool {
	return !slices.ContainsFunc(append(slices.Clip(full), after), func(line []Word) bool {
		beyond := slices.IndexFunc(line, func(w Word) bool { return w.Right > right })
		return beyond <= 0 || followsOn(line[beyond-1], line[beyond]) || line[beyond].Left < left
	})
}
