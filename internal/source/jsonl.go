package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"regstream/schemas"
)

const maxLineBytes = 32 << 20

var wholeFileJSON = regexp.MustCompile(`^\s*(\[|\{\s*$)`)

func (w walk) jsonLines(path string, in *bufio.Reader) error {
	for number, first := 1, true; ; number++ {
		line, err := readLine(in)
		item := Item{Place: fmt.Sprintf("%s:%d", path, number)}
		// Files that were joined with cat have a BOM at each seam.
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		switch {
		case errors.Is(err, errLongLine):
			item.Err = err
		case err != nil && !errors.Is(err, io.EOF):
			return fmt.Errorf("damaged or cut short at line %d: %w", number, err)
		case len(line) == 0 && errors.Is(err, io.EOF):
			if first {
				w.warn(path, "the file has no pages")
			}
			return nil
		case len(line) == 0:
			continue
		case first && wholeFileJSON.Match(line):
			return errors.New("is a JSON array or indented JSON, not one page to a line: convert it with `jq -c '[.] | flatten[]'`")
		default:
			item.Page = new(schemas.Page)
			item.Err = item.Page.UnmarshalJSON(line)
		}
		if first = false; !w.send(item) || errors.Is(err, io.EOF) {
			return nil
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
