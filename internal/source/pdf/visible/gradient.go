package visible

import (
	"image"
	"slices"

	"regstream/internal/source/layout"
	"regstream/internal/source/pdf/pdfium"
)

// strikePainted finds the strikes that are a gradient, or a stripe in one. What such a shape paints is not known, so
// each that is as long as some words and no higher than their line is drawn, to see whether a stripe runs through them.
func (s *scene) strikePainted() error {
	const tallestLine, mostDrawn = 40, 200 // points, and shapes
	var characters bands
	drawn := 0
	for i, shape := range s.Shapes {
		if !mayBeGradient(shape) || shape.Height() > tallestLine || shape.Width() < thickestLine || s.IsScan {
			continue
		}
		if characters == nil {
			characters = s.shownCharacters()
		}
		under := slices.DeleteFunc(slices.Clone(characters.at(shape.Middle())), func(c int) bool {
			return !s.mayStrike(shape.Box, c)
		})
		if s.lettersIn(under) < 2 || !s.fits(shape.Box, under, 0) || drawn == mostDrawn {
			continue
		}
		drawn++
		isStriped, err := s.isStriped(shape.Box, s.Characters[under[0]].Run)
		if err != nil {
			return err
		}
		if isStriped {
			s.strike(under, i)
		}
	}
	return nil
}

func mayBeGradient(shape pdfium.Shape) bool {
	return shape.Kind == pdfium.Picture || shape.Kind == pdfium.Gradient ||
		shape.Kind == pdfium.Rectangle && shape.Colour.MayBePattern()
}

// mayStrike reports whether a box reaches the height at which a character is struck, and not the lines around it.
func (s *scene) mayStrike(box layout.Box, character int) bool {
	c := &s.Characters[character]
	x, _ := centre(c.Box)
	size := c.Run.Font.Size
	isLevel := box.Top < c.Run.Baseline-lowestStrike*size && box.Bottom > c.Run.Baseline-highestStrike*size
	isLive := s.verdicts[character] == shown && c.Run.Direction == 0
	return isLive && isLevel && box.Left <= x && x <= box.Right && box.Height() < 2*size
}

// isStriped tries the start of a box first, since most have no stripe.
func (s *scene) isStriped(box layout.Box, text *pdfium.Run) (bool, error) {
	const dotsPerEm = 32
	size := text.Font.Size
	whole := layout.Box{
		Left: box.Left + 1, Right: box.Right - 1,
		Top: text.Baseline - (highestStrike+thickestStrike)*size, Bottom: text.Baseline + thickestStrike/2*size,
	}
	start := whole
	start.Right = min(whole.Right, whole.Left+size/2)
	for _, part := range []layout.Box{start, whole} {
		picture, err := s.page.Render(part, dotsPerEm/size)
		if err != nil {
			return false, err
		}
		top, bottom := stripeIn(picture)
		height := (text.Baseline-part.Top)/size - float64(top+bottom)/2/dotsPerEm
		isStrike := float64(bottom-top) <= thickestStrike*dotsPerEm && lowestStrike <= height && height <= highestStrike
		if top == bottom || part == whole && !isStrike {
			return false, nil
		}
	}
	return true, nil
}

// stripeIn gives the rows that are darker from end to end than the ground above and below them. It shows between the
// letters of any other row.
func stripeIn(picture *image.Gray) (top, bottom int) {
	const darker = 32
	var lightest []int
	for row := range slices.Chunk(picture.Pix, picture.Stride) {
		lightest = append(lightest, int(slices.Max(row)))
	}
	ground := min(lightest[0], lightest[len(lightest)-1])
	for y, grey := range lightest {
		if grey < ground-darker {
			if top == bottom {
				top = y
			}
			bottom = y + 1
		}
	}
	return top, bottom
}
