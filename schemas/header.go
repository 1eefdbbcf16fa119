package schemas

import (
	"strings"
	"unicode"
)

// TextHeader makes a Kafka header of text that may be a publisher's. Each run of control characters and line breaks
// becomes one space, or nothing at either end, because bridges copy headers into HTTP and into logs, where a line
// break would start another field. The event itself keeps the text as it was published.
func TextHeader(key, text string) Header {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), isControl)
	return Header{Key: key, Value: []byte(strings.Join(words, " "))}
}

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp)
}
