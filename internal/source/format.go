package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"mime"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"regstream/internal/source/limit"
	"regstream/internal/text/charset"
)

// Format is what a document is, told by its content and, where that leaves doubt, by its name.
type Format string

// The formats.
const (
	PDF  Format = "PDF"
	DOCX Format = "DOCX"
	HTML Format = "HTML"
	XML  Format = "XML"
	Text Format = "text"
	Feed Format = "feed" // RSS or Atom, which lists documents and is none
)

// ErrUnsupported is wrapped by the error for a format that we don't read.
var ErrUnsupported = errors.New("regstream reads documents in PDF, DOCX, HTML, XML, text and Markdown")

// Media types, as package mimetype names them.
const (
	pdfType       = "application/pdf"
	zipType       = "application/zip"
	oldOfficeType = "application/x-ole-storage"
	rtfType       = "text/rtf"
	unknownType   = "application/octet-stream"
)

// isKindOf reports whether a media type is the one named or a variety of it, as DOCX is of zip.
func isKindOf(media *mimetype.MIME, name string) bool {
	for ; media != nil; media = media.Parent() {
		if media.Is(name) {
			return true
		}
	}
	return false
}

// claims has the formats by extension and by media type.
var claims = map[string]Format{
	".pdf": PDF, ".docx": DOCX, ".xml": XML,
	".html": HTML, ".htm": HTML, ".xhtml": HTML, "text/html": HTML, "application/xhtml+xml": HTML,
	".txt": Text, ".tsv": Text, ".md": Text, ".markdown": Text, "text/markdown": Text,
}

// claimed is the format that the file's name or media type gives, if any.
func (f File) claimed() Format {
	media, _, _ := mime.ParseMediaType(f.ContentType)
	return cmp.Or(claims[media], claims[f.extension()])
}

func (f File) isMarkdown() bool {
	media, _, _ := mime.ParseMediaType(f.ContentType)
	return media == "text/markdown" || f.extension() == ".md" || f.extension() == ".markdown"
}

func (f File) extension() string { return strings.ToLower(path.Ext(f.Name)) }

// encryptedStream is how the name of an Office file's stream "EncryptedPackage" starts, in UTF-16.
const encryptedStream = "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00"

// Format tells what the file is.
func (f File) Format() (Format, error) {
	media := mimetype.Detect(f.Data)
	start := charset.Preview(f.Data[:min(len(f.Data), 64<<10)])
	switch {
	case media.Is(pdfType):
		return PDF, nil
	case isKindOf(media, zipType):
		return DOCX, nil // whose reader says what any other archive holds
	case isKindOf(media, oldOfficeType) && bytes.Contains(f.Data, []byte(encryptedStream)):
		return "", errors.New("is an encrypted Office file: save a copy without a password")
	case isKindOf(media, oldOfficeType):
		return "", unsupported("an Office file in the old format (.doc, .xls or .ppt), which Word can save as DOCX")
	case media.Is(rtfType):
		return "", unsupported("RTF, which Word can save as DOCX")
	case isReadable(start):
		return f.textFormat(start)
	case media.Is(unknownType) || isKindOf(media, "text/plain"):
		return "", unsupported("binary, or else UTF-32, or UTF-16 with no byte order mark: save any text as UTF-8")
	}
	return "", unsupported(media.String())
}

// isReadable reports whether few enough of the characters are control codes for this to be prose. The media type can't
// decide that: one vertical tab from Word makes a text binary, and one that opens with "FWS" is a Flash film.
func isReadable(start []byte) bool {
	controls := 0
	for _, b := range start {
		if b < ' ' && (b < '\t' || b > '\r') {
			controls++
		}
	}
	return controls <= 4 || controls*20 <= len(start)
}

var (
	// The first tag, after the declaration, comments and so on.
	firstTag = regexp.MustCompile(`(?is)^\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!doctype[^>\[]*(?:\[.*?\]\s*)?>)\s*)*` +
		`<(?:[\w.-]+:)?([a-z][\w.-]*)[\s/>]`)
	htmlDoctype = regexp.MustCompile(`(?i)<!doctype\s+html`)
	htmlTags    = strings.Fields(`html head body meta title link script style div p h1 h2 h3 table ol ul span br font
		center main header nav`)
)

// textFormat tells markup from plain text, by the start of the file in UTF-8 and by what the file claims to be.
func (f File) textFormat(start []byte) (Format, error) {
	var prologue []byte // up to the first tag's name
	var tag string
	if match := firstTag.FindSubmatch(start); match != nil {
		prologue = match[0]
		tag = string(match[1])
	}
	has := func(text string) bool { return bytes.Contains(start, []byte(text)) }
	claimed := f.claimed()
	declaresXML := bytes.HasPrefix(bytes.TrimSpace(start), []byte("<?xml"))
	isHTMLTag := slices.Contains(htmlTags, strings.ToLower(tag))
	switch {
	case tag == "rss" || tag == "feed" || (tag == "RDF" && has("purl.org/rss")):
		return Feed, nil
	case tag == "svg":
		return "", unsupported("an SVG picture")
	case strings.EqualFold(tag, "html") || htmlDoctype.Match(prologue):
		return HTML, nil
	case claimed == HTML && has("<") && (!declaresXML || isHTMLTag):
		return HTML, nil
	case declaresXML || (claimed == XML && tag != ""):
		return XML, nil
	case f.mayBeMarkup(tag):
		if isHTMLTag {
			return HTML, nil
		}
		if has("</") && bytes.Contains(f.Data, []byte(tag+">")) {
			return XML, nil
		}
	case f.extension() == ".csv":
		return "", unsupported("a table in CSV, which a spreadsheet can save as tab-separated text")
	case has("MIME-Version:") && bytes.Contains(start[:min(len(start), 2048)], []byte("Content-Type: multipart/")):
		return "", unsupported("an e-mail or a web archive")
	}
	return Text, nil
}

// mayBeMarkup takes the tag that the file opens with, or "". Markdown may open with one too, but doesn't end with it.
func (f File) mayBeMarkup(tag string) bool {
	if tag == "" {
		return false
	}
	endsWithTag := bytes.HasSuffix(bytes.TrimSpace(f.Data), []byte("</"+tag+">"))
	return f.claimed() != Text || (endsWithTag && !strings.HasSuffix(f.Name, ".md"))
}

func unsupported(what string) error { return fmt.Errorf("is %s; %w", what, ErrUnsupported) }

// Text decodes a file that is not PDF or DOCX. warning is set if some characters may have come out wrong.
func (f File) Text(format Format) (text, warning string, err error) {
	_, parameters, _ := mime.ParseMediaType(f.ContentType)
	declared := parameters["charset"]
	if format != Text {
		if len(f.Data) > int(limit.Markup) {
			return "", "", limit.ErrMarkup
		}
		declared = cmp.Or(declared, charset.Declared(f.Data))
	}
	return charset.Decode(f.Data, declared)
}
