package visible

import (
	"bytes"
	"fmt"
	"image"
	"strings"

	"regstream/internal/source/layout"
)

// drawing is a part of a page that was drawn to settle a doubt.
type drawing struct {
	contents string // the characters and shapes in it
	picture  *image.Gray
	repeats  int // how often the same contents have given the same picture again
}

// draw spares the work for a running header, which raises the same doubt on every page. Two pictures in one place
// may differ, so a drawing is used again only once it has come out the same on three pages in a row.
func (s *scene) draw(part layout.Box, scale float64) (*image.Gray, error) {
	const enoughRepeats, tallestHeader = 2, 72 // points
	if part.Height() > tallestHeader {
		return s.page.Render(part, scale)
	}
	contents := s.contentsOf(part)
	isSame := contents == s.last.contents
	if isSame && s.last.repeats >= enoughRepeats {
		return s.last.picture, nil
	}
	picture, err := s.page.Render(part, scale)
	if err != nil {
		return nil, err
	}
	if isSame && bytes.Equal(picture.Pix, s.last.picture.Pix) {
		s.last.repeats++
	} else {
		s.last = drawing{contents: contents, picture: picture}
	}
	return picture, nil
}

func (s *scene) contentsOf(part layout.Box) string {
	var text strings.Builder
	isIn := func(box layout.Box) bool {
		both := part.Intersection(box)
		return both.Width() > 0 && both.Height() > 0
	}
	fmt.Fprint(&text, part)
	for _, c := range s.Characters {
		if c.Run != nil && isIn(c.Box) {
			fmt.Fprint(&text, c.Rune, c.Box, c.Run.Colour, c.Run.Unpainted)
		}
	}
	for _, shape := range s.Shapes {
		if isIn(shape.Box) {
			fmt.Fprint(&text, shape)
		}
	}
	return text.String()
}
