package layout

import (
	"cmp"
	"slices"
)

// Distances in points.
const (
	inLine = 1.2 // pieces of a line are no further out of line than this
	reach  = 4.5 // lines this close meet, as the borders of cells with space between them do
)

// mostRules is for each direction. A page with more is a drawing.
const mostRules = 1500

// rules is the lines on a sheet, with their pieces joined. Each list is from the top or from the left.
type rules struct {
	across, down []Box
	// dividers are the lines across, and the tops and bottoms of shading.
	dividers []Box
	shading  []Box
}

func newRules(page Page, direction int) rules {
	var r rules
	var across, down, edges []Box
	for _, rule := range page.Rules {
		rule = rule.Turned(direction)
		if rule.Width() > rule.Height() {
			across = append(across, rule)
		} else {
			down = append(down, flipped(rule))
		}
	}
	for _, area := range page.Shading[:min(len(page.Shading), mostRules)] {
		r.shading = append(r.shading, area.Turned(direction))
	}
	for i, area := range r.shading {
		// A word processor shades a cell, and then each of its lines.
		holds := func(o Box) bool { return o.Grown(1).Union(area) == o.Grown(1) }
		if !slices.ContainsFunc(r.shading[max(i-60, 0):i], holds) {
			edges = append(edges, Box{area.Left, area.Top, area.Right, area.Top})
			edges = append(edges, Box{area.Left, area.Bottom, area.Right, area.Bottom})
		}
	}
	r.across = joinRules(across)
	r.dividers = joinRules(append(edges, r.across...))
	for _, rule := range joinRules(down) {
		r.down = append(r.down, flipped(rule))
	}
	return r
}

// flipped swaps across and down.
func flipped(b Box) Box { return Box{b.Top, b.Left, b.Bottom, b.Right} }

// joinRules takes lines that run across.
func joinRules(pieces []Box) []Box {
	var joined []Box
	pieces = sortedBy(pieces, Box.Middle)
	for start, end := 0, 0; start < len(pieces); start = end {
		end++
		for end < len(pieces) && pieces[end].Middle()-pieces[start].Middle() <= inLine {
			end++
		}
		y := pieces[start].Middle()
		for i, piece := range sortedBy(pieces[start:end], func(b Box) float64 { return b.Left }) {
			if i == 0 || piece.Left-joined[len(joined)-1].Right > reach {
				joined = append(joined, Box{piece.Left, y, piece.Right, y})
			}
			last := &joined[len(joined)-1]
			last.Right = max(last.Right, piece.Right)
		}
	}
	joined = slices.DeleteFunc(joined, func(b Box) bool { return b.Width() < reach })
	if len(joined) > mostRules {
		return nil
	}
	return joined
}

// between reports whether a divider runs between two things, from end to end of the narrower, and is no underline.
func (r rules) between(above, below Box) bool {
	narrower := above
	if below.Width() < above.Width() {
		narrower = below
	}
	top := above.Bottom - min(above.Height()/4, 3)
	bottom := below.Top + min(below.Height()/4, 3)
	first, _ := slices.BinarySearchFunc(r.dividers, top, func(b Box, y float64) int { return cmp.Compare(b.Top, y) })
	for _, rule := range r.dividers[first:] {
		if rule.Top > bottom {
			break
		}
		isUnderline := rule.Top < above.Bottom && rule.Width() < above.Width()+2 && above.Height() < 20
		if rule.Left < narrower.Left+reach && rule.Right > narrower.Right-reach && !isUnderline {
			return true
		}
	}
	return false
}

func (r rules) isShaded(b Box) bool {
	return slices.ContainsFunc(r.shading, func(area Box) bool { return area.Holds(b.centre(), b.Middle()) })
}

// networks groups the lines that meet, from the largest group. Each has lines in both directions.
func (r rules) networks() []rules {
	all := slices.Concat(r.across, r.down)
	leader := make([]int, len(all))
	for i := range leader {
		leader[i] = i
	}
	find := func(i int) int {
		for leader[i] != i {
			leader[i] = leader[leader[i]]
			i = leader[i]
		}
		return i
	}
	for i, across := range r.across {
		across = across.Grown(reach)
		for j, down := range r.down {
			if across.meets(down) {
				leader[find(i)] = find(len(r.across) + j)
			}
		}
	}
	groups := make([]rules, len(all))
	for i, rule := range all {
		group := &groups[find(i)]
		if i < len(r.across) {
			group.across = append(group.across, rule)
		} else {
			group.down = append(group.down, rule)
		}
	}
	groups = slices.DeleteFunc(groups, func(g rules) bool { return g.across == nil || g.down == nil })
	return sortedBy(groups, func(g rules) float64 { return -g.box().Width() * g.box().Height() })
}

func (r rules) box() Box {
	box := r.across[0]
	for _, rule := range slices.Concat(r.across, r.down) {
		box = box.Union(rule)
	}
	return box
}
