package index

import (
	"context"
	"database/sql"
	"slices"
	"strings"
)

// Window asks for a part of a list that people read, such as that of the dead letters.
type Window struct {
	Search      string // words, or parts of them, that an item must all have, in any case
	Skip, Limit int
}

// listing is a query whose rows are the items of such a list, in order.
type listing[T any] struct {
	query  string
	values []any
	// scan gives an item, and the text that a search looks in.
	scan func(*sql.Rows) (item T, text string, err error)
}

// read also counts the items in the whole list that fit the search.
func (l listing[T]) read(ctx context.Context, s session, w Window) (items []T, total int, err error) {
	if words := strings.Fields(strings.ToLower(w.Search)); len(words) > 0 {
		return l.search(ctx, s, w, words)
	}
	if items, err = l.part(ctx, s, w); err != nil {
		return nil, 0, err
	}
	err = s.row(ctx, `select count(*) from (`+l.query+`) as listed`, l.values...).Scan(&total)
	return items, total, err
}

// part takes no notice of the window's search.
func (l listing[T]) part(ctx context.Context, s session, w Window) ([]T, error) {
	items := []T{}
	values := slices.Concat(l.values, []any{w.Limit, w.Skip})
	err := s.each(ctx, l.query+` limit ? offset ?`, values, func(rows *sql.Rows) error {
		item, _, err := l.scan(rows)
		items = append(items, item)
		return err
	})
	return items, err
}

// search compares the words here, since a database may know the cases of ASCII letters only.
func (l listing[T]) search(ctx context.Context, s session, w Window, words []string) (items []T, total int, err error) {
	items = []T{}
	err = s.each(ctx, l.query, l.values, func(rows *sql.Rows) error {
		item, text, err := l.scan(rows)
		text = strings.ToLower(text)
		isMissing := func(word string) bool { return !strings.Contains(text, word) }
		if err != nil || slices.ContainsFunc(words, isMissing) {
			return err
		}
		if total >= w.Skip && len(items) < w.Limit {
			items = append(items, item)
		}
		total++
		return nil
	})
	return items, total, err
}
