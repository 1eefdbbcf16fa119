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

	"regstream/config"
	"regstream/internal/source/charset"
	"regstream/schemas"
)

const maxLineBytes = 32 << 20

var wholeFileJSON = regexp.MustCompile(`^\s*(\[|\{\s*$)`)

// startsAsJSON also matches pages under a stray first line, which must be reported and not taken for prose.
var startsAsJSON = regexp.MustCompile(`^\x{feff}?\s*(\[\s*)?\{\s*"|^.*\n\{.*"document_id"`)

// asJSONLines returns the input in UTF-8 if it is JSON, and else nil, with none of it used.
func asJSONLines(in *bufio.Reader, name string) io.Reader {
	var lines io.Reader = in
	start := peek(in)
	if decoder := charset.Wide(start); decoder != nil {
		start, _ = decoder.Bytes(start) // what is cut off at its end doesn't matter
		lines = decoder.Reader(in)
	}
	named := slices.Contains([]string{".jsonl", ".ndjson", ".json"}, strings.ToLower(filepath.Ext(name)))
	if startsAsJSON.Match(start) || (named && !isPDF(start) && !bytes.HasPrefix(start, []byte(zipMagic))) {
		return lines
	}
	return nil
}

// JSONPage reads a page and checks it.
func JSONPage(record []byte, cfg config.Config) (*schemas.Page, error) {
	page := new(schemas.Page)
	if err := page.UnmarshalJSON(record); err != nil {
		return nil, err
	} else if err := page.Validate(int(cfg.Limits.PageBytes)); err != nil {
		return nil, err
	}
	return page, nil
}

// EachLine gives use each line of JSON Lines that isn't blank, or the error that it is too long.
func EachLine(lines io.Reader, use func(number int, line []byte, err error) bool) (count int, err error) {
	for in, number := bufio.NewReader(lines), 1; ; number++ {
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
			return 0, errors.New("is a JSON array or indented JSON, not one page to a line: convert it with `jq -c '[.] | flatten[]'`")
		}
		if count++; !use(number, line, fault) || errors.Is(err, io.EOF) {
			return count, nil
		}
	}
}

var errLongLine = fmt.Errorf("the line is over the limit of %d MiB", maxLineBytes>>20)

// readLine returns the next line, which ends at LF or CR. It passes over one that is too long without holding it.
func readLine(in *bufio.Reader) (line []byte, err error) {
	for length := 0; ; {
		if _, err := in.Peek(1); err != nil && length <= maxLineBytes {
			return line, err
		} else if err != nil {
			return nil, errLongLine
		}
		chunk, _ := in.Peek(in.Buffered())
		end := bytes.IndexAny(chunk, "\r\n")
		if end >= 0 {
			chunk = chunk[:end+1]
		}
		if length += len(chunk); length <= maxLineBytes {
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
