package revision

import (
	"cmp"
	"fmt"
	"slices"

	"regstream/internal/document"
	"regstream/internal/document/compare"
	"regstream/internal/document/provision"
	"regstream/schemas"
)

// records gives the Provision records of a revision's changes.
type records struct {
	*Revision
	provisions map[string]*schemas.Provision
	page       *schemas.PageResult // stands for those of the clauses
}

func recordsOf(r *Revision, width float64) records {
	d := &r.Document
	page := schemas.Page{DocumentID: d.DocumentID, Metadata: d.Metadata, Width: width}
	return records{r, provisionsByID(r.Version), &schemas.PageResult{Page: page, Model: d.Model}}
}

// of gives a clause's provision, or else the clause as a provision with no kind, and the role of either.
func (r records) of(clause int) (p *schemas.Provision, role string) {
	c := &r.Version.Clauses[clause]
	if c.ProvisionID != "" {
		return r.provisions[c.ProvisionID], schemas.RoleProvision
	}
	p = provision.Describe(r.Version, []int{clause}, r.page)
	p.ID = c.ID
	p.Revision = r.Document.Revision
	return p, c.Role
}

func (r *Revision) noteChanges(previous *Revision, pages []*schemas.PageResult, differences []compare.Difference) {
	old, now := recordsOf(previous, pages[0].Width), recordsOf(r, pages[0].Width)
	for _, d := range differences {
		isFirst := d.Type == schemas.ChangeAdded && r.isFirstSight(previous, &r.Version.Clauses[d.New])
		if isFirst && r.Version.Clauses[d.New].ProvisionID == "" {
			continue
		}
		c := &schemas.Change{Type: d.Type, Diff: d.Diff, FirstVersion: isFirst}
		if d.Old != compare.None {
			c.Before, c.Role = old.of(d.Old)
		}
		if d.New != compare.None {
			c.After, c.Role = now.of(d.New)
		}
		if c.Before != nil && c.After != nil {
			c.Before = earlierState(c.Before, c.After, d.Before)
		}
		r.add(c)
	}
}

// isFirstSight reports whether a clause belongs to the document's first version, and its page has just come.
func (r *Revision) isFirstSight(previous *Revision, c *document.Clause) bool {
	if !r.Version.First {
		return false
	}
	wasMissing := func(part schemas.Part) bool { return slices.Contains(previous.Document.MissingPages, part.PageNumber) }
	return len(previous.Version.Clauses) == 0 || slices.ContainsFunc(c.Parts, wasMissing)
}

// earlierState is the old record, unless the new one has another id or stands on another text, which is not "".
func earlierState(old, now *schemas.Provision, text string) *schemas.Provision {
	if text == "" && old.ID == now.ID {
		return old
	}
	p := new(*old)
	p.ID = now.ID
	if text != "" {
		p.Text = text
		// These point into the old record's text.
		p.Parts = nil
		p.Sentences = nil
		p.References = nil
		p.Actor = nil
		p.TimeLimits = nil
		p.Amounts = nil
		p.Amends = nil
	}
	return p
}

func (r *Revision) add(c *schemas.Change) {
	d := &r.Document
	c.ProvisionID = cmp.Or(c.After, c.Before).ID
	c.ID = hash(d.DocumentID, fmt.Sprint(d.Revision), c.Type, c.ProvisionID)
	c.DocumentID = d.DocumentID
	c.Revision = d.Revision
	c.Metadata = d.Metadata
	r.Changes = append(r.Changes, c)
	d.Changes++
	switch c.Type {
	case schemas.ChangeAdded:
		d.Added++
	case schemas.ChangeAmended:
		d.Amended++
	case schemas.ChangeRenumbered:
		d.Renumbered++
	case schemas.ChangeRemoved:
		d.Removed++
	}
}
