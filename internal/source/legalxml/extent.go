package legalxml

import (
	"slices"
	"strings"

	"regstream/internal/source/xmltree"
	"regstream/schemas"
)

// territories is a set of the parts of the United Kingdom. legislation.gov.uk keeps words that are repealed in only
// some of them beside the words that replace them.
type territories uint8

var territoryNames = []string{"E", "W", "S", "N.I."}

const allTerritories territories = 1<<4 - 1

// parseExtent takes a text such as "E+W".
func parseExtent(text string) (set territories) {
	if text == "" {
		return 0
	}
	for name := range strings.SplitSeq(strings.ReplaceAll(text, "NI", "N.I."), "+") {
		if i := slices.Index(territoryNames, name); i >= 0 {
			set |= 1 << i
		}
	}
	return set
}

func (set territories) String() string {
	var names []string
	for i, name := range territoryNames {
		if set&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, "+")
}

// stands reports whether the words of a Repeal, an Addition or a Substitution are in the wording that is being read.
// The running text has every amendment, wherever it applies.
func stands(change *xmltree.Node, at place) bool {
	extent := parseExtent(change.Attr("Extent"))
	applies := at.territory == 0 || extent == 0 || extent&at.territory != 0
	return applies != (change.Name == "Repeal")
}

// variesByTerritory reports whether a text has an amendment that doesn't apply everywhere.
func variesByTerritory(n *xmltree.Node) bool {
	return n.Attr("Extent") != "" || slices.ContainsFunc(n.Children, variesByTerritory)
}

// wordings writes a paragraph as it is amended. Where repealed words are still law, their wording follows as a note.
func (r *reader) wordings(n *xmltree.Node, at place) {
	running := wordingOf(n, at)
	var texts []string
	where := map[string]territories{}
	for i := range territoryNames {
		one := at
		one.territory = 1 << i
		if at.extent&one.territory == 0 {
			continue
		}
		text := wordingOf(n, one)
		if where[text] == 0 {
			texts = append(texts, text)
		}
		where[text] |= one.territory
	}

	own := at
	if applies := where[running]; applies != at.extent && applies != 0 {
		own.noteExtent = applies.String()
	}
	r.children(n, own)
	r.Flush()
	for _, text := range texts {
		if text == running || text == "" {
			continue
		}
		note := at
		note.note = schemas.NoteEditorial
		note.noteExtent = where[text].String()
		note.territory = where[text] & -where[text] // any one of them
		r.children(n, note)
		r.Flush()
	}
}

// wordingOf gives a paragraph's characters in one territory, to tell which territories have the same.
func wordingOf(n *xmltree.Node, at place) string {
	var text strings.Builder
	var add func(n *xmltree.Node)
	add = func(n *xmltree.Node) {
		isChange := n.Name == "Repeal" || n.Name == "Addition" || n.Name == "Substitution"
		if isChange && !stands(n, at) {
			return
		}
		for word := range strings.FieldsSeq(n.Text) {
			text.WriteString(word)
		}
		for _, child := range n.Children {
			add(child)
		}
	}
	add(n)
	return text.String()
}
