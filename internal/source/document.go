package source

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"regstream/config"
	"regstream/internal/source/docx"
	"regstream/internal/source/flow"
	"regstream/internal/source/html"
	"regstream/internal/source/legalxml"
	"regstream/internal/source/limit"
	"regstream/internal/source/pdf"
	"regstream/internal/source/xmltree"
	"regstream/internal/tracing"
	"regstream/schemas"
)

const tracerName = "regstream/source"

// File is a document's bytes, and what else is known of it.
type File struct {
	Data              []byte
	Name, ContentType string
	Progress          func(page, of int) // may be nil
}

// Document is a file that has been read.
type Document struct {
	Digest   string // of its text
	Blank    bool   // it has no text, and no page that could not be read
	Warnings []string
	Trace    trace.SpanContext

	title, language string
	pages           []schemas.Page
	pageBytes       int
}

// Parse reads a whole document, which may be gzipped, or none of it.
func Parse(ctx context.Context, file File, cfg config.Config) (_ *Document, err error) {
	ctx, span := otel.Tracer(tracerName).Start(ctx, "parse")
	defer func() { tracing.End(span, err) }()
	if bytes.HasPrefix(file.Data, []byte(gzipMagic)) {
		in, name, err := unzipped(bytes.NewReader(file.Data), file.Name)
		if err != nil {
			return nil, err
		}
		if file.Data, err = readAll(in, int64(len(file.Data)), cfg); err != nil {
			return nil, err
		}
		file.Name = name
	}
	if asJSONLines(bufio.NewReader(bytes.NewReader(file.Data)), file.Name) != nil {
		return nil, fmt.Errorf("is JSON, and no document; %w", ErrUnsupported)
	}
	format, err := file.Format()
	if err != nil {
		return nil, err
	}
	d := &Document{Trace: span.SpanContext(), pageBytes: int(cfg.Limits.PageBytes)}
	if err := d.read(ctx, file, format, cfg); err != nil {
		return nil, err
	}
	span.SetAttributes(attribute.String("regstream.format", string(format)), attribute.Int("regstream.bytes", len(file.Data)), attribute.Int("regstream.page_count", len(d.pages)))
	if len(d.pages) > cfg.Files.MaxPages {
		return nil, limit.Errorf("has %d pages, over the limit of %d (files.max_pages)", len(d.pages), cfg.Files.MaxPages)
	}
	d.digest(file.Data)
	return d, d.check(file, format)
}

func (d *Document) read(ctx context.Context, file File, format Format, cfg config.Config) error {
	var flowing flow.Document
	switch format {
	case Feed:
		return errors.New("is an RSS or Atom feed, which lists documents: follow it with `regstream feed`")
	case PDF:
		if file.Progress == nil {
			file.Progress = func(int, int) {}
		}
		got, err := pdf.Read(ctx, file.Data, cfg.Files, file.Progress)
		d.title, d.pages, d.Warnings = got.Title, got.Pages, got.Warnings
		return err
	case DOCX:
		var err error
		if flowing, err = docx.Read(file.Data, cfg.Files.MaxBytes); err != nil {
			return err
		}
	default:
		text, guessed, err := file.Text(format)
		if err != nil {
			return err
		}
		if guessed {
			d.Warnings = append(d.Warnings, "the file is not UTF-8 and names no charset, so it is read as Windows-1252")
		}
		if format == Text {
			d.pages, err = textPages(text, d.pageBytes, cfg.Files.MaxPages)
			return err
		}
		if flowing, err = readMarkup(text, format); err != nil {
			return err
		}
	}
	d.title, d.language, d.pages = flowing.Title, flowing.Language, flowing.Pages(d.pageBytes)
	return nil
}

func readMarkup(text string, format Format) (flow.Document, error) {
	if format == HTML {
		return html.Read(text)
	}
	root, err := xmltree.Parse(text)
	if err != nil {
		return flow.Document{}, err
	}
	return legalxml.Read(root), nil
}

// digest hashes the text. Where some of it could not be read, the file's bytes stand in for that.
func (d *Document) digest(data []byte) {
	hash, unreadable := sha256.New(), false
	d.Blank = true
	for _, page := range d.pages {
		hash.Write([]byte(page.Text + "\f"))
		unreadable = unreadable || page.TextSource == "unreadable"
		d.Blank = d.Blank && !unreadable && strings.TrimSpace(page.Text) == ""
	}
	if unreadable {
		hash.Write(data)
	}
	d.Digest = hex.EncodeToString(hash.Sum(nil)[:16])
}

// check refuses or warns of a document that is not what its publisher will have meant.
func (d *Document) check(file File, format Format) error {
	claimed := cmp.Or(file.claimed(), format)
	switch {
	case d.Blank && format == HTML:
		return errors.New("is a web page with no text: it may need JavaScript, so save it from a browser")
	case d.Blank && format == Text && claimed != Text:
		return fmt.Errorf("is empty, and no %s", claimed)
	case d.Blank:
		d.Warnings = append(d.Warnings, "the file has no text; if it is a scan, publish it as a PDF for OCR")
	case claimed != format && (claimed == PDF || claimed == DOCX):
		d.Warnings = append(d.Warnings, fmt.Sprintf("the file is named as %s but holds %s, and is read as that", claimed, format))
	}
	if warning := notEnglish(d.pages); warning != "" {
		d.Warnings = append(d.Warnings, warning)
	}
	return nil
}

// Programs leave such titles in files.
var junkTitle = regexp.MustCompile(`(?i)^microsoft \w+ -|\.[a-z]{3,4}$|^\S*$|^untitled|^.{500}`)

// Pages gives the document's pages under an id, all of them or none. Metadata that is missing comes from the file.
func (d *Document) Pages(id string, metadata schemas.Metadata) ([]*schemas.Page, error) {
	if title := strings.Join(strings.Fields(strings.ToValidUTF8(d.title, "")), " "); !junkTitle.MatchString(title) {
		metadata.Title = cmp.Or(metadata.Title, title)
	}
	metadata.Version, metadata.Language = cmp.Or(metadata.Version, d.Digest), cmp.Or(metadata.Language, d.language)
	var pages []*schemas.Page
	for i, page := range d.pages {
		page.DocumentID, page.PageNumber, page.PageCount, page.Metadata = id, i+1, len(d.pages), metadata
		if err := page.Validate(d.pageBytes); err != nil {
			return nil, fmt.Errorf("page %d: %w", i+1, err)
		}
		pages = append(pages, &page)
	}
	return pages, nil
}
