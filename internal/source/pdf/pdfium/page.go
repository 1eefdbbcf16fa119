package pdfium

import (
	"errors"
	"image"
	"math"

	"regstream/internal/source/layout"
)

// Page is an open page. All that it gives is in points from its top left, as a viewer shows it.
type Page struct {
	Width, Height float64

	*module
	document handle
	handle   handle
	text     handle // once Content has loaded it
	turns    int    // clockwise, to show it
	shown    matrix // from the PDF's coordinates
}

// Page opens a page, counted from 0. Close it before opening the next.
func (d *Document) Page(index int) (*Page, error) {
	d.err = nil
	p := &Page{module: d.module, document: d.handle, handle: d.call("FPDF_LoadPage", d.handle, handle(index))}
	if p.handle == 0 {
		return nil, p.failure("the page cannot be loaded")
	}
	if !p.succeeds("FPDF_GetPageBoundingBox", p.handle, p.out) {
		p.Close()
		return nil, p.failure("the page has no size")
	}
	left, top, right, bottom := p.float(0), p.float(1), p.float(2), p.float(3)
	p.turns = p.count("FPDFPage_GetRotation", p.handle) & 3
	p.shown = [4]matrix{
		{1, 0, 0, -1, -left, top},
		{0, 1, 1, 0, -bottom, -left},
		{-1, 0, 0, 1, right, -bottom},
		{0, -1, -1, 0, top, right},
	}[p.turns]
	whole := p.shown.box(left, top, right, bottom)
	p.Width = math.Round(whole.Right*10) / 10
	p.Height = math.Round(whole.Bottom*10) / 10
	return p, nil
}

// Close frees the page.
func (p *Page) Close() {
	failure := p.err
	p.err = nil
	if p.text != 0 {
		p.call("FPDFText_ClosePage", p.text)
	}
	p.call("FPDF_ClosePage", p.handle)
	p.err = failure
}

func (p *Page) failure(otherwise string) error {
	if p.err != nil {
		return p.err
	}
	return errors.New(otherwise)
}

func (p *Page) whole() layout.Box { return layout.Box{Right: p.Width, Bottom: p.Height} }

// Render draws a part of the page in grey, at so many dots to a point. The picture's bounds are the part's, in dots.
func (p *Page) Render(part layout.Box, scale float64) (*image.Gray, error) {
	const white = 0xffffffff
	picture := image.NewGray(dotsOf(part, scale))
	drawn := p.draw(picture.Rect, scale, white, func(pixels []byte) {
		for i := range picture.Pix {
			picture.Pix[i] = pixels[4*i+1] // green
		}
	})
	if !drawn {
		return nil, p.failure("no memory to draw the page")
	}
	return picture, p.err
}

func dotsOf(part layout.Box, scale float64) image.Rectangle {
	left, top := int(part.Left*scale), int(part.Top*scale)
	return image.Rect(left, top, max(int(part.Right*scale), left+1), max(int(part.Bottom*scale), top+1))
}

// draw lends its pixels to read. Each is blue, green, red and alpha, which is unused unless the ground is 0.
func (p *Page) draw(bounds image.Rectangle, scale float64, ground handle, read func(pixels []byte)) (drawn bool) {
	const inGrey = 0x08
	var hasAlpha handle
	if ground == 0 {
		hasAlpha = 1
	}
	width, height := handle(bounds.Dx()), handle(bounds.Dy())
	bitmap := p.call("FPDFBitmap_Create", width, height, hasAlpha)
	if bitmap == 0 {
		return false
	}
	defer p.call("FPDFBitmap_Destroy", bitmap)
	p.call("FPDFBitmap_FillRect", bitmap, 0, 0, width, height, ground)
	x, y := handle(uint32(-bounds.Min.X)), handle(uint32(-bounds.Min.Y))
	whole := dotsOf(p.whole(), scale)
	p.call("FPDF_RenderPageBitmap", bitmap, p.handle, x, y, handle(whole.Dx()), handle(whole.Dy()), 0, inGrey)
	read(p.bytes(p.call("FPDFBitmap_GetBuffer", bitmap), 4*bounds.Dx()*bounds.Dy()))
	return true
}

// matrix is a PDF's a, b, c, d, e and f.
type matrix [6]float64

type point struct{ x, y float64 }

func (m matrix) point(x, y float64) point {
	return point{m[0]*x + m[2]*y + m[4], m[1]*x + m[3]*y + m[5]}
}

// then is m followed by n.
func (m matrix) then(n matrix) matrix {
	origin := n.point(m[4], m[5])
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		origin.x, origin.y,
	}
}

// box takes two opposite corners.
func (m matrix) box(x0, y0, x1, y1 float64) layout.Box {
	if m[1] == 0 && m[2] == 0 { // it doesn't turn, so two corners will do
		return around(m.point(x0, y0), m.point(x1, y1))
	}
	return around(m.point(x0, y0), m.point(x0, y1), m.point(x1, y0), m.point(x1, y1))
}

func around(points ...point) layout.Box {
	box := layout.Box{Left: points[0].x, Top: points[0].y, Right: points[0].x, Bottom: points[0].y}
	for _, p := range points[1:] {
		box = box.Union(layout.Box{Left: p.x, Top: p.y, Right: p.x, Bottom: p.y})
	}
	return box
}

// matrixOut reads the matrix that a call has written.
func (p *Page) matrixOut() matrix {
	return matrix{p.float(0), p.float(1), p.float(2), p.float(3), p.float(4), p.float(5)}
}
