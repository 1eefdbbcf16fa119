package schemas

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

// maxDocumentID keeps an id fit to be a Kafka key and to appear in a log line.
const maxDocumentID = 1024

// Validate checks what the schema can't, and that the text is at most maxTextBytes long. It returns a *[RecordError].
func (p *Page) Validate(maxTextBytes int) error {
	switch {
	case strings.TrimSpace(p.DocumentID) == "":
		return recordErrorf(ReasonInvalidPage, "document_id is empty")
	case !utf8.ValidString(p.DocumentID):
		return recordErrorf(ReasonInvalidPage, "document_id is not valid UTF-8")
	case len(p.DocumentID) > maxDocumentID:
		return recordErrorf(ReasonInvalidPage, "document_id is %d bytes, over the limit of %d",
			len(p.DocumentID), maxDocumentID)
	case p.PageNumber < 1:
		return recordErrorf(ReasonInvalidPage, "page_number is %d, but pages count from 1", p.PageNumber)
	case p.PageCount < 0:
		return recordErrorf(ReasonInvalidPage, "page_count is negative")
	case p.Withdrawn && (p.Text != "" || p.PageNumber != 1):
		return recordErrorf(ReasonInvalidPage, "a page with withdrawn set must be page 1, and have no text")
	case len(p.Text) > maxTextBytes:
		return recordErrorf(ReasonPageTooLarge, "text is %s, over the %s limit (limits.page_bytes)",
			size(len(p.Text)), size(maxTextBytes))
	case !utf8.ValidString(p.Text):
		return recordErrorf(ReasonInvalidPage, "text is not valid UTF-8 at byte %d", invalidAt(p.Text))
	}
	length := utf8.RuneCountInString(p.Text)
	for i, block := range p.Blocks {
		if err := block.validate(length); err != nil {
			return recordErrorf(ReasonInvalidPage, "blocks[%d]%v", i, err)
		}
	}
	return nil
}

// size rounds up, so that a text just over a limit never reads as equal to it.
func size(bytes int) string {
	if bytes < 16<<10 {
		return fmt.Sprintf("%d bytes", bytes)
	}
	return fmt.Sprintf("%d KiB", (bytes+1023)/1024)
}

// Digest hashes the page without its publication stamps, Replace, Reader and SourceSHA256. It leaves out fields that
// are at their default, so it stays the same when the schema gains one.
func (p *Page) Digest() ([sha256.Size]byte, error) {
	unstamped := *p
	unstamped.PublicationID = ""
	unstamped.ObservedAt = time.Time{}
	unstamped.Replace = false
	unstamped.Reader = ""
	unstamped.SourceSHA256 = ""
	data, err := marshal(&unstamped, true)
	return sha256.Sum256(data), err
}
