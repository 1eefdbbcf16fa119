package pdfium

import (
	"math"

	"regstream/internal/source/layout"
)

const (
	// A line that strays no more than this, in points, runs along an edge of the page.
	askew = 0.6
	// A shape that is no thicker than this is a line, whatever its ends are like.
	thickestLine = 3.5
	// The most points on curves: in two boxes with round corners, and in one as a browser draws it.
	curvesOfTable, curvesOfCover = 24, 400
)

// outline is a part of a path that is drawn without lifting the pen.
type outline struct {
	points []point
	curved []bool // whether a curve leads to each point
}

func (o *objects) addPath(object handle, s setting) {
	if !o.succeeds("FPDFPath_GetDrawMode", object, o.out, o.out+4) {
		return
	}
	filled, stroked := o.uint(0) != 0, o.uint(1) != 0
	shown := o.matrix(object).then(s.shown)
	outlines := o.outlines(object, shown, curvesOfTable)
	if filled {
		first := len(o.shapes)
		o.addFill(object, outlines, s)
		if len(o.shapes) == first+1 && o.shapes[first].Kind == Drawing {
			o.fills[first] = &Fill{read: func() []outline { return o.outlines(object, shown, curvesOfCover) }}
		}
	}
	if !stroked {
		return
	}
	colour := o.colour("FPDFPageObj_GetStrokeColor", object)
	o.call("FPDFPageObj_GetStrokeWidth", object, o.out)
	scale := math.Sqrt(math.Abs(shown[0]*shown[3] - shown[1]*shown[2]))
	lines := straightLines(outlines, max(o.float(0)*scale, 0.1))
	for _, line := range lines {
		o.add(Shape{Box: line, Colour: colour}, s)
	}
	for _, part := range outlines {
		for i := 1; i < len(part.points); i++ {
			if !part.curved[i] {
				o.addDiagonal(part.points[i-1], part.points[i], colour, s)
			}
		}
	}
	if lines != nil || filled {
		return
	}
	if outlines == nil {
		o.add(Shape{Box: o.bounds(object, s), Kind: Squiggle, Colour: colour}, s)
	}
	for _, part := range outlines {
		o.add(Shape{Box: around(part.points...), Kind: Squiggle, Colour: colour}, s)
	}
}

// outlines is nil for a path that is too long, or too curved.
func (o *objects) outlines(object handle, shown matrix, mostCurvePoints int) []outline {
	const curve, move = 1, 2
	count := o.count("FPDFPath_CountSegments", object)
	if count > mostSegments {
		return nil
	}
	var all []outline
	curvePoints := 0
	for i := range count {
		segment := o.call("FPDFPath_GetPathSegment", object, handle(i))
		kind := o.call("FPDFPathSegment_GetType", segment)
		if kind == curve {
			curvePoints++
		}
		if curvePoints > mostCurvePoints {
			return nil
		}
		if kind == move || all == nil {
			all = append(all, outline{})
		}
		last := &all[len(all)-1]
		last.points = append(last.points, o.point(segment, shown))
		last.curved = append(last.curved, kind == curve)
	}
	return all
}

func (o *objects) addFill(object handle, outlines []outline, s setting) {
	colour := o.colour("FPDFPageObj_GetFillColor", object)
	if outlines == nil {
		o.add(Shape{Box: o.bounds(object, s), Kind: Drawing, Colour: colour}, s)
		return
	}
	if sides := frame(outlines); sides != nil {
		for _, side := range sides {
			o.add(Shape{Box: side, Colour: colour}, s)
		}
		return
	}
	for _, part := range outlines {
		shape := Shape{Box: around(part.points...), Colour: colour}
		isLine := min(shape.Width(), shape.Height()) <= thickestLine
		// One of several outlines may be a hole in another.
		if !isLine && (len(outlines) > 1 || !part.isRectangle()) {
			shape.Kind = Drawing
		}
		if from, to, isThin := part.asLine(); isThin && !isLine {
			o.addDiagonal(from, to, colour, s)
		}
		o.add(shape, s)
	}
}

// frame gives the four sides of a rectangle with a rectangular hole, or nil.
func frame(outlines []outline) []layout.Box {
	if len(outlines) != 2 || !outlines[0].isRectangle() || !outlines[1].isRectangle() {
		return nil
	}
	outer, inner := around(outlines[0].points...), around(outlines[1].points...)
	if inner.Width() > outer.Width() {
		outer, inner = inner, outer
	}
	if outer.Union(inner) != outer {
		return nil
	}
	left, top, right, bottom := outer, outer, outer, outer
	left.Right = inner.Left
	top.Bottom = inner.Top
	right.Left = inner.Right
	bottom.Top = inner.Bottom
	return []layout.Box{left, top, right, bottom}
}

func (o outline) isRectangle() bool {
	if len(o.points) < 4 || len(o.points) > 6 {
		return false
	}
	box := around(o.points...)
	for i, p := range o.points {
		side := around(p, o.points[(i+1)%len(o.points)])
		atCorner := min(p.x-box.Left, box.Right-p.x) <= askew && min(p.y-box.Top, box.Bottom-p.y) <= askew
		if o.curved[i] || !atCorner || min(side.Width(), side.Height()) > askew {
			return false
		}
	}
	return true
}

// straightLines gives a box for each stroke that runs along an edge of the page.
func straightLines(outlines []outline, width float64) []layout.Box {
	var lines []layout.Box
	for _, part := range outlines {
		for i := 1; i < len(part.points); i++ {
			line := around(part.points[i-1], part.points[i])
			switch {
			case part.curved[i] || min(line.Width(), line.Height()) > askew:
				continue
			case line.Width() > line.Height():
				line.Top -= width / 2
				line.Bottom += width / 2
			default:
				line.Left -= width / 2
				line.Right += width / 2
			}
			lines = append(lines, line)
		}
	}
	return lines
}
