package layout

// Box is in points from the page's top left.
type Box struct{ Left, Top, Right, Bottom float64 }

// Width is negative for the intersection of boxes that don't meet.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height is negative for the intersection of boxes that don't meet.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// Middle is halfway down.
func (b Box) Middle() float64 { return (b.Top + b.Bottom) / 2 }

func (b Box) centre() float64 { return (b.Left + b.Right) / 2 }

// Holds reports whether a point is in the box.
func (b Box) Holds(x, y float64) bool {
	return b.Left <= x && x <= b.Right && b.Top <= y && y <= b.Bottom
}

// Union is the smallest box around both.
func (b Box) Union(o Box) Box {
	return Box{min(b.Left, o.Left), min(b.Top, o.Top), max(b.Right, o.Right), max(b.Bottom, o.Bottom)}
}

// Intersection is what is in both.
func (b Box) Intersection(o Box) Box {
	return Box{max(b.Left, o.Left), max(b.Top, o.Top), min(b.Right, o.Right), min(b.Bottom, o.Bottom)}
}

// Grown is larger by a margin on every side.
func (b Box) Grown(margin float64) Box {
	return Box{b.Left - margin, b.Top - margin, b.Right + margin, b.Bottom + margin}
}

func (b Box) meets(o Box) bool {
	return b.Left <= o.Right && o.Left <= b.Right && b.Top <= o.Bottom && o.Top <= b.Bottom
}

// sharesColumn reports whether one box is straight above some of the other.
func (b Box) sharesColumn(o Box) bool { return b.Left < o.Right && o.Left < b.Right }

// Turned is the box on a page that has been turned anticlockwise about its top left corner by quarter turns.
func (b Box) Turned(quarters int) Box {
	for range quarters & 3 {
		b = Box{b.Top, -b.Right, b.Bottom, -b.Left}
	}
	return b
}
