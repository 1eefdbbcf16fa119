package index

import (
	"context"
	"database/sql"
	"strings"

	"regstream/internal/index/terms"
)

// filter is a query in the index's own terms.
type filter struct {
	match    match
	words    terms.Search
	deadline sql.NullFloat64 // in hours
}

func (f filter) selection(d dialect, table string) selection {
	s := d.matching(table, f.match)
	if f.deadline.Valid {
		s.where("t.deadline_hours <= ?", f.deadline.Float64)
	}
	return s
}

func (x *Index) filterOf(ctx context.Context, q Query) (filter, error) {
	f := filter{words: terms.Parse(q.Words)}
	if f.words.IsEmpty() && strings.TrimSpace(q.Words) != "" {
		f.match = nothing()
		return f, nil
	}
	words, err := x.wordsMatch(ctx, f.words)
	if err != nil {
		return f, err
	}
	parts := []match{words, anyMatch(q.Actors, actorMatch), anyMatch(q.Risks, riskMatch)}
	for _, label := range q.labels() {
		for _, value := range label.values {
			if folded(value) == "" { // it would find those that have no such label
				return f, badFilter(label.name, "%.50q has no letter or digit, and no sign is a wildcard", value)
			}
		}
		parts = append(parts, anyMatch(label.values, label.match))
	}
	if q.Provision != "" {
		parts = append(parts, has(facetProvision, q.Provision))
	}
	if q.Citation != "" {
		path := terms.PathOf(q.Citation)
		if len(path) == 0 {
			return f, badFilter("citation", "%.50q has no number", q.Citation)
		}
		parts = append(parts, ownPlaceMatch(path))
	}
	if q.DeadlineWithin != "" {
		f.deadline.Float64, f.deadline.Valid = periodHours(q.DeadlineWithin)
		if !f.deadline.Valid {
			return f, badFilter("deadline_within", "%.50q is not a period such as P30D, P3M or PT72H", q.DeadlineWithin)
		}
		parts = append(parts, deadlineMatch(f.deadline.Float64))
	}
	documents, err := x.documentsMatch(ctx, q.Documents)
	if err != nil {
		return f, err
	}
	cites, err := x.placeMatch(ctx, facetCites, q.Cites)
	if err != nil {
		return f, err
	}
	amends, err := x.placeMatch(ctx, facetAmends, q.Amends)
	f.match = allOf(append(parts, documents, cites, amends)...)
	return f, err
}

// nothing matches no row.
func nothing() match { return has("nothing") }

// label is a filter whose name is also its facet's.
type label struct {
	name   string
	values []string
}

func (l label) match(value string) match {
	switch l.name {
	case facetRisk:
		return riskMatch(value)
	case facetActor:
		return actorMatch(value)
	}
	return has(l.name, folded(value))
}

func (q Query) labels() []label {
	return []label{
		{facetKind, q.Kinds}, {facetTheme, q.Themes}, {facetTopic, q.Topics},
		{facetJurisdiction, q.Jurisdictions}, {facetPublisher, q.Publishers},
	}
}

func anyMatch(values []string, of func(string) match) match {
	parts := make([]match, len(values))
	for i, value := range values {
		parts[i] = of(value)
	}
	return anyOf(parts...)
}

// wordsMatch also finds the provision itself, if the words are its citation and its document's name.
func (x *Index) wordsMatch(ctx context.Context, words terms.Search) (match, error) {
	if words.Instrument == "" {
		return textMatch(words), nil
	}
	ids, err := x.documentsCalled(ctx, words.Instrument)
	if ids == nil {
		return textMatch(words), err
	}
	itself := allOf(anyMatch(ids, documentMatch), ownPlaceMatch(words.Citations[0].Path))
	return anyOf(textMatch(words), itself), err
}

func documentMatch(id string) match { return has(facetDocument, id) }

func textMatch(words terms.Search) match {
	var parts []match
	for _, stem := range words.Stems {
		parts = append(parts, phrase(stem))
	}
	for _, stems := range words.Phrases {
		parts = append(parts, phrase(stems...))
	}
	for _, c := range words.Citations {
		parts = append(parts, anyOf(ownPlaceMatch(c.Path), phrase(c.Mention...)))
	}
	return allOf(parts...)
}

func riskMatch(id string) match {
	if strings.EqualFold(id, AnyRisk) {
		return has(facetAnyRisk)
	}
	return has(facetRisk, strings.ToLower(id))
}

func (x *Index) documentsMatch(ctx context.Context, typed []string) (match, error) {
	var parts []match
	for _, text := range typed {
		ids, err := x.documentsCalled(ctx, text)
		if err != nil {
			return match{}, err
		}
		if ids == nil {
			ids = []string{text}
		}
		parts = append(parts, anyMatch(ids, documentMatch))
	}
	return anyOf(parts...), nil
}
