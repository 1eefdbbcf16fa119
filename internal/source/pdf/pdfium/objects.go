package pdfium

import (
	"math"

	"regstream/internal/source/layout"
)

// These bound the work on a drawing, such as a map. What is past them counts as one shape of no known kind.
const (
	mostShapes   = 20_000
	mostSegments = 5_000 // of a path
	deepestForm  = 16
)

// ShapeKind says how much is known of a shape.
type ShapeKind int

// The kinds of shape.
const (
	Rectangle ShapeKind = iota // it fills its box, as a straight line along an edge of the page does too
	Picture
	Gradient
	Drawing  // curves, or anything else that paints somewhere in its box
	Squiggle // a curved or slanted line, which hides nothing
)

// Shape is something other than text that a page paints.
type Shape struct {
	layout.Box
	Kind   ShapeKind
	Colour Colour
	Opaque bool // it is not blended with what is under it
}

// Colour has parts from 0 to 255.
type Colour struct{ Red, Green, Blue, Alpha int }

// White is the colour of the paper.
var White = Colour{255, 255, 255, 255}

// The eye can hardly see a smaller difference in a part of a colour.
const leastStep = 6

// Like reports whether the eye can hardly tell two colours apart.
func (c Colour) Like(o Colour) bool {
	return max(c.Red-o.Red, o.Red-c.Red, c.Green-o.Green, o.Green-c.Green, c.Blue-o.Blue, o.Blue-c.Blue) <= leastStep
}

// Over gives the colour that shows on a ground.
func (c Colour) Over(ground Colour) Colour {
	mix := func(own, under int) int { return under + (own-under)*c.Alpha/255 }
	return Colour{mix(c.Red, ground.Red), mix(c.Green, ground.Green), mix(c.Blue, ground.Blue), 255}
}

// Shows reports whether a colour can be seen on paper.
func (c Colour) Shows() bool { return !c.Over(White).Like(White) }

// MayBePattern is true of the colours that PDFium gives for a gradient and for tiles.
func (c Colour) MayBePattern() bool { return c == White || c == Colour{191, 191, 191, 255} }

// objects is a walk over a page's objects, in the order of drawing.
type objects struct {
	*Page
	layers
	runs      map[handle]*Run
	shapes    []Shape
	fills     map[int]*Fill // by the index of their shapes
	diagonals []Diagonal
}

// setting is what an object takes from the forms around it.
type setting struct {
	shown   matrix
	clip    layout.Box
	blended bool
	opacity float64
	layer   *layer
	forms   []handle // from the outermost
}

func (s setting) faded(c Colour) Colour {
	c.Alpha = int(math.Round(float64(c.Alpha) * s.opacity))
	return c
}

// PDFium's kinds of object.
const textObject, pathObject, pictureObject, shadingObject, formObject = 1, 2, 3, 4, 5

var everywhere = layout.Box{Left: math.Inf(-1), Top: math.Inf(-1), Right: math.Inf(1), Bottom: math.Inf(1)}

func (p *Page) objects() *objects {
	o := &objects{Page: p, runs: map[handle]*Run{}, fills: map[int]*Fill{}}
	o.layers = layers{known: map[layerKey]*layer{}, hidden: map[handle]bool{}}
	outermost := setting{shown: p.shown, clip: everywhere, opacity: 1}
	for i := range p.count("FPDFPage_CountObjects", p.handle) {
		o.visit(p.call("FPDFPage_GetObject", p.handle, handle(i)), outermost)
	}
	o.endTrials()
	return o
}

// run takes text that the walk didn't reach for black and on top.
func (o *objects) run(object handle) *Run {
	if run := o.runs[object]; run != nil {
		return run
	}
	return &Run{Order: len(o.shapes), Colour: Colour{Alpha: 255}, Clip: everywhere}
}

func (o *objects) visit(object handle, s setting) {
	kind := o.call("FPDFPageObj_GetType", object)
	if kind != textObject && kind != formObject && len(o.shapes) >= mostShapes {
		rest := Shape{Box: o.whole(), Kind: Drawing}
		o.shapes = append(o.shapes[:mostShapes], rest)
		return
	}
	s.clip = s.clip.Intersection(o.clip(object, s.shown))
	s.layer = o.layerOf(object, s.layer)
	if kind == textObject {
		o.addRun(object, s)
		return
	}
	s.blended = s.blended || o.succeeds("FPDFPageObj_HasTransparency", object)
	switch {
	case kind == pathObject:
		if !o.isHidden(object, false, s) {
			o.addPath(object, s)
		}
	case kind == pictureObject:
		o.add(Shape{Box: o.bounds(object, s), Kind: Picture}, s)
	case kind == shadingObject:
		o.add(Shape{Box: o.bounds(object, s), Kind: Gradient}, s)
	case kind == formObject && len(s.forms) < deepestForm:
		s.shown = o.matrix(object).then(s.shown)
		s.opacity *= float64(o.colour("FPDFPageObj_GetFillColor", object).Alpha) / 255
		s.forms = append(s.forms, object)
		s.layer = o.openedBy(object, s.layer)
		for i := range o.count("FPDFFormObj_CountObjects", object) {
			o.visit(o.call("FPDFFormObj_GetObject", object, handle(i)), s)
		}
	default:
		o.add(Shape{Box: o.bounds(object, s), Kind: Drawing}, s)
	}
}

func (o *objects) add(shape Shape, s setting) {
	shape.Box = shape.Intersection(s.clip).Intersection(o.whole())
	shape.Opaque = !s.blended
	shape.Colour = s.faded(shape.Colour)
	if shape.Width() > 0 && shape.Height() > 0 {
		o.shapes = append(o.shapes, shape)
	}
}

func (o *objects) addRun(object handle, s setting) {
	const stroke, fillAndStroke, neither = 1, 2, 3
	run := &Run{Order: len(o.shapes), Clip: s.clip}
	run.Colour = o.colour("FPDFPageObj_GetFillColor", object)
	// The modes from 4 repeat these, and also clip.
	switch o.call("FPDFTextObj_GetTextRenderMode", object) & 3 {
	case stroke:
		run.Colour = o.colour("FPDFPageObj_GetStrokeColor", object)
	case fillAndStroke:
		if !run.Colour.Shows() {
			run.Colour = o.colour("FPDFPageObj_GetStrokeColor", object)
		}
	case neither:
		run.Unpainted = true
	}
	run.Colour = s.faded(run.Colour)
	if !run.Unpainted {
		o.isHidden(object, true, s)
	}
	run.Unpainted = run.Unpainted || run.Colour.Alpha <= leastStep
	run.sequence = len(o.runs)
	o.runs[object] = run
}

// colour is black where PDFium has none.
func (o *objects) colour(function string, object handle) Colour {
	if !o.succeeds(function, object, o.out, o.out+4, o.out+8, o.out+12) {
		return Colour{Alpha: 255}
	}
	return Colour{int(o.uint(0)), int(o.uint(1)), int(o.uint(2)), int(o.uint(3))}
}

func (o *objects) matrix(object handle) matrix {
	if !o.succeeds("FPDFPageObj_GetMatrix", object, o.out) {
		return matrix{1, 0, 0, 1, 0, 0}
	}
	return o.matrixOut()
}

func (o *objects) bounds(object handle, s setting) layout.Box {
	if !o.succeeds("FPDFPageObj_GetBounds", object, o.out, o.out+4, o.out+8, o.out+12) {
		return layout.Box{}
	}
	return s.shown.box(o.float(0), o.float(1), o.float(2), o.float(3))
}

// clip is a box around what an object's clipping paths let through.
func (o *objects) clip(object handle, shown matrix) layout.Box {
	const mostClipSegments = 64
	box := everywhere
	clip := o.call("FPDFPageObj_GetClipPath", object)
	for path := range o.count("FPDFClipPath_CountPaths", clip) {
		count := o.count("FPDFClipPath_CountPathSegments", clip, handle(path))
		if count <= 0 || count > mostClipSegments {
			continue
		}
		points := make([]point, count)
		for i := range points {
			points[i] = o.point(o.call("FPDFClipPath_GetPathSegment", clip, handle(path), handle(i)), shown)
		}
		box = box.Intersection(around(points...))
	}
	return box
}

func (o *objects) point(segment handle, shown matrix) point {
	o.call("FPDFPathSegment_GetPoint", segment, o.out, o.out+4)
	return shown.point(o.float(0), o.float(1))
}
