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
	"regstream/internal/httpserve"
	"regstream/internal/source"
	"regstream/schemas"
)

const pagesBytes = 32 * config.MiB

// pages reads a page, an array of them or JSON Lines, and takes all or none.
func (h *handler) pages(_ context.Context, r *http.Request) (upload, error) {
	asked, err := takeOptions(r.URL.Query())
	if err != nil {
		return upload{}, err
	}
	if encoding := r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return upload{}, httpserve.Refuse(http.StatusUnsupportedMediaType, "pages can't be sent compressed")
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return upload{}, fmt.Errorf("the body: %w", err)
	}
	pages, err := h.parsePages(bytes.TrimPrefix(body, []byte("\ufeff")))
	if err != nil {
		return upload{}, err
	}
	if len(pages) == 0 {
		return upload{}, errors.New("the body has no pages")
	}
	return upload{pages: pages, options: asked}, nil
}

func (h *handler) parsePages(body []byte) ([]*schemas.Page, error) {
	var pages []*schemas.Page
	decoder := json.NewDecoder(bytes.NewReader(body))
	for {
		var value json.RawMessage
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			return pages, nil
		}
		if err != nil {
			return nil, fmt.Errorf("record %d: bad JSON: %w", len(pages)+1, err)
		}
		for _, record := range itemsOf(value) {
			page, err := source.JSONPage(record, h.Config)
			if err != nil {
				return nil, badRecord(len(pages)+1, err)
			}
			pages = append(pages, page)
		}
	}
}

// itemsOf gives the items of an array, or any other value alone.
func itemsOf(value json.RawMessage) []json.RawMessage {
	if value[0] != '[' {
		return []json.RawMessage{value}
	}
	var items []json.RawMessage
	_ = json.Unmarshal(value, &items) // the decoder has checked it
	return items
}

func badRecord(number int, err error) error {
	status := http.StatusBadRequest
	if fault, ok := errors.AsType[*schemas.RecordError](err); ok && fault.Reason == schemas.ReasonPageTooLarge {
		status = http.StatusRequestEntityTooLarge
	}
	return httpserve.Refuse(status, "record %d: %w", number, err)
}
