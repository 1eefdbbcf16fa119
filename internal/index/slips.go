package index

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"regstream/schemas"
)

// explainNothing names each value of a query that no provision has at all, since it may be a slip.
func (x *Index) explainNothing(ctx context.Context, q Query) ([]string, error) {
	first, err := x.Documents(ctx, "", 1)
	if err != nil || len(first) == 0 {
		return []string{"The index has no documents yet."}, err
	}
	documents, err := x.unknownDocuments(ctx, q)
	if err != nil {
		return nil, err
	}
	labels, err := x.unknownLabels(ctx, q)
	return append(append([]string{}, documents...), labels...), err
}

func (x *Index) unknownDocuments(ctx context.Context, q Query) (notes []string, err error) {
	names := slices.Clone(q.Documents)
	for _, place := range []string{q.Cites, q.Amends} {
		name, _, err := x.splitPlace(ctx, place)
		if err != nil {
			return nil, err
		}
		if name != "" {
			names = append(names, name)
		}
	}
	for _, text := range names {
		ids, err := x.documentsCalled(ctx, text)
		if err != nil {
			return nil, err
		}
		if ids != nil {
			continue
		}
		near, err := x.documentsWith(ctx, text)
		if err != nil {
			return nil, err
		}
		notes = append(notes, fmt.Sprintf("No document in the index has the id or name %.200q.", text)+offer(near))
	}
	return notes, nil
}

// documentsWith gives the ids of the first few documents that have all of some words in their id or in one name.
func (x *Index) documentsWith(ctx context.Context, words string) ([]string, error) {
	const few = 5
	scan := func(rows *sql.Rows) (id, text string, err error) {
		err = rows.Scan(&id, &text)
		return id, id + " " + text, err
	}
	const query = `select d.id, coalesce(n.name, '') from documents d
		left join document_names n on n.document_id = d.id where d.revision_seq is not null order by d.id`
	names := listing[string]{query: query, scan: scan}
	ids, _, err := names.read(ctx, x.session, Window{Search: words, Limit: MostResults})
	ids = slices.Compact(ids)
	return ids[:min(len(ids), few)], err
}

func (x *Index) unknownLabels(ctx context.Context, q Query) (notes []string, err error) {
	const mostOffered = 60
	for _, label := range append(q.labels(), label{facetRisk, q.Risks}, label{facetActor, q.Actors}) {
		for _, value := range label.values {
			s := x.dialect.matching(provisionTerms, label.match(value))
			found, err := column[int64](ctx, x.session, s.statement("t.seq", "limit 1"), s.values...)
			if err != nil {
				return nil, err
			}
			if found != nil {
				continue
			}
			known, err := column[string](ctx, x.session, `select value from labels where name = ? limit ?`,
				label.name, mostOffered+1)
			if err != nil {
				return nil, err
			}
			note := fmt.Sprintf("No provision in the index has the %s %.200q.", label.name, value)
			if len(known) <= mostOffered {
				note += offer(slices.Sorted(slices.Values(known)))
			}
			notes = append(notes, note)
		}
	}
	return notes, nil
}

func offer(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return " Try: " + strings.Join(values, ", ") + "."
}

// labelRows gives the values that some provisions have for the filters with few values.
func labelRows(provisions []*schemas.Provision) *batch {
	rows := &batch{into: "labels", onConflict: "on conflict do nothing"}
	seen := map[[2]string]bool{}
	for _, p := range provisions {
		for _, pair := range [][2]string{
			{facetKind, p.Kind}, {facetTheme, p.Theme}, {facetTopic, p.Topic},
			{facetJurisdiction, p.Jurisdiction}, {facetPublisher, p.Publisher},
		} {
			if pair[1] != "" && !seen[pair] {
				rows.add(pair[0], clip(pair[1]))
			}
			seen[pair] = true
		}
	}
	return rows
}
