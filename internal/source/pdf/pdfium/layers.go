package pdfium

import (
	"bytes"
	"math"

	"regstream/internal/source/layout"
)

// PDFium doesn't say whether a layer is switched on, nor whether a form is in one. So an object of each layer and of
// each form is drawn by itself, to see whether it leaves a mark.

const (
	// A layer is off once so many of its objects have left no mark, and none has left one. Until then each is drawn.
	enoughBlanks = 8
	// Past this, the layers that are left on a page count as on.
	mostTrials = 2000
	// No more of an object is drawn than a square of so many points, which holds any on a page of the usual size.
	widestTrial = 1200
)

// layer is objects of a page that are shown or hidden together. The nil layer is always on.
type layer struct {
	isOn   bool
	blanks int
}

// layerKey is a mark or a form. Two layers may have one name, or none, so names are of no use.
type layerKey struct {
	within *layer
	opener handle
}

// layers is what has been learnt of a page's.
type layers struct {
	known     map[layerKey]*layer
	trials    int
	hidden    map[handle]bool // objects, and whether each is text
	lastOther handle          // a mark that is known to be no layer's
}

func (l *layers) openedBy(opener handle, within *layer) *layer {
	key := layerKey{within, opener}
	if l.known[key] == nil {
		l.known[key] = &layer{}
	}
	return l.known[key]
}

// layerOf gives the layer that an object's marks put it in.
func (o *objects) layerOf(object handle, within *layer) *layer {
	const room = outBytes - 4 // and then the size
	for i := range o.count("FPDFPageObj_CountMarks", object) {
		mark := o.call("FPDFPageObj_GetMark", object, handle(i))
		if mark == o.lastOther {
			continue
		}
		hasName := o.succeeds("FPDFPageObjMark_GetName", mark, o.out, room, o.out+room)
		if !hasName || o.utf16(int(o.uint(room/4))) != "OC" {
			o.lastOther = mark
			continue
		}
		within = o.openedBy(mark, within)
	}
	return within
}

// isHidden reports whether a layer hides some text or a path.
func (o *objects) isHidden(object handle, isText bool, s setting) bool {
	l := s.layer
	if l == nil || l.isOn {
		return false
	}
	if l.blanks < enoughBlanks {
		area := o.bounds(object, s).Grown(1).Intersection(s.clip).Intersection(o.whole())
		area.Right = min(area.Right, area.Left+widestTrial)
		area.Bottom = min(area.Bottom, area.Top+widestTrial)
		if o.trials >= mostTrials || area.Width() <= 0 || area.Height() <= 0 {
			return false
		}
		l.isOn = o.leavesMark(object, area, s)
		if l.isOn || isText && !o.hasInk(object) {
			return false
		}
		l.blanks++
	}
	o.hidden[object] = isText
	return true
}

// leavesMark draws one object. From the first call until endTrials, all others are out of the page.
func (o *objects) leavesMark(object handle, area layout.Box, s setting) bool {
	if o.trials == 0 {
		o.activateAll(false)
	}
	o.trials++
	chain := append([]handle{object}, s.forms...)
	for _, link := range chain {
		o.activate(link, true)
	}
	const scale, transparent = 1, 0
	marked := false
	drawn := o.draw(dotsOf(area, scale), scale, transparent, func(pixels []byte) { marked = hasMark(pixels) })
	for _, link := range chain {
		o.activate(link, false)
	}
	return marked || !drawn
}

// hasInk reports whether text leaves a mark when layers are ignored. Spaces don't, nor do letters that no font has.
func (o *objects) hasInk(text handle) bool {
	const scale = 0x3f800000 // 1, as a float
	bitmap := o.call("FPDFTextObj_GetRenderedBitmap", o.document, o.handle, text, scale)
	if bitmap == 0 {
		return false
	}
	defer o.call("FPDFBitmap_Destroy", bitmap)
	size := o.count("FPDFBitmap_GetStride", bitmap) * o.count("FPDFBitmap_GetHeight", bitmap)
	return hasMark(o.bytes(o.call("FPDFBitmap_GetBuffer", bitmap), size))
}

func hasMark(pixels []byte) bool { return bytes.Count(pixels, []byte{0}) < len(pixels) }

// endTrials puts every object back.
func (o *objects) endTrials() {
	if o.trials > 0 {
		o.activateAll(true)
	}
}

func (o *objects) activate(object handle, active bool) {
	var flag handle
	if active {
		flag = 1
	}
	o.call("FPDFPageObj_SetIsActive", object, flag)
}

func (o *objects) activateAll(active bool) {
	var set func(object handle, depth int)
	set = func(object handle, depth int) {
		o.activate(object, active)
		if depth >= deepestForm || o.call("FPDFPageObj_GetType", object) != formObject {
			return
		}
		for i := range o.count("FPDFFormObj_CountObjects", object) {
			set(o.call("FPDFFormObj_GetObject", object, handle(i)), depth+1)
		}
	}
	for i := range o.count("FPDFPage_CountObjects", o.handle) {
		set(o.call("FPDFPage_GetObject", o.handle, handle(i)), 0)
	}
}

// leaveOutHidden takes the hidden text out of the page, and counts its characters. If it were left in, PDFium would
// take shown text that repeats it in the same place for a double, and drop that.
func (o *objects) leaveOutHidden() (characters int) {
	for index := range o.count("FPDFText_CountChars", o.text) {
		isHidden := o.hidden[o.call("FPDFText_GetTextObject", o.text, handle(index))]
		if isHidden && o.character(index).Rune != ' ' {
			characters++
		}
	}
	for object := range o.hidden {
		o.activate(object, false)
		o.moveAway(object)
	}
	o.call("FPDFText_ClosePage", o.text)
	o.text = o.call("FPDFText_LoadPage", o.handle)
	return characters
}

// moveAway is needed because PDFium looks for doubles among inactive objects too.
func (o *objects) moveAway(object handle) {
	one, far := math.Float64bits(1), math.Float64bits(1e5)
	o.call("FPDFPageObj_Transform", object, one, 0, 0, one, far, far)
}

// hiddenRuns counts the text among the hidden objects.
func (l *layers) hiddenRuns() int {
	runs := 0
	for _, isText := range l.hidden {
		if isText {
			runs++
		}
	}
	return runs
}
