package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"regstream/schemas"
)

// settle makes a revision of each pending Document whose events have all come. The changes topic must have been read
// to where it ended at changesRead. It reports whether a revision waits only for a later reading of that topic.
func (x *Index) settle(ctx context.Context, changesRead time.Time) (waiting bool, err error) {
	const query = `select distinct document_id from pending where kind in (?, ?) order by document_id`
	ids, err := column[string](ctx, x.session, query, pendingDocument, pendingChange)
	if err != nil {
		return false, err
	}
	for _, id := range ids {
		err := x.write(ctx, func(s session) error {
			w := &documentWriter{session: s, id: id, changesRead: changesRead}
			err := w.settle(ctx)
			waiting = waiting || w.waitsForChanges
			return err
		})
		if err != nil {
			return false, fmt.Errorf("index %.200s: %w", id, err)
		}
	}
	return waiting, nil
}

// documentWriter changes one document, in a transaction.
type documentWriter struct {
	session
	id              string
	changesRead     time.Time
	waitsForChanges bool
	outline         *outline // nil until it is needed

	// The current revision. Each time that a document's revisions start again from 1, its generation goes up.
	seq, generation, revision, step int64
	assembledAt                     time.Time
	clauses                         int
}

// announcement is a pending Document.
type announcement struct {
	stored[*schemas.Document]
	step              int64
	writtenAt, readAt time.Time
}

func (w *documentWriter) settle(ctx context.Context) error {
	if err := w.load(ctx); err != nil {
		return err
	}
	announced, err := w.announcements(ctx)
	if err != nil {
		return err
	}
	for _, a := range announced {
		if err := w.take(ctx, a, announced); err != nil {
			return err
		}
	}
	return w.addLateChanges(ctx)
}

func (w *documentWriter) load(ctx context.Context) error {
	const query = `select coalesce(r.seq, 0), coalesce(r.generation, 1), coalesce(r.revision, 0), d.step, r.assembled_at,
			coalesce(r.clauses, 0)
		from documents d left join revisions r on r.seq = d.revision_seq where d.id = ?`
	w.generation = 1
	err := w.row(ctx, query, w.id).
		Scan(&w.seq, &w.generation, &w.revision, &w.step, (*timeColumn)(&w.assembledAt), &w.clauses)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

func (w *documentWriter) announcements(ctx context.Context) ([]announcement, error) {
	const query = `select step, written_at, read_at, event from pending
		where kind = ? and document_id = ? order by revision`
	var all []announcement
	err := w.each(ctx, query, []any{pendingDocument, w.id}, func(rows *sql.Rows) error {
		var a announcement
		err := rows.Scan(&a.step, (*timeColumn)(&a.writtenAt), (*timeColumn)(&a.readAt), &a.bytes)
		if err == nil {
			a.event, err = decode[*schemas.Document](ctx, w.session, a.bytes)
		}
		all = append(all, a)
		return err
	})
	return all, err
}

// take deals with one of a document's announcements, or leaves it pending.
func (w *documentWriter) take(ctx context.Context, a announcement, all []announcement) error {
	d := a.event
	startsAgain := d.Revision > 0 && d.Revision <= w.revision && d.AssembledAt.After(w.assembledAt)
	if d.Revision <= w.revision && !startsAgain {
		return w.takeRepeat(ctx, a)
	}
	if startsAgain { // what was written before is of the revision that had this number
		const statement = `delete from pending where kind in (?, ?) and document_id = ? and revision = ? and written_at < ?`
		planned := d.AssembledAt.Truncate(time.Millisecond)
		if err := w.exec(ctx, statement, pendingClause, pendingProvision, w.id, d.Revision, planned); err != nil {
			return err
		}
	}
	whole, err := w.isWhole(ctx, a)
	if err != nil || !whole {
		return err
	}
	if startsAgain {
		w.generation++
		w.revision = 0
	}
	r, err := w.pendingRevision(ctx, a)
	if err != nil {
		return err
	}
	if err := w.useClauses(ctx, r.clauses); err != nil {
		return err
	}
	if err := w.restoreBefore(ctx, r, all); err != nil {
		return err
	}
	if err := w.publish(ctx, r); err != nil {
		return err
	}
	if err := w.addChanges(ctx, d.Revision, time.Time{}); err != nil {
		return err
	}
	if err := w.noteDocument(ctx, a); err != nil {
		return err
	}
	return w.dropPending(ctx, d.Revision, pendingDocument, pendingClause, pendingProvision)
}

// takeRepeat takes a Document that makes no revision: a copy, a late one, word of a version that is held, or word of
// clauses that the current revision lacked.
func (w *documentWriter) takeRepeat(ctx context.Context, a announcement) error {
	if a.event.Revision == w.revision && a.event.Clauses > w.clauses {
		isAdded, err := w.addLateClauses(ctx, a)
		if err != nil || !isAdded {
			return err
		}
	}
	if a.event.Revision == w.revision && a.step >= w.step {
		if err := w.noteDocument(ctx, a); err != nil {
			return err
		}
	}
	// Its clauses and provisions, if it has any here, are copies too.
	const statement = `delete from pending
		where kind in (?, ?, ?) and document_id = ? and revision = ? and written_at <= ?`
	return w.exec(ctx, statement, pendingDocument, pendingClause, pendingProvision, w.id, a.event.Revision, a.writtenAt)
}

// addLateClauses gives the current revision its clauses, once they have all come. The first release wrote none, and the
// service writes them when it is upgraded.
func (w *documentWriter) addLateClauses(ctx context.Context, a announcement) (isAdded bool, err error) {
	clauses, err := w.pendingClauses(ctx, w.revision)
	if err != nil || len(clauses) < a.event.Clauses {
		return false, err
	}
	if err := w.exec(ctx, `delete from clause_history where revision_seq = ?`, w.seq); err != nil {
		return false, err
	}
	if err := w.addClauses(ctx, clauses); err != nil {
		return false, err
	}
	if err := w.useClauses(ctx, clauses); err != nil {
		return false, err
	}
	w.clauses = a.event.Clauses
	return true, w.exec(ctx, `update revisions set clauses = ?, event = ? where seq = ?`, w.clauses, a.bytes, w.seq)
}

// isWhole waits for changes only until their topic has been read after the Document, since they may have expired.
func (w *documentWriter) isWhole(ctx context.Context, a announcement) (bool, error) {
	const query = `select count(*) from pending where kind = ? and document_id = ? and revision = ?`
	d := a.event
	counts := map[string]int{}
	for _, kind := range []string{pendingProvision, pendingClause, pendingChange} {
		var count int
		if err := w.row(ctx, query, kind, w.id, d.Revision).Scan(&count); err != nil {
			return false, err
		}
		counts[kind] = count
	}
	if counts[pendingProvision] < d.Provisions || counts[pendingClause] < d.Clauses {
		return false, nil
	}
	if counts[pendingChange] < d.Changes && !a.readAt.Before(w.changesRead) {
		w.waitsForChanges = true
	}
	return !w.waitsForChanges, nil
}

const pendingEvents = `select event from pending where kind = ? and document_id = ? and revision = ?`

func (w *documentWriter) pendingRevision(ctx context.Context, a announcement) (r revisionRows, err error) {
	r.document = a.stored
	number := a.event.Revision
	r.provisions, err = storedEvents[*schemas.Provision](ctx, w.session, pendingEvents, pendingProvision, w.id, number)
	if err != nil {
		return r, err
	}
	slices.SortFunc(r.provisions, func(a, b stored[*schemas.Provision]) int { return a.event.Position - b.event.Position })
	r.clauses, err = w.pendingClauses(ctx, number)
	return r, err
}

func (w *documentWriter) pendingClauses(ctx context.Context, revision int64) ([]stored[*schemas.Clause], error) {
	clauses, err := storedEvents[*schemas.Clause](ctx, w.session, pendingEvents, pendingClause, w.id, revision)
	slices.SortFunc(clauses, func(a, b stored[*schemas.Clause]) int { return a.event.Position - b.event.Position })
	return clauses, err
}

func (w *documentWriter) dropPending(ctx context.Context, upTo int64, kinds ...string) error {
	statement := `delete from pending where kind in ` + placeholders(len(kinds)) + ` and document_id = ? and revision <= ?`
	return w.exec(ctx, statement, append(asValues(kinds), w.id, upTo)...)
}

// noteDocument points the document at its current revision, and says what is held.
func (w *documentWriter) noteDocument(ctx context.Context, a announcement) error {
	w.step = a.step
	held := make([]any, 4)
	if h := a.event.Held; h != nil {
		held = []any{h.Reason, h.Version, h.PublicationID, h.Message}
	}
	const statement = `insert into documents values (?, ?, ?, ?, ?, ?, ?, ?) on conflict (id) do update
		set revision_seq = excluded.revision_seq, step = excluded.step, held_reason = excluded.held_reason,
			held_version = excluded.held_version, held_publication_id = excluded.held_publication_id,
			held_message = excluded.held_message, updated_at = excluded.updated_at`
	seq := sql.NullInt64{Int64: w.seq, Valid: w.seq > 0}
	return w.exec(ctx, statement, slices.Concat([]any{w.id, seq, a.step}, held, []any{a.writtenAt})...)
}

// addLateChanges takes those that came after their revision.
func (w *documentWriter) addLateChanges(ctx context.Context) error {
	return w.addChanges(ctx, w.revision, w.assembledAt)
}
