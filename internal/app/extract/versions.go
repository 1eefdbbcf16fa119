package extract

import (
	"errors"

	"regstream/internal/document/version"
	"regstream/internal/source"
	"regstream/schemas"
)

// gatherer keeps each document's pages until it is finished, and then gives use each of its versions.
type gatherer struct {
	job  Job
	use  func([]*schemas.PageResult) error
	ids  []string // in the order that they began
	open map[string][]*schemas.PageResult
}

func (j Job) gather(use func([]*schemas.PageResult) error) *gatherer {
	return &gatherer{job: j, use: use, open: map[string][]*schemas.PageResult{}}
}

// endsFile is true of the last page of a document that we read from a file.
func endsFile(item source.Item) bool {
	return item.Extracted && item.Page.PageNumber == item.Page.PageCount
}

func (g *gatherer) add(page *schemas.PageResult, isLast bool) error {
	id := page.DocumentID
	if g.open[id] == nil {
		g.ids = append(g.ids, id)
	}
	g.open[id] = append(g.open[id], page)
	if isLast {
		return g.finish(id)
	}
	return nil
}

func (g *gatherer) finish(id string) error {
	versions, mixed := version.Sort(g.open[id])
	delete(g.open, id)
	if mixed {
		g.job.Refuse(id, errors.New("has the pages of two publications among each other: give each a publication_id"))
		return nil
	}
	for _, pages := range versions {
		if err := g.use(pages); err != nil {
			return err
		}
	}
	return nil
}

func (g *gatherer) finishAll() error {
	for _, id := range g.ids {
		if err := g.finish(id); err != nil {
			return err
		}
	}
	return nil
}
