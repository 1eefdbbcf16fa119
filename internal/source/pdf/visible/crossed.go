package visible

import (
	"math"
	"slices"
	"unicode"

	"regstream/internal/source/layout"
)

// strikeCrossed finds the text that two diagonals cross out.
func (s *scene) strikeCrossed() {
	for _, rising := range s.Diagonals {
		for _, falling := range s.Diagonals {
			if !rising.Rises || falling.Rises {
				continue
			}
			both, whole := rising.Intersection(falling.Box), rising.Union(falling.Box)
			isCross := both.Width() > 0.7*whole.Width() && both.Height() > 0.7*whole.Height()
			if isCross && !s.isCoveredAfter(min(rising.Order, falling.Order)-1, whole) {
				s.strikeWithin(whole)
			}
		}
	}
}

// strikeWithin strikes the lines under a cross, if they fill it. The arrows of a diagram cross where there is little
// text, and a cross that cuts several lines short doesn't say which words it means.
func (s *scene) strikeWithin(cross layout.Box) {
	const leastFilled = 0.25
	isOutside := func(i int) bool { return !cross.Holds(centre(s.Characters[i].Box)) }
	lines := slices.DeleteFunc(s.shownLines(), func(line []int) bool {
		return !slices.ContainsFunc(line, func(i int) bool { return !isOutside(i) })
	})
	var under []int
	for _, line := range lines {
		inside := slices.DeleteFunc(slices.Clone(line), isOutside)
		switch {
		case len(lines) == 1:
			under = inside
		case 3*len(inside) < 2*len(line):
			return
		default:
			under = append(under, line...)
		}
	}
	var filled float64
	for _, i := range under {
		filled += s.Characters[i].Width() * s.Characters[i].Height()
	}
	if filled > leastFilled*cross.Width()*cross.Height() && s.lettersIn(under) > 1 {
		s.strike(under)
	}
}

// shownLines gives the characters that are drawn one after another on a baseline, with no wide gap.
func (s *scene) shownLines() (lines [][]int) {
	last := -1
	for i, c := range s.Characters {
		if c.Run == nil || s.verdicts[i] != shown {
			continue
		}
		if last < 0 || !s.followsOn(last, i) {
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], i)
		last = i
	}
	return lines
}

func (s *scene) followsOn(last, next int) bool {
	a, b := &s.Characters[last], &s.Characters[next]
	size := max(a.Run.Font.Size, b.Run.Font.Size)
	gap := b.Turned(b.Run.Direction).Left - a.Turned(b.Run.Direction).Right
	return math.Abs(a.Run.Baseline-b.Run.Baseline) < size/2 && math.Abs(gap) < size
}

func (s *scene) lettersIn(characters []int) (letters int) {
	for _, i := range characters {
		if char := s.Characters[i].Rune; unicode.IsLetter(char) || unicode.IsDigit(char) {
			letters++
		}
	}
	return letters
}
