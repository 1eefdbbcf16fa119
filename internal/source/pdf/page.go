package pdf

import (
	"math"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"

	"regstream/internal/source/layout"
	"regstream/internal/source/ocr"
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
)

// page is an open page in the worker.
type page struct {
	*document
	ref           requests.Page
	width, height float64    // as it is shown
	crop          layout.Box // in the PDF's own coordinates, where Top is above Bottom
	turns         int        // clockwise, to show it
}

func (d *document) read(r request) response {
	answer, err := d.tryRead(r)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return response{Problem: "damaged (PDFium says " + cause + ")"}
	}
	return answer
}

func (d *document) tryRead(r request) (answer response, err error) {
	loaded, err := d.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: d.handle, Index: r.Page})
	if err != nil {
		return answer, err
	}
	defer func() { _, _ = d.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page}) }()
	p := &page{document: d, ref: requests.Page{ByReference: &loaded.Page}}
	if err := p.measure(); err != nil {
		return answer, err
	}
	if r.DPI > 0 {
		answer.Picture, err = p.render(r.DPI)
		return answer, err
	}
	words, err := p.words()
	if err != nil {
		return answer, err
	}
	letters, junk := census(words)
	garbled := junk > letters // its fonts don't say which characters they draw
	if garbled {
		words, letters = nil, 0
	}
	answer.Page = schemas.Page{Width: p.width, Height: p.height}
	answer.Page.Text, answer.Page.Blocks = layout.Arrange(words, p.width, p.height)
	if letters < fewLetters {
		if answer.Scanned, err = p.looksScanned(words); err == nil && answer.Scanned && r.Picture {
			answer.Picture, err = p.render(ocrDPI)
		}
	}
	return answer, err
}

func (p *page) measure() error {
	bounds, err := p.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: p.ref})
	if err != nil {
		return err
	}
	rotation, err := p.FPDFPage_GetRotation(&requests.FPDFPage_GetRotation{Page: p.ref})
	if err != nil {
		return err
	}
	r := bounds.Rect
	p.crop = layout.Box{Left: float64(r.Left), Top: float64(r.Top), Right: float64(r.Right), Bottom: float64(r.Bottom)}
	p.turns = int(rotation.PageRotation)
	whole := p.shown(p.crop)
	p.width, p.height = math.Round(whole.Right*10)/10, math.Round(whole.Bottom*10)/10
	return nil
}

// shown moves a box from the PDF's coordinates to points from the top left of the page as a viewer shows it.
func (p *page) shown(b layout.Box) layout.Box {
	flip := func(b layout.Box) layout.Box {
		return layout.Box{Left: b.Left, Top: -b.Top, Right: b.Right, Bottom: -b.Bottom}.Turned(-p.turns)
	}
	b, origin := flip(b), flip(p.crop)
	return layout.Box{Left: b.Left - origin.Left, Top: b.Top - origin.Top, Right: b.Right - origin.Left, Bottom: b.Bottom - origin.Top}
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
func (p *page) looksScanned(words []layout.Word) (bool, error) {
	if len(words) > 0 && !p.hasLargePicture() {
		return false, nil
	}
	picture, err := p.render(glanceDPI)
	if err != nil {
		return false, err
	}
	// Rules and frames are not print, so a row counts only if ink starts in it several times.
	var ink, printed int
	for y := range picture.Height {
		dark, starts, row := 0, 0, picture.Grey[y*picture.Width:][:picture.Width]
		for x, grey := range row {
			if grey < 200 {
				if dark++; x == 0 || row[x-1] >= 200 {
					starts++
				}
			}
		}
		if ink += dark; starts > 4 {
			printed += dark
		}
	}
	dots := float64(len(picture.Grey))
	if len(words) == 0 {
		return float64(printed) > leastInk*dots || float64(ink) > 0.05*dots, nil
	}
	return float64(printed) > 25*leastInk*dots && float64(ink) < mostInk*dots, nil
}

func (p *page) hasLargePicture() bool {
	count, err := p.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: p.ref})
	var area float64
	for i := 0; err == nil && i < count.Count; i++ {
		object, err := p.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: p.ref, Index: i})
		if err != nil {
			continue
		}
		kind, err := p.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		if err != nil || (kind.Type != enums.FPDF_PAGEOBJ_IMAGE && kind.Type != enums.FPDF_PAGEOBJ_FORM) {
			continue
		}
		if b, err := p.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject}); err == nil {
			area += float64((b.Right - b.Left) * (b.Top - b.Bottom))
		}
	}
	return area > 0.4*p.width*p.height
}

func (p *page) render(dpi float64) (ocr.Picture, error) {
	scale := min(dpi/72, math.Sqrt(mostDots/(p.width*p.height)))
	width, height := max(int(p.width*scale), 1), max(int(p.height*scale), 1)
	made, err := p.FPDFBitmap_Create(&requests.FPDFBitmap_Create{Width: width, Height: height})
	if err != nil {
		return ocr.Picture{}, err
	}
	bitmap := made.Bitmap
	defer func() { _, _ = p.FPDFBitmap_Destroy(&requests.FPDFBitmap_Destroy{Bitmap: bitmap}) }()
	if _, err := p.FPDFBitmap_FillRect(&requests.FPDFBitmap_FillRect{Bitmap: bitmap, Width: width, Height: height, Color: 0xffffffff}); err != nil {
		return ocr.Picture{}, err
	}
	draw := requests.FPDF_RenderPageBitmap{Bitmap: bitmap, Page: p.ref, SizeX: width, SizeY: height, Flags: enums.FPDF_RENDER_FLAG_GRAYSCALE}
	if _, err := p.FPDF_RenderPageBitmap(&draw); err != nil {
		return ocr.Picture{}, err
	}
	pixels, err := p.FPDFBitmap_GetBuffer(&requests.FPDFBitmap_GetBuffer{Bitmap: bitmap})
	if err != nil {
		return ocr.Picture{}, err
	}
	picture := ocr.Picture{Width: width, Height: height, DPI: 72 * scale, Grey: make([]byte, width*height)}
	for i := range picture.Grey {
		picture.Grey[i] = pixels.Buffer[4*i+1] // green, of blue, green, red and one unused
	}
	return picture, nil
}
