package index

import (
	"context"
	"strings"
	"sync"

	"regstream/internal/document/glossary"
	"regstream/internal/document/tree"
	"regstream/internal/index/terms"
	"regstream/schemas"
)

// outline is what a document's clauses tell of its provisions.
type outline struct {
	numbering terms.Numbering
	glossary  func() *glossary.Glossary
	defined   map[[2]string]Party // by text and type, since a few parties recur throughout
}

func outlineOf(clauses []*schemas.Clause) *outline {
	return &outline{
		numbering: terms.NumberingOf(clauses),
		glossary:  sync.OnceValue(func() *glossary.Glossary { return glossary.Read(treeOf(clauses)) }),
		defined:   map[[2]string]Party{},
	}
}

// treeOf gives as much of a tree as its events tell.
func treeOf(clauses []*schemas.Clause) []*tree.Clause {
	nodes := make([]*tree.Clause, len(clauses))
	places := map[string]int{}
	for i, c := range clauses {
		parent, hasParent := places[c.ParentID]
		if !hasParent {
			parent = tree.NoParent
		}
		places[c.ID] = i
		nodes[i] = &tree.Clause{
			Parent: parent, Role: c.Role, Number: c.Number, Name: strings.Trim(c.Number, "()."), Citation: c.Citation,
			Certain: c.CitationCertain, Text: c.Text, Cells: c.Cells, Columns: c.Columns,
		}
		if words, ok := strings.CutPrefix(c.Text, c.Number); ok {
			nodes[i].Lead = len(c.Text) - len(strings.TrimLeft(words, " "))
		}
	}
	return nodes
}

// useClauses makes some clauses those by which the document is read from now on, unless there are none.
func (w *documentWriter) useClauses(ctx context.Context, clauses []stored[*schemas.Clause]) error {
	if len(clauses) == 0 {
		return nil
	}
	w.outline = outlineOf(eventsOf(clauses))
	if err := w.exec(ctx, `delete from numberings where document_id = ?`, w.id); err != nil {
		return err
	}
	rows := &batch{into: "numberings"}
	for _, place := range w.outline.numbering {
		rows.add(w.id, place)
	}
	return w.insert(ctx, rows)
}

// loadOutline reads the last clauses that the document had, unless it has just got some.
func (w *documentWriter) loadOutline(ctx context.Context) error {
	if w.outline != nil {
		return nil
	}
	const query = `select event from clause_history
		where revision_seq = (select max(seq) from revisions where document_id = ? and clauses > 0) order by position`
	clauses, err := queryEvents[*schemas.Clause](ctx, w.session, query, w.id)
	w.outline = outlineOf(clauses)
	return err
}

// Numbering tells what a point means in a document's numbers.
func (x *Index) Numbering(ctx context.Context, id string) (terms.Numbering, error) {
	return column[string](ctx, x.session, `select place from numberings where document_id = ?`, id)
}
