package link

import (
	"slices"
	"strconv"
	"strings"

	"regstream/internal/document/tree"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// nowhere is the index of no clause.
const nowhere = tree.NoParent

// Index finds a document's clauses by their numbers.
type Index struct {
	clauses []*tree.Clause
	ends    []int // the clause after each one's last descendant
	above   []int // the numbered clause that each is in

	children    map[child][]int
	groups      map[step][]int   // annexes and divisions, by unit and value
	sections    map[string][]int // the clauses that are cited by their own number alone, by that
	hasArticles bool

	amended map[int]*schemas.Amendment // by the clauses that speak of its instrument
}

// child is a number in a numbered clause.
type child struct {
	above int
	name  string
}

// step is a unit and its number, such as "article" and "4(2)". The unit may be "".
type step struct{ unit, number string }

// NewIndex takes a document's clauses as tree.Build gave them.
func NewIndex(clauses []*tree.Clause) *Index {
	x := &Index{
		clauses: clauses, ends: make([]int, len(clauses)), above: make([]int, len(clauses)),
		children: map[child][]int{}, groups: map[step][]int{}, sections: map[string][]int{},
	}
	for i, c := range slices.Backward(clauses) {
		x.ends[i] = max(x.ends[i], i+1)
		if c.Parent != nowhere {
			x.ends[c.Parent] = max(x.ends[c.Parent], x.ends[i])
		}
		x.hasArticles = x.hasArticles || (c.Unit.Word == "article" && !c.Translation)
	}
	for i, c := range clauses {
		x.above[i] = c.Parent
		if c.Parent != nowhere && clauses[c.Parent].Number == "" {
			x.above[i] = x.above[c.Parent]
		}
		switch {
		case c.Number == "":
		case x.isGroup(c.Unit.Word):
			key := step{c.Unit.Word, valueOf(c.Name)}
			x.groups[key] = append(x.groups[key], i)
		default:
			x.children[child{x.above[i], c.Name}] = append(x.children[child{x.above[i], c.Name}], i)
			if isSection(c) {
				x.sections[c.Name] = append(x.sections[c.Name], i)
			}
			if name := nameWithStatus(c); name != c.Name && isSection(c) {
				x.sections[name] = append(x.sections[name], i)
			}
		}
	}
	return x
}

// End gives the clause after a clause's last descendant.
func (x *Index) End(clause int) int { return x.ends[clause] }

// isGroup is true of the unit of an annex or a division. Among articles, a section is a division.
func (x *Index) isGroup(unit string) bool {
	class := marker.UnitOf(unit).Class
	return class == marker.Annex || class == marker.Division || (unit == "section" && x.hasArticles)
}

// isSection is true of a clause that is cited by its own number, such as "Article 4", "12" or "Schedule 1, 4.3".
func isSection(c *tree.Clause) bool {
	if c.Unit.Class != 0 {
		return c.Unit.Class == marker.Section
	}
	name := nameWithStatus(c)
	return c.Citation == name || strings.HasSuffix(c.Citation, ", "+name)
}

// nameWithStatus gives a clause's number with the letter that its citation has after it, as 7.1.4R has.
func nameWithStatus(c *tree.Clause) string {
	if stem := strings.TrimRight(c.Citation, "RGE"); stem != c.Citation && strings.HasSuffix(stem, c.Name) {
		return c.Name + c.Citation[len(stem):]
	}
	return c.Name
}

// valueOf writes a Roman numeral in figures, since "Part 2" may mean Part II. A lone letter such as C stays.
func valueOf(name string) string {
	if value := marker.Value(name, "I"); value > 0 && value < 50 {
		return strconv.Itoa(value)
	}
	return strings.ToUpper(name)
}

func (x *Index) isIn(clause, outer int) bool { return outer <= clause && clause < x.ends[outer] }

// enclosing gives the unit of a kind that a clause is or is in, or nowhere.
func (x *Index) enclosing(clause int, unit string) int {
	section := nowhere
	for at := clause; at != nowhere; at = x.above[at] {
		c := x.clauses[at]
		if c.Unit.Word == unit && unit != "" {
			return at
		}
		if section == nowhere && c.Number != "" && isSection(c) {
			section = at
		}
	}
	if marker.UnitOf(unit).Class == marker.Section && !x.isGroup(unit) && (unit != "regulation" || !x.hasArticles) {
		return section
	}
	return nowhere
}

// annexOf gives the outermost annex that a clause is in, or nowhere.
func (x *Index) annexOf(clause int) int {
	annex := nowhere
	for ; clause != nowhere; clause = x.above[clause] {
		if x.clauses[clause].Unit.Class == marker.Annex {
			annex = clause
		}
	}
	return annex
}

// between gives the clauses of one series that stand between two of its members.
func (x *Index) between(first, last int) []int {
	const most = 200
	var clauses []int
	for i := x.ends[first]; i < last && len(clauses) < most; {
		c := x.clauses[i]
		isSibling := x.above[i] == x.above[first] || (isSection(c) && isSection(x.clauses[first]))
		if c.Number == "" || !isSibling || c.Unit.Word != x.clauses[first].Unit.Word {
			i++
			continue
		}
		clauses = append(clauses, i)
		i = x.ends[i]
	}
	return clauses
}
