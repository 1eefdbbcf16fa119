package terms

import (
	"slices"
	"strings"

	"regstream/schemas"
)

// Numbering says what a point in a document's numbers means. In most, 6.1 is a part of 6. In others it is a section
// that was inserted after 6. A Numbering lists the places where it is inserted: "" for the body, or one such as
// "schedule 1".
type Numbering []string

// NumberingOf reads a document's tree. In each place, most of the numbers such as 6.1 that follow their 6 decide.
func NumberingOf(clauses []*schemas.Clause) Numbering {
	parents, paths := map[string]string{}, map[string]Path{}
	votes := map[string]int{}
	var previous Path
	for _, c := range clauses {
		parents[c.ID] = c.ParentID
		if c.Number == "" || (c.Role != schemas.RoleParagraph && c.Role != schemas.RoleHeading) {
			continue
		}
		path := PathOf(c.Citation)
		paths[c.ID] = path
		if stem := path.Stem(); stem.Holds(previous) && previous.Stem() == nil {
			vote := 1
			for id, depth := c.ParentID, 0; id != "" && depth < len(clauses); id, depth = parents[id], depth+1 {
				if slices.Equal(paths[id], stem) {
					vote = -1
				}
			}
			votes[path.place()] += vote
		}
		previous = path
	}
	var n Numbering
	for place, count := range votes {
		if count > 0 {
			n = append(n, place)
		}
	}
	slices.Sort(n)
	return n
}

// firstNumber gives the index of a path's first step that is in figures, or its length.
func (p Path) firstNumber() int {
	i := slices.IndexFunc(p, func(step string) bool { return strings.IndexAny(step, "0123456789") == 0 })
	if i < 0 {
		return len(p)
	}
	return i
}

// place gives the annex or the part that a number is in, or "".
func (p Path) place() string { return p[:p.firstNumber()].String() }

// Stem gives the 6 of 6.1(a). It is nil if the path's first number has no point.
func (p Path) Stem() Path {
	end := p.firstNumber() + 1
	if end >= len(p) || !strings.HasPrefix(p[end], ".") {
		return nil
	}
	return p[:end]
}

// IsDecimal reports whether 6.1 is a part of 6 in the place that a path is in.
func (n Numbering) IsDecimal(p Path) bool { return !slices.Contains(n, p.place()) }

// Units gives the path of each unit that one is in, and then its own.
func (n Numbering) Units(p Path) []Path {
	if n.IsDecimal(p) {
		return p.Prefixes()
	}
	return p.SureUnits()
}

// SureUnits gives the units that a path is in under any numbering, and then its own. They are all but its stem.
func (p Path) SureUnits() []Path {
	stem := p.Stem()
	return slices.DeleteFunc(p.Prefixes(), func(unit Path) bool { return len(unit) == len(stem) })
}

// Overlap reports whether one of two citations is the other, or a part of it.
func (n Numbering) Overlap(a, b string) bool {
	isIn := func(inner, outer Path) bool {
		return slices.ContainsFunc(n.Units(inner), func(unit Path) bool { return slices.Equal(unit, outer) })
	}
	first, second := PathOf(a), PathOf(b)
	return isIn(first, second) || isIn(second, first)
}
