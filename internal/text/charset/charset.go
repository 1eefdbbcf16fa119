// Package charset turns the bytes of a text, a web page or an XML file into UTF-8.
package charset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	webcharset "golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\ufeff"

// ErrTooLarge is wrapped by the error for a text that would take too much memory as UTF-8.
var ErrTooLarge = errors.New("grows past the limit")

// NewReader reads a stream as UTF-8, or as UTF-16 if it starts with that byte order mark. It drops the mark.
func NewReader(in io.Reader) io.Reader {
	return transform.NewReader(in, unicode.BOMOverride(transform.Nop))
}

// Preview is what NewReader gives for the first bytes of a file, which may stop inside a character.
func Preview(start []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), start) // half a character is replaced
	return text
}

var declaration = regexp.MustCompile(`(?i)<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)` +
	`|<meta\s[^>]*charset\s*=\s*["']?\s*([\w.:-]+)`)

// Declared is the charset that markup names for itself, or "".
func Declared(data []byte) string {
	match := declaration.FindSubmatch(data[:min(len(data), 16<<10)])
	if match == nil {
		return ""
	}
	return string(match[1]) + string(match[2])
}

// Decode reads a whole file. Valid UTF-8 is read as that whatever was declared, since editors change a file's encoding
// and leave its declaration. Anything else is read as a browser reads it: by its byte order mark, by the declared
// charset, which may be "", or as Windows-1252. warning is set if some characters may have come out wrong.
func Decode(data []byte, declared string) (text, warning string, err error) {
	// DetermineEncoding looks at 1,024 bytes only, so it can't be left to recognise UTF-8.
	if utf8.Valid(data) {
		return strings.TrimPrefix(string(data), byteOrderMark), "", nil
	}
	chosen, name, certain := webcharset.DetermineEncoding(data, "text/plain; charset="+declared)
	if !certain && declared != "" {
		return "", "", fmt.Errorf("is in the charset %q, which is unknown", declared)
	}
	// Servers declare UTF-8 by default, so that says little of a file which is not.
	if !certain || name == "utf-8" {
		badLine, damaged := findDamage(data)
		switch {
		case !damaged:
			chosen = charmap.Windows1252
			warning = "the file is not UTF-8 and names no other charset, so it is read as Windows-1252"
		case declared == "":
			return "", "", fmt.Errorf("is UTF-8 with a bad byte on line %d", badLine)
		default:
			warning = fmt.Sprintf("the file is UTF-8 with a bad byte on line %d, which is read as U+FFFD", badLine)
		}
	}
	text, err = convert(data, chosen.NewDecoder())
	return strings.TrimPrefix(text, byteOrderMark), warning, err
}

// findDamage gives the line of the first byte that is not UTF-8. damaged is set if such bytes are fewer than the valid
// multi-byte characters, all of which Windows-1252 would garble.
func findDamage(data []byte) (line int, damaged bool) {
	var multiByte, bad int
	line = 1
	for len(data) > 0 {
		char, size := utf8.DecodeRune(data)
		switch {
		case size > 1:
			multiByte++
		case char == utf8.RuneError:
			bad++
		case char == '\n' && bad == 0:
			line++
		}
		data = data[size:]
	}
	return line, multiByte > bad
}

// convert measures the text before it makes it, since one byte may become three.
func convert(data []byte, decoder *encoding.Decoder) (string, error) {
	const alwaysAllowed = 64 << 20
	most := int64(max(len(data), alwaysAllowed))
	most += most / 4 // so that prose with accents is held to the limits of its file alone
	size, err := io.Copy(io.Discard, io.LimitReader(decoder.Reader(bytes.NewReader(data)), most+1))
	if err != nil {
		return "", err
	}
	if size > most {
		return "", fmt.Errorf("%w of %d bytes when it is converted to UTF-8", ErrTooLarge, most)
	}
	var text strings.Builder
	text.Grow(int(size))
	_, err = io.Copy(&text, decoder.Reader(bytes.NewReader(data)))
	return text.String(), err
}
