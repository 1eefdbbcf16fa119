package document

import (
	"slices"
	"unicode/utf8"

	"regstream/internal/document/link"
	"regstream/schemas"
)

// A reference to a long article or a chapter is linked to this many of its provisions at most.
const mostLinks = 100

// linker fills in a version's links.
type linker struct {
	*Version
	index   *link.Index
	clauses map[string][]int // of each provision, by its id
	starts  []int            // the first clause of each provision, in order
}

// Link fills in the citations and the provisions that references point at. The provisions have their ids.
func (v *Version) Link() {
	l := linker{Version: v, clauses: map[string][]int{}}
	for i := range v.Clauses {
		id := v.Clauses[i].ProvisionID
		if id == "" {
			continue
		}
		if l.clauses[id] == nil {
			l.starts = append(l.starts, i)
		}
		l.clauses[id] = append(l.clauses[id], i)
	}
	l.index = link.NewIndex(v.Nodes())
	l.index.NoteAmendments(func(clause int) []schemas.Amendment { return v.Clauses[clause].Amends })
	found := make([][]link.Link, len(v.Provisions))
	for i, p := range v.Provisions {
		if l.clauses[p.ID] != nil {
			found[i] = l.resolve(p)
		}
	}
	link.DropImplied(found)
	for i, p := range v.Provisions {
		if l.clauses[p.ID] != nil {
			p.References = l.published(found[i])
		}
	}
}

func (l *linker) resolve(p *schemas.Provision) []link.Link {
	references := make([]schemas.Reference, len(p.References))
	for i := range references {
		references[i] = p.References[i].Reference
	}
	return l.index.Resolve(p.Text, references, l.locator(l.clauses[p.ID]))
}

func (l *linker) published(all []link.Link) (links []schemas.Link) {
	for _, found := range all {
		own := schemas.Link{Reference: found.Reference}
		for _, clause := range found.Clauses {
			own.Citations = append(own.Citations, l.Clauses[clause].Citation)
			own.ProvisionIDs = l.addProvisions(own.ProvisionIDs, clause)
		}
		links = append(links, own)
	}
	return links
}

// locator gives a function that says which of a provision's clauses has a code point of its text.
func (l *linker) locator(clauses []int) func(offset int) int {
	ends := make([]int, len(clauses))
	end := 0
	for i, clause := range clauses {
		end += utf8.RuneCountInString(l.Clauses[clause].Text) + len(" ")
		ends[i] = end
	}
	return func(offset int) int {
		i, _ := slices.BinarySearch(ends, offset+1)
		return clauses[min(i, len(clauses)-1)]
	}
}

// addProvisions adds the provision that a clause is part of, and those that are in it.
func (l *linker) addProvisions(ids []string, clause int) []string {
	add := func(id string) {
		if id != "" && len(ids) < mostLinks && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	add(l.Clauses[clause].ProvisionID)
	first, _ := slices.BinarySearch(l.starts, clause)
	for _, start := range l.starts[first:min(first+mostLinks, len(l.starts))] {
		if start >= l.index.End(clause) {
			break
		}
		add(l.Clauses[start].ProvisionID)
	}
	return ids
}
