package pdfium

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/source/layout"
)

// MostCharacters is the limit for one page. A dense page has ten thousand.
const MostCharacters = 500_000

// ErrTooDense is for a page with more than MostCharacters.
var ErrTooDense = errors.New("too many characters")

// Content is what a page draws.
type Content struct {
	Characters []Character   // in the order of drawing, but for those that are off the page
	Shapes     []Shape       // in the order of drawing
	Fills      map[int]*Fill // of the drawings that are filled paths, by their index in Shapes
	Diagonals  []Diagonal
	Strikes    []layout.Box // the areas of strike-out annotations
	Hidden     int          // the characters that were left out, as their layer is switched off
	IsScan     bool         // pictures take much of the page, and the text that goes with them is their OCR layer
}

// Character is a letter or a space. Its box is as high as its font.
type Character struct {
	Rune rune // perhaps half of a surrogate pair
	layout.Box
	Run      *Run // nil for a space
	Inferred bool // it is a space that stands for a gap, and was not drawn
	index    int
}

// Run is text that one operator draws.
type Run struct {
	Font      layout.Font
	Direction int     // as for a layout.Word
	Baseline  float64 // from the top, once the page is turned so that the run is upright
	Order     int     // the number of shapes that were drawn before it
	Colour    Colour
	Unpainted bool       // it is all but transparent, or is neither filled nor stroked, as an OCR layer is
	Clip      layout.Box // nothing of it shows outside this
	sequence  int        // among the runs
	measured  bool
}

// Content gives ErrTooDense for a page that is past the limit. Its characters last until the next page is read.
func (p *Page) Content() (Content, error) {
	p.text = p.call("FPDFText_LoadPage", p.handle)
	if p.text == 0 {
		return Content{}, p.failure("the text cannot be loaded")
	}
	count := p.count("FPDFText_CountChars", p.text)
	if count > MostCharacters {
		return Content{}, ErrTooDense
	}
	objects := p.objects()
	content := Content{Shapes: objects.shapes, Strikes: p.strikes(), IsScan: p.isScan(objects.shapes)}
	content.Fills = objects.fills
	content.Diagonals = objects.diagonals
	hiddenRuns := objects.hiddenRuns()
	isOCRLayer := content.IsScan && 2*hiddenRuns > len(objects.runs)
	if hiddenRuns > 0 && !isOCRLayer {
		content.Hidden = objects.leaveOutHidden()
		count = p.count("FPDFText_CountChars", p.text)
	}
	content.Characters = slices.Grow(p.characters[:0], max(count, 0))
	p.characters = content.Characters
	fonts := map[string]layout.Font{}
	var last *Run
	for index := range count {
		c := p.character(index)
		if c.Rune == ' ' {
			content.Characters = append(content.Characters, c)
			continue
		}
		onPage := c.Right >= 0 && c.Left <= p.Width && c.Bottom >= 0 && c.Top <= p.Height
		if !onPage { // cropped away, or NaN
			continue
		}
		c.Run = objects.run(p.invoke(p.getObject, p.text, handle(index)))
		if !c.Run.measured {
			p.measure(c, fonts)
		}
		c.Box = c.Union(c.Run.emBox(c.Box))
		// PDFium passes over a run that is only a space, and then infers one.
		if last != nil && c.Run.sequence > last.sequence+1 {
			content.Characters[len(content.Characters)-1].Inferred = false
		}
		last = c.Run
		content.Characters = append(content.Characters, c)
	}
	content.Characters = inDrawnOrder(content.Characters)
	return content, p.err
}

func (p *Page) isScan(shapes []Shape) bool {
	const scanShare = 0.4
	var area float64
	for _, shape := range shapes {
		if shape.Kind == Picture {
			area += shape.Width() * shape.Height()
		}
	}
	return area > scanShare*p.Width*p.Height
}

func (p *Page) character(index int) Character {
	// PDFium gives a hyphen at the end of a line as one of these, and leaves out the line break.
	const hyphenAtEnd, hyphenAtEndToo = 2, 0xfffe
	c := Character{Rune: rune(p.invoke(p.getUnicode, p.text, handle(index))), index: index}
	switch {
	case c.Rune == hyphenAtEnd || c.Rune == hyphenAtEndToo:
		c.Rune = '-'
	case unicode.IsSpace(c.Rune) || c.Rune == '\u200b':
		return Character{Rune: ' ', Inferred: p.count("FPDFText_IsGenerated", p.text, handle(index)) == 1}
	case unicode.IsControl(c.Rune):
		c.Rune = unicode.ReplacementChar
	}
	p.invoke(p.getBox, p.text, handle(index), p.out)
	c.Box = p.shown.box(p.float(0), p.float(1), p.float(2), p.float(3))
	return c
}

// emBox is a character's box with the usual height of its size. Some fonts state none, and each letter has its own.
func (r *Run) emBox(box layout.Box) layout.Box {
	const ascent, descent = 0.8, 0.2
	if r.Direction == layout.Slanted {
		return box
	}
	box = box.Turned(r.Direction)
	if r.Baseline < box.Top || r.Baseline > box.Bottom+r.Font.Size/2 { // it is written downwards
		return box.Turned(-r.Direction)
	}
	box.Top = r.Baseline - ascent*r.Font.Size
	box.Bottom = r.Baseline + descent*r.Font.Size
	return box.Turned(-r.Direction)
}

// Ink is the smallest box around a character's outline.
func (p *Page) Ink(c Character) layout.Box {
	if !p.succeeds("FPDFText_GetCharBox", p.text, handle(c.index), p.out, p.out+8, p.out+16, p.out+24) {
		return c.Box
	}
	left, right, bottom, top := p.doubleAt(0), p.doubleAt(1), p.doubleAt(2), p.doubleAt(3)
	return p.shown.box(left, top, right, bottom)
}

// measure fills in a run's font and position from its first character.
func (p *Page) measure(c Character, fonts map[string]layout.Font) {
	run, index := c.Run, handle(c.index)
	run.measured = true
	run.Font = p.font(index, fonts)
	size := p.double("FPDFText_GetFontSize", p.text, index)
	p.call("FPDFText_GetMatrix", p.text, index, p.out)
	m := p.matrixOut()
	quarters := float64(p.turns) - math.Atan2(m[1], m[0])/(math.Pi/2)
	if size < 0 {
		quarters += 2
	}
	run.Direction = layout.Slanted
	if math.Abs(quarters-math.Round(quarters)) < 0.1 {
		run.Direction = int(math.Round(quarters)) & 3
	}
	run.Font.Size = math.Round(math.Abs(size)*math.Hypot(m[2], m[3])*10) / 10
	// A Type 3 font has units of its own.
	height := c.Turned(run.Direction).Height()
	plausible := run.Font.Size > height/4 && run.Font.Size < 1000
	if !plausible {
		run.Font.Size = math.Round(height)
	}
	p.call("FPDFText_GetCharOrigin", p.text, index, p.out, p.out+8)
	run.Baseline = around(p.shown.point(p.doubleAt(0), p.doubleAt(1))).Turned(run.Direction).Top
}

var (
	subsetPrefix = regexp.MustCompile(`^[A-Z]{6}\+`)
	boldName     = regexp.MustCompile(`(?i)bold|black|heavy|demi|-bd`)
	italicName   = regexp.MustCompile(`(?i:italic|oblique)|-\w*It\b`)
)

// font has no size. It is the zero Font for a character that PDFium made up.
func (p *Page) font(index handle, known map[string]layout.Font) layout.Font {
	const italicFlag, boldFlag = 1 << 6, 1 << 18
	const flagsAt = outBytes - 4
	size := p.count("FPDFText_GetFontInfo", p.text, index, p.out, flagsAt, p.out+flagsAt)
	if size <= 0 || size > flagsAt {
		return layout.Font{}
	}
	name := p.utf8(size)
	font, isKnown := known[name]
	if !isKnown {
		flags := p.uint(flagsAt / 4)
		font.Name = strings.ToValidUTF8(subsetPrefix.ReplaceAllString(name, ""), "")
		font.Bold = flags&boldFlag != 0 || boldName.MatchString(font.Name)
		font.Italic = flags&italicFlag != 0 || italicName.MatchString(font.Name)
		known[name] = font
	}
	return font
}

// strikes lists the areas that annotations strike out.
func (p *Page) strikes() []layout.Box {
	const strikeOut, hidden = 12, 1 << 1
	var areas []layout.Box
	for i := range p.count("FPDFPage_GetAnnotCount", p.handle) {
		annotation := p.call("FPDFPage_GetAnnot", p.handle, handle(i))
		isStrike := p.call("FPDFAnnot_GetSubtype", annotation) == strikeOut
		if isStrike && p.call("FPDFAnnot_GetFlags", annotation)&hidden == 0 {
			areas = append(areas, p.quadrilaterals(annotation)...)
		}
		p.call("FPDFPage_CloseAnnot", annotation)
	}
	return areas
}

func (p *Page) quadrilaterals(annotation handle) []layout.Box {
	var boxes []layout.Box
	for i := range p.count("FPDFAnnot_CountAttachmentPoints", annotation) {
		if !p.succeeds("FPDFAnnot_GetAttachmentPoints", annotation, handle(i), p.out) {
			continue
		}
		corner := func(n int) point { return p.shown.point(p.float(2*n), p.float(2*n+1)) }
		boxes = append(boxes, around(corner(0), corner(1), corner(2), corner(3)))
	}
	return boxes
}
