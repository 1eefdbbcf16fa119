package index

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"time"

	"regstream/consumer"
	"regstream/internal/kafka/events"
	"regstream/schemas"
)

// The kinds of pending event.
const (
	pendingDocument  = "document"
	pendingChange    = "change"
	pendingClause    = "clause"
	pendingProvision = "provision"
)

// A title or a message is cut to so many characters in the tables that only list things.
const listedRunes = 400

// place is a partition of a topic.
type place struct {
	topic     string
	partition int
}

// entry is a record with its event, or with why it has none. A tombstone has neither.
type entry struct {
	record consumer.Record
	event  schemas.Event
	fault  error
}

// progress is a row of the table offsets.
type progress struct {
	next           int64
	last           int64
	lastWritten    time.Time
	unreadable     int64
	lastUnreadable string
}

func (s session) progress(ctx context.Context, at place) (progress, error) {
	const query = `select next_offset, last_offset, last_written_at, unreadable, last_unreadable
		from offsets where topic = ? and kafka_partition = ?`
	var p progress
	err := s.row(ctx, query, at.topic, at.partition).
		Scan(&p.next, &p.last, (*timeColumn)(&p.lastWritten), &p.unreadable, &p.lastUnreadable)
	if errors.Is(err, sql.ErrNoRows) {
		return progress{}, nil
	}
	return p, err
}

// stage stores a partition's records and the offset to go on from, in one transaction. It leaves out the records that
// another process has stored meanwhile. expected is the offset that the caller takes to be stored now.
func (x *Index) stage(ctx context.Context, at place, entries []entry, expected, next int64) error {
	return x.write(ctx, func(s session) error {
		p, err := s.progress(ctx, at)
		if err != nil || p.next >= next {
			return err
		}
		if p.next < expected { // to go on would leave a gap
			return fmt.Errorf("another process has begun to read %s again", at.topic)
		}
		rows := newStagedRows()
		for _, e := range entries {
			if e.record.Offset < p.next {
				continue
			}
			p.last = e.record.Offset
			p.lastWritten = e.record.Time
			if err := errors.Join(e.fault, rows.add(e)); err != nil {
				p.unreadable++
				p.lastUnreadable = clip(fmt.Sprintf("%s: %v", events.Where(e.record), err))
			}
		}
		if err := s.insert(ctx, &rows.pending, &rows.letters, &rows.pages); err != nil {
			return err
		}
		const statement = `insert into offsets values (?, ?, ?, ?, ?, ?, ?) on conflict (topic, kafka_partition) do update
			set next_offset = excluded.next_offset, last_offset = excluded.last_offset,
				last_written_at = excluded.last_written_at, unreadable = excluded.unreadable,
				last_unreadable = excluded.last_unreadable`
		return s.exec(ctx, statement, at.topic, at.partition, next, p.last, p.lastWritten, p.unreadable, p.lastUnreadable)
	})
}

type pendingKey struct {
	kind, documentID string
	revision         int64
	id               string
}

type stagedRows struct {
	pending, letters, pages batch
	// PostgreSQL refuses a statement that writes one row twice.
	places map[pendingKey]int
	steps  map[pendingKey]int64
}

func newStagedRows() *stagedRows {
	return &stagedRows{
		pending: batch{into: "pending", onConflict: `on conflict (kind, document_id, revision, id) do update
			set step = excluded.step, written_at = excluded.written_at, read_at = excluded.read_at, event = excluded.event
			where excluded.step >= pending.step`},
		letters: batch{into: "dead_letters", onConflict: "on conflict do nothing"},
		pages:   batch{into: "page_results", onConflict: "on conflict do nothing"},
		places:  map[pendingKey]int{},
		steps:   map[pendingKey]int64{},
	}
}

func (rows *stagedRows) add(e entry) error {
	r := e.record
	switch event := e.event.(type) {
	case *schemas.Document:
		return rows.addPending(e, pendingKey{pendingDocument, event.DocumentID, event.Revision, ""})
	case *schemas.Change:
		return rows.addPending(e, pendingKey{pendingChange, event.DocumentID, event.Revision, event.ID})
	case *schemas.Clause:
		return rows.addPending(e, pendingKey{pendingClause, event.DocumentID, event.Revision, event.ID})
	case *schemas.Provision:
		return rows.addPending(e, pendingKey{pendingProvision, event.DocumentID, event.Revision, event.ID})
	case *schemas.DeadLetter:
		rows.letters.add(letterID(event), r.Partition, r.Offset, writtenAt(r), fmt.Sprintf("%.1024s", event.DocumentID),
			event.PageNumber, clip(event.Reason), clip(event.Message), clip(event.SourceTopic), event.SourcePartition,
			event.SourceOffset, event.Truncated)
	case *schemas.PageResult:
		if err := checkKey(event.DocumentID, ""); err != nil {
			return err
		}
		rows.pages.add(r.Partition, r.Offset, writtenAt(r), event.DocumentID, event.PageNumber, event.PageCount,
			event.Withdrawn, clip(event.PublicationID), clip(event.Version), clip(event.Title), clip(event.Publisher),
			event.PublishedAt, event.ObservedAt, event.SourceTime)
	}
	return nil
}

func (rows *stagedRows) addPending(e entry, key pendingKey) error {
	if err := checkKey(key.documentID, key.id); err != nil {
		return err
	}
	data, err := storedForm(e.event, e.record.Value)
	if err != nil {
		return err
	}
	step := int64(0)
	if key.kind == pendingDocument {
		step = stepOf(e.record)
	}
	row := []any{key.kind, key.documentID, key.revision, key.id, step, writtenAt(e.record), time.Now(), data}
	at, isRepeat := rows.places[key]
	switch {
	case !isRepeat:
		rows.places[key] = len(rows.pending.rows)
		rows.pending.add(row...)
	case step >= rows.steps[key]:
		rows.pending.rows[at] = row
	default:
		return nil
	}
	rows.steps[key] = step
	return nil
}

// checkKey refuses ids that the service can't have written, and that PostgreSQL could not index.
func checkKey(documentID, id string) error {
	if len(documentID) > 1024 || len(id) > 256 {
		return errors.New("its id is too long")
	}
	return nil
}

// stepOf orders the Document events of one revision. It is 0 for those of the first release, which have no such header.
func stepOf(r consumer.Record) int64 {
	for _, header := range r.Headers {
		if header.Key == "step" {
			step, _ := strconv.ParseInt(string(header.Value), 10, 64)
			return step
		}
	}
	return 0
}

func writtenAt(r consumer.Record) time.Time {
	if r.Time.IsZero() {
		return time.Now()
	}
	return r.Time
}

// letterID is the same for the copies of a dead letter.
func letterID(l *schemas.DeadLetter) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %d %d %q %q %x",
		l.SourceTopic, l.SourcePartition, l.SourceOffset, l.DocumentID, l.Reason, l.Value))
	return hex.EncodeToString(sum[:16])
}

func clip(text string) string { return fmt.Sprintf("%.*s", listedRunes, text) }
