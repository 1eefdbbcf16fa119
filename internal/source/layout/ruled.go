package layout

import (
	"math"
	"slices"
	"sort"
)

const (
	narrowestCell = 6 // points. Lines that are closer are one border
	mostGridCells = 50_000
)

// takeRuledTables removes the words of the tables that have lines both across and down.
func (s *sheet) takeRuledTables() []*table {
	var tables []*table
	networks := s.rules.networks()
	for _, network := range networks {
		g := newGrid(network)
		if g == nil {
			continue
		}
		inside := func(word Word) bool { return g.Holds(word.centre(), word.Middle()) }
		var words []Word
		for _, word := range s.words {
			if inside(word) {
				words = append(words, word)
			}
		}
		if len(words) == 0 {
			continue
		}
		t := g.table(words)
		if !s.isRuledTable(t, g) {
			continue
		}
		s.splitBands(t, words)
		s.remove(inside)
		s.takeOpenBody(t, s.roomUnder(t.Box, networks))
		tables = append(tables, t)
	}
	return tables
}

// roomUnder gives the level at which the next lines begin under a box, or else the foot of the sheet.
func (s *sheet) roomUnder(box Box, networks []rules) float64 {
	end := s.Bottom
	for _, network := range networks {
		if other := network.box(); other.Top > box.Top && other.sharesColumn(box) {
			end = min(end, other.Top)
		}
	}
	return end
}

// grid is the places where a table has borders, with its outline. A border need not run all the way.
type grid struct {
	Box
	xs, ys []float64
	// lineLeft[row][column] says that a line is drawn on the left of that square, and lineAbove on its top.
	lineLeft, lineAbove [][]bool
	closed              bool // lines run across it in two places or more
}

func newGrid(network rules) *grid {
	g := &grid{Box: network.box()}
	var down []Box
	for _, rule := range network.down {
		down = append(down, flipped(rule))
	}
	g.xs = borders(down, network.across, g.Left, g.Right, true)
	g.ys = borders(network.across, down, g.Top, g.Bottom, false)
	if len(g.xs) < 3 || len(g.ys) < 2 || len(g.xs)*len(g.ys) > mostGridCells {
		return nil
	}
	g.lineAbove = drawnAlong(network.across, g.ys, g.xs)
	byColumn := drawnAlong(down, g.xs, g.ys)
	g.lineLeft = make([][]bool, len(g.ys)-1)
	for row := range g.lineLeft {
		for column := range g.xs {
			g.lineLeft[row] = append(g.lineLeft[row], byColumn[column][row])
		}
	}
	long := slices.DeleteFunc(slices.Clone(network.across), func(b Box) bool { return b.Width() < 0.6*g.Width() })
	g.closed = len(long) > 0 && long[len(long)-1].Top-long[0].Top > narrowestCell
	return g
}

// borders gives the levels of lines that run across, between two ends. A line counts if it leads from one crossing
// line, or one side, to another. An underline that happens to touch one does not. Crossing lines come flipped.
func borders(lines, crossing []Box, start, end float64, lenient bool) []float64 {
	stops := []float64{math.Inf(1), math.Inf(-1)}
	for _, line := range lines {
		stops[0] = min(stops[0], line.Left)
		stops[1] = max(stops[1], line.Right)
	}
	for _, line := range crossing {
		stops = append(stops, line.Top)
	}
	slices.Sort(stops)
	levels := []float64{start}
	for _, line := range lines {
		first := sort.SearchFloat64s(stops, line.Left-reach)
		last := sort.SearchFloat64s(stops, line.Right+reach) - 1
		leads := last > first && stops[last]-stops[first] > narrowestCell
		if (leads || lenient) && line.Top-levels[len(levels)-1] > narrowestCell && end-line.Top > narrowestCell {
			levels = append(levels, line.Top)
		}
	}
	return append(levels, end)
}

// drawnAlong says, for each level and each stretch between two stops, whether a line is drawn there.
func drawnAlong(lines []Box, levels, stops []float64) [][]bool {
	drawn := make([][]bool, len(levels))
	for i := range drawn {
		drawn[i] = make([]bool, len(stops)-1)
	}
	for _, line := range lines {
		level := sort.SearchFloat64s(levels, line.Top-narrowestCell)
		if level == len(levels) || levels[level] > line.Top+narrowestCell {
			continue
		}
		for i := range drawn[level] {
			slack := min(narrowestCell, (stops[i+1]-stops[i])/2)
			if line.Left <= stops[i]+slack && line.Right >= stops[i+1]-slack {
				drawn[level][i] = true
			}
		}
	}
	return drawn
}

// stretch is the index of the space between two borders that holds a value.
func stretch(borders []float64, value float64) int {
	return min(max(sort.SearchFloat64s(borders, value)-1, 0), len(borders)-2)
}

// table merges the squares that no line parts, and gives each cell its words.
func (g *grid) table(words []Word) *table {
	g.addUndrawnBorders(words)
	t := &table{Box: g.Box, borders: g.xs, rows: len(g.ys) - 1, ruled: true}
	owner := make([][]*cell, t.rows)
	for row := range owner {
		owner[row] = make([]*cell, t.columns())
	}
	for row := range owner {
		for column := range owner[row] {
			if owner[row][column] == nil {
				t.cells = append(t.cells, g.merge(owner, row, column))
			}
		}
	}
	for _, word := range words {
		owner[stretch(g.ys, word.Middle())][stretch(g.xs, word.centre())].add(word)
	}
	t.cells = slices.DeleteFunc(t.cells, func(c *cell) bool { return c.words == nil })
	return t
}

// addUndrawnBorders parts the columns of a row that has no lines down it, where its text keeps to them.
func (g *grid) addUndrawnBorders(words []Word) {
	byRow := make([][]Word, len(g.lineLeft))
	for _, word := range words {
		row := stretch(g.ys, word.Middle())
		byRow[row] = append(byRow[row], word)
	}
	for row, words := range byRow {
		inner := g.lineLeft[row][1 : len(g.xs)-1]
		if slices.Contains(inner, true) {
			continue
		}
		filled := map[int]bool{}
		crossed := false
		for _, f := range cut(words, func(i int) bool { return !followsOn(words[i-1], words[i]) }) {
			column := stretch(g.xs, f.Left+1)
			if !itemMarker.MatchString(f.text()) {
				filled[column] = true
			}
			crossed = crossed || stretch(g.xs, f.Right-1) != column
		}
		for i := range inner {
			inner[i] = !crossed && len(filled) > 1
		}
	}
}

// merge makes the cell whose top left square is given.
func (g *grid) merge(owner [][]*cell, row, column int) *cell {
	c := &cell{row: row, column: column, rowSpan: 1, columnSpan: 1}
	end := column + 1
	for end < len(owner[row]) && !g.lineLeft[row][end] && owner[row][end] == nil {
		end++
	}
	c.columnSpan = end - column
	for below := row + 1; below < len(owner); below++ {
		parted := slices.Contains(g.lineAbove[below][column:end], true)
		if parted || slices.Contains(g.lineLeft[below][column+1:end], true) {
			break
		}
		c.rowSpan++
	}
	for _, squares := range owner[row : row+c.rowSpan] {
		for i := column; i < end; i++ {
			squares[i] = c
		}
	}
	return c
}

// isRuledTable is false of a frame, a chart, and the rules around a page's columns.
func (s *sheet) isRuledTable(t *table, g *grid) bool {
	if open := s.carry.OpenTable; open != nil && open.Ruled && open.fits(t) {
		return true
	}
	fullRows := count(t.byRow(), hasSeveralCells)
	if fullRows == 0 || !g.closed && fullRows < 2 {
		return false
	}
	if t.rows == 1 && t.columns() == 2 && t.Bottom < s.Bottom-0.25*s.Height() { // a box with a label
		return false
	}
	words, astride := 0, 0
	for _, c := range t.cells {
		left, right := g.xs[c.column], g.xs[c.column+c.columnSpan]
		words += len(c.words)
		astride += count(c.words, func(w Word) bool { return w.Left < left-w.Size || w.Right > right+w.Size })
	}
	if 20*astride > words {
		return false
	}
	isTall := func(c *cell) bool { return c.Height() > 0.55*s.Height() && len(c.words) > 100 }
	framesPage := slices.ContainsFunc(t.cells, isTall) && fullRows < 2 && t.columns() <= 3
	return !framesPage
}
