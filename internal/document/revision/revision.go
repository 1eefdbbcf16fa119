// Package revision makes a document's next revision from its pages and the revision before. It is a pure function,
// which `assemble`, `diff` and `extract` share.
package revision

import (
	"context"

	"regstream/internal/document"
	"regstream/internal/document/provision"
	"regstream/internal/document/version"
	"regstream/schemas"
)

// Revision is a document at one time, and how it differs from the one before.
type Revision struct {
	Document schemas.Document
	Version  *document.Version
	Changes  []*schemas.Change
	// Gone and GoneClauses have the ids that are no longer among its provisions and its clauses.
	Gone, GoneClauses []string
	Reading           Reading
	// Overlap is with the previous revision. It is complete if that had nothing to lose.
	Overlap
}

// Next takes one result at most for each page, in order, and one at least. previous is nil for a new document.
func Next(
	ctx context.Context, previous *Revision, pages []*schemas.PageResult, judge provision.Judge,
) (*Revision, error) {
	if previous == nil {
		previous = &Revision{Version: new(document.Version)}
	}
	if pages[0].Withdrawn {
		return withdraw(previous, pages[0]), nil
	}
	r, err := reviseAroundGaps(ctx, previous, pages, judge)
	if err != nil {
		return nil, err
	}
	r.Reading = ReadingOf(pages)
	r.allowForReader(previous)
	return r, nil
}

// reviseAroundGaps decides which pages count as missing.
func reviseAroundGaps(
	ctx context.Context, previous *Revision, pages []*schemas.PageResult, judge provision.Judge,
) (*Revision, error) {
	present := readable(pages)
	r, err := revise(ctx, previous, pages, present, judge)
	if err != nil || r.Document.Removed == 0 {
		return r, err
	}
	// A page that has lost all its text is more often a failed scan than a repeal. It counts as missing if that saves
	// some text.
	withText := withoutEmptied(present, previous)
	if len(withText) == len(present) {
		return r, nil
	}
	cautious, err := revise(ctx, previous, pages, withText, judge)
	if err != nil || cautious.Document.Removed < r.Document.Removed {
		return cautious, err
	}
	return r, nil
}

// Clauses gives the clauses of a first revision with no model, and so with no provision_id.
func Clauses(pages []*schemas.PageResult) []*schemas.Clause {
	r := begin(new(Revision), pages[0])
	r.Version = document.Read(readable(pages))
	ids := newIDs(r.Document.DocumentID, new(document.Version))
	for i := range r.Version.Clauses {
		r.Version.Clauses[i].ID = ids.forClause(&r.Version.Clauses[i])
	}
	return r.Version.Events(&r.Document)
}

// begin gives the revision after another, with no text yet.
func begin(previous *Revision, first *schemas.PageResult) *Revision {
	return &Revision{
		Document: schemas.Document{
			DocumentID:    first.DocumentID,
			Revision:      previous.Document.Revision + 1,
			PublicationID: first.PublicationID,
			ObservedAt:    first.ObservedAt,
			Model:         first.Model,
			Metadata:      first.Metadata,
		},
		Version: new(document.Version),
		Overlap: Overlap{Kept: 1, Inherited: 1},
	}
}

func withdraw(previous *Revision, page *schemas.PageResult) *Revision {
	r := begin(previous, page)
	r.Document.State = schemas.StateWithdrawn
	if previous.Document.Revision > 0 {
		r.Document.Metadata = previous.Document.Metadata
	}
	for _, p := range previous.Version.Provisions {
		r.add(&schemas.Change{Type: schemas.ChangeRemoved, Role: schemas.RoleProvision, Reason: "withdrawn", Before: p})
	}
	r.noteGone(previous.Version)
	return r
}

// revise takes all the pages that came, and those of them that don't count as missing.
func revise(
	ctx context.Context, previous *Revision, pages, present []*schemas.PageResult, judge provision.Judge,
) (*Revision, error) {
	r, old := begin(previous, pages[0]), previous.Version
	r.notePages(pages, present)
	read := document.ReadWith(present, judge)
	read.Missing = r.Document.MissingPages
	now, alignment := fillGaps(old, read)
	now.First = len(old.Clauses) == 0 || (old.First && r.completes(previous))
	r.Version = now
	if hasMuchToLose(old) {
		r.Overlap = overlapOf(wordingOf(old), wordingOf(read), shareUnseen(old, now))
	}

	ids := newIDs(r.Document.DocumentID, old)
	ids.handDown(old, now, alignment)
	found, err := provision.Find(ctx, now, pages, pastOf(old, now, alignment), judge)
	if err != nil {
		return nil, err
	}
	r.setProvisions(found, ids)
	r.identify(present)
	r.noteChanges(previous, pages, alignment.Differences())
	r.noteGone(old)
	return r, nil
}

// completes reports whether the revision has more pages of the previous one's version.
func (r *Revision) completes(previous *Revision) bool {
	isSameVersion := version.OfRevision(&r.Document).Same(version.OfRevision(&previous.Document))
	return isSameVersion && previous.Document.MissingPages != nil
}

func provisionsByID(v *document.Version) map[string]*schemas.Provision {
	provisions := make(map[string]*schemas.Provision, len(v.Provisions))
	for _, p := range v.Provisions {
		provisions[p.ID] = p
	}
	return provisions
}

func (r *Revision) setProvisions(found []provision.Found, ids *ids) {
	v := r.Version
	for i, p := range found {
		if p.ID == "" {
			p.ID = ids.forProvision(p.Provision)
		}
		p.Revision = r.Document.Revision
		p.Position = i + 1
		v.Provisions = append(v.Provisions, p.Provision)
		for _, clause := range p.Clauses {
			v.Clauses[clause].ProvisionID = p.ID
		}
	}
	r.Document.Provisions = len(v.Provisions)
	r.Document.Clauses = len(v.Clauses)
	v.Link()
}

func (r *Revision) noteGone(old *document.Version) {
	provisions := provisionsByID(r.Version)
	for _, p := range old.Provisions {
		if provisions[p.ID] == nil {
			r.Gone = append(r.Gone, p.ID)
		}
	}
	clauses := make(map[string]bool, len(r.Version.Clauses))
	for i := range r.Version.Clauses {
		clauses[r.Version.Clauses[i].ID] = true
	}
	for i := range old.Clauses {
		if id := old.Clauses[i].ID; !clauses[id] {
			r.GoneClauses = append(r.GoneClauses, id)
		}
	}
}
