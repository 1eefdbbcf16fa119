package index

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"regstream/schemas"
)

// A change's seq is its time in milliseconds, and then so many bits that count down. So the newest come first in the
// order of seq, with each revision's in reading order, and a range of times is a range of seq.
const changeBits = 20

func firstChangeSeq(t time.Time) int64 {
	const latest = 1<<(63-changeBits) - 2
	return min(max(t.UnixMilli(), 0), latest) << changeBits
}

// addChanges moves the pending changes of revisions up to one to their table. If notAfter is set, it leaves those that
// were detected later, which are of a new generation.
func (w *documentWriter) addChanges(ctx context.Context, upTo int64, notAfter time.Time) error {
	const query = `select revision, max(written_at) from pending
		where kind = ? and document_id = ? and revision <= ? group by revision order by revision`
	var revisions []int64
	written := map[int64]time.Time{}
	err := w.each(ctx, query, []any{pendingChange, w.id, upTo}, func(rows *sql.Rows) error {
		var revision int64
		var at time.Time
		err := rows.Scan(&revision, (*timeColumn)(&at))
		revisions = append(revisions, revision)
		written[revision] = at
		return err
	})
	if err != nil {
		return err
	}
	for _, revision := range revisions {
		changes, err := storedEvents[*schemas.Change](ctx, w.session, pendingEvents, pendingChange, w.id, revision)
		if err != nil {
			return err
		}
		isLater := func(c stored[*schemas.Change]) bool { return c.event.DetectedAt.After(notAfter) }
		if !notAfter.IsZero() && slices.ContainsFunc(changes, isLater) {
			continue
		}
		if err := w.addChangesOf(ctx, revision, changes, written[revision]); err != nil {
			return err
		}
	}
	return nil
}

// addChangesOf takes the time of the changes' records, for those of the first release, which have no detected_at.
func (w *documentWriter) addChangesOf(
	ctx context.Context, revision int64, changes []stored[*schemas.Change], written time.Time,
) error {
	const drop = `delete from pending where kind = ? and document_id = ? and revision = ?`
	if err := w.exec(ctx, drop, pendingChange, w.id, revision); err != nil {
		return err
	}
	const query = `select id from changes where document_id = ? and generation = ? and revision = ? order by id`
	known, err := column[string](ctx, w.session, query, w.id, w.generation, revision)
	if err != nil {
		return err
	}
	slices.Sort(known)
	changes = slices.DeleteFunc(changes, func(c stored[*schemas.Change]) bool {
		_, isCopy := slices.BinarySearch(known, c.event.ID)
		return isCopy || sidesOf(c.event) == nil
	})
	if len(changes) == 0 {
		return nil
	}
	if err := w.loadOutline(ctx); err != nil {
		return err
	}
	slices.SortFunc(changes, func(a, b stored[*schemas.Change]) int {
		return cmp.Or(sidesOf(a.event)[0].Position-sidesOf(b.event)[0].Position, strings.Compare(a.event.ID, b.event.ID))
	})
	detected := cmp.Or(changes[0].event.DetectedAt, written)
	floor := firstChangeSeq(detected)
	var above int64
	const lowest = `select coalesce(min(seq), ?) from changes where seq >= ? and seq < ?`
	if err := w.row(ctx, lowest, floor+1<<changeBits, floor, floor+1<<changeBits).Scan(&above); err != nil {
		return err
	}

	rows := &batch{into: "changes"}
	tokens := &batch{into: "change_terms (seq, deadline_hours, words, facets)"}
	for i, row := range slices.Backward(changes) {
		seq, c := above-1-int64(i), row.event
		sides := sidesOf(c)
		// The first release did not mark a first version.
		isFirst := c.FirstVersion || (c.DetectedAt.IsZero() && revision == 1)
		rows.add(seq, w.id, w.generation, revision, c.ID, c.Type, cmp.Or(c.Role, schemas.RoleProvision), c.ProvisionID,
			sides[0].Citation, isFirst, c.ReaderChanged, detected, textColumn(c.Before), textColumn(c.After), row.bytes)
		tokens.add(seq, deadlineColumn(sides...), wordsOfChange(sides), facetsOfChange(c, isFirst, w.outline).String())
	}
	if err := w.insert(ctx, rows, tokens); err != nil {
		return err
	}
	return w.dialect.addTerms(ctx, w.session, changeTerms, above-int64(len(changes)), above-1)
}

// sidesOf gives those that a change has of its new and its old provision.
func sidesOf(c *schemas.Change) (sides []*schemas.Provision) {
	for _, p := range []*schemas.Provision{c.After, c.Before} {
		if p != nil {
			sides = append(sides, p)
		}
	}
	return sides
}

func textColumn(p *schemas.Provision) any {
	if p == nil {
		return nil
	}
	return p.Text
}

func facetsOfChange(c *schemas.Change, isFirst bool, o *outline) facets {
	var f facets
	if !isFirst {
		f.add(facetLaterVersion)
	}
	f.addDocument(c.DocumentID, &c.Metadata)
	for _, p := range sidesOf(c) {
		f.addOwnPlace(p, nil, o.numbering)
		f.addProvision(p)
		f.addParties(p, o.otherParties(p), o)
	}
	return f
}
