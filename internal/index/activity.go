package index

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// Without a search, [Index.Active] looks at so many of the latest page results.
const recentPages = 10_000

// Activity is when something last came of a document: a page result, a revision or a hold.
type Activity struct {
	ID   string
	Time time.Time
}

// scanActivity takes an id, a time, and the document's title and publisher in one text.
func scanActivity(rows *sql.Rows) (a Activity, text string, err error) {
	err = rows.Scan(&a.ID, (*timeColumn)(&a.Time), &text)
	return a, a.ID + " " + text, err
}

// Active lists the documents, with those that have only pages so far, from the latest. It searches their ids, titles
// and publishers.
func (x *Index) Active(ctx context.Context, w Window) (found []Activity, total int, err error) {
	if w.Search == "" {
		return x.lastActive(ctx, w)
	}
	const query = `select id, max(seen), max(words) from (
			select d.id, d.updated_at as seen, coalesce(r.title || ' ' || r.publisher, '') as words
			from documents d left join revisions r on r.seq = d.revision_seq
			union all
			select document_id, written_at, title || ' ' || publisher from page_results
			where document_id not in (select id from documents where revision_seq is not null)
		) as events group by id order by 2 desc, id`
	return listing[Activity]{query: query, scan: scanActivity}.read(ctx, x.session, w)
}

// lastActive is asked every second, so it sorts only the rows that can be in the window.
func (x *Index) lastActive(ctx context.Context, w Window) (found []Activity, total int, err error) {
	const recent = `(select document_id, written_at from page_results order by written_at desc limit ?) as recent`
	const query = `select id, max(seen), '' from (
			select * from (select id, updated_at as seen from documents order by updated_at desc, id limit ?) as latest
			union all
			select document_id, written_at from ` + recent + `
		) as events group by id order by 2 desc, id`
	latest := listing[Activity]{query: query, values: []any{w.Skip + w.Limit, recentPages}, scan: scanActivity}
	if found, err = latest.part(ctx, x.session, w); err != nil {
		return nil, 0, err
	}
	const count = `select (select count(*) from documents) + count(distinct document_id) from ` + recent + `
		where not exists (select 1 from documents d where d.id = recent.document_id)`
	err = x.row(ctx, count, recentPages).Scan(&total)
	return found, total, err
}

// Held is [Index.Active] for the documents whose last version is held.
func (x *Index) Held(ctx context.Context, w Window) (found []Activity, total int, err error) {
	const query = `select d.id, d.updated_at, coalesce(r.title || ' ' || r.publisher,
			(select max(p.title || ' ' || p.publisher) from page_results p where p.document_id = d.id), '')
		from documents d left join revisions r on r.seq = d.revision_seq
		where d.held_reason is not null order by d.updated_at desc, d.id`
	return listing[Activity]{query: query, scan: scanActivity}.read(ctx, x.session, w)
}

// Answered is when the document tier last wrote of a document. It is zero if it never has.
func (x *Index) Answered(ctx context.Context, id string) (at time.Time, err error) {
	err = x.row(ctx, `select updated_at from documents where id = ?`, id).Scan((*timeColumn)(&at))
	if errors.Is(err, sql.ErrNoRows) {
		return time.Time{}, nil
	}
	return at, err
}

// Origins gives the jurisdictions and the publishers of the current revisions, in order, up to [MostResults] of each.
func (x *Index) Origins(ctx context.Context) (jurisdictions, publishers []string, err error) {
	valuesOf := func(name string) ([]string, error) {
		query := `select distinct ` + name + ` from revisions where replaced_by is null and ` + name + ` <> ''
			order by 1 limit ?`
		return column[string](ctx, x.session, query, MostResults)
	}
	if jurisdictions, err = valuesOf("jurisdiction"); err != nil {
		return nil, nil, err
	}
	publishers, err = valuesOf("publisher")
	return jurisdictions, publishers, err
}
