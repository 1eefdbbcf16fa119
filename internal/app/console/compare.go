package console

import (
	"cmp"
	"strings"

	"regstream/internal/document"
	"regstream/internal/document/compare"
	"regstream/internal/document/provision"
	"regstream/internal/document/tree"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// differences compares the texts of two revisions as the document tier would. Adding up the changes between them would
// not do: a text that goes and comes back has a new id.
func differences(from, to *view, byClauses bool) []*schemas.Change {
	old, now := sideOf(from, byClauses), sideOf(to, byClauses)
	var changes []*schemas.Change
	for _, d := range compare.Align(old.Version, now.Version).Differences() {
		c := &schemas.Change{DocumentID: to.ID, Revision: to.Document.Revision, Type: d.Type, Diff: d.Diff}
		if d.Old != compare.None {
			c.Before, c.Role = old.record(d.Old)
		}
		if d.New != compare.None {
			c.After, c.Role = now.record(d.New)
		}
		c.ProvisionID = cmp.Or(c.After, c.Before).ID
		changes = append(changes, c)
	}
	return changes
}

// side is a revision in the form that is compared.
type side struct {
	*document.Version
	provisions map[string]*schemas.Provision
}

// sideOf takes each provision for a clause, unless byClauses is set.
func sideOf(v *view, byClauses bool) side {
	s := side{&document.Version{Provisions: v.Provisions}, map[string]*schemas.Provision{}}
	for _, p := range v.Provisions {
		s.provisions[p.ID] = p
	}
	if byClauses {
		s.Clauses = treeOf(v.Clauses)
		return s
	}
	for _, p := range v.Provisions {
		node := tree.Clause{
			Parent: tree.NoParent, Role: schemas.RoleParagraph, Citation: p.Citation, Certain: p.CitationCertain,
			Text: p.Text, Lead: marker.Lead(p.Text), Parts: p.Parts,
		}
		s.Clauses = append(s.Clauses, document.Clause{Clause: node, ID: p.ID, ProvisionID: p.ID})
	}
	return s
}

// treeOf takes a revision's clauses in order.
func treeOf(events []*schemas.Clause) []document.Clause {
	clauses := make([]document.Clause, len(events))
	places := make(map[string]int, len(events))
	for i, c := range events {
		parent, hasParent := places[c.ParentID]
		if !hasParent {
			parent = tree.NoParent
		}
		places[c.ID] = i
		node := tree.Clause{
			Parent: parent, Role: c.Role, Number: c.Number, Name: c.Number, Citation: c.Citation,
			Certain: c.CitationCertain, Text: c.Text, Parts: c.Parts, Cells: c.Cells, Columns: c.Columns,
		}
		if words, isNumbered := strings.CutPrefix(c.Text, c.Number); isNumbered {
			node.Lead = len(c.Text) - len(strings.TrimLeft(words, " "))
		}
		clauses[i] = document.Clause{Clause: node, ID: c.ID, ProvisionID: c.ProvisionID}
	}
	return clauses
}

// record gives a clause's provision, or else the clause as a provision with no kind, and the role of either.
func (s side) record(clause int) (p *schemas.Provision, role string) {
	c := &s.Clauses[clause]
	if p := s.provisions[c.ProvisionID]; p != nil {
		return p, schemas.RoleProvision
	}
	p = provision.Describe(s.Version, []int{clause}, new(schemas.PageResult))
	p.ID = c.ID
	return p, c.Role
}
