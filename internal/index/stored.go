package index

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"regstream/schemas"
)

// storedSchemas reads the event columns, which hold single-object Avro.
type storedSchemas struct{ decoder schemas.Decoder }

// storeSchemas lets any other release read the events that this one stores.
func (s session) storeSchemas(ctx context.Context, events ...schemas.Event) error {
	rows := &batch{into: "event_schemas", onConflict: "on conflict do nothing"}
	for _, event := range events {
		rows.add(event.Schema().Fingerprint().String(), event.Schema().Text())
	}
	return s.insert(ctx, rows)
}

func (x *Index) lookUpSchema(ctx context.Context, ref schemas.Ref) (text string, err error) {
	err = x.row(ctx, `select text from event_schemas where fingerprint = ?`, ref.Fingerprint.String()).Scan(&text)
	if errors.Is(err, sql.ErrNoRows) {
		return "", schemas.ErrUnknownSchema
	}
	return text, err
}

// stored is an event with its column.
type stored[E schemas.Event] struct {
	event E
	bytes []byte
}

func store[E schemas.Event](event E) (stored[E], error) {
	data, err := schemas.Encoder{}.Encode(event)
	return stored[E]{event, data}, err
}

// storedForm gives the column of an event, which is its record's value if that has our own framing and schema.
func storedForm(event schemas.Event, value []byte) ([]byte, error) {
	const marker = "\xc3\x01"
	fingerprint := event.Schema().Fingerprint()
	if bytes.HasPrefix(value, append([]byte(marker), fingerprint[:]...)) {
		return value, nil
	}
	return schemas.Encoder{}.Encode(event)
}

func decode[E schemas.Event](ctx context.Context, s session, data []byte) (E, error) {
	decoded, err := s.stored.decoder.Decode(ctx, data)
	event, ok := decoded.(E)
	if err != nil {
		return event, fmt.Errorf("read a stored event: %w", err)
	}
	if !ok {
		return event, fmt.Errorf("a stored event is a %T, not a %T", decoded, event)
	}
	return event, nil
}

// storedEvents runs a query whose only column is an event.
func storedEvents[E schemas.Event](ctx context.Context, s session, query string, values ...any) ([]stored[E], error) {
	columns, err := column[[]byte](ctx, s, query, values...)
	if err != nil {
		return nil, err
	}
	all := make([]stored[E], len(columns))
	for i, data := range columns {
		all[i].bytes = data
		if all[i].event, err = decode[E](ctx, s, data); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// queryEvents is storedEvents without the columns.
func queryEvents[E schemas.Event](ctx context.Context, s session, query string, values ...any) ([]E, error) {
	all, err := storedEvents[E](ctx, s, query, values...)
	return eventsOf(all), err
}

func eventsOf[E schemas.Event](all []stored[E]) []E {
	events := make([]E, len(all))
	for i := range all {
		events[i] = all[i].event
	}
	return events
}

// eventsAt gives a table's events in the order of their keys.
func eventsAt[E schemas.Event](ctx context.Context, s session, table string, seqs []int64) ([]E, error) {
	columns := map[int64][]byte{}
	for chunk := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(seqs))), valuesAtOnce) {
		query := `select seq, event from ` + table + ` where seq in ` + placeholders(len(chunk))
		err := s.each(ctx, query, asValues(chunk), func(rows *sql.Rows) error {
			var seq int64
			var data []byte
			err := rows.Scan(&seq, &data)
			columns[seq] = data
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	events := make([]E, len(seqs))
	for i, seq := range seqs {
		if i > 0 && seq == seqs[i-1] {
			events[i] = events[i-1]
			continue
		}
		var err error
		if events[i], err = decode[E](ctx, s, columns[seq]); err != nil {
			return nil, err
		}
	}
	return events, nil
}
