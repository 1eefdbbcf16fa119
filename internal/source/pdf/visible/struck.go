package visible

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"regstream/internal/source/layout"
	"regstream/internal/source/pdf/pdfium"
)

// Distances in ems.
const (
	lowestStrike, highestStrike = 0.12, 0.52 // above the baseline: an underline is lower, and an overline higher
	thickestStrike              = 0.25
	tallestWave                 = 0.65
	longestOverhang             = 1.6 // of a strike, past both ends of its text together. A rule runs on further
)

// Distances in points.
const thickestLine, thickestWave = 4, 16

// markStruck finds the characters that a line, a cross or an annotation strikes through.
func (s *scene) markStruck() error {
	var byDirection [layout.Slanted + 1][]int
	for i, c := range s.Characters {
		if c.Run == nil || s.verdicts[i] != shown {
			continue
		}
		x, y := centre(c.Box)
		if slices.ContainsFunc(s.Strikes, func(area layout.Box) bool { return area.Holds(x, y) }) {
			s.verdicts[i] = struck
		}
		byDirection[c.Run.Direction] = append(byDirection[c.Run.Direction], i)
	}
	for direction, characters := range byDirection[:layout.Slanted] {
		if len(characters) > 0 {
			s.strikeAlong(direction, characters)
			s.strikeOvertyped(direction, characters)
		}
	}
	s.strikeCrossed()
	err := s.strikePainted()
	s.strikeBrackets()
	return err
}

func (s *scene) strike(characters []int, shapes ...int) {
	for _, i := range characters {
		s.verdicts[i] = struck
	}
	for _, i := range shapes {
		s.Shapes[i].Kind = pdfium.Drawing // and so no table's rule
	}
}

// strikeAlong takes the characters that run in one direction.
func (s *scene) strikeAlong(direction int, characters []int) {
	lines := s.lines(direction)
	if len(lines) == 0 {
		return
	}
	crossed := make([][]int, len(lines))
	var run *pdfium.Run
	var first, end int // of the lines at the height of the run's strike
	for _, i := range characters {
		c := s.Characters[i]
		size := c.Run.Font.Size
		if c.Run != run {
			run = c.Run
			first = firstBelow(lines, run.Baseline-highestStrike*size)
			end = firstBelow(lines, run.Baseline-lowestStrike*size)
		}
		x, _ := centre(c.Turned(direction))
		for l := first; l < end; l++ {
			if lines[l].Left <= x && x <= lines[l].Right && s.couldStrike(lines[l], run) {
				crossed[l] = append(crossed[l], i)
			}
		}
	}
	for l, under := range crossed {
		if len(under) > 0 && s.fits(lines[l].Box, under, direction) {
			s.strike(under, lines[l].shapes...)
		}
	}
}

// couldStrike reports whether a line is thin enough for some text, or is a wave. A browser draws a wave as a band
// over the text, which it fills with a pattern. A band under the text is a highlight.
func (s *scene) couldStrike(l line, text *pdfium.Run) bool {
	height := l.Height() / text.Font.Size
	if height <= thickestStrike && l.Height() <= thickestLine {
		return true
	}
	shape := &s.Shapes[l.shapes[0]]
	isBand := shape.Kind == pdfium.Rectangle && shape.Opaque && l.shapes[0] >= text.Order
	return height <= tallestWave && (isBand || shape.Kind == pdfium.Squiggle)
}

// line is a thin shape, or the dashes or dots of one line. It is turned upright.
type line struct {
	layout.Box
	shapes []int
}

// lines lists the thin lines that can be seen and that run in a direction, from the top.
func (s *scene) lines(direction int) []line {
	var pieces []line
	for i, shape := range s.Shapes {
		box := shape.Turned(direction)
		isInked := shape.Kind == pdfium.Picture || shape.Colour.Shows()
		if box.Height() <= thickestWave && box.Width() > box.Height()/2 && isInked && !s.isCoveredAfter(i, shape.Box) {
			pieces = append(pieces, line{box, []int{i}})
		}
	}
	isDot := func(l line) bool { return l.Width() <= 1.5*min(l.Height(), 3) }
	lines := slices.DeleteFunc(joinDashes(pieces), isDot)
	slices.SortFunc(lines, func(a, b line) int { return cmp.Compare(a.Middle(), b.Middle()) })
	return lines
}

// joinDashes makes one line of three or more short pieces that are drawn in a row, with small gaps.
func joinDashes(pieces []line) []line {
	var lines []line
	for start, end := 0, 0; start < len(pieces); start = end {
		end++
		for end < len(pieces) && isNextDash(pieces[end-1].Box, pieces[end].Box) {
			end++
		}
		if end-start < 3 {
			lines = append(lines, pieces[start:end]...)
			continue
		}
		whole := pieces[start]
		for _, piece := range pieces[start+1 : end] {
			whole.Box = whole.Union(piece.Box)
			whole.shapes = append(whole.shapes, piece.shapes...)
		}
		lines = append(lines, whole)
	}
	return lines
}

func isNextDash(last, next layout.Box) bool {
	const longestDash, widestGap = 6, 4 // points
	gap := max(next.Left-last.Right, last.Left-next.Right)
	isLevel := math.Abs(last.Middle()-next.Middle()) < 0.1
	return isLevel && gap > 0 && gap <= widestGap && max(last.Width(), next.Width()) <= longestDash
}

// isCoveredAfter reports whether a later shape than the one given hides the middle of a box.
func (s *scene) isCoveredAfter(shape int, box layout.Box) bool {
	x, y := centre(box)
	return slices.ContainsFunc(s.bands.at(y), func(i int) bool {
		cover := &s.Shapes[i]
		return i > shape && min(cover.Width(), cover.Height()) > thickestLine && cover.Holds(x, y) && s.isSolid(i, x, y)
	})
}

func firstBelow(lines []line, y float64) int {
	return sort.Search(len(lines), func(i int) bool { return lines[i].Middle() >= y })
}

// fits reports whether a line is as long as the text that it crosses. A strike may also cross the tab after a
// paragraph's number, or start at its indent, but a table's rule is mostly over nothing.
func (s *scene) fits(line layout.Box, crossed []int, direction int) bool {
	text := s.Characters[crossed[0]].Turned(direction)
	var inked float64
	for _, i := range crossed {
		box := s.Characters[i].Turned(direction)
		text = text.Union(box)
		inked += box.Width()
	}
	size := s.Characters[crossed[0]].Run.Font.Size
	overhang := line.Width() - text.Width()
	if overhang <= longestOverhang*size {
		return inked >= 0.3*text.Width()
	}
	return inked >= 0.6*line.Width() && min(text.Left-line.Left, line.Right-text.Right) < 0.4*size
}

// strikeBrackets takes the brackets that some legislatures put around struck words, and that would be left empty.
func (s *scene) strikeBrackets() {
	opening := -1
	inside := 0
	for i, c := range s.Characters {
		switch {
		case c.Run == nil || s.verdicts[i] == hidden:
		case s.verdicts[i] == struck:
			inside++
		case c.Rune == ']' && opening >= 0 && inside > 0:
			s.verdicts[opening] = struck
			s.verdicts[i] = struck
			opening = -1
		case c.Rune == '[':
			opening, inside = i, 0
		default:
			opening = -1
		}
	}
}
