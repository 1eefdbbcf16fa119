package source

import (
	"fmt"
	"io"
	"os"

	"regstream/internal/text/charset"
)

// WithText gives use a file, or stdin for "-", unzipped and in UTF-8.
func WithText(path string, stdin io.Reader, use func(io.Reader) error) error {
	raw := stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a folder: name a file", path)
		}
		raw = file
	}
	content, _, err := unzipped(raw, path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return use(charset.NewReader(content))
}

// EachRecord gives use each line of a JSON Lines file, and stops at the first error, which it gives its place.
func EachRecord(path string, stdin io.Reader, use func(line []byte) error) error {
	return WithText(path, stdin, func(in io.Reader) (fault error) {
		_, err := EachLine(in, func(number int, line []byte, err error) bool {
			if err == nil {
				err = use(line)
			}
			if err != nil {
				fault = fmt.Errorf("%s:%d: %w", path, number, err)
			}
			return err == nil
		})
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return fault
	})
}
