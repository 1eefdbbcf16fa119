package index

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"
)

// An insert has about so many values. SQLite's driver takes the square of that to bind them.
const valuesAtOnce = 240

// timeLayout sorts as text, and both databases read it as a time.
const timeLayout = "2006-01-02T15:04:05.000000Z"

// session runs statements on the database, or in a transaction. They have ? for each value.
type session struct {
	runner interface {
		ExecContext(ctx context.Context, statement string, values ...any) (sql.Result, error)
		QueryContext(ctx context.Context, statement string, values ...any) (*sql.Rows, error)
		QueryRowContext(ctx context.Context, statement string, values ...any) *sql.Row
		PrepareContext(ctx context.Context, statement string) (*sql.Stmt, error)
	}
	dialect dialect
	stored  *storedSchemas
}

func (s session) exec(ctx context.Context, statement string, values ...any) error {
	_, err := s.runner.ExecContext(ctx, s.dialect.rewrite(statement), storable(values)...)
	return err
}

func (s session) row(ctx context.Context, statement string, values ...any) *sql.Row {
	return s.runner.QueryRowContext(ctx, s.dialect.rewrite(statement), storable(values)...)
}

// each visits a query's rows. In a transaction, visit must run no statement.
func (s session) each(ctx context.Context, statement string, values []any, visit func(*sql.Rows) error) error {
	rows, err := s.runner.QueryContext(ctx, s.dialect.rewrite(statement), storable(values)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// column gives the only column of a query.
func column[T any](ctx context.Context, s session, statement string, values ...any) ([]T, error) {
	var all []T
	err := s.each(ctx, statement, values, func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(&value)
		all = append(all, value)
		return err
	})
	return all, err
}

// batch is rows on their way into one table.
type batch struct {
	into       string // the table and its columns
	onConflict string
	rows       [][]any
}

func (b *batch) add(values ...any) { b.rows = append(b.rows, values) }

// insert writes and empties batches.
func (s session) insert(ctx context.Context, batches ...*batch) error {
	for _, b := range batches {
		if len(b.rows) == 0 {
			continue
		}
		size := valuesAtOnce / len(b.rows[0])
		whole := len(b.rows) / size * size
		if err := s.insertChunks(ctx, b, b.rows[:whole], size); err != nil {
			return err
		}
		if err := s.insertChunks(ctx, b, b.rows[whole:], len(b.rows)-whole); err != nil {
			return err
		}
		b.rows = nil
	}
	return nil
}

// insertChunks takes a multiple of size rows.
func (s session) insertChunks(ctx context.Context, b *batch, rows [][]any, size int) error {
	if len(rows) == 0 {
		return nil
	}
	tuples := strings.Join(slices.Repeat([]string{placeholders(len(rows[0]))}, size), ", ")
	text := "insert into " + b.into + " values " + tuples + " " + b.onConflict
	statement, err := s.runner.PrepareContext(ctx, s.dialect.rewrite(text))
	if err != nil {
		return err
	}
	defer statement.Close()
	for chunk := range slices.Chunk(rows, size) {
		if _, err := statement.ExecContext(ctx, storable(slices.Concat(chunk...))...); err != nil {
			return err
		}
	}
	return nil
}

// placeholders gives "(?, ?, ?)".
func placeholders(count int) string { return "(?" + strings.Repeat(", ?", count-1) + ")" }

func asValues[T any](items []T) []any {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item
	}
	return values
}

// storable gives values in a form that both databases take. The zero time is null.
func storable(values []any) []any {
	forms := make([]any, len(values))
	for i, value := range values {
		switch value := value.(type) {
		case string:
			forms[i] = storableText(value)
		case time.Time:
			forms[i] = storableTime(value)
		default:
			forms[i] = value
		}
	}
	return forms
}

// storableText replaces what PostgreSQL refuses in a text. The event columns keep it.
func storableText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", "\ufffd")
}

func storableTime(t time.Time) any {
	t = t.UTC()
	switch {
	case t.IsZero():
		return nil
	case t.Year() < 1:
		return "0001-01-02T00:00:00.000000Z"
	case t.Year() > 9999:
		return "9999-12-31T00:00:00.000000Z"
	}
	return t.Format(timeLayout)
}

// timeColumn scans a time from either database. Null is the zero time.
type timeColumn time.Time

// Scan implements [sql.Scanner].
func (c *timeColumn) Scan(value any) error {
	switch value := value.(type) {
	case nil:
		*c = timeColumn{}
	case time.Time:
		*c = timeColumn(value.UTC())
	case string:
		t, err := time.Parse(timeLayout, value)
		*c = timeColumn(t)
		return err
	default:
		return fmt.Errorf("a %T is not a time", value)
	}
	return nil
}

// selection is a query that is being put together.
type selection struct {
	from       string
	seq        string // the column to order and bound by
	conditions []string
	values     []any
}

func (s *selection) where(condition string, values ...any) {
	s.conditions = append(s.conditions, condition)
	s.values = append(s.values, values...)
}

func (s *selection) statement(columns, ending string) string {
	return "select " + columns + " from " + s.from + " where " + strings.Join(s.conditions, " and ") + " " + ending
}
