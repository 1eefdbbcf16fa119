package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"regstream/config"
	"regstream/internal/text/charset"
	"regstream/schemas"
)

const (
	maxLineBytes = 32 << 20
	// maxValues bounds a page's blocks and lines, each of which takes a hundred times the bytes of its JSON if empty.
	maxValues = 1_000_000
)

var wholeFileJSON = regexp.MustCompile(`^\s*(\[|\{\s*$)`)

// startsAsJSON also matches pages under a stray first line, which must be reported and not taken for prose.
var startsAsJSON = regexp.MustCompile(`^\x{feff}?\s*(\[\s*)?\{\s*"|^.*\n\{.*"document_id"`)

// isJSON goes by a file's first bytes, and by its name unless those are of a PDF or a Word file.
func isJSON(data []byte, name string) bool {
	start := data[:min(len(data), 4096)]
	if startsAsJSON.Match(charset.Preview(start)) {
		return true
	}
	if !slices.Contains([]string{".jsonl", ".ndjson", ".json"}, strings.ToLower(filepath.Ext(name))) {
		return false
	}
	media := mimetype.Detect(start)
	return !media.Is(pdfType) && !isKindOf(media, zipType)
}

// JSONPage reads a page and checks it.
func JSONPage(record []byte, cfg config.Config) (*schemas.Page, error) {
	if bytes.Count(record, []byte(",")) > maxValues {
		message := fmt.Sprintf("the page has more than the limit of %d values", maxValues)
		return nil, &schemas.RecordError{Reason: schemas.ReasonPageTooLarge, Message: message}
	}
	page := new(schemas.Page)
	if err := page.UnmarshalJSON(record); err != nil {
		return nil, err
	}
	if err := page.Validate(int(cfg.Limits.PageBytes)); err != nil {
		return nil, err
	}
	return page, nil
}

// EachLine gives use each line of JSON Lines that isn't blank, or the error that it is too long.
func EachLine(lines io.Reader, use func(number int, line []byte, err error) bool) (count int, err error) {
	in := bufio.NewReader(lines)
	for number := 1; ; number++ {
		line, err := readLine(in)
		// Files that were joined with cat have a BOM at each seam.
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		var fault error
		switch {
		case errors.Is(err, errLongLine):
			fault = err
		case err != nil && !errors.Is(err, io.EOF):
			return count, fmt.Errorf("damaged or cut short at line %d: %w", number, err)
		case len(line) == 0 && errors.Is(err, io.EOF):
			return count, nil
		case len(line) == 0:
			continue
		case count == 0 && wholeFileJSON.Match(line):
			return 0, errNotLines
		}
		count++
		if !use(number, line, fault) || errors.Is(err, io.EOF) {
			return count, nil
		}
	}
}

var (
	errLongLine = fmt.Errorf("the line is over the limit of %d MiB", maxLineBytes>>20)
	errNotLines = errors.New(
		"is a JSON array or indented JSON, not one page to a line: convert it with `jq -c '[.] | flatten[]'`")
)

// readLine returns the next line, which ends at LF or CR. It passes over one that is too long without holding it.
func readLine(in *bufio.Reader) (line []byte, err error) {
	length := 0
	for {
		if _, err := in.Peek(1); err != nil {
			if length > maxLineBytes {
				return nil, errLongLine
			}
			return line, err
		}
		chunk, _ := in.Peek(in.Buffered())
		end := bytes.IndexAny(chunk, "\r\n")
		if end >= 0 {
			chunk = chunk[:end+1]
		}
		length += len(chunk)
		if length <= maxLineBytes {
			line = append(line, chunk...)
		}
		_, _ = in.Discard(len(chunk)) // it is in the buffer
		if end < 0 {
			continue
		}
		if bytes.HasSuffix(chunk, []byte("\r")) {
			if next, _ := in.Peek(1); string(next) == "\n" {
				_, _ = in.Discard(1)
			}
		}
		if length > maxLineBytes {
			return nil, errLongLine
		}
		return line, nil
	}
}
