package source

import (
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
	"regstream/internal/source/pdf"
	"regstream/internal/source/plain"
	"regstream/internal/source/xmltree"
	"regstream/internal/telemetry/tracing"
	"regstream/schemas"
)

const tracerName = "regstream/source"

// readers has the values of [schemas.Page.Reader]. Raise a version in any release that reads some file differently, so
// that the difference is not taken for an amendment.
var readers = map[Format]string{PDF: "pdf/2", DOCX: "docx/2", HTML: "html/2", XML: "xml/2", Text: "text/2"}

// File is a document's bytes, and what else is known of it.
type File struct {
	Data              []byte
	Name, ContentType string
	Progress          func(page, of int) // may be nil

	site *html.Site // nil if the style sheets that it links to can't be had
}

// Document is a file that has been read.
type Document struct {
	Digest   string // of its text
	Blank    bool   // it has no text, and no page that could not be read
	Warnings []string
	Trace    trace.SpanContext

	title, language string
	reader, sha256  string
	pages           []schemas.Page
	pageBytes       int
}

// Parse reads a whole document, which may be gzipped, or none of it.
func Parse(ctx context.Context, file File, cfg config.Config) (_ *Document, err error) {
	ctx, span := otel.Tracer(tracerName).Start(ctx, "parse")
	defer func() { tracing.End(span, err) }()
	done := limitMemory()
	defer done()
	file, err = file.unpacked(cfg.Files.MaxBytes)
	if err != nil {
		return nil, err
	}
	if isJSON(file.Data, file.Name) {
		return nil, fmt.Errorf("is JSON, and no document; %w", ErrUnsupported)
	}
	format, err := file.Format()
	if err != nil {
		return nil, err
	}
	d := &Document{Trace: span.SpanContext(), pageBytes: int(cfg.Limits.PageBytes)}
	d.reader = readers[format]
	if err := d.read(ctx, file, format, cfg.Files); err != nil {
		return nil, err
	}
	span.SetAttributes(
		attribute.String("regstream.format", string(format)),
		attribute.Int("regstream.bytes", len(file.Data)),
		attribute.Int("regstream.page_count", len(d.pages)),
	)
	d.digest(file.Data)
	d.sha256 = fmt.Sprintf("%x", sha256.Sum256(file.Data))
	return d, d.check(file, format)
}

// read gives the file to the reader for its format.
func (d *Document) read(ctx context.Context, file File, format Format, limits config.Files) error {
	switch format {
	case Feed:
		return errors.New("is an RSS or Atom feed, which lists documents: follow it with `regstream feed`")
	case PDF:
		return d.readPDF(ctx, file, limits)
	case DOCX:
		flowing, err := docx.Read(file.Data, limits.MaxBytes)
		if err != nil {
			return err
		}
		return d.paginate(flowing, limits.MaxPages)
	}

	text, warning, err := file.Text(format)
	if err != nil {
		return err
	}
	if warning != "" {
		d.Warnings = append(d.Warnings, warning)
	}
	if format == Text {
		if file.isMarkdown() {
			text = plain.WithoutStruck(text)
		}
		d.title = plain.Title(text)
		d.pages, err = textPages(text, d.pageBytes, limits.MaxPages)
		return err
	}
	flowing, err := d.readMarkup(ctx, text, format, file.site)
	if err != nil {
		return err
	}
	return d.paginate(flowing, limits.MaxPages)
}

func (d *Document) readPDF(ctx context.Context, file File, limits config.Files) error {
	progress := file.Progress
	if progress == nil {
		progress = func(int, int) {}
	}
	printed, err := pdf.Read(ctx, file.Data, limits, progress)
	if err != nil {
		return err
	}
	d.title = printed.Title
	d.pages = printed.Pages
	d.Warnings = printed.Warnings
	return nil
}

func (d *Document) paginate(flowing flow.Document, maxPages int) (err error) {
	d.title = flowing.Title
	if junkTitle.MatchString(flow.Collapse(d.title)) {
		d.title = flowing.OpeningTitle()
	}
	d.language = flowing.Language
	d.pages, err = flowing.Pages(d.pageBytes, maxPages)
	return err
}

func (d *Document) readMarkup(ctx context.Context, text string, format Format, site *html.Site) (flow.Document, error) {
	if format == HTML {
		flowing, linked, err := html.Read(text, site)
		d.Warnings = append(d.Warnings, linked.Warnings...)
		d.reader += readerEnding(linked)
		return flowing, cmp.Or(err, ctx.Err()) // its end fails the downloads of sheets
	}
	root, err := new(xmltree.Parser).Parse(text)
	if err != nil {
		return flow.Document{}, err
	}
	return legalxml.Read(root)
}

// readerEnding makes it another reader that has more or fewer of a page's sheets, so that a sheet which is missing for
// a while gives no Change.
func readerEnding(linked html.Linked) string {
	switch {
	case linked.Read == 0:
		return ""
	case len(linked.Warnings) == 0:
		return "+css"
	}
	return fmt.Sprintf("+css-%d", len(linked.Warnings))
}

// digest hashes the text. Where some of it could not be read, the file's bytes stand in for that.
func (d *Document) digest(data []byte) {
	hash := sha256.New()
	var hasText, unreadable bool
	for _, page := range d.pages {
		hash.Write([]byte(page.Text + "\f"))
		hasText = hasText || strings.TrimSpace(page.Text) != ""
		unreadable = unreadable || page.TextSource == "unreadable"
	}
	d.Blank = !hasText && !unreadable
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
		warning := fmt.Sprintf("the file is named as %s but holds %s, and is read as that", claimed, format)
		d.Warnings = append(d.Warnings, warning)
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
	if title := flow.Collapse(strings.ToValidUTF8(d.title, "")); !junkTitle.MatchString(title) {
		metadata.Title = cmp.Or(metadata.Title, title)
	}
	metadata.Version = cmp.Or(metadata.Version, d.Digest)
	metadata.Language = cmp.Or(metadata.Language, d.language)
	var pages []*schemas.Page
	for i, page := range d.pages {
		page.DocumentID = id
		page.PageNumber = i + 1
		page.PageCount = len(d.pages)
		page.Metadata = metadata
		page.Reader = d.reader
		page.SourceSHA256 = d.sha256
		if err := page.Validate(d.pageBytes); err != nil {
			return nil, fmt.Errorf("page %d: %w", i+1, err)
		}
		pages = append(pages, &page)
	}
	return pages, nil
}
