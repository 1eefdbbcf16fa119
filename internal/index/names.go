package index

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"regstream/internal/index/terms"
)

// A name that more documents share finds the first so many.
const mostNamesakes = 20

// documentsCalled gives the document that has an id, or else those that have a name. It is nil if there is none.
func (x *Index) documentsCalled(ctx context.Context, text string) ([]string, error) {
	ids, err := column[string](ctx, x.session, `select id from documents where id = ? and revision_seq is not null`, text)
	if err != nil || ids != nil {
		return ids, err
	}
	names, _ := terms.NamesTyped(text)
	if len(names) == 0 {
		return nil, nil
	}
	query := `select distinct document_id from document_names where name in ` + placeholders(len(names)) +
		` order by document_id limit ?`
	return column[string](ctx, x.session, query, append(asValues(names), mostNamesakes)...)
}

// splitPlace reads ID_OR_NAME[#CITATION]. An id may have a # of its own.
func (x *Index) splitPlace(ctx context.Context, text string) (document, citation string, err error) {
	at := strings.LastIndexByte(text, '#')
	if at < 0 {
		return text, "", nil
	}
	ids, err := column[string](ctx, x.session, `select id from documents where id = ?`, text)
	if err != nil || ids != nil {
		return text, "", err
	}
	return strings.TrimSpace(text[:at]), strings.TrimSpace(text[at+1:]), nil
}

// namesOf gives a document's names, and the country in which the local ones count.
func (x *Index) namesOf(ctx context.Context, id string) (names []terms.Name, home string, err error) {
	const query = `select n.name, n.is_local, r.jurisdiction
		from document_names n join documents d on d.id = n.document_id join revisions r on r.seq = d.revision_seq
		where n.document_id = ? order by n.name`
	err = x.each(ctx, query, []any{id}, func(rows *sql.Rows) error {
		var name terms.Name
		err := rows.Scan(&name.Text, &name.IsLocal, &home)
		names = append(names, name)
		return err
	})
	return names, country(home), err
}

// mayMean reports whether a local name may be of one country's law, when it is used in another's. Either may be "".
func mayMean(home, usedIn string) bool { return home == "" || usedIn == "" || home == usedIn }

// placeMatch asks for the provisions that cite or amend an instrument under any of its names, or a part of it.
func (x *Index) placeMatch(ctx context.Context, kind, text string) (match, error) {
	if text == "" {
		return match{}, nil
	}
	document, citation, err := x.splitPlace(ctx, text)
	if err != nil {
		return match{}, err
	}
	typed, section := terms.NamesTyped(document)
	path := terms.PathOf(section + ", " + citation)
	switch {
	case strings.TrimSpace(document) == "":
		return match{}, badFilter(kind, "it needs an id or a name before the #")
	case citation != "" && len(path) == 0:
		return match{}, badFilter(kind, "%.50q has no number", citation)
	}
	ids, err := x.documentsCalled(ctx, document)
	if err != nil {
		return match{}, err
	}
	isDecimal, err := x.decimalMatch(ctx, ids, path)
	if err != nil {
		return match{}, err
	}
	under := func(name string) match {
		if len(path) == 0 {
			return has(kind, name)
		}
		return anyOf(overlapping(kind, name, path, isDecimal), has(kind, name, placeAt, ""))
	}
	parts := []match{nothing()}
	for _, name := range typed {
		parts = append(parts, under(name))
		if terms.Undated(name) == name {
			parts = append(parts, under(undatedName(name)))
		}
	}
	for _, id := range ids {
		names, home, err := x.namesOf(ctx, id)
		if err != nil {
			return match{}, err
		}
		if len(path) > 0 { // that a document cites itself says nothing
			parts = append(parts, under(ownName(id)))
		}
		for _, name := range names {
			m := under(name.Text)
			if name.IsLocal && home != "" {
				m = allOf(m, anyOf(has(facetJurisdiction, home), has(facetJurisdiction, "")))
			}
			parts = append(parts, m)
		}
	}
	return anyOf(parts...), nil
}

// decimalMatch asks for the provisions whose reference to 6.1 of some documents is to a part of 6. Those documents'
// trees tell. If the index has none of them, or they differ, each provision is taken to cite as it is numbered itself.
func (x *Index) decimalMatch(ctx context.Context, ids []string, path terms.Path) (match, error) {
	decimal := 0
	for _, id := range ids {
		numbering, err := x.Numbering(ctx, id)
		if err != nil {
			return match{}, err
		}
		if numbering.IsDecimal(path) {
			decimal++
		}
	}
	switch {
	case len(ids) > 0 && decimal == len(ids):
		return match{}, nil
	case len(ids) > 0 && decimal == 0:
		return nothing(), nil
	}
	return has(facetDecimal), nil
}

// Resolve gives the id of the document that a reference or an amendment names, in a provision of some jurisdiction. It
// is "" unless just one document fits.
func (x *Index) Resolve(ctx context.Context, instrument, identifier, jurisdiction string) (string, error) {
	names := terms.NamesOfInstrument(instrument, identifier, nil)
	if len(names) == 0 {
		return "", nil
	}
	query := `select n.document_id, n.is_local, r.jurisdiction
		from document_names n join documents d on d.id = n.document_id join revisions r on r.seq = d.revision_seq
		where n.name in ` + placeholders(len(names))
	var ids []string
	err := x.each(ctx, query, asValues(names), func(rows *sql.Rows) error {
		var id, home string
		var isLocal bool
		err := rows.Scan(&id, &isLocal, &home)
		if (!isLocal || mayMean(country(home), country(jurisdiction))) && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
		return err
	})
	if err != nil || len(ids) != 1 {
		return "", err
	}
	return ids[0], nil
}
