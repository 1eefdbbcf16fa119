package extract

import (
	"context"
	"fmt"
	"sync"

	"regstream/internal/document/revision"
	"regstream/internal/export/register"
	"regstream/internal/page/risk"
	"regstream/internal/source"
	"regstream/pipeline"
	"regstream/schemas"
)

// Versions gives use the results of each version of each document, in the order of its pages. A document that we read
// from a file is given as soon as it is whole. Pages from JSON Lines wait for the end, since any may yet come again.
func (j Job) Versions(ctx context.Context, p pipeline.Pipeline, use func([]*schemas.PageResult) error) error {
	documents := j.gather(use)
	var lastPages sync.Map // of the files
	noteLast := func(item source.Item) {
		if endsFile(item) {
			lastPages.Store(item.Page, true)
		}
	}
	err := j.runNoting(ctx, p, noteLast, func(out *pipeline.Output) error {
		_, isLast := lastPages.LoadAndDelete(out.Page)
		return documents.add(out.Result, isLast)
	})
	if err != nil {
		return err
	}
	return documents.finishAll()
}

// Provisions prints each document's provisions, as its first revision would have them.
func (j Job) Provisions(ctx context.Context, p pipeline.Pipeline) error {
	encoder := newEncoder(j.Out)
	return j.provisions(ctx, p, func(provision *schemas.Provision) error { return encoder.Encode(provision) })
}

// Register prints them as CSV.
func (j Job) Register(ctx context.Context, p pipeline.Pipeline) error {
	rows, err := register.New(j.Out)
	if err != nil {
		return err
	}
	rows.Risks, err = risk.Descriptions(p.Config.Risk.Register)
	if err != nil {
		return err
	}
	return j.provisions(ctx, p, rows.Add)
}

// Documents prints each document's first revision, with its identifiers, aliases and commencement.
func (j Job) Documents(ctx context.Context, p pipeline.Pipeline) error {
	encoder := newEncoder(j.Out)
	return j.firstRevisions(ctx, p, func(first *revision.Revision) error { return encoder.Encode(&first.Document) })
}

func (j Job) firstRevisions(ctx context.Context, p pipeline.Pipeline, show func(*revision.Revision) error) error {
	return j.Versions(ctx, p, func(pages []*schemas.PageResult) error {
		first, err := revision.Next(ctx, nil, pages, j.Judge)
		if err != nil {
			return fmt.Errorf("%s: %w", pages[0].DocumentID, err)
		}
		return show(first)
	})
}

func (j Job) provisions(ctx context.Context, p pipeline.Pipeline, show func(*schemas.Provision) error) error {
	return j.firstRevisions(ctx, p, func(first *revision.Revision) error {
		for _, provision := range first.Version.Provisions {
			if err := show(provision); err != nil {
				return err
			}
		}
		return nil
	})
}
