package source

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"regstream/schemas"
)

const maxTextBytes = 200 << 20

// text reads a document whose pages end at form feeds.
func (w walk) text(path, name string, in io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(in, maxTextBytes+1))
	if err != nil {
		return err
	}
	if len(data) > maxTextBytes {
		return fmt.Errorf("is over the limit of %d MiB for a text file", maxTextBytes>>20)
	}
	text, err := decodeText(name, data)
	if err != nil {
		return err
	}
	id := documentID(name, text)
	if owner, taken := w.owners[id]; taken && !sameFile(owner, path) {
		return fmt.Errorf("its document id, %s, is already that of %s: rename one of them", id, owner)
	}
	w.owners[id] = path
	if strings.TrimSpace(text) == "" {
		w.warn(path, "the file has no text; if it came from a scanned PDF, that needs OCR")
	} else if !utf8.Valid(data) {
		w.warn(path, "the file is not UTF-8, so it is read as Windows-1252")
	}
	sheets := strings.Split(text, "\f")
	if last := len(sheets) - 1; last > 0 && strings.TrimSpace(sheets[last]) == "" { // pdftotext ends the last page too
		sheets = sheets[:last]
	}
	var pages []string
	for _, sheet := range sheets {
		pages = append(pages, cut(sheet, w.PageBytes)...)
	}
	for i, text := range pages {
		page := &schemas.Page{DocumentID: id, PageNumber: i + 1, PageCount: len(pages), Text: text}
		if !w.send(Item{Place: fmt.Sprintf("%s: page %d", path, i+1), Page: page, Extracted: true}) {
			break
		}
	}
	return nil
}

// An extension is letters, so that "Reg 1.2" and "12.CFR.1020" keep their numbers.
var extension = regexp.MustCompile(`\.[a-zA-Z]{2,8}$`)

// documentID names a text with no name by its hash, so that two piped documents never pass for versions of one.
func documentID(name, text string) string {
	if name == "" {
		return fmt.Sprintf("stdin-%.6x", sha256.Sum256([]byte(text)))
	}
	return filepath.ToSlash(extension.ReplaceAllString(name, ""))
}

var (
	otherExtension = regexp.MustCompile(`(?i)\.(x?html?|xml|rtf|csv|tsv|docx?)$`)
	markup         = regexp.MustCompile(`(?is)^\s*(<!--.*?-->\s*)*(<(!doctype|\?xml|html|head|meta|body)\b|\{\\rtf)`)
)

// decodeText reads UTF-8, or else Windows-1252, and refuses what is not plain text.
func decodeText(name string, data []byte) (string, error) {
	kind, _, _ := strings.Cut(http.DetectContentType(data), ";")
	controls, wide, bad := census(data)
	switch binary := controls*20 > len(data) && controls > 4; {
	case kind == "application/pdf", kind == "application/zip", binary && kind != "application/octet-stream":
		return "", fmt.Errorf("is %s; regstream reads JSON Lines and plain text", kind)
	case otherExtension.MatchString(name), markup.Match(data[:min(len(data), 4096)]):
		return "", errors.New("is markup or a table; regstream reads JSON Lines and plain text")
	case binary:
		return "", errors.New("is binary, or UTF-16 with no byte order mark; regstream reads JSON Lines and plain text")
	case bad < 0:
		return string(data), nil
	case wide > 0: // as Windows-1252, its other characters would come out garbled
		return "", fmt.Errorf("is UTF-8 with a bad byte on line %d", 1+strings.Count(string(data[:bad]), "\n"))
	}
	return charmap.Windows1252.NewDecoder().String(string(data))
}

// census counts control characters and valid multi-byte characters, and finds the first byte that is not UTF-8.
func census(data []byte) (controls, wide, bad int) {
	bad = -1
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		switch {
		case size > 1:
			wide++
		case r == utf8.RuneError && bad < 0:
			bad = i
		case r < ' ' && !strings.ContainsRune("\t\n\v\f\r", r):
			controls++
		}
		i += size
	}
	return controls, wide, bad
}

// cut splits a text into pieces of at most limit bytes, between paragraphs if it can, and else lines or words.
func cut(text string, limit int) []string {
	var pieces []string
	for len(text) > limit {
		end := limit
		for end > 1 && !utf8.RuneStart(text[end]) {
			end--
		}
		for _, gap := range []string{"\n\n", "\n\r\n", "\n", " "} {
			if i := strings.LastIndex(text[:end], gap); i >= limit/2 {
				end = i + len(gap)
				break
			}
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return append(pieces, text)
}
