package index

import (
	"strings"

	"regstream/internal/index/terms"
	"regstream/schemas"
)

// These follow a place's other values in a facet.
const (
	placeAt   = "at"   // a citation
	placeIn   = "in"   // a citation, and each unit that is surely around it
	placeStem = "stem" // the 6 of 6.1, which is around it only if the numbering is decimal
)

// addOwnPlace takes a provision's clauses, if they are known.
func (f *facets) addOwnPlace(p *schemas.Provision, clauses []*schemas.Clause, numbering terms.Numbering) {
	path := terms.PathOf(p.Citation)
	if numbering.IsDecimal(path) {
		f.add(facetDecimal)
	}
	if clauses == nil { // so it may hold any citation below its own
		f.add(facetOwn, "", placeAt, path.String())
	}
	citations := []string{p.Citation}
	for _, c := range clauses {
		citations = append(citations, c.Citation)
	}
	for _, citation := range citations {
		f.addUnits(facetOwn, "", terms.PathOf(citation))
		if number, isArticle := strings.CutPrefix(citation, "Article "); isArticle && strings.Contains(number, ".") {
			f.addUnits(facetOwn, "", terms.PathOf(number)) // so that 13.1 finds Article 13.1
		}
	}
}

// addPlaces takes the names of an instrument, and citations in it.
func (f *facets) addPlaces(kind string, names, targets []string) {
	paths := make([]terms.Path, len(targets))
	for i, target := range targets {
		paths[i] = terms.PathOf(target)
	}
	for _, name := range names {
		forms := []string{name}
		if terms.Undated(name) != name {
			forms = append(forms, undatedName(name))
		}
		for _, form := range forms {
			f.add(kind, form)
			for _, path := range paths {
				f.add(kind, form, placeAt, path.String())
				f.addUnits(kind, form, path)
			}
		}
	}
}

func (f *facets) addUnits(kind, name string, path terms.Path) {
	for _, unit := range path.SureUnits() {
		f.add(kind, name, placeIn, unit.String())
	}
	if stem := path.Stem(); stem != nil {
		f.add(kind, name, placeStem, stem.String())
	}
}

// overlapping asks for a place that is a citation, is inside it, or has it inside. 6.1 is inside 6 only for the rows
// that fit isDecimal.
func overlapping(kind, name string, path terms.Path, isDecimal match) match {
	places := []match{has(kind, name, placeIn, path.String())}
	for _, unit := range path.SureUnits() {
		if len(unit) < len(path) {
			places = append(places, has(kind, name, placeAt, unit.String()))
		}
	}
	acrossPoint := has(kind, name, placeStem, path.String())
	if stem := path.Stem(); stem != nil {
		acrossPoint = has(kind, name, placeAt, stem.String())
	}
	return anyOf(append(places, allOf(acrossPoint, isDecimal))...)
}

// ownPlaceMatch asks for the provisions at a citation, each by its own document's numbering.
func ownPlaceMatch(path terms.Path) match { return overlapping(facetOwn, "", path, has(facetDecimal)) }
