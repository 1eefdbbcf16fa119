package extract

import (
	"context"
	"errors"
	"fmt"

	"regstream/internal/revision"
	"regstream/pipeline"
	"regstream/schemas"
)

// OneVersion gives the results of a file that holds one whole version of one document.
func (j Job) OneVersion(ctx context.Context, p pipeline.Pipeline) (pages []*schemas.PageResult, err error) {
	err = j.Versions(ctx, p, func(own []*schemas.PageResult) error {
		if pages != nil {
			return fmt.Errorf("has more than one document or version: %.80s, and then %.80s", pages[0].DocumentID, own[0].DocumentID)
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
func Diff(ctx context.Context, p pipeline.Pipeline, older, newer []*schemas.PageResult) (r *revision.Revision, err error) {
	judge, err := revision.NewJudge(p.Config, p.Model)
	for _, page := range older {
		page.DocumentID = newer[0].DocumentID
	}
	for _, pages := range [][]*schemas.PageResult{older, newer} {
		if err != nil {
			break
		} else if r, err = revision.Next(ctx, r, pages, judge); err == nil && r.Document.State == schemas.StateIncomplete {
			which := [...]string{"OLD has missing or unreadable pages, so what is on them may count as added", "NEW has missing or unreadable pages, so nothing counts as removed"}
			p.Log.Warn(which[r.Document.Revision-1], "pages", r.Document.MissingPages[:min(len(r.Document.MissingPages), 20)])
		}
	}
	return r, err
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
