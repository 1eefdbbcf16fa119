package layout

import (
	"iter"
	"maps"
	"math"
	"slices"

	"regstream/internal/text/marker"
)

const (
	marginShare = 0.12 // of the page's height, at its top and its foot, where running headers are
	marginLines = 3    // in a running header or footer, at most
	// These bound the work on a page that is all scattered words.
	mostGutters = 24
	deepestCut  = 24
)

// withoutMargins splits a page into its running header, its body and its footer, so that neither margin is taken for
// the end of a column.
func withoutMargins(all []fragment, page Box) (header, body, footer []fragment) {
	lines := rows(all)
	margin := marginShare * page.Height()
	start := bodyStart(lines, page.Top+margin)
	end := bodyEnd(lines, start, page.Bottom-margin)
	// The line with the page's number may stand apart from a banner that is nearer to the edge.
	mayGoOn := start > 0 && start+1 < end && lines[start][0].level < page.Top+margin
	if mayGoOn && isHeadLine(lines[start], lines[start+1]) {
		start++
	}
	if end < len(lines) && start+1 < end && isFootLine(lines[end-2], lines[end-1], lines[end]) {
		end--
	}
	return slices.Concat(lines[:start]...), slices.Concat(lines[start:end]...), slices.Concat(lines[end:]...)
}

func isHeadLine(row, below []fragment) bool { return hasPageNumber(row) && spansColumns(row, below) }

func isFootLine(above, row, footer []fragment) bool {
	isNear := footer[0].level-row[0].level < 3*row[0].size
	isSetAlike := row[0].size == footer[0].size && row[0].size < above[0].size
	return hasPageNumber(row) && isNear && isSetAlike && farApart(above[0], row[0])
}

// hasPageNumber reports whether a row of several parts has a number that stands apart.
func hasPageNumber(row []fragment) bool {
	isNumber := func(f fragment) bool {
		return (len(f.words) == 1 || f.hangs) && pageNumber.MatchString(f.words[0].Text) && !f.words[0].Raised
	}
	return len(row) > 1 && slices.ContainsFunc(row, isNumber)
}

// bodyStart is the first line after the header, which lies above the level given.
func bodyStart(lines [][]fragment, level float64) int {
	for i := 1; i < len(lines) && i <= marginLines; i++ {
		inMargin := lines[i-1][0].level < level
		if i == 1 && spansColumns(lines[0], lines[1]) {
			return 1
		}
		if !inMargin || isRunningText(lines, i) {
			break
		}
		isSmallPrint := lines[i-1][0].size < 0.75*lines[i][0].size && isDrawnTogether(slices.Concat(lines[:i]...))
		if farApart(lines[i-1][0], lines[i][0]) && (!hasHanging(lines[:i]) || isSmallPrint && len(lines[0]) > 1) {
			return i
		}
	}
	return 0
}

// bodyEnd is the first line of the footer, which lies below the level given.
func bodyEnd(lines [][]fragment, start int, level float64) int {
	for i := len(lines) - 1; i > start && i >= len(lines)-marginLines; i-- {
		inMargin := lines[i][0].level > level
		if !inMargin {
			break
		}
		if farApart(lines[i-1][0], lines[i][0]) {
			return i
		}
	}
	return len(lines)
}

func farApart(above, below fragment) bool {
	return below.level-above.level > 1.9*max(below.size, above.size)
}

// spansColumns knows a header of one line wherever it is, as on a sheet with wide margins. Its parts are drawn one
// after another, and those of columns are not.
func spansColumns(first, second []fragment) bool {
	standsApart := second[0].level-first[0].level > 1.6*max(first[0].size, second[0].size)
	isText := slices.ContainsFunc(first, func(f fragment) bool { return f.table != nil || f.hangs && len(f.words) > 8 })
	return len(first) > 1 && len(second) > 1 && isDrawnTogether(first) && standsApart && !isText
}

func isDrawnTogether(parts []fragment) bool {
	drawn := sortedBy(parts, func(f fragment) float64 { return float64(f.drawn) })
	return drawn[len(drawn)-1].drawn-drawn[0].drawn <= 2*len(drawn)
}

// isRunningText reports whether the first lines are sentences, which may be double-spaced and go on after them.
func isRunningText(lines [][]fragment, count int) bool {
	last := lines[count-1][0]
	endsSentence := startsLower(last.words[0].Text) && isClosed(last.text())
	if count > 1 && endsSentence && lines[count-2][0].Width() > longLine*last.size {
		return true
	}
	if count+1 == len(lines) || !startsLower(lines[count][0].words[0].Text) || len(lines[count-1]) > 1 {
		return false
	}
	step, next := lines[count][0].level-last.level, lines[count+1][0].level-lines[count][0].level
	return math.Abs(step-next) < 1 && last.Width() > longLine*last.size
}

// hasHanging tells the first lines of a body from a header.
func hasHanging(lines [][]fragment) bool {
	return slices.ContainsFunc(slices.Concat(lines...), func(f fragment) bool { return f.hangs && len(f.words) > 4 })
}

// readHeader keeps the section that a header names under a banner apart from the rest of its line, with which it
// would look like a numbered paragraph.
func readHeader(header []fragment) []line {
	lines := rows(header)
	if len(lines) < 2 {
		return read(header, 0)
	}
	above, last := slices.Concat(lines[:len(lines)-1]...), lines[len(lines)-1]
	if !hasPageNumber(last) || !last[0].hangs && !marker.Opens(last[0].text()) {
		return read(header, 0)
	}
	return slices.Concat(read(above, 0), read(last[:1], 0), read(last[1:], 0))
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
	return straightAcross(area)
}

// straightAcross makes a line of each row, and gives a table one of its own.
func straightAcross(area []fragment) []line {
	var lines []line
	opens := true
	for _, row := range rows(area) {
		var text, tables []fragment
		for _, f := range row {
			if f.table == nil {
				text = append(text, f)
			} else {
				tables = append(tables, f)
			}
		}
		if text != nil {
			lines = append(lines, line{fragment: join(text...), opensArea: opens})
		}
		for _, f := range tables {
			lines = append(lines, line{fragment: f, opensArea: true})
		}
		opens = tables != nil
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
	tallest := 0
	for _, x := range leftEdges(area) {
		for first, end := range bands(area, x) {
			if end-first <= tallest {
				continue
			}
			if sides := across(area[first:end], x); sides != nil {
				tallest = end - first
				parts = slices.Concat([][]fragment{area[:first]}, sides, [][]fragment{area[end:]})
			}
		}
	}
	return parts
}

// bands gives the bounds of each run of whole rows in which nothing crosses x. The area is sorted from the top.
func bands(area []fragment, x float64) iter.Seq2[int, int] {
	return func(yield func(first, end int) bool) {
		start := 0
		for i := 0; i <= len(area); i++ {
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
			if !yield(first, end) {
				return
			}
			start = i + 1
		}
	}
}

func sameRow(a, b fragment) bool { return beside(a.level, a.size, b.level, b.size) }

func crosses(f fragment, x float64) bool { return f.Left < x && f.Right > x-0.4*min(f.size, 12) }

// leftEdges lists where a column might begin: just left of the places at which most fragments do, and of the
// outdented numbers near those.
func leftEdges(area []fragment) []float64 {
	counts := map[float64]int{}
	for _, f := range area {
		edge := math.Floor(f.Left) - 1
		counts[edge]++
		if f.hangs {
			counts[edge] += 2
		}
	}
	edges := sortedBy(slices.Sorted(maps.Keys(counts)), func(x float64) float64 { return -float64(counts[x]) })
	return edges[:min(len(edges), mostGutters)]
}

// across decides how to read a band that has an empty strip at x: as two columns, cell by cell, or, with nil,
// straight across.
func across(band []fragment, x float64) [][]fragment {
	drawn := followDrawing(band, x)
	if len(drawn.left) == 0 || len(drawn.right) == 0 {
		return nil
	}
	leftRows, rightRows := rows(drawn.left), rows(drawn.right)
	drawnApart := len(drawn.turns) <= 4 && !drawn.ranAcross
	switch {
	case !overlap(leftRows, rightRows):
		return nil
	case areColumns(leftRows, rightRows, drawnApart):
		if parts := aroundFigure(band, drawn); parts != nil {
			return parts
		}
		return [][]fragment{drawn.left, drawn.right}
	case areCells(drawn.turns):
		return drawn.turns
	case drawnApart && isMarginNote(leftRows, rightRows):
		return [][]fragment{drawn.left, drawn.right}
	}
	return aroundFigure(band, drawn)
}

// aroundFigure cuts out of a band two columns that were drawn one after the other, and that have a tall space right
// across above and below them, such as a figure leaves. It gives nil if there are none.
func aroundFigure(band []fragment, drawn drawing) [][]fragment {
	const lowestFigure = 4 // ems
	for turn := range slices.Chunk(drawn.turns, 2) {
		left, right := turn[0], turn[1]
		if len(left) < 2 || len(right) < 2 || len(left)+len(right) == len(band) {
			continue
		}
		both := stackOf(slices.Concat(left, right)...)
		var above, below []fragment
		for _, f := range band {
			if both.Top-f.Bottom > lowestFigure*f.size {
				above = append(above, f)
			} else if f.Top-both.Bottom > lowestFigure*f.size {
				below = append(below, f)
			}
		}
		standsApart := len(above)+len(both.pieces)+len(below) == len(band)
		if standsApart && overlap(rows(left), rows(right)) && areColumns(rows(left), rows(right), true) {
			return [][]fragment{above, left, right, below}
		}
	}
	return nil
}

// drawing is the order in which the two sides of a gutter were drawn.
type drawing struct {
	left, right []fragment
	// turns are pairs: what was drawn on the left, and then on the right before going back.
	turns     [][]fragment
	ranAcross bool // some line was drawn straight over the gutter
}

func followDrawing(band []fragment, x float64) drawing {
	var d drawing
	inOrder := sortedBy(band, func(f fragment) float64 { return float64(f.drawn) })
	for i, f := range inOrder {
		isLeft := f.Left < x
		followsLeft := i > 0 && inOrder[i-1].Left < x
		if i == 0 || (isLeft && !followsLeft) {
			d.turns = append(d.turns, nil, nil)
		}
		pair := d.turns[len(d.turns)-2:]
		if isLeft {
			pair[0] = append(pair[0], f)
			d.left = append(d.left, f)
			continue
		}
		pair[1] = append(pair[1], f)
		d.right = append(d.right, f)
		if followsLeft && sameRow(inOrder[i-1], f) {
			d.ranAcross = true
		}
	}
	return d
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
		if f.Width() > 8*f.size && len(f.words) >= 3 {
			s.long++
			widths = append(widths, f.Width())
		}
		if startsLower(f.words[0].Text) {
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
	fewest := min(left.long, right.long)
	alike := min(left.width, right.width) / max(left.width, right.width, 1)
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
	wraps := false
	bottom := math.Inf(-1)
	for turn := range slices.Chunk(turns, 2) {
		lines := rows(slices.Concat(turn...))
		if lines[0][0].level < bottom {
			return false
		}
		bottom = lines[len(lines)-1][0].level
		wraps = wraps || hasWrappedCell(rows(turn[0]), rows(turn[1]))
	}
	return wraps
}

// hasWrappedCell looks at one turn. In plain text, too, lines on the left come before one that runs across. In a table
// they come beside it.
func hasWrappedCell(left, right [][]fragment) bool {
	if len(left) == 0 || len(right) == 0 {
		return false
	}
	lastLeft := left[len(left)-1][0]
	firstRight := right[0][0]
	leftWraps := lastLeft.level > firstRight.level+firstRight.size/2
	rightWraps := len(right) > 1 && lastLeft.level > firstRight.Top && !lastLeft.hangs
	return leftWraps || rightWraps
}

// isMarginNote reports whether one side is notes beside running text on the other.
func isMarginNote(leftRows, rightRows [][]fragment) bool {
	whole := func(row []fragment) fragment { return join(row...) }
	left, right := measure(leftRows, whole), measure(rightRows, whole)
	// A number with a line to itself stands out on the left as a note does, but belongs where it is.
	hasWords := slices.ContainsFunc(leftRows, func(row []fragment) bool { return !marker.Is(whole(row).text()) })
	isNarrow := min(left.width, right.width) < 0.5*max(left.width, right.width)
	return hasWords && isNarrow && max(left.wrapped, right.wrapped) >= 3
}
