package index

import (
	"context"
	"database/sql"
	"time"

	"regstream/schemas"
)

// PagePlace is where a page result is in its topic.
type PagePlace struct {
	Partition int
	Offset    int64
	Written   time.Time
	// Result has only the fields that tell its document and its version.
	Result schemas.PageResult
}

// PagePlaces gives a document's latest page results that Kafka still has, from the newest. It is nil if there are none.
func (x *Index) PagePlaces(ctx context.Context, id string, limit int) ([]PagePlace, error) {
	const query = `select kafka_partition, kafka_offset, written_at, page_number, page_count, withdrawn, publication_id,
			version, title, publisher, published_at, observed_at, source_time
		from page_results where document_id = ? order by written_at desc, kafka_offset desc limit ?`
	var places []PagePlace
	err := x.each(ctx, query, []any{id, limit}, func(rows *sql.Rows) error {
		var p PagePlace
		r := &p.Result
		r.DocumentID = id
		err := rows.Scan(&p.Partition, &p.Offset, (*timeColumn)(&p.Written), &r.PageNumber, &r.PageCount, &r.Withdrawn,
			&r.PublicationID, &r.Version, &r.Title, &r.Publisher, (*timeColumn)(&r.PublishedAt),
			(*timeColumn)(&r.ObservedAt), (*timeColumn)(&r.SourceTime))
		places = append(places, p)
		return err
	})
	return places, err
}

// PageTimes visits the page results since a time, from the newest. observed is zero for a page with no observed_at.
func (x *Index) PageTimes(ctx context.Context, since time.Time, visit func(written, observed time.Time)) error {
	const query = `select written_at, observed_at from page_results where written_at >= ? order by written_at desc`
	return x.each(ctx, query, []any{since}, func(rows *sql.Rows) error {
		var written, observed time.Time
		if err := rows.Scan((*timeColumn)(&written), (*timeColumn)(&observed)); err != nil {
			return err
		}
		visit(written, observed)
		return nil
	})
}
