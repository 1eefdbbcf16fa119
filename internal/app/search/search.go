// Package search is `regstream search`: it writes the index's answer to a query as a table, JSON Lines, CSV or a
// spreadsheet.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"regstream/config"
	"regstream/internal/export/redline"
	"regstream/internal/index"
	"regstream/schemas"
)

// The formats.
const (
	Table = "table"
	JSONL = "jsonl"
	CSV   = "csv"
	XLSX  = "xlsx"
)

// A comparison reads two whole documents with the encoder, so it may take the time of this many queries.
const comparisonQueries = 10

// ErrTimeout is wrapped by the error for a query that took too long.
var ErrTimeout = errors.New("the query took longer than index.query_timeout allows")

// Database gives the index that the settings name, or else the default one.
func Database(cfg config.Config) string { return cmp.Or(string(cfg.Database), "regstream.db") }

// Within runs a query under a time limit, unless that is 0.
func Within[T any](ctx context.Context, limit time.Duration, query func(context.Context) (T, error)) (T, error) {
	if limit == 0 {
		return query(ctx)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w (%s): add a filter", ErrTimeout, limit))
	defer cancel()
	answer, err := query(ctx)
	if err != nil && ctx.Err() != nil { // each database has its own words for it
		err = context.Cause(ctx)
	}
	return answer, err
}

// IsComparison is [index.Index.IsComparison] under a time limit.
func IsComparison(ctx context.Context, x *index.Index, q index.Query, limit time.Duration) (bool, error) {
	return Within(ctx, limit, func(ctx context.Context) (bool, error) { return x.IsComparison(ctx, q) })
}

// ComparisonTime gives the time limit of a comparison from that of a query.
func ComparisonTime(limit time.Duration) time.Duration { return comparisonQueries * limit }

// Options say what to export, and how.
type Options struct {
	Changes bool // in place of provisions
	Format  string
	Limit   int               // of all the pages together; 0 for none
	Timeout time.Duration     // for each page; 0 for none
	Risks   map[string]string // descriptions by id; may be nil
}

// Summary tells of an export.
type Summary struct {
	Count int
	IsCut bool // by the limit
	Notes []string
}

// Lines gives what a person should be told beside the results.
func (s Summary) Lines() []string {
	var lines []string
	switch {
	case s.Count == 0:
		lines = append(lines, "Nothing was found.")
	case s.IsCut:
		lines = append(lines, fmt.Sprintf("These are the first %d. --limit 0 gives all.", s.Count))
	}
	for _, note := range s.Notes {
		lines = append(lines, redline.Printable(note))
	}
	return lines
}

// Export writes a query's results from its cursor on. If the query is at fault, nothing is written. A query whose Like
// is a whole document gives the pairs of a comparison.
func Export(ctx context.Context, w io.Writer, x *index.Index, q index.Query, o Options) (Summary, error) {
	if o.Changes {
		return export(ctx, w, q, o, changeForm(), func(ctx context.Context, q index.Query) (page[*schemas.Change], error) {
			results, err := x.Changes(ctx, q)
			return page[*schemas.Change]{results.Changes, results.Page}, err
		})
	}
	isComparison, err := IsComparison(ctx, x, q, o.Timeout)
	if err != nil {
		return Summary{}, err
	}
	if isComparison {
		o.Timeout = ComparisonTime(o.Timeout)
		return export(ctx, w, q, o, pairForm(), func(ctx context.Context, q index.Query) (page[index.Pair], error) {
			comparison, err := x.Compare(ctx, q)
			return page[index.Pair]{comparison.Pairs, comparison.Page}, err
		})
	}
	return export(ctx, w, q, o, hitForm(q, o.Risks), func(ctx context.Context, q index.Query) (page[index.Hit], error) {
		results, err := x.Search(ctx, q)
		return page[index.Hit]{results.Hits, results.Page}, err
	})
}

type page[T any] struct {
	items []T
	index.Page
}

func export[T any](
	ctx context.Context, w io.Writer, q index.Query, o Options, f form[T],
	fetch func(context.Context, index.Query) (page[T], error),
) (s Summary, err error) {
	var out output[T]
	for {
		q.Limit = index.MostResults
		if o.Limit > 0 {
			q.Limit = min(q.Limit, o.Limit-s.Count)
		}
		p, err := Within(ctx, o.Timeout, func(ctx context.Context) (page[T], error) { return fetch(ctx, q) })
		if err != nil {
			return s, err
		}
		if out == nil {
			if out, err = f.open(w, o.Format); err != nil {
				return s, err
			}
			defer out.Close()
		}
		s.Notes = append(s.Notes, p.Notes...)
		for _, item := range p.items {
			if o.Limit > 0 && s.Count == o.Limit { // a comparison comes whole
				s.IsCut = true
				break
			}
			if err := out.Add(item); err != nil {
				return s, err
			}
			s.Count++
		}
		if p.Next == "" || (o.Limit > 0 && s.Count == o.Limit) {
			s.IsCut = s.IsCut || p.Next != ""
			return s, out.Finish()
		}
		q.Cursor = p.Next
	}
}
