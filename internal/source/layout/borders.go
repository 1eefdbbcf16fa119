package layout

import (
	"math"
	"slices"
)

func spansGutter(line stack, row drawnRow) bool {
	spans := func(g gutter) bool { return line.Left < g.left && line.Right > g.right }
	return slices.ContainsFunc(guttersOf(row), spans)
}

type gutter struct{ left, right float64 }

func guttersOf(row drawnRow) []gutter {
	var all []gutter
	for i := 1; i < len(row); i++ {
		all = append(all, gutter{min(row[i-1].Right, row[i].Left-0.5), row[i].Left})
	}
	return all
}

func shareGutters(a, b drawnRow) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	// A gutter that lies beside the other row, where that has empty cells, says nothing.
	box := b.box()
	others := guttersOf(b)
	shared, blocked := 0, 0
	for _, g := range guttersOf(a) {
		if slices.ContainsFunc(others, func(o gutter) bool { return g.left < o.right && o.left < g.right }) {
			shared++
		} else if g.left >= box.Left && g.right <= box.Right {
			blocked++
		}
	}
	return shared >= 2*blocked && (shared > 0 || a.box().sharesColumn(box))
}

// findBorders gives the fewest borders that part all neighbouring cells, and the table's two sides.
func findBorders(rows []drawnRow) []float64 {
	var gutters []gutter
	var cells []Box
	for _, row := range rows {
		gutters = append(gutters, guttersOf(row)...)
		for _, s := range row {
			if len(row) > 1 {
				cells = append(cells, s.Box)
			}
		}
	}
	crossing := func(x float64) int { return count(cells, func(b Box) bool { return b.Left < x && x < b.Right }) }
	box := boxOf(rows)
	borders := []float64{box.Left, box.Right}
	gutters = sortedBy(gutters, func(g gutter) float64 { return g.right })
	for len(gutters) > 0 {
		// The first gutter to end needs a border, and it is best put where it parts the most and cuts the fewest.
		first := gutters[0]
		var best float64
		bestScore := math.MinInt
		var places []float64
		for _, c := range cells {
			if first.left < c.Left && c.Left <= first.right {
				places = append(places, math.Floor(c.Left*4)/4-0.2)
			}
		}
		slices.Sort(places)
		for _, x := range slices.Compact(places) {
			score := count(gutters, func(g gutter) bool { return g.left <= x && x <= g.right }) - crossing(x)
			if score >= bestScore {
				best, bestScore = x, score
			}
		}
		if bestScore < 0 {
			gutters = gutters[1:]
			continue
		}
		borders = append(borders, best)
		gutters = slices.DeleteFunc(gutters[1:], func(g gutter) bool { return g.left <= best && best <= g.right })
	}
	slices.Sort(borders)
	return borders
}

// crossings counts the cells of a row that lie across a border.
func crossings(row drawnRow, borders []float64) int {
	return count(row, func(s stack) bool {
		return slices.ContainsFunc(s.pieces, func(piece fragment) bool {
			return stretch(borders, piece.Left+1) < stretch(borders, piece.Right-1)
		})
	})
}

// moveBorders widens the columns for a row whose cells each keep to one of them, or to the gutter on its left.
func moveBorders(borders []float64, columns []OpenColumn, row drawnRow) {
	var places []int
	for i, s := range row {
		first := slices.IndexFunc(columns, func(c OpenColumn) bool { return c.Right > s.Left })
		if first < 0 {
			first = len(columns) - 1
		}
		if i > 0 && first <= places[i-1] || first+1 < len(columns) && s.Right > borders[first+1] {
			return
		}
		places = append(places, first)
	}
	for i, s := range row {
		column := places[i]
		columns[column].Right = max(columns[column].Right, s.Right)
		if column > 0 && len(row) > 1 {
			borders[column] = min(borders[column], s.Left-0.2)
		}
	}
}
