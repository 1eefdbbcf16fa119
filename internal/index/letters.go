package index

import (
	"context"
	"database/sql"
	"strings"
	"time"
)

// Letter is a dead letter without its record.
type Letter struct {
	ID         string    `json:"id"`
	Time       time.Time `json:"time"`
	DocumentID string    `json:"document_id"`
	// IsKnown is true if the index has a revision or a page result of that document.
	IsKnown         bool   `json:"is_known"`
	PageNumber      int    `json:"page_number"`
	Reason          string `json:"reason"`
	Message         string `json:"message"`
	SourceTopic     string `json:"source_topic"`
	SourcePartition int    `json:"source_partition"`
	SourceOffset    int64  `json:"source_offset"`
	Truncated       bool   `json:"truncated"`
}

// Letters lists the dead letters that have a reason, or all if that is "", from the newest. It searches their
// documents' ids, their reasons and their messages.
func (x *Index) Letters(ctx context.Context, reason string, w Window) (letters []Letter, total int, err error) {
	const query = `select l.id, l.written_at, l.document_id,
			exists (select 1 from documents d where d.id = l.document_id)
				or exists (select 1 from page_results p where p.document_id = l.document_id),
			l.page_number, l.reason, l.message, l.source_topic, l.source_partition, l.source_offset, l.truncated
		from dead_letters l where ? in ('', l.reason) order by l.written_at desc, l.kafka_offset desc, l.id`
	return listing[Letter]{query: query, values: []any{reason}, scan: scanLetter}.read(ctx, x.session, w)
}

func scanLetter(rows *sql.Rows) (l Letter, text string, err error) {
	err = rows.Scan(&l.ID, (*timeColumn)(&l.Time), &l.DocumentID, &l.IsKnown, &l.PageNumber, &l.Reason, &l.Message,
		&l.SourceTopic, &l.SourcePartition, &l.SourceOffset, &l.Truncated)
	return l, strings.Join([]string{l.DocumentID, l.Reason, l.Message}, " "), err
}
