package index

import (
	"cmp"
	"context"
	"slices"

	"regstream/schemas"
)

// earlier is a revision whose provisions compaction has removed.
type earlier struct {
	document   schemas.Document
	provisions []*schemas.Provision
}

// restoreBefore writes the revisions between the current one and the next, as far as undoing their changes gives them.
func (w *documentWriter) restoreBefore(ctx context.Context, next revisionRows, announced []announcement) error {
	if next.document.event.Revision == w.revision+1 {
		return nil
	}
	const query = `select event from pending
		where kind = ? and document_id = ? and revision > ? and revision <= ? order by revision`
	changes, err := queryEvents[*schemas.Change](ctx, w.session, query,
		pendingChange, w.id, w.revision, next.document.event.Revision)
	if err != nil {
		return err
	}
	t := trail{changes: map[int64][]*schemas.Change{}, documents: map[int64]*schemas.Document{}, known: w.revision}
	for _, c := range changes {
		t.changes[c.Revision] = append(t.changes[c.Revision], c)
	}
	for _, a := range announced {
		t.documents[a.event.Revision] = a.event
	}
	if len(changes) > 0 {
		t.oldest = changes[0].Revision
	}
	for _, e := range slices.Backward(t.undo(next.document.event.Revision, eventsOf(next.provisions))) {
		rows, err := e.rows()
		if err != nil {
			return err
		}
		if err := w.publish(ctx, rows); err != nil {
			return err
		}
	}
	return nil
}

// trail is what the topics still have of a document's earlier revisions.
type trail struct {
	changes   map[int64][]*schemas.Change
	documents map[int64]*schemas.Document
	oldest    int64 // the first revision that has a change; 0 if none has
	known     int64 // the revision that the index has
}

// undo gives the revisions before one, from the latest, until it comes to changes that may have expired.
func (t trail) undo(revision int64, provisions []*schemas.Provision) []earlier {
	var all []earlier
	for ; revision-1 > t.known && t.hasAllChanges(revision); revision-- {
		provisions = withoutChanges(provisions, t.changes[revision])
		if d, ok := t.describe(revision - 1); ok {
			all = append(all, earlier{d, provisions})
		}
	}
	return all
}

// hasAllChanges relies on retention removing a topic's oldest records first.
func (t trail) hasAllChanges(revision int64) bool {
	if d := t.documents[revision]; d != nil {
		return len(t.changes[revision]) >= d.Changes
	}
	return t.oldest > 0 && t.oldest < revision
}

// describe gives a revision's Document, or one made from what the changes say of it. It is false if they say too
// little, as they do of a revision that changed nothing.
func (t trail) describe(revision int64) (schemas.Document, bool) {
	if d := t.documents[revision]; d != nil {
		return *d, true
	}
	d := schemas.Document{Revision: revision, State: schemas.StateCurrent}
	if own := t.changes[revision]; own != nil {
		d.DocumentID = own[0].DocumentID
		d.Metadata = own[0].Metadata
		d.AssembledAt = own[0].DetectedAt
		d.Changes = len(own)
		if own[0].Reason == schemas.StateWithdrawn {
			d.State = schemas.StateWithdrawn
			return d, !d.AssembledAt.IsZero()
		}
		return d, !cmp.Or(d.AssembledAt, d.PublishedAt, d.EffectiveFrom).IsZero()
	}
	for _, c := range t.changes[revision+1] {
		if c.Before != nil && revision < t.oldest {
			d.DocumentID = c.DocumentID
			d.Metadata = c.Before.Metadata
			return d, !cmp.Or(d.PublishedAt, d.EffectiveFrom).IsZero()
		}
	}
	return d, false
}

// withoutChanges gives the provisions as they were before a revision's changes.
func withoutChanges(provisions []*schemas.Provision, changes []*schemas.Change) []*schemas.Provision {
	changed := map[string]*schemas.Change{}
	var removed []*schemas.Provision
	for _, c := range changes {
		switch {
		case c.After != nil:
			changed[c.ProvisionID] = c
		case c.Before != nil && cmp.Or(c.Role, schemas.RoleProvision) == schemas.RoleProvision:
			removed = append(removed, c.Before)
		}
	}
	var before []*schemas.Provision
	for _, p := range provisions {
		c := changed[p.ID]
		if c == nil {
			before = append(before, p)
		} else if c.Before != nil {
			before = append(before, c.Before)
		}
	}
	slices.SortFunc(removed, func(a, b *schemas.Provision) int { return a.Position - b.Position })
	for _, p := range removed {
		before = slices.Insert(before, min(max(p.Position-1, 0), len(before)), p)
	}
	return before
}

func (e earlier) rows() (r revisionRows, err error) {
	r.restored = true
	for i, later := range e.provisions {
		p := *later
		if p.Revision != e.document.Revision { // where it stood on the pages of this version is not known
			p.Parts = nil
			p.SourceURL = e.document.URL
		}
		p.Revision = e.document.Revision
		p.Position = i + 1
		p.Metadata = e.document.Metadata
		row, err := store(&p)
		if err != nil {
			return r, err
		}
		r.provisions = append(r.provisions, row)
	}
	e.document.Provisions = len(e.provisions)
	e.document.Clauses = 0
	e.document.Held = nil
	r.document, err = store(&e.document)
	return r, err
}
