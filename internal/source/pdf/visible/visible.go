// Package visible leaves out the characters that a page strikes through or does not show.
//
// Most characters are settled by the shapes under and over them. Where those leave a doubt, that part of the page is
// drawn, and a character stays unless its place is blank.
package visible

import (
	"image"
	"math"
	"slices"

	"regstream/internal/source/layout"
	"regstream/internal/source/pdf/pdfium"
)

const (
	// Text that is smaller, in points, is a smudge. Word hides its own marks in text of one point.
	smallest = 1.5
	// A doubt is drawn at this many dots to a point, and at fewer if it would pass mostDots.
	dotsPerPoint, mostDots = 1.5, 4e6
	// Greys that differ by no more than this are one.
	evenGrey = 6
)

// Count is of characters that were left out, without spaces.
type Count struct{ Struck, Hidden int }

// Filter is for the pages of one document. Its zero value is ready.
type Filter struct {
	// The places of watermarks, which have been seen to hide nothing and so need no second look.
	seeThrough map[layout.Box]bool
	last       drawing
}

type verdict int

const (
	shown verdict = iota
	doubtful
	covered // by a solid shape, or white on white. Only a pattern would make it show
	hidden
	struck
)

// Apply gives the characters that a reader would take for the page's text. The shapes in content that strike text
// through become drawings.
func (f *Filter) Apply(page *pdfium.Page, content pdfium.Content) ([]pdfium.Character, Count, error) {
	if f.seeThrough == nil {
		f.seeThrough = map[layout.Box]bool{}
	}
	s := &scene{
		Filter:   f,
		Content:  content,
		page:     page,
		bands:    newBands(content.Shapes, page.Height),
		verdicts: make([]verdict, len(content.Characters)),
		under:    map[layout.Box][]int{},
	}
	s.judgeAll()
	if err := s.settleDoubts(); err != nil {
		return nil, Count{}, err
	}
	if err := s.markStruck(); err != nil {
		return nil, Count{}, err
	}
	kept, count := s.kept()
	return kept, count, nil
}

// scene is one page, and the verdict on each of its characters.
type scene struct {
	*Filter
	pdfium.Content
	page     *pdfium.Page
	bands    bands
	verdicts []verdict
	under    map[layout.Box][]int // the characters under each picture or drawing
}

func (s *scene) judgeAll() {
	for i, c := range s.Characters {
		if c.Run != nil {
			s.verdicts[i] = s.judge(i)
		}
	}
}

func (s *scene) judge(index int) verdict {
	c := s.Characters[index]
	run := c.Run
	x, y := centre(c.Box)
	if run.Font.Size < smallest && c.Height() < smallest && c.Width() < smallest {
		return hidden
	}
	if !run.Clip.Holds(x, y) && !overlap(run.Clip, s.page.Ink(c)) {
		return hidden
	}
	backdrop, isPlain := pdfium.White, true
	overlaid := false
	for _, i := range s.bands.at(y) {
		shape := &s.Shapes[i]
		if shape.Kind == pdfium.Squiggle {
			continue
		}
		if !shape.Holds(x, y) || shape.Height() < c.Height()/3 || shape.Width() < c.Width()/2 {
			continue
		}
		switch {
		case i < run.Order:
			// A drawing's outline is not read unless the text has its colour.
			mayMatter := shape.Kind == pdfium.Rectangle || shape.Colour.Like(run.Colour)
			backdrop, isPlain = shape.Colour, mayMatter && s.isSolid(i, x, y)
		case s.isSolid(i, x, y):
			return covered
		case s.IsScan && shape.Kind == pdfium.Picture:
			return shown
		case shape.Opaque && !s.seeThrough[shape.Box]:
			overlaid = true
			s.under[shape.Box] = append(s.under[shape.Box], index)
		}
	}
	switch {
	case run.Unpainted && s.IsScan:
		return shown
	case run.Unpainted || overlaid:
		return doubtful
	case isPlain && run.Colour.Over(backdrop).Like(backdrop):
		return inOwnColour(backdrop)
	case !isPlain && !s.IsScan && !run.Colour.Shows():
		return doubtful
	}
	return shown
}

// isSolid reports whether a shape hides what is under it, at a point in its box.
func (s *scene) isSolid(shape int, x, y float64) bool {
	return s.Shapes[shape].Opaque && (s.Shapes[shape].Kind == pdfium.Rectangle || s.Fills[shape].Holds(x, y))
}

// inOwnColour judges text on a ground of its colour. Either may be a pattern, for which PDFium gives a plain colour.
func inOwnColour(backdrop pdfium.Colour) verdict {
	if backdrop.Like(pdfium.White) {
		return covered
	}
	return doubtful
}

// settleDoubts leaves every character shown or hidden.
func (s *scene) settleDoubts() error {
	s.hideOverwritten()
	inks := map[int]layout.Box{}
	var part layout.Box
	for i, v := range s.verdicts {
		if v != doubtful && v != covered {
			continue
		}
		inks[i] = s.page.Ink(s.Characters[i])
		if len(inks) == 1 {
			part = inks[i]
		}
		part = part.Union(inks[i])
	}
	if len(inks) == 0 {
		return nil
	}
	part = part.Grown(2).Intersection(layout.Box{Right: s.page.Width, Bottom: s.page.Height})
	scale := min(dotsPerPoint, math.Sqrt(mostDots/max(part.Width()*part.Height(), 1)))
	picture, err := s.draw(part, scale)
	if err != nil {
		return err
	}
	for i, ink := range inks {
		s.verdicts[i] = shown
		if isBlank(picture, ink, scale) {
			s.verdicts[i] = hidden
		}
	}
	s.settleByWords(inks)
	s.remember()
	return nil
}

// hideOverwritten hides a covered or unpainted character that has another in its place, whose ink would speak for it.
func (s *scene) hideOverwritten() {
	var painted bands
	for i, v := range s.verdicts {
		if v != doubtful && v != covered {
			continue
		}
		if painted == nil {
			painted = s.shownCharacters()
		}
		c := s.Characters[i]
		x, y := centre(c.Box)
		inPlace := func(other int) bool {
			o := s.Characters[other]
			return o.Run.Direction == c.Run.Direction && o.Grown(c.Width()/2).Holds(x, y)
		}
		if (v == covered || c.Run.Unpainted) && slices.ContainsFunc(painted.at(y), inPlace) {
			s.verdicts[i] = hidden
		}
	}
}

func (s *scene) shownCharacters() bands {
	all := newBands(nil, s.page.Height)
	for i, c := range s.Characters {
		if c.Run != nil && s.verdicts[i] == shown {
			all.add(i, c.Box)
		}
	}
	return all
}

// settleByWords gives the doubtful characters of a word the verdict on most of them. An OCR layer's letters don't lie
// exactly on the print, and a hidden letter may lie on a rule.
func (s *scene) settleByWords(doubts map[int]layout.Box) {
	for start := 0; start < len(s.verdicts); start++ {
		end, blank := start, 0
		for ; end < len(s.verdicts); end++ {
			if _, inDoubt := doubts[end]; !inDoubt {
				break
			}
			if s.verdicts[end] == hidden {
				blank++
			}
		}
		most := shown
		if 2*blank > end-start {
			most = hidden
		}
		for i := start; i < end; i++ {
			s.verdicts[i] = most
		}
		start = end
	}
}

func (s *scene) remember() {
	isHidden := func(i int) bool { return s.verdicts[i] == hidden }
	for place, characters := range s.under {
		s.seeThrough[place] = !slices.ContainsFunc(characters, isHidden)
	}
}

func isBlank(picture *image.Gray, box layout.Box, scale float64) bool {
	dots := image.Rect(int(box.Left*scale), int(box.Top*scale), int(box.Right*scale)+1, int(box.Bottom*scale)+1)
	if min(dots.Dx(), dots.Dy()) < 4 { // a dash or a stop may fill its box
		dots = dots.Inset(-1)
	}
	dots = dots.Intersect(picture.Rect)
	darkest, lightest := 255, 0
	for y := dots.Min.Y; y < dots.Max.Y; y++ {
		for x := dots.Min.X; x < dots.Max.X; x++ {
			grey := int(picture.GrayAt(x, y).Y)
			darkest = min(darkest, grey)
			lightest = max(lightest, grey)
		}
	}
	return lightest-darkest <= evenGrey
}

// kept closes up the text where words were struck, so that a line doesn't fall into pieces there.
func (s *scene) kept() ([]pdfium.Character, Count) {
	count := Count{Hidden: s.Hidden}
	kept := s.Characters[:0]
	for i, c := range s.Characters {
		switch s.verdicts[i] {
		case hidden:
			count.Hidden++
			continue
		case struck:
			count.Struck++
			c.Rune = Gap
		}
		kept = append(kept, c)
	}
	return kept, count
}

// Gap stands in the place of a struck character.
const Gap rune = -1

func centre(b layout.Box) (x, y float64) { return (b.Left + b.Right) / 2, (b.Top + b.Bottom) / 2 }

// overlap reports whether much of a character's ink is in an area.
func overlap(area, ink layout.Box) bool {
	both := area.Intersection(ink)
	return both.Width() > 0.3*ink.Width() && both.Height() > 0.3*ink.Height()
}

// bands lists, for each strip across the page, the things that reach into it.
type bands [][]int

const bandHeight, mostBands = 12, 2000

func newBands(shapes []pdfium.Shape, height float64) bands {
	b := make(bands, min(max(int(height/bandHeight), 0)+1, mostBands))
	for i, shape := range shapes {
		b.add(i, shape.Box)
	}
	return b
}

func (b bands) index(y float64) int { return min(max(int(y/bandHeight), 0), len(b)-1) }

func (b bands) at(y float64) []int { return b[b.index(y)] }

func (b bands) add(thing int, box layout.Box) {
	for i := b.index(box.Top); i <= b.index(box.Bottom); i++ {
		b[i] = append(b[i], thing)
	}
}
