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
	"strconv"
	"strings"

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
	if end := bytes.LastIndex(data, []byte("%%EOF")); end < 0 || bytes.Contains(data[end:], []byte(" obj")) {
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
		return Document{}, limit.Errorf("has %d pages, over the limit of %d (files.max_pages)", opened.Pages, limits.MaxPages)
	}

	document, engine := Document{Title: opened.Title}, ocr.Find(limits.Tesseract)
	var unreadable problems
	for index := range opened.Pages {
		progress(index+1, opened.Pages)
		got, err := w.ask(ctx, request{Page: index, Picture: engine.Missing == nil}, limits.PageTimeout)
		if err != nil {
			return Document{}, fmt.Errorf("page %d: %w", index+1, err)
		}
		page, problem := got.Page, got.Problem
		if got.Scanned {
			problem = recognise(ctx, engine, &page, got.Picture, limits)
		}
		if problem != "" {
			page.TextSource = "unreadable"
			unreadable.add(problem, index+1)
		}
		document.Pages = append(document.Pages, page)
	}
	document.Warnings = unreadable.warnings()
	return document, ctx.Err()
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
	} else if got.Problem != "" {
		return nil, fmt.Errorf("page %d is %s", number, got.Problem)
	}
	return &image.Gray{Pix: got.Picture.Grey, Stride: got.Picture.Width, Rect: image.Rect(0, 0, got.Picture.Width, got.Picture.Height)}, nil
}

// recognise replaces a scanned page's text, or says why it can't.
func recognise(ctx context.Context, engine ocr.Engine, page *schemas.Page, picture ocr.Picture, limits config.Files) (problem string) {
	if engine.Missing != nil {
		return "no text layer, and " + engine.Missing.Error()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limits.PageTimeout, tookOver(limits.PageTimeout))
	defer cancel()
	words, err := engine.Read(ctx, picture)
	switch {
	case err != nil:
		return "no text layer, and OCR failed: " + err.Error()
	case len(words) == 0 && page.Text == "":
		return "no text layer, and OCR found no words"
	}
	// If OCR finds no more than the text layer has, the page is a picture with a caption.
	if text, blocks := layout.Arrange(words, page.Width, page.Height); len(text) > len(page.Text) {
		page.Text, page.Blocks, page.TextSource = text, blocks, "ocr"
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

// ranges writes ascending numbers as "1-3, 7".
func ranges(numbers []int) string {
	var parts []string
	for start, i := 0, 1; i <= len(numbers); i++ {
		if i < len(numbers) && numbers[i] == numbers[i-1]+1 {
			continue
		}
		part := strconv.Itoa(numbers[start])
		if i-1 > start {
			part += "-" + strconv.Itoa(numbers[i-1])
		}
		parts, start = append(parts, part), i
	}
	return strings.Join(parts, ", ")
}
