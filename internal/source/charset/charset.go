// Package charset turns the bytes of a text, a web page or an XML file into UTF-8.
package charset

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	labels "golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Wide returns the UTF-16 decoder for data that starts in this way, or nil. With no byte order mark, it goes by the
// zeros in every other byte.
func Wide(start []byte) *encoding.Decoder {
	var zeros [2]int
	start = start[:min(len(start), 512)]
	for i, b := range start {
		if b == 0 {
			zeros[i%2]++
		}
	}
	mostly := func(a, b int) bool { return len(start) >= 8 && 3*a > len(start) && 20*b < a }
	switch {
	case bytes.HasPrefix(start, []byte("\xff\xfe\x00\x00")): // UTF-32
	case bytes.HasPrefix(start, []byte("\xff\xfe")), mostly(zeros[1], zeros[0]):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder()
	case bytes.HasPrefix(start, []byte("\xfe\xff")), mostly(zeros[0], zeros[1]):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder()
	}
	return nil
}

var declaration = regexp.MustCompile(`(?i)<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)|<meta\s[^>]*charset\s*=\s*["']?\s*([\w.:-]+)`)

// Declared is the charset that markup names for itself, or "".
func Declared(data []byte) string {
	if match := declaration.FindSubmatch(data[:min(len(data), 16<<10)]); match != nil {
		return string(match[1]) + string(match[2])
	}
	return ""
}

// Decode reads data in the charset that was declared for it, if any, and else in UTF-8 or Windows-1252, in which case
// guessed is set. What is plainly UTF-8 is read as that whatever was declared, since editors change a file's encoding
// and leave its declaration.
func Decode(data []byte, declared string) (text string, guessed bool, err error) {
	if decoder := Wide(data); decoder != nil {
		data, err = decoder.Bytes(data)
		return string(data), false, err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if utf8.Valid(data) {
		return string(data), false, nil
	}
	named, name := labels.Lookup(declared)
	if named == nil && declared != "" {
		return "", false, fmt.Errorf("is in the charset %q, which is unknown", declared)
	}
	if strings.HasPrefix(name, "utf-") {
		named = nil
	}
	if wide, bad, firstBad := census(data); named == nil && wide > bad { // as Windows-1252, the rest would be garbled
		if declared != "" {
			return strings.ToValidUTF8(string(data), "\ufffd"), false, nil // as a browser shows it
		}
		return "", false, fmt.Errorf("is UTF-8 with a bad byte on line %d", 1+bytes.Count(data[:firstBad], []byte("\n")))
	}
	data, err = cmp.Or[encoding.Encoding](named, charmap.Windows1252).NewDecoder().Bytes(data)
	return string(data), named == nil, err
}

// census counts the valid multi-byte characters, and the bytes that are not UTF-8.
func census(data []byte) (wide, bad, firstBad int) {
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if size > 1 {
			wide++
		} else if r == utf8.RuneError {
			if bad++; bad == 1 {
				firstBad = i
			}
		}
		i += size
	}
	return wide, bad, firstBad
}
