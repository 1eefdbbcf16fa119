package ingest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"regstream/config"
	"regstream/internal/source"
	"regstream/schemas"
)

const pagesBytes = 32 * config.MiB

// pages reads a page, an array of them or JSON Lines, and takes all or none.
func (h *handler) pages(_ context.Context, r *http.Request) (pages []*schemas.Page, _ receipt, err error) {
	if encoding := r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return nil, receipt{}, refusal{http.StatusUnsupportedMediaType, errors.New("pages can't be sent compressed")}
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, receipt{}, fmt.Errorf("the body: %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\ufeff"))))
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) && len(pages) > 0 {
			return pages, receipt{}, nil
		} else if errors.Is(err, io.EOF) {
			return nil, receipt{}, errors.New("the body has no pages")
		} else if err != nil {
			return nil, receipt{}, fmt.Errorf("record %d: bad JSON: %w", len(pages)+1, err)
		}
		records := []json.RawMessage{value}
		if value[0] == '[' {
			records = nil
			_ = json.Unmarshal(value, &records) // the decoder has checked it
		}
		for _, record := range records {
			page, err := source.JSONPage(record, h.Config)
			if fault, ok := errors.AsType[*schemas.RecordError](err); ok && fault.Reason == schemas.ReasonPageTooLarge {
				return nil, receipt{}, refusal{http.StatusRequestEntityTooLarge, fmt.Errorf("record %d: %w", len(pages)+1, err)}
			} else if err != nil {
				return nil, receipt{}, fmt.Errorf("record %d: %w", len(pages)+1, err)
			}
			pages = append(pages, page)
		}
	}
}
