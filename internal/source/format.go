package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"regstream/internal/source/charset"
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

const (
	zipMagic = "PK\x03\x04"
	oleMagic = "\xd0\xcf\x11\xe0"
)

// A PDF may have some bytes before its header.
var pdfHeader = regexp.MustCompile(`(?s)^\s*%PDF-|^.{0,1000}%PDF-\d\.\d[ \t]*[\r\n]+(?:%|\d+ \d+ obj)`)

func isPDF(data []byte) bool { return pdfHeader.Match(data[:min(len(data), 1100)]) }

var (
	// The first tag, after the declaration, comments and so on.
	firstTag = regexp.MustCompile(`(?is)^\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!doctype[^>\[]*(?:\[.*?\]\s*)?>)\s*)*<(?:[\w.-]+:)?([a-z][\w.-]*)[\s/>]`)
	doctype  = regexp.MustCompile(`(?i)<!doctype\s+html`)
	htmlTags = strings.Fields("html head body meta title link script style div p h1 h2 h3 table ol ul span br font center main header nav")
	rowsEnd  = []string{".csv", ".tsv"}
	named    = map[string]Format{
		".pdf": PDF, ".docx": DOCX, ".html": HTML, ".htm": HTML, ".xhtml": HTML, ".xml": XML, ".txt": Text, ".md": Text, ".markdown": Text,
		"text/html": HTML, "application/xhtml+xml": HTML, "text/markdown": Text,
	}
)

// claimed is the format that the file's name or media type gives, if any.
func (f File) claimed() Format {
	media, _, _ := mime.ParseMediaType(f.ContentType)
	return cmp.Or(named[media], named[strings.ToLower(path.Ext(f.Name))])
}

// Format tells what the file is.
func (f File) Format() (Format, error) {
	start := f.Data[:min(len(f.Data), 64<<10)]
	switch {
	case isPDF(start):
		return PDF, nil
	case bytes.HasPrefix(start, []byte(zipMagic)):
		return DOCX, nil
	case bytes.HasPrefix(start, []byte(oleMagic)) && bytes.Contains(f.Data, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00")):
		return "", errors.New("is an encrypted Office file: save a copy without a password")
	case bytes.HasPrefix(start, []byte(oleMagic)):
		return "", unsupported("an Office file in the old format (.doc, .xls or .ppt), which Word can save as DOCX")
	case bytes.HasPrefix(start, []byte(`{\rtf`)):
		return "", unsupported("RTF, which Word can save as DOCX")
	}
	if decoder := charset.Wide(start); decoder != nil {
		start, _ = decoder.Bytes(start) // what is cut off at its end doesn't matter
	}
	start = bytes.TrimPrefix(start, []byte("\ufeff"))
	if !isBinary(start) {
		return f.textFormat(start)
	}
	media, _, _ := strings.Cut(http.DetectContentType(f.Data), ";")
	if media == "application/octet-stream" || media == "text/plain" {
		return "", unsupported("binary, of an unknown kind")
	}
	return "", unsupported(media)
}

func (f File) textFormat(start []byte) (Format, error) {
	claimed, tag := f.claimed(), ""
	match := firstTag.FindSubmatch(start)
	if match != nil {
		tag = string(match[1])
	}
	declared, isHTML := bytes.HasPrefix(bytes.TrimSpace(start), []byte("<?xml")), slices.Contains(htmlTags, strings.ToLower(tag))
	switch {
	case tag == "rss" || tag == "feed" || (tag == "RDF" && bytes.Contains(start, []byte("purl.org/rss"))):
		return Feed, nil
	case tag == "svg":
		return "", unsupported("an SVG picture")
	case strings.EqualFold(tag, "html") || (match != nil && doctype.Match(match[0])):
		return HTML, nil
	case claimed == HTML && bytes.Contains(start, []byte("<")) && (!declared || isHTML):
		return HTML, nil
	case declared || (claimed == XML && tag != ""):
		return XML, nil
	// Markdown may open with a tag too, but doesn't end with one.
	case tag != "" && (claimed != Text || bytes.HasSuffix(bytes.TrimSpace(f.Data), []byte("</"+tag+">")) && !strings.HasSuffix(f.Name, ".md")):
		if isHTML {
			return HTML, nil
		} else if bytes.Contains(f.Data, []byte(tag+">")) && bytes.Contains(start, []byte("</")) {
			return XML, nil
		}
	case slices.Contains(rowsEnd, strings.ToLower(path.Ext(f.Name))):
		return "", unsupported("a table")
	case bytes.Contains(start[:min(len(start), 2048)], []byte("Content-Type: multipart/")) && bytes.Contains(start, []byte("MIME-Version:")):
		return "", unsupported("an e-mail or a web archive")
	}
	return Text, nil
}

func unsupported(what string) error { return fmt.Errorf("is %s; %w", what, ErrUnsupported) }

func isBinary(start []byte) bool {
	controls := 0
	for _, b := range start {
		if b < ' ' && (b < '\t' || b > '\r') {
			controls++
		}
	}
	return controls*20 > len(start) && controls > 4
}

// Text decodes a file that is not PDF or DOCX. guessed is set if it was taken for Windows-1252.
func (f File) Text(format Format) (text string, guessed bool, err error) {
	_, parameters, _ := mime.ParseMediaType(f.ContentType)
	declared := parameters["charset"]
	if format != Text {
		declared = cmp.Or(declared, charset.Declared(f.Data))
	}
	return charset.Decode(f.Data, declared)
}
