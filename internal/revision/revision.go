// Package revision makes a document's next revision from its pages and the revision before. It is a pure function,
// which `assemble`, `diff` and `extract` share.
package revision

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"regstream/internal/compare"
	"regstream/internal/document"
	"regstream/schemas"
)

// mostMissing is how many missing pages a document's event lists.
const mostMissing = 10000

// Revision is a document at one time, and how it differs from the one before.
type Revision struct {
	Document schemas.Document
	Version  *document.Version
	Changes  []*schemas.Change
	Gone     []string // the ids that are no longer among its provisions
}

// Next takes one result at most for each page, in order, and one at least. previous is nil for a new document.
func Next(ctx context.Context, previous *Revision, pages []*schemas.PageResult, judge document.Judge) (*Revision, error) {
	if previous == nil {
		previous = &Revision{Version: new(document.Version)}
	}
	r := &Revision{Document: describe(pages, previous.Document), Version: new(document.Version)}
	old := previous.Version
	if r.Document.State == schemas.StateWithdrawn {
		for _, p := range old.Provisions() {
			r.add(&schemas.Change{Type: schemas.ChangeRemoved, Reason: "withdrawn", Before: p}, p.ID)
			r.Gone = append(r.Gone, p.ID)
		}
		return r, nil
	}
	var err error
	if r.Version, err = document.Build(ctx, slices.DeleteFunc(slices.Clone(pages), isUnreadable), judge); err != nil {
		return nil, err
	}
	result := compare.Versions(old, r.Version, r.Document.MissingPages)
	if again, err := r.keepMissed(ctx, old, result.Missed); err != nil {
		return nil, err
	} else if again {
		result = compare.Versions(old, r.Version, r.Document.MissingPages)
	}
	r.apply(old, result.Outcomes)
	for i, p := range r.Version.Provisions() {
		p.Revision, p.Position, r.Document.Provisions = r.Document.Revision, i+1, i+1
	}
	r.Version.Link()
	return r, nil
}

func isUnreadable(page *schemas.PageResult) bool { return page.TextSource == "unreadable" }

func describe(pages []*schemas.PageResult, previous schemas.Document) schemas.Document {
	first := pages[0]
	d := schemas.Document{
		DocumentID: first.DocumentID, Revision: previous.Revision + 1, State: schemas.StateCurrent,
		PublicationID: first.PublicationID, ObservedAt: first.ObservedAt, Model: first.Model, Metadata: first.Metadata,
	}
	if first.Withdrawn {
		if d.State = schemas.StateWithdrawn; previous.Revision > 0 {
			d.Metadata = previous.Metadata
		}
		return d
	}
	// A version with no text at all is a failed export, far more often than a repeal.
	have, blank := map[int]bool{}, !slices.ContainsFunc(pages, func(page *schemas.PageResult) bool { return strings.TrimSpace(page.Text) != "" })
	for _, page := range pages {
		have[page.PageNumber], d.PageCount = !isUnreadable(page) && !blank, max(d.PageCount, page.PageCount)
	}
	last := max(d.PageCount, pages[len(pages)-1].PageNumber)
	for n := 1; n <= last && len(d.MissingPages) < mostMissing; n++ {
		if !have[n] {
			d.MissingPages = append(d.MissingPages, n)
		}
	}
	if d.PageCount == 0 || d.MissingPages != nil {
		d.State = schemas.StateIncomplete
	}
	return d
}

// keepMissed keeps the provisions that the model has not found again, since a duty must not vanish while its text
// stands. Only a new model may drop one, and only one that is as it was.
func (r *Revision) keepMissed(ctx context.Context, old *document.Version, missed []compare.Missed) (kept bool, err error) {
	for _, m := range missed {
		p := old.Units[m.Old].Provision
		taken := slices.ContainsFunc(r.Version.Units[m.First:m.Last+1], func(u document.Unit) bool { return u.Provision != nil || u.Text() == "" })
		if taken || (m.Unchanged && p.Model != r.Document.Model) {
			continue
		}
		if kept, err = true, r.Version.Promote(ctx, m.First, m.Last, p); err != nil {
			return false, err
		}
	}
	return kept, nil
}

// apply hands down the ids, and makes the changes.
func (r *Revision) apply(old *document.Version, outcomes []compare.Outcome) {
	unseen := map[int][2]string{}
	defer func() { r.Version.Units = withUnseen(r.Version.Units, unseen) }()
	used, incomplete := map[string]bool{}, r.Document.State == schemas.StateIncomplete
	for _, p := range old.Provisions() {
		used[p.ID] = true
	}
	for _, o := range outcomes {
		if o.New < 0 {
			switch unit := old.Units[o.Old]; {
			case incomplete:
				unit.Provision = copyOf(unit.Provision)
				r.Version.Units = append(r.Version.Units, unit)
			case o.Type != "":
				r.add(&schemas.Change{Type: o.Type, Before: unit.Provision}, unit.Provision.ID)
				fallthrough
			default:
				r.Gone = append(r.Gone, unit.Provision.ID)
			}
			continue
		}
		unit := &r.Version.Units[o.New]
		p := unit.Provision
		if o.Old < 0 {
			p.ID = newID(p, used)
		} else if was := old.Units[o.Old]; o.Type == "" && o.Unseen != [2]string{} {
			*unit = was // the rest of it is on a missing page
			unit.Provision = copyOf(was.Provision)
		} else {
			p.ID, unseen[o.New] = was.Provision.ID, o.Unseen
		}
		switch o.Type {
		case "":
		case schemas.ChangeAdded:
			r.add(&schemas.Change{Type: o.Type, After: p}, p.ID)
		default:
			r.add(&schemas.Change{Type: o.Type, Before: before(old, o, p, r.Document.Revision-1), After: p, Diff: o.Diff}, p.ID)
		}
	}
}

// withUnseen keeps the old text around an amended provision that a missing page cuts short, to hold that page against.
func withUnseen(units []document.Unit, unseen map[int][2]string) (all []document.Unit) {
	for i, unit := range units {
		if text := unseen[i][0]; text != "" {
			all = append(all, document.Unit{Other: text})
		}
		if all = append(all, unit); unseen[i][1] != "" {
			all = append(all, document.Unit{Other: unseen[i][1]})
		}
	}
	return all
}

func copyOf(p *schemas.Provision) *schemas.Provision {
	p = new(*p)
	p.References = slices.Clone(p.References)
	return p
}

// before is the old provision, or else the old text, where the model had drawn other boundaries in it.
func before(old *document.Version, o compare.Outcome, now *schemas.Provision, revision int64) *schemas.Provision {
	if o.Old >= 0 && (o.Type == schemas.ChangeRenumbered || o.Before == old.Units[o.Old].Text()) {
		return old.Units[o.Old].Provision
	}
	p := &schemas.Provision{DocumentID: now.DocumentID, Confidence: now.Confidence, Kind: now.Kind, Model: now.Model}
	if was := old.Units[o.Source].Provision; was != nil {
		p = new(*was)
		p.Parts, p.Sentences, p.References, p.Actor, p.TimeLimits = nil, nil, nil, nil, nil
	}
	p.ID, p.Revision, p.Text, p.Citation = now.ID, revision, o.Before, old.Units[o.Source].Citation()
	return p
}

// newID depends only on the provision as it first came, so a replay gives the same.
func newID(p *schemas.Provision, used map[string]bool) string {
	id := hash(p.DocumentID, p.Citation, p.Text)
	for used[id] {
		id = hash(id)
	}
	used[id] = true
	return id
}

func hash(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:16])
}

func (r *Revision) add(c *schemas.Change, provision string) {
	d := &r.Document
	c.DocumentID, c.ID, c.Revision, c.ProvisionID, c.Metadata = d.DocumentID, hash(d.DocumentID, fmt.Sprint(d.Revision), c.Type, provision), d.Revision, provision, d.Metadata
	r.Changes, d.Changes = append(r.Changes, c), d.Changes+1
	*map[string]*int{schemas.ChangeAdded: &d.Added, schemas.ChangeAmended: &d.Amended, schemas.ChangeRenumbered: &d.Renumbered, schemas.ChangeRemoved: &d.Removed}[c.Type]++
}
