package revision

import (
	"slices"

	"regstream/internal/document"
	"regstream/internal/document/compare"
	"regstream/internal/document/tree"
	"regstream/schemas"
)

// Upgrade gives clauses to a revision that was stored without them, from its stored pages. It needs no model. The
// provisions stay as they were published, and the next revision is compared with a text that today's code has read.
func Upgrade(d *schemas.Document, stored *document.Version, pages []*schemas.PageResult) *document.Version {
	old := AsClauses(d, stored)
	present := slices.DeleteFunc(readable(pages), func(page *schemas.PageResult) bool {
		return slices.Contains(d.MissingPages, page.PageNumber)
	})
	read := document.Read(present)
	read.Missing = d.MissingPages
	now, alignment := fillGaps(old, read)
	now.Provisions = old.Provisions
	now.First = d.Revision == 1

	ids := newIDs(d.DocumentID, &document.Version{Provisions: old.Provisions})
	for i := range now.Clauses {
		c := &now.Clauses[i]
		c.ID = ids.forClause(c)
		if source := alignment.Source(i); source != compare.None {
			c.ProvisionID = old.Clauses[source].ProvisionID
		}
	}
	linkNumbers(now)
	return now
}

// linkNumbers puts a clause that is only a number in the provision that follows it on its line.
func linkNumbers(v *document.Version) {
	for i := len(v.Clauses) - 1; i > 0; i-- {
		c := &v.Clauses[i]
		if c.Inline && c.Parent != tree.NoParent && v.Clauses[c.Parent].Words() == "" {
			v.Clauses[c.Parent].ProvisionID = c.ProvisionID
		}
	}
}

// AsClauses takes each stored paragraph for a clause. It is what is left to do if [Upgrade] fails.
func AsClauses(d *schemas.Document, stored *document.Version) *document.Version {
	v := new(document.Version)
	ids := newIDs(d.DocumentID, v)
	for _, paragraph := range stored.Paragraphs {
		c := document.Clause{
			Clause: tree.Clause{Parent: tree.NoParent, Role: schemas.RoleParagraph, Text: paragraph.Text},
		}
		if p := paragraph.Provision; p != nil {
			v.Provisions = append(v.Provisions, p)
			c.Text, c.Citation, c.Parts, c.ProvisionID = p.Text, p.Citation, p.Parts, p.ID
		}
		if c.Text == "" {
			continue
		}
		c.Lead = min(paragraph.Lead, len(c.Text))
		c.ID = ids.forClause(&c)
		v.Clauses = append(v.Clauses, c)
	}
	return v
}
