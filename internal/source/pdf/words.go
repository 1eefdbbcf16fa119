package pdf

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"regstream/internal/marker"
	"regstream/internal/source/layout"
)

// PDFium gives a hyphen at the end of a line as one of these, and leaves out the line break.
const hyphenAtEnd, hyphenAtEndToo = 2, 0xfffe

var spelling = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "ﬅ", "st", "ﬆ", "st", "\u00ad", "-")

// wordReader gathers a page's characters into words.
type wordReader struct {
	*page
	text  references.FPDF_TEXTPAGE
	fonts map[string]layout.Font // by PDFium's name

	words  []layout.Word
	units  []uint16   // of the last word, while it is open
	last   layout.Box // of the last character, turned to read from the left
	raised bool       // it was written as a superscript
	spaced bool       // a space came after it
}

// words lists the words that lie on the page, in the order that they were drawn.
func (p *page) words() ([]layout.Word, error) {
	loaded, err := p.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: p.ref})
	if err != nil {
		return nil, err
	}
	r := &wordReader{page: p, text: loaded.TextPage, fonts: map[string]layout.Font{}}
	defer func() { _, _ = p.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: r.text}) }()
	count, err := p.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: r.text})
	for i := 0; err == nil && i < count.Count; i++ {
		err = r.character(i)
	}
	r.closeWord()
	return r.words, err
}

func (r *wordReader) character(index int) error {
	code, err := r.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: r.text, Index: index})
	if err != nil {
		return err
	}
	char := rune(code.Unicode)
	switch {
	case char == hyphenAtEnd || char == hyphenAtEndToo:
		char = '-'
	case unicode.IsSpace(char) || char == '\u200b':
		r.closeWord()
		r.spaced = true
		return nil
	case unicode.IsControl(char):
		char = unicode.ReplacementChar
	}
	loose, err := r.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: r.text, Index: index})
	if err != nil {
		return err
	}
	b := loose.Rect
	box := r.shown(layout.Box{
		Left: float64(min(b.Left, b.Right)), Top: float64(max(b.Top, b.Bottom)), Right: float64(max(b.Left, b.Right)), Bottom: float64(min(b.Top, b.Bottom)),
	})
	if onPage := box.Right >= 0 && box.Left <= r.width && box.Bottom >= 0 && box.Top <= r.height; !onPage { // cropped away, or NaN
		return nil
	}
	if !r.continues(box) {
		r.closeWord()
		if err := r.openWord(index, box); err != nil {
			return err
		}
	}
	word := &r.words[len(r.words)-1]
	if turned := box.Turned(word.Direction); len(r.units) > 0 && (r.raised || r.last.Bottom-turned.Bottom > 0.2*word.Size) {
		was := char
		char = marker.Raised(rune(r.units[len(r.units)-1]), char)
		r.raised = char != was
	}
	word.Box, r.last, r.spaced = word.Union(box), box.Turned(word.Direction), false
	if char > 0xffff {
		r.units = utf16.AppendRune(r.units, char)
	} else {
		r.units = append(r.units, uint16(char)) // perhaps half of a pair
	}
	return nil
}

// continues reports whether a character follows on from the last.
func (r *wordReader) continues(box layout.Box) bool {
	if len(r.units) == 0 {
		return false
	}
	word := r.words[len(r.words)-1]
	box = box.Turned(word.Direction)
	rise := math.Abs(box.Top+box.Bottom-r.last.Top-r.last.Bottom) / 2
	return word.Direction == layout.Slanted ||
		(box.Left-r.last.Right < 0.6*word.Size && box.Left > r.last.Left-word.Size && rise < 0.6*word.Size)
}

func (r *wordReader) closeWord() {
	if len(r.units) > 0 {
		r.words[len(r.words)-1].Text = spelling.Replace(string(utf16.Decode(r.units)))
		r.units, r.raised = r.units[:0], false
	}
}

func (r *wordReader) openWord(index int, box layout.Box) error {
	matrix, err := r.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: r.text, Index: index})
	if err != nil {
		return err
	}
	size, err := r.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: r.text, Index: index})
	if err != nil {
		return err
	}
	m := matrix.Matrix
	word := layout.Word{Box: box, Font: r.font(index), Direction: layout.Slanted, Joined: !r.spaced}
	quarters := float64(r.turns) - math.Atan2(float64(m.B), float64(m.A))/(math.Pi/2)
	if size.FontSize < 0 {
		quarters += 2
	}
	if math.Abs(quarters-math.Round(quarters)) < 0.1 {
		word.Direction = int(math.Round(quarters)) & 3
	}
	word.Size = math.Round(math.Abs(size.FontSize)*math.Hypot(float64(m.C), float64(m.D))*10) / 10
	// A Type 3 font has units of its own.
	turned := box.Turned(word.Direction)
	if height := turned.Bottom - turned.Top; !(word.Size > height/4 && word.Size < 1000) {
		word.Size = math.Round(height)
	}
	r.words = append(r.words, word)
	return nil
}

var (
	subsetPrefix = regexp.MustCompile(`^[A-Z]{6}\+`)
	boldName     = regexp.MustCompile(`(?i)bold|black|heavy|demi|-bd`)
	italicName   = regexp.MustCompile(`(?i:italic|oblique)|-\w*It\b`)
)

// font has no size. It is the zero Font for a character that PDFium made up.
func (r *wordReader) font(index int) layout.Font {
	info, err := r.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: r.text, Index: index})
	if err != nil {
		return layout.Font{}
	}
	font, known := r.fonts[info.FontName]
	if !known {
		const italicFlag, boldFlag = 1 << 6, 1 << 18
		font.Name = strings.ToValidUTF8(subsetPrefix.ReplaceAllString(info.FontName, ""), "")
		font.Bold = info.Flags&boldFlag != 0 || boldName.MatchString(font.Name)
		font.Italic = info.Flags&italicFlag != 0 || italicName.MatchString(font.Name)
		r.fonts[info.FontName] = font
	}
	return font
}
