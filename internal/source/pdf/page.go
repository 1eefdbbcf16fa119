package pdf

import (
	"errors"
	"math"
	"slices"
	"unicode"

	"regstream/internal/source/layout"
	"regstream/internal/source/ocr"
	"regstream/internal/source/pdf/pdfium"
	"regstream/internal/source/pdf/visible"
	"regstream/schemas"
)

const (
	// A page with fewer letters may be a scan with a stamp or a page number on it.
	fewLetters = 120
	// Shares of a page that are dark: less is a blank sheet's specks, and more is a photograph or a coloured cover.
	leastInk, mostInk = 0.0004, 0.3
	// Pictures are in dots per inch, and smaller where a page is so large that they would pass mostDots.
	glanceDPI, ocrDPI = 50, 300
	mostDots          = 25e6
	// A rectangle that is thicker, in points, is shading and no rule.
	thickestRule = 3.5
)

// document is an open PDF in the worker.
type document struct {
	*pdfium.Document
	filter visible.Filter
}

func (d *document) read(r request) response {
	answer, err := d.tryRead(r)
	if errors.Is(err, pdfium.ErrTooDense) {
		return response{TooDense: true}
	}
	if err != nil {
		return response{Problem: "damaged (PDFium says " + err.Error() + ")", Carry: r.Carry}
	}
	return answer
}

func (d *document) tryRead(r request) (answer response, err error) {
	page, err := d.Page(r.Page)
	if err != nil {
		return answer, err
	}
	defer page.Close()
	if r.DPI > 0 {
		answer.Picture, err = render(page, r.DPI)
		return answer, err
	}
	content, err := page.Content()
	if err != nil {
		return answer, err
	}
	characters, leftOut, err := d.filter.Apply(page, content)
	if err != nil {
		return answer, err
	}
	printed := layout.Page{Width: page.Width, Height: page.Height, Words: wordsOf(characters)}
	printed.Rules, printed.Shading = rulesAndShading(content.Shapes, page)
	letters, junk := census(printed.Words)
	garbled := junk > letters // its fonts don't say which characters they draw
	if garbled {
		printed.Words = nil
		letters = 0
	}
	answer = response{Page: schemas.Page{Width: page.Width, Height: page.Height}, LeftOut: leftOut, Carry: r.Carry}
	answer.Page.Text, answer.Page.Blocks = layout.Arrange(printed, &answer.Carry)
	hasWords := len(printed.Words) > 0
	if letters+leftOut.Struck >= fewLetters || hasWords && !content.IsScan {
		return answer, nil
	}
	answer.Scanned, err = looksScanned(page, hasWords)
	if err == nil && answer.Scanned && r.Picture {
		answer.Picture, err = render(page, ocrDPI)
	}
	return answer, err
}

// rulesAndShading picks out the shapes that a table may be drawn with. A white line counts only beside shading.
func rulesAndShading(shapes []pdfium.Shape, page *pdfium.Page) (rules, shading []layout.Box) {
	var white []layout.Box
	for _, shape := range shapes {
		isThin := min(shape.Width(), shape.Height()) <= thickestRule
		isWhite := shape.Colour.Like(pdfium.White)
		switch {
		case shape.Kind == pdfium.Picture && isThin:
			rules = append(rules, shape.Box)
		case shape.Kind != pdfium.Rectangle || shape.Colour.Alpha == 0:
		case isThin && isWhite:
			white = append(white, shape.Box)
		case isThin:
			rules = append(rules, shape.Box)
		case !isWhite && shape.Width()*shape.Height() < 0.5*page.Width*page.Height:
			shading = append(shading, shape.Box)
		}
	}
	for _, line := range white {
		touches := func(area layout.Box) bool {
			both := area.Intersection(line.Grown(1))
			return min(both.Width(), both.Height()) > 0
		}
		if slices.ContainsFunc(shading, touches) {
			rules = append(rules, line)
		}
	}
	return rules, shading
}

func census(words []layout.Word) (letters, junk int) {
	for _, word := range words {
		for _, r := range word.Text {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				letters++
			} else if r == unicode.ReplacementChar || unicode.Is(unicode.Co, r) {
				junk++
			}
		}
	}
	return letters, junk
}

// looksScanned reports whether the page has marks that its few words don't account for, and that could be print.
func looksScanned(page *pdfium.Page, hasWords bool) (bool, error) {
	picture, err := render(page, glanceDPI)
	if err != nil {
		return false, err
	}
	// Rules and frames are not print, so a row counts only if ink starts in it several times.
	var ink, printed int
	for row := range slices.Chunk(picture.Grey, picture.Width) {
		dark, starts := inkInRow(row)
		ink += dark
		if starts > 4 {
			printed += dark
		}
	}
	dots := float64(len(picture.Grey))
	if !hasWords {
		return float64(printed) > leastInk*dots || float64(ink) > 0.05*dots, nil
	}
	return float64(printed) > 25*leastInk*dots && float64(ink) < mostInk*dots, nil
}

// inkInRow counts the dark dots, and the runs of them.
func inkInRow(row []byte) (dark, runs int) {
	const paper = 200 // and anything lighter
	for x, grey := range row {
		if grey >= paper {
			continue
		}
		dark++
		if x == 0 || row[x-1] >= paper {
			runs++
		}
	}
	return dark, runs
}

func render(page *pdfium.Page, dpi float64) (ocr.Picture, error) {
	scale := min(dpi/72, math.Sqrt(mostDots/(page.Width*page.Height)))
	grey, err := page.Render(layout.Box{Right: page.Width, Bottom: page.Height}, scale)
	if err != nil {
		return ocr.Picture{}, err
	}
	return ocr.Picture{Width: grey.Rect.Dx(), Height: grey.Rect.Dy(), DPI: 72 * scale, Grey: grey.Pix}, nil
}
