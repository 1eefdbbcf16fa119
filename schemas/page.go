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
		return recordErrorf(ReasonInvalidPage, "document_id is %d bytes, over the limit of %d", len(p.DocumentID), maxDocumentID)
	case p.PageNumber < 1:
		return recordErrorf(ReasonInvalidPage, "page_number is %d, but pages count from 1", p.PageNumber)
	case p.PageCount < 0:
		return recordErrorf(ReasonInvalidPage, "page_count is negative")
	case p.Withdrawn && (p.Text != "" || p.PageNumber != 1):
		return recordErrorf(ReasonInvalidPage, "a page with withdrawn set must be page 1, and have no text")
	case len(p.Text) > maxTextBytes:
		return recordErrorf(ReasonPageTooLarge, "text is %s, over the %s limit (limits.page_bytes)", size(len(p.Text)), size(maxTextBytes))
	case !utf8.ValidString(p.Text):
		return recordErrorf(ReasonInvalidPage, "text is not valid UTF-8 at byte %d", invalidAt(p.Text))
	}
	length := utf8.RuneCountInString(p.Text)
	for i, block := range p.Blocks {
		if block.Start < 0 || block.End < block.Start || block.End > length {
			return recordErrorf(ReasonInvalidPage, "blocks[%d] spans %d to %d, but the text has %d code points", i, block.Start, block.End, length)
		}
		if n := len(block.BBox); n != 0 && n != 4 {
			return recordErrorf(ReasonInvalidPage, "blocks[%d].bbox has %d numbers, not left, top, right and bottom", i, n)
		}
		for j, line := range block.Lines {
			if line.Start < block.Start || line.End < line.Start || line.End > block.End || len(line.BBox) != 4 {
				return recordErrorf(ReasonInvalidPage, "blocks[%d].lines[%d] must lie within its block's span, and have a bbox of 4 numbers", i, j)
			}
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

// Digest hashes the page without its publication stamps. It leaves out fields that are at their default, so it
// stays the same when the schema gains one.
func (p *Page) Digest() ([sha256.Size]byte, error) {
	unstamped := *p
	unstamped.PublicationID, unstamped.ObservedAt = "", time.Time{}
	data, err := marshal(&unstamped, true)
	return sha256.Sum256(data), err
}
