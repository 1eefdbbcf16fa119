package extract

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"regstream/internal/register"
	"regstream/internal/revision"
	"regstream/pipeline"
	"regstream/schemas"
)

// version is the pages of one version so far, by number.
type version struct {
	order int
	pages map[int]*schemas.PageResult
}

// Versions gives use the results of each version of each document, in the order of its pages: as soon as it has them
// all, and else at the end.
func (j Job) Versions(ctx context.Context, p pipeline.Pipeline, use func([]*schemas.PageResult) error) error {
	open, seen := map[[2]string]version{}, 0
	finish := func(key [2]string) error {
		pages := slices.SortedFunc(maps.Values(open[key].pages), func(a, b *schemas.PageResult) int { return a.PageNumber - b.PageNumber })
		delete(open, key)
		return use(pages)
	}
	err := j.run(ctx, p, func(out *pipeline.Output) error {
		page := out.Result
		key := [2]string{page.DocumentID, cmp.Or(page.PublicationID, page.Version)}
		if seen++; open[key].pages == nil {
			open[key] = version{seen, map[int]*schemas.PageResult{}}
		}
		if open[key].pages[page.PageNumber] = page; len(open[key].pages) == page.PageCount {
			return finish(key)
		}
		return nil
	})
	for _, key := range slices.SortedFunc(maps.Keys(open), func(a, b [2]string) int { return open[a].order - open[b].order }) {
		if err == nil {
			err = finish(key)
		}
	}
	return err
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
	return j.provisions(ctx, p, rows.Add)
}

func (j Job) provisions(ctx context.Context, p pipeline.Pipeline, show func(*schemas.Provision) error) error {
	judge, err := revision.NewJudge(p.Config, p.Model)
	if err != nil {
		return err
	}
	return j.Versions(ctx, p, func(pages []*schemas.PageResult) error {
		first, err := revision.Next(ctx, nil, pages, judge)
		if err != nil {
			return fmt.Errorf("%s: %w", pages[0].DocumentID, err)
		}
		for _, provision := range first.Version.Provisions() {
			if err := show(provision); err != nil {
				return err
			}
		}
		return nil
	})
}
