package extract

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"regstream/internal/document/revision"
	"regstream/pipeline"
	"regstream/schemas"
)

// OneVersion gives the results of a file that holds one whole version of one document.
func (j Job) OneVersion(ctx context.Context, p pipeline.Pipeline) (pages []*schemas.PageResult, err error) {
	err = j.Versions(ctx, p, func(own []*schemas.PageResult) error {
		if pages != nil {
			return fmt.Errorf("has more than one document or version: %.80s, and then %.80s",
				pages[0].DocumentID, own[0].DocumentID)
		}
		pages = own
		return nil
	})
	if err == nil && pages == nil {
		err = errors.New("has no pages")
	}
	for _, page := range pages {
		if page.PageCount == 0 { // a file has an end, which a stream lacks
			page.PageCount = pages[len(pages)-1].PageNumber
		}
	}
	return pages, err
}

// Diff gives the second revision of a document, which has the id of the newer pages.
func (j Job) Diff(
	ctx context.Context, older, newer []*schemas.PageResult, log *slog.Logger,
) (*revision.Revision, error) {
	for _, page := range older {
		page.DocumentID = newer[0].DocumentID
	}
	warnOfGaps := func(r *revision.Revision, message string) {
		if missing := r.Document.MissingPages; len(missing) > 0 {
			log.Warn(message, "pages", missing[:min(len(missing), 20)])
		}
	}
	first, err := revision.Next(ctx, nil, older, j.Judge)
	if err != nil {
		return nil, err
	}
	warnOfGaps(first, "OLD has missing or unreadable pages, so what is on them may count as added")
	second, err := revision.Next(ctx, first, newer, j.Judge)
	if err != nil {
		return nil, err
	}
	warnOfGaps(second, "NEW has missing or unreadable pages, so what could be on them does not count as removed")
	if second.Unrelated() {
		log.Warn("NEW looks like another document, so the service would hold it unless it came with --replace")
	}
	return second, nil
}

// Uncompared says after a redline that its counts are not of the whole text, if the newer version lacks pages.
func (j Job) Uncompared(r *revision.Revision) error {
	missing := len(r.Document.MissingPages)
	if missing == 0 {
		return nil
	}
	_, err := fmt.Fprintf(j.Out, "not compared: %d of NEW's pages, missing or unreadable\n", missing)
	return err
}

// Changes prints changes as JSON Lines.
func (j Job) Changes(changes []*schemas.Change) error {
	encoder := newEncoder(j.Out)
	for _, change := range changes {
		if err := encoder.Encode(change); err != nil {
			return err
		}
	}
	return nil
}
