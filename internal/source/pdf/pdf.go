// Package pdf reads a PDF's pages, with PDFium compiled to WebAssembly and given no file system.
//
// PDFium runs in a worker, which is this same program started again. WebAssembly that loops can't be interrupted
// cheaply, and would hold up Go's garbage collector and so the whole process; a worker can be killed.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"time"

	"regstream/config"
	"regstream/internal/source/layout"
	"regstream/internal/source/limit"
	"regstream/internal/source/ocr"
	"regstream/schemas"
)

// Document is what a PDF holds. Its pages have their text and layout, but no id or number.
type Document struct {
	Title    string
	Pages    []schemas.Page
	Warnings []string
}

// Read reads every page, and tells progress of each. It is safe for concurrent use.
func Read(ctx context.Context, data []byte, limits config.Files, progress func(page, of int)) (Document, error) {
	if isTruncated(data) {
		// PDFium would repair it, and give the pages that are left as if they were all.
		return Document{}, errors.New("is a truncated PDF: it stops before its end marker, so download it again")
	}
	w, err := borrow(ctx)
	if err != nil {
		return Document{}, err
	}
	defer w.giveBack()
	opened, err := w.open(ctx, data, limits.PageTimeout)
	switch {
	case err != nil:
		return Document{}, err
	case opened.Pages == 0:
		return Document{}, errors.New("is a PDF with no pages")
	case opened.Pages > limits.MaxPages:
		return Document{}, limit.Errorf("has %d pages, over the limit of %d (files.max_pages)",
			opened.Pages, limits.MaxPages)
	}

	var document Document
	engine := ocr.Find(limits.Tesseract)
	var unreadable problems
	var struck, hidden omission
	var size documentSize
	var carry layout.Carry
	for index := range opened.Pages {
		progress(index+1, opened.Pages)
		got, err := w.page(ctx, request{Page: index, Picture: engine.Missing == nil, Carry: carry}, limits.PageTimeout)
		if err != nil {
			return Document{}, fmt.Errorf("page %d: %w", index+1, err)
		}
		if got.TooDense {
			return Document{}, fmt.Errorf("page %d: %w", index+1, errManyCharacters)
		}
		problem := got.Problem
		if got.Scanned {
			problem = recognise(ctx, engine, &got, carry, limits.PageTimeout)
		}
		page := got.Page
		carry = got.Carry
		struck.add(got.LeftOut.Struck, index+1)
		hidden.add(got.LeftOut.Hidden, index+1)
		if problem != "" {
			page.TextSource = "unreadable"
			unreadable.add(problem, index+1)
		}
		if err := size.add(page); err != nil {
			return Document{}, err
		}
		document.Pages = append(document.Pages, page)
	}
	document.Title = title(opened.Title, document.Pages)
	document.Warnings = slices.Concat(
		unreadable.warnings(), struck.warnings("struck out"), hidden.warnings("invisible"))
	return document, ctx.Err()
}

// isTruncated reports whether a PDF has no end marker, or an object after its last.
func isTruncated(data []byte) bool {
	end := bytes.LastIndex(data, []byte("%%EOF"))
	return end < 0 || bytes.Contains(data[end:], []byte(" obj"))
}

// Picture draws a page, counted from 1, in grey.
func Picture(ctx context.Context, data []byte, number int, dpi float64, limits config.Files) (image.Image, error) {
	w, err := borrow(ctx)
	if err != nil {
		return nil, err
	}
	defer w.giveBack()
	if _, err := w.open(ctx, data, limits.PageTimeout); err != nil {
		return nil, err
	}
	got, err := w.ask(ctx, request{Page: number - 1, DPI: dpi}, limits.PageTimeout)
	if err != nil {
		return nil, fmt.Errorf("page %d: %w", number, err)
	}
	if got.Problem != "" {
		return nil, fmt.Errorf("page %d is %s", number, got.Problem)
	}
	bounds := image.Rect(0, 0, got.Picture.Width, got.Picture.Height)
	return &image.Gray{Pix: got.Picture.Grey, Stride: got.Picture.Width, Rect: bounds}, nil
}

// recognise replaces a scanned page's text, or says why it can't. carry is from the pages before.
func recognise(
	ctx context.Context, engine ocr.Engine, got *response, carry layout.Carry, timeout time.Duration,
) (problem string) {
	if engine.Missing != nil {
		return "no text layer, and " + engine.Missing.Error()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, tookOver(timeout))
	defer cancel()
	page := &got.Page
	words, err := engine.Read(ctx, got.Picture)
	switch {
	case err != nil:
		return "no text layer, and OCR failed: " + err.Error()
	case len(words) == 0 && page.Text == "":
		return "no text layer, and OCR found no words"
	}
	// If OCR finds no more than the text layer has, the page is a picture with a caption.
	text, blocks := layout.Arrange(layout.Page{Width: page.Width, Height: page.Height, Words: words}, &carry)
	if len(text) > len(page.Text) {
		page.Text, page.Blocks = text, blocks
		page.TextSource = "ocr"
		got.Carry = carry
	}
	return ""
}

// problems lists the unreadable pages by cause.
type problems struct {
	causes []string
	pages  map[string][]int
}

func (p *problems) add(cause string, page int) {
	if p.pages == nil {
		p.pages = map[string][]int{}
	}
	if p.pages[cause] == nil {
		p.causes = append(p.causes, cause)
	}
	p.pages[cause] = append(p.pages[cause], page)
}

func (p *problems) warnings() []string {
	var warnings []string
	for _, cause := range p.causes {
		subject := "page " + ranges(p.pages[cause]) + " is"
		if len(p.pages[cause]) > 1 {
			subject = "pages " + ranges(p.pages[cause]) + " are"
		}
		warnings = append(warnings, subject+" unreadable: "+cause)
	}
	return warnings
}

// omission counts the characters that were left out for one reason.
type omission struct {
	characters int
	pages      []int
}

func (o *omission) add(characters, page int) {
	if characters > 0 {
		o.characters += characters
		o.pages = append(o.pages, page)
	}
}

func (o *omission) warnings(reason string) []string {
	if o.characters == 0 {
		return nil
	}
	amount := fmt.Sprintf("%d characters that are", o.characters)
	if o.characters == 1 {
		amount = "1 character that is"
	}
	place := "page"
	if len(o.pages) > 1 {
		place = "pages"
	}
	return []string{fmt.Sprintf("left out %s %s, on %s %s", amount, reason, place, ranges(o.pages))}
}

// ranges writes ascending numbers as "1-3, 7".
func ranges(numbers []int) string {
	var parts []string
	start := 0
	for i := 1; i <= len(numbers); i++ {
		if i < len(numbers) && numbers[i] == numbers[i-1]+1 {
			continue
		}
		part := strconv.Itoa(numbers[start])
		if i-1 > start {
			part += "-" + strconv.Itoa(numbers[i-1])
		}
		parts = append(parts, part)
		start = i
	}
	return strings.Join(parts, ", ")
}
