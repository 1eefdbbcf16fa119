package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"regstream/internal/document/revision"
	"regstream/internal/source"
	"regstream/pipeline"
	"regstream/schemas"
)

// read does what the two tiers would.
func (t *trials) read(ctx context.Context, file source.File, report func(progress)) (*view, error) {
	report(progress{Stage: "parsing"})
	document, err := source.Parse(ctx, file, t.Config)
	if err != nil {
		return nil, err
	}
	if document.Blank {
		return nil, errors.New("has no text")
	}
	pages, err := document.Pages(cmp.Or(source.Stem(file.Name), "file"), schemas.Metadata{})
	if err != nil {
		return nil, err
	}
	results, refusals, err := t.extract(ctx, pages, report)
	if err != nil {
		return nil, err
	}
	report(progress{Stage: "assembling", Done: len(pages), Pages: len(pages)})
	judge, err := t.Model.Judge(t.Config)
	if err != nil {
		return nil, err
	}
	first, err := revision.Next(ctx, nil, results, judge)
	if err != nil {
		return nil, err
	}
	for _, result := range results {
		result.Blocks = nil
	}
	format, _ := file.Format()
	v := &view{
		ID:         pages[0].DocumentID,
		About:      aboutOf(first.Document.Metadata),
		Document:   &first.Document,
		Provisions: first.Version.Provisions,
		Clauses:    first.Version.Events(&first.Document),
		Warnings:   slices.Concat(document.Warnings, refusals),
		Trial:      rand.Text(),
		Pages:      results,
		Pictures:   format == source.PDF,
	}
	v.Risks = describedRisks(t.risks, v.Provisions)
	return v, nil
}

// extract gives the pages' results in order, and a message for each page that has none.
func (t *trials) extract(
	ctx context.Context, pages []*schemas.Page, report func(progress),
) (results []*schemas.PageResult, refusals []string, err error) {
	submitAll := func(ctx context.Context, submit pipeline.Submit) error {
		for _, page := range pages {
			if err := submit(ctx, pipeline.Input{Page: page}); err != nil {
				return err
			}
		}
		return nil
	}
	collect := func(_ context.Context, outputs []*pipeline.Output) error {
		for _, out := range outputs {
			if out.Fault != nil {
				refusals = append(refusals, out.Describe())
			} else {
				results = append(results, out.Result)
			}
		}
		report(progress{Stage: "reading", Done: len(results) + len(refusals), Pages: len(pages)})
		return nil
	}
	report(progress{Stage: "reading", Pages: len(pages)})
	err = pipeline.Pipeline{Config: t.Config, Model: t.Model, Log: t.Log}.Run(ctx, submitAll, collect)
	err = cmp.Or(err, ctx.Err()) // pages are dropped when it ends
	if err == nil && len(results) == 0 {
		err = errors.New(cmp.Or(refusals...))
	}
	return results, refusals, err
}
