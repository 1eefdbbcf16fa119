package index

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"regstream/internal/index/terms"
	"regstream/schemas"
)

// The facets: what a filter can ask of a provision or a change.
const (
	facetCurrent      = "current"
	facetLaterVersion = "later version" // a change that is not of a first version
	facetDocument     = "document"
	facetProvision    = "provision"
	facetKind         = "kind"
	facetTheme        = "theme"
	facetTopic        = "topic"
	facetJurisdiction = "jurisdiction"
	facetPublisher    = "publisher"
	facetActor        = "actor" // a stem, or two that are neighbours
	facetActorType    = "actor type"
	facetRisk         = "risk"
	facetAnyRisk      = "any risk"
	facetDeadline     = "deadline"
	facetOwn          = "own"     // its own place
	facetDecimal      = "decimal" // where it stands, 6.1 is a part of 6
	facetCites        = "cites"
	facetAmends       = "amends"
)

// A provision that cites a long list of ranges is found by the first of them only.
const mostFacets = 20_000

// facet gives the token for a value. No word starts like it.
func facet(name string, values ...string) string {
	sum := sha256.Sum256([]byte(name + "\x00" + strings.Join(values, "\x00")))
	return "_" + hex.EncodeToString(sum[:7])
}

// folded lets a filter ignore case, accents and punctuation.
func folded(value string) string { return strings.Join(terms.Words(value), " ") }

// country gives the US of US-CA.
func country(jurisdiction string) string {
	first, _, _ := strings.Cut(jurisdiction, "-")
	return folded(first)
}

// ownName and undatedName are names under which a document is cited, beside those that terms gives.
func ownName(documentID string) string { return "\x01" + documentID }

func undatedName(name string) string { return "\x02" + terms.Undated(name) }

// facets are a row's tokens.
type facets []string

func (f *facets) add(name string, values ...string) {
	if len(*f) < mostFacets {
		*f = append(*f, facet(name, values...))
	}
}

func (f facets) String() string {
	slices.Sort(f)
	return strings.Join(slices.Compact(f), " ")
}

func (f *facets) addDocument(id string, m *schemas.Metadata) {
	f.add(facetDocument, id)
	f.add(facetJurisdiction, folded(m.Jurisdiction))
	f.add(facetJurisdiction, country(m.Jurisdiction))
	f.add(facetPublisher, folded(m.Publisher))
}

func (f *facets) addProvision(p *schemas.Provision) {
	f.add(facetProvision, p.ID)
	f.add(facetKind, folded(p.Kind))
	f.add(facetTheme, folded(p.Theme))
	f.add(facetTopic, folded(p.Topic))
	for _, risk := range p.Risks {
		f.add(facetRisk, strings.ToLower(risk.ID))
		f.add(facetAnyRisk)
	}
	if hours, ok := deadlineOf(p); ok {
		f.add(facetDeadline, strconv.Itoa(deadlineClass(hours)))
	}
	for _, a := range p.Amends {
		names := terms.NamesOfInstrument(a.Instrument, a.Identifier, a.Targets)
		f.addPlaces(facetAmends, names, a.Targets)
		f.addPlaces(facetCites, names, a.Targets)
		if a.Action == schemas.ActionRepeal {
			f.addPlaces(facetAmends, names, []string{""})
		}
	}
	for _, link := range p.References {
		names, targets := pointsAt(p, link)
		f.addPlaces(facetCites, names, targets)
	}
}

// pointsAt gives the names of the instrument that a reference is to, and its citations there.
func pointsAt(p *schemas.Provision, link schemas.Link) (names, targets []string) {
	if len(link.Citations) > 0 {
		return []string{ownName(p.DocumentID)}, link.Citations
	}
	targets = terms.Targets(link.Reference)
	return terms.NamesOfInstrument(link.Instrument, link.Identifier, targets), targets
}
