package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"regstream/schemas"
)

// Revision is one that the index has kept.
type Revision struct {
	Document *schemas.Document `json:"document"`
	// ValidFrom is the time from which a query with AsOf gives it.
	ValidFrom time.Time `json:"valid_from"`
	// Restored is true if its provisions were worked out from later changes. It then has no clauses.
	Restored bool `json:"restored"`
}

func notFound(id string) error { return fmt.Errorf("the document %.200q is %w", id, ErrNotFound) }

const documentColumns = `d.id, r.event, d.held_reason, d.held_version, d.held_publication_id, d.held_message
	from documents d left join revisions r on r.seq = d.revision_seq`

// Document gives a document's current revision, with the version that is held now. Its Revision is 0 if its only
// version is held.
func (x *Index) Document(ctx context.Context, id string) (*schemas.Document, error) {
	found, err := x.documents(ctx, `where d.id = ?`, id)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, notFound(id)
	}
	return found[0], nil
}

// Documents lists what [Index.Document] gives, in the order of the ids, from after one.
func (x *Index) Documents(ctx context.Context, after string, limit int) ([]*schemas.Document, error) {
	return x.documents(ctx, `where d.id > ? order by d.id limit ?`, after, limit)
}

// CountDocuments counts those that [Index.Documents] lists.
func (x *Index) CountDocuments(ctx context.Context) (count int64, err error) {
	err = x.row(ctx, `select count(*) from documents`).Scan(&count)
	return count, err
}

func (x *Index) documents(ctx context.Context, ending string, values ...any) ([]*schemas.Document, error) {
	all := []*schemas.Document{}
	err := x.each(ctx, `select `+documentColumns+` `+ending, values, func(rows *sql.Rows) error {
		d := new(schemas.Document)
		var data []byte
		var reason, version, publication, message sql.NullString
		err := rows.Scan(&d.DocumentID, &data, &reason, &version, &publication, &message)
		if err == nil && data != nil {
			d, err = decode[*schemas.Document](ctx, x.session, data)
		}
		if err != nil {
			return err
		}
		d.Held = nil
		if reason.Valid {
			d.Held = &schemas.Held{
				Reason: reason.String, Version: version.String, PublicationID: publication.String, Message: message.String,
			}
		}
		all = append(all, d)
		return nil
	})
	return all, err
}

// ofCurrentGeneration keeps a document's revisions r since their numbers last started from 1.
const ofCurrentGeneration = `from documents d join revisions now on now.seq = d.revision_seq
	join revisions r on r.document_id = d.id and r.generation = now.generation where d.id = ?`

// Revisions lists a document's revisions, from the oldest.
func (x *Index) Revisions(ctx context.Context, id string) ([]Revision, error) {
	all := []Revision{}
	query := `select r.valid_from, r.restored, r.event ` + ofCurrentGeneration + ` order by r.revision`
	err := x.each(ctx, query, []any{id}, func(rows *sql.Rows) error {
		var r Revision
		var data []byte
		err := rows.Scan((*timeColumn)(&r.ValidFrom), &r.Restored, &data)
		if err == nil {
			r.Document, err = decode[*schemas.Document](ctx, x.session, data)
		}
		if err != nil {
			return err
		}
		r.Document.Held = nil // that is the document's, and may have ended
		all = append(all, r)
		return nil
	})
	return all, err
}

// revisionKey is where a revision's rows are.
type revisionKey struct{ seq, generation, revision int64 }

func (x *Index) findRevision(ctx context.Context, id string, revision int64) (key revisionKey, err error) {
	query := `select r.seq, r.generation, r.revision ` + ofCurrentGeneration
	values := []any{id}
	if revision == 0 {
		query += ` and r.seq = now.seq`
	} else {
		query += ` and r.revision = ?`
		values = append(values, revision)
	}
	err = x.row(ctx, query, values...).Scan(&key.seq, &key.generation, &key.revision)
	switch {
	case !errors.Is(err, sql.ErrNoRows):
		return key, err
	case revision == 0:
		return key, notFound(id)
	}
	return key, fmt.Errorf("revision %d of %w", revision, notFound(id))
}

// Provisions gives those of a revision, in order. Revision 0 stands for the current one.
func (x *Index) Provisions(ctx context.Context, id string, revision int64) ([]*schemas.Provision, error) {
	key, err := x.findRevision(ctx, id, revision)
	if err != nil {
		return nil, err
	}
	const query = `select event from provision_history where revision_seq = ? order by seq`
	return queryEvents[*schemas.Provision](ctx, x.session, query, key.seq)
}

// Clauses gives those of a revision, in order. Revision 0 stands for the current one.
func (x *Index) Clauses(ctx context.Context, id string, revision int64) ([]*schemas.Clause, error) {
	key, err := x.findRevision(ctx, id, revision)
	if err != nil {
		return nil, err
	}
	const query = `select event from clause_history where revision_seq = ? order by position`
	return queryEvents[*schemas.Clause](ctx, x.session, query, key.seq)
}

// ChangesOf gives the changes that a revision made, in order. Revision 0 stands for the current one.
func (x *Index) ChangesOf(ctx context.Context, id string, revision int64) ([]*schemas.Change, error) {
	key, err := x.findRevision(ctx, id, revision)
	if err != nil {
		return nil, err
	}
	const query = `select event from changes where document_id = ? and generation = ? and revision = ? order by seq desc`
	return queryEvents[*schemas.Change](ctx, x.session, query, id, key.generation, key.revision)
}

// Unreadable counts the records that were no event of ours, and describes one of the last.
func (x *Index) Unreadable(ctx context.Context) (count int64, last string, err error) {
	const query = `select unreadable, last_unreadable from offsets where unreadable > 0 order by last_written_at`
	err = x.each(ctx, query, nil, func(rows *sql.Rows) error {
		var own int64
		err := rows.Scan(&own, &last)
		count += own
		return err
	})
	return count, last, err
}

// Waiting lists the documents that have a revision whose events have not all come. One that stays there has an event
// that was too large for Kafka, and a dead letter says so.
func (x *Index) Waiting(ctx context.Context) ([]string, error) {
	const query = `select distinct document_id from pending where kind = ? order by document_id limit ?`
	return column[string](ctx, x.session, query, pendingDocument, MostResults)
}
