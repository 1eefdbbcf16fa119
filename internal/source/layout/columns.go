package layout

import (
	"maps"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	marginShare = 0.12 // of the page's height, at its top and its foot, where running headers are
	// These bound the work on a page that is all scattered words.
	mostGutters = 24
	deepestCut  = 24
)

// withoutMargins splits a page into its running header, its body and its footer, so that neither margin is taken for
// the end of a column.
func withoutMargins(all []fragment, page Box) [][]fragment {
	lines, margin := rows(all), marginShare*page.height()
	apart := func(i int) bool {
		return lines[i][0].level-lines[i-1][0].level > 1.9*max(lines[i][0].size, lines[i-1][0].size)
	}
	first, end := 0, len(lines)
	for i := 1; i < len(lines) && i <= 3 && first == 0 && lines[i-1][0].level < page.Top+margin; i++ {
		if apart(i) && !hasHanging(lines[:i]) {
			first = i
		}
	}
	for i := len(lines) - 1; i > first && i >= len(lines)-3 && end == len(lines) && lines[i][0].level > page.Bottom-margin; i-- {
		if apart(i) {
			end = i
		}
	}
	return [][]fragment{slices.Concat(lines[:first]...), slices.Concat(lines[first:end]...), slices.Concat(lines[end:]...)}
}

// hasHanging tells the first lines of a body from a header.
func hasHanging(lines [][]fragment) bool {
	return slices.ContainsFunc(slices.Concat(lines...), func(f fragment) bool { return f.hangs && len(f.words) > 4 })
}

// read puts an area's lines in reading order.
func read(area []fragment, depth int) []line {
	var lines []line
	if parts := divide(area, depth); parts != nil {
		for _, part := range parts {
			lines = append(lines, read(part, depth+1)...)
		}
		return lines
	}
	for _, row := range rows(area) {
		lines = append(lines, line{fragment: join(row...), opensArea: len(lines) == 0})
	}
	return lines
}

// divide cuts an area at its tallest gutter, into what is above it, beside it and below it. It gives nil if there
// is none.
func divide(area []fragment, depth int) (parts [][]fragment) {
	if depth > deepestCut {
		return nil
	}
	area = sortedBy(area, func(f fragment) float64 { return f.level })
	best := 0
	for _, x := range leftEdges(area) {
		for start, i := 0, 0; i <= len(area); i++ {
			if i < len(area) && !crosses(area[i], x) {
				continue
			}
			first, end := start, i
			for first < end && start > 0 && sameRow(area[first], area[start-1]) {
				first++
			}
			for first < end && i < len(area) && sameRow(area[end-1], area[i]) {
				end--
			}
			if start = i + 1; end-first <= best {
				continue
			}
			if sides := across(area[first:end], x); sides != nil {
				best, parts = end-first, slices.Concat([][]fragment{area[:first]}, sides, [][]fragment{area[end:]})
			}
		}
	}
	return parts
}

func sameRow(a, b fragment) bool { return beside(a.level, a.size, b.level, b.size) }

func crosses(f fragment, x float64) bool { return f.Left < x && f.Right > x-0.4*min(f.size, 12) }

// leftEdges lists where a column might begin: just left of the places at which most fragments do, and of the
// outdented numbers near those.
func leftEdges(area []fragment) []float64 {
	counts := map[float64]int{}
	for _, f := range area {
		if counts[math.Floor(f.Left)-1]++; f.hangs {
			counts[math.Floor(f.Left)-1] += 2
		}
	}
	edges := sortedBy(slices.Sorted(maps.Keys(counts)), func(x float64) float64 { return -float64(counts[x]) })
	return edges[:min(len(edges), mostGutters)]
}

// across decides how to read a band that has an empty strip at x: as two columns, cell by cell, or, with nil,
// straight across.
func across(band []fragment, x float64) [][]fragment {
	isLeft := func(f fragment) bool { return f.Left < x }
	// Each turn is what was drawn on the left and then on the right before going back.
	var turns [][]fragment
	var left, right []fragment
	drawn, ranAcross := sortedBy(band, func(f fragment) float64 { return float64(f.drawn) }), false
	for i, f := range drawn {
		ranAcross = ranAcross || (i > 0 && isLeft(drawn[i-1]) && !isLeft(f) && sameRow(drawn[i-1], f))
		if len(turns) == 0 || (isLeft(f) && len(turns[len(turns)-1]) > 0) {
			turns = append(turns, nil, nil)
		}
		if last := len(turns) - 1; isLeft(f) {
			turns[last-1], left = append(turns[last-1], f), append(left, f)
		} else {
			turns[last], right = append(turns[last], f), append(right, f)
		}
	}
	if len(left) == 0 || len(right) == 0 {
		return nil
	}
	leftRows, rightRows := rows(left), rows(right)
	if !overlap(leftRows, rightRows) {
		return nil
	}
	drawnApart := len(turns) <= 4 && !ranAcross
	if areColumns(leftRows, rightRows, drawnApart) {
		return [][]fragment{left, right}
	}
	if areCells(turns) {
		return turns
	}
	if drawnApart && isMarginNote(leftRows, rightRows) {
		return [][]fragment{left, right}
	}
	return nil
}

func overlap(a, b [][]fragment) bool {
	return a[0][0].Top < b[len(b)-1][0].Bottom && b[0][0].Top < a[len(a)-1][0].Bottom
}

// side sums up the text on one side of a gutter.
type side struct {
	width   float64 // of the column next to the gutter, in points
	long    int     // lines of several words
	wrapped int     // lines that go on with a sentence
}

func measure(lines [][]fragment, nearest func(row []fragment) fragment) side {
	var s side
	var widths []float64
	for _, row := range lines {
		f := nearest(row)
		if f.width() > 8*f.size && len(f.words) >= 3 {
			s.long, widths = s.long+1, append(widths, f.width())
		}
		if first, _ := utf8.DecodeRuneInString(f.words[0].Text); unicode.IsLower(first) {
			s.wrapped++
		}
	}
	s.width = quantile(widths, 0.9)
	return s
}

// areColumns looks for running text of about one width on both sides. If the sides were not drawn one after the other,
// it takes more evidence, since a table's rows look much the same.
func areColumns(leftRows, rightRows [][]fragment, drawnApart bool) bool {
	left := measure(leftRows, func(row []fragment) fragment { return row[len(row)-1] })
	right := measure(rightRows, func(row []fragment) fragment { return row[0] })
	fewest, alike := min(left.long, right.long), min(left.width, right.width)/max(left.width, right.width, 1)
	if drawnApart {
		return fewest >= 1 && max(left.long, right.long) >= 2 && alike > 0.5
	}
	filled := 5*left.long >= 3*len(leftRows) && 5*right.long >= 3*len(rightRows)
	flows := 4*left.wrapped >= len(leftRows) && 4*right.wrapped >= len(rightRows)
	return filled && alike > 0.7 && ((flows && fewest >= 2) || fewest >= 8)
}

// areCells reports whether the turns go down the page as a table's rows do, with some cell of several lines drawn
// whole.
func areCells(turns [][]fragment) bool {
	wraps, bottom := false, math.Inf(-1)
	for turn := range slices.Chunk(turns, 2) {
		lines := rows(slices.Concat(turn...))
		if lines[0][0].level < bottom {
			return false
		}
		bottom = lines[len(lines)-1][0].level
		if left, right := rows(turn[0]), rows(turn[1]); len(left) > 0 && len(right) > 0 {
			// In plain text, too, lines on the left come before one that runs across. In a table they come beside it.
			wraps = wraps || left[len(left)-1][0].level > right[0][0].level+right[0][0].size/2 ||
				(len(right) > 1 && left[len(left)-1][0].level > right[0][0].Top && !left[len(left)-1][0].hangs)
		}
	}
	return wraps
}

// isMarginNote reports whether one side is notes beside running text on the other.
func isMarginNote(leftRows, rightRows [][]fragment) bool {
	whole := func(row []fragment) fragment { return join(row...) }
	left, right := measure(leftRows, whole), measure(rightRows, whole)
	return max(left.wrapped, right.wrapped) >= 3 && min(left.width, right.width) < 0.5*max(left.width, right.width)
}
