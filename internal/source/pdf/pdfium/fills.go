package pdfium

import (
	"math"

	"regstream/internal/source/layout"
)

// Fill is a filled path that is no rectangle. Few lie over text, so its outline is read only when asked for.
type Fill struct {
	read    func() []outline
	corners []point
}

// Holds reports whether a point is surely painted. That is known only for a path of one outline.
func (f *Fill) Holds(x, y float64) bool {
	if f == nil {
		return false
	}
	if f.read != nil {
		if outlines := f.read(); len(outlines) == 1 {
			f.corners = outlines[0].flattened()
		}
		f.read = nil
	}
	inside := false
	for i, from := range f.corners {
		to := f.corners[(i+1)%len(f.corners)]
		if (from.y > y) != (to.y > y) && x < from.x+(y-from.y)/(to.y-from.y)*(to.x-from.x) {
			inside = !inside
		}
	}
	return inside
}

// flattened puts two straight lines in the place of each curve.
func (o outline) flattened() (corners []point) {
	for i := 0; i < len(o.points); i++ {
		if o.curved[i] && i > 0 && i+2 < len(o.points) {
			a, b, c, d := o.points[i-1], o.points[i], o.points[i+1], o.points[i+2]
			corners = append(corners, point{(a.x + 3*b.x + 3*c.x + d.x) / 8, (a.y + 3*b.y + 3*c.y + d.y) / 8})
			i += 2
		}
		corners = append(corners, o.points[i])
	}
	return corners
}

// Diagonal is a straight line between two corners of its box.
type Diagonal struct {
	layout.Box
	Rises bool
	Order int // the number of shapes that were drawn before it
}

// A page with more has a chart or a hatching on it.
const mostDiagonals = 200

func (o *objects) addDiagonal(from, to point, colour Colour, s setting) {
	box := around(from, to)
	shown := box.Intersection(s.clip)
	isSlanted := min(box.Width(), box.Height()) > thickestLine
	isWhole := shown.Width() > 0.9*box.Width() && shown.Height() > 0.9*box.Height()
	if isSlanted && isWhole && s.faded(colour).Shows() && len(o.diagonals) < mostDiagonals {
		o.diagonals = append(o.diagonals, Diagonal{box, (from.x < to.x) != (from.y < to.y), len(o.shapes)})
	}
}

// asLine gives the ends of a filled outline that has four sides, and is long and thin.
func (o outline) asLine() (from, to point, isLine bool) {
	if len(o.points) != 4 && len(o.points) != 5 {
		return from, to, false
	}
	distance := func(a, b point) float64 { return math.Hypot(a.x-b.x, a.y-b.y) }
	a, b, c, d := o.points[0], o.points[1], o.points[2], o.points[3]
	if distance(a, b) < distance(b, c) {
		a, b, c, d = b, c, d, a
	}
	return a, b, max(distance(b, c), distance(d, a)) <= thickestLine
}
