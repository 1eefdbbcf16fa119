package visible

import (
	"math"
	"slices"
	"unicode"

	"regstream/internal/source/layout"
)

// strikeOvertyped finds text that has a row of slashes, crosses or dashes typed over it, and takes both. It is given
// the characters that run in one direction.
func (s *scene) strikeOvertyped(direction int, characters []int) {
	const mostRows = 500
	rows := 0
	for start, end := 0, 0; start < len(characters) && rows < mostRows; start = end {
		first := &s.Characters[characters[start]]
		end++
		if !isStrikeMark(first.Rune) {
			continue
		}
		for end < len(characters) && s.Characters[characters[end]].Rune == first.Rune &&
			s.Characters[characters[end]].Run.Baseline == first.Run.Baseline {
			end++
		}
		if end-start < 2 { // one may be part of a sign, such as ≠
			continue
		}
		rows++
		marks := characters[start:end]
		row := first.Union(s.Characters[marks[len(marks)-1]].Box)
		under := s.typedUnder(row, marks, characters)
		if len(under) > 0 && s.fits(row.Turned(direction), under, direction) {
			s.strike(slices.Concat(marks, under))
		}
	}
}

func isStrikeMark(char rune) bool { return char == '/' || char == 'X' || char == 'x' || char == '-' }

// typedUnder gives the characters that are in the place of a row of marks, if they have a letter or a figure.
func (s *scene) typedUnder(row layout.Box, marks, characters []int) (under []int) {
	mark := &s.Characters[marks[0]]
	hasText := false
	for _, i := range characters {
		c := &s.Characters[i]
		isLevel := math.Abs(c.Run.Baseline-mark.Run.Baseline) < 0.1*c.Run.Font.Size
		isMark := marks[0] <= i && i <= marks[len(marks)-1]
		if isLevel && !isMark && c.Run != mark.Run && row.Holds(centre(c.Box)) {
			under = append(under, i)
			hasText = hasText || c.Rune != mark.Rune && (unicode.IsLetter(c.Rune) || unicode.IsDigit(c.Rune))
		}
	}
	if !hasText {
		return nil
	}
	return under
}
