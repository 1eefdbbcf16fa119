package extract

import (
	"bufio"
	"context"

	"regstream/internal/document/revision"
	"regstream/internal/source"
	"regstream/pipeline"
	"regstream/schemas"
)

// Clauses prints each document's clauses, as its first revision would have them.
func (j Job) Clauses(ctx context.Context, p pipeline.Pipeline) error {
	return j.firstRevisions(ctx, p, func(first *revision.Revision) error {
		return j.printClauses(first.Version.Events(&first.Document))
	})
}

// Tree is [Job.Clauses] with no model, and so with no provision_id.
func (j Job) Tree(ctx context.Context) error {
	documents := j.gather(func(pages []*schemas.PageResult) error { return j.printClauses(revision.Clauses(pages)) })
	err := j.each(ctx, func(item source.Item) error {
		return documents.add(&schemas.PageResult{Page: *item.Page}, endsFile(item))
	})
	if err != nil {
		return err
	}
	return documents.finishAll()
}

func (j Job) printClauses(clauses []*schemas.Clause) error {
	buffered := bufio.NewWriter(j.Out)
	encoder := newEncoder(buffered)
	for _, c := range clauses {
		if err := encoder.Encode(c); err != nil {
			return err
		}
	}
	return buffered.Flush()
}
