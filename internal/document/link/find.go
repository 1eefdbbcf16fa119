package link

import (
	"slices"
	"strings"

	"regstream/internal/text/marker"
)

// A number that is used more often than this, as in a long table, is not looked for among all its uses.
const mostCandidates = 500

// stepsOf reads a reference's Within, such as "article 4 paragraph 2".
func stepsOf(within string) []step {
	var steps []step
	unit := ""
	for word := range strings.FieldsSeq(within) {
		if len(word) > 3 && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
			unit = word
			continue
		}
		steps = append(steps, step{unit, word})
		unit = ""
	}
	return steps
}

// isSubdivision is true of a unit that is numbered afresh in each section.
func isSubdivision(unit string) bool {
	return slices.Contains([]string{"paragraph", "point", "item", "clause", "letter"}, strings.TrimPrefix(unit, "sub")) ||
		slices.Contains([]string{"subsection", "subregulation", "subrule", "subarticle"}, unit)
}

// find gives the clause that a step names, as seen from another, or nowhere. It is inside within, unless that is
// nowhere.
func (x *Index) find(s step, within, from int) int {
	names := strings.FieldsFunc(s.number, func(r rune) bool { return r == '(' || r == ')' })
	isSectionWord := marker.UnitOf(s.unit).Class == marker.Section && s.unit != "clause"
	switch {
	case len(names) == 0:
		return nowhere
	case x.isGroup(s.unit):
		if group := x.findGroup(step{s.unit, valueOf(names[0])}, within, from); group != nowhere {
			return x.descend(group, names[1:], from)
		}
		return nowhere
	case !isSectionWord && !isSubdivision(s.unit) && s.unit != "" && marker.UnitOf(s.unit).Class == 0:
		return nowhere // a table, a form or a figure
	}
	isRelative := strings.HasPrefix(s.number, "(")
	// "Paragraph 2" is first of all one of the same article, but "paragraph 7(3)" and "paragraph 6.2" are whole.
	mayBeRelative := !isSectionWord && !strings.Contains(s.number, ".") && (len(names) == 1 || x.hasArticles)
	if isRelative || mayBeRelative || (within != nowhere && !isSectionWord) {
		if clause := x.findInside(s.unit, names, within, from); clause != nowhere || isRelative {
			return clause
		}
	}
	if section := x.findSection(s.unit, names[0], within, from); section != nowhere {
		return x.descend(section, names[1:], from)
	}
	return nowhere
}

func (x *Index) findGroup(key step, within, from int) int {
	return x.nearest(x.groups[key], from, func(group int) bool { return within == nowhere || x.isIn(group, within) })
}

// findSection finds a number that stands alone. In an annex, that is first of all one of its own.
func (x *Index) findSection(unit, name string, within, from int) int {
	candidates := x.sections[name]
	fits := func(clause int) bool {
		word := x.clauses[clause].Unit.Word
		if word == "" {
			return (unit != "article" || !x.hasArticles) && !slices.Contains(alwaysNamed, unit)
		}
		isVague := !x.hasArticles && (unit == "" || isSubdivision(unit))
		return word == unit || (unit == "section" && word == "§") || isVague
	}
	if within != nowhere && x.annexOf(within) != nowhere {
		return x.nearest(candidates, from, func(clause int) bool { return fits(clause) && x.isIn(clause, within) })
	}
	// A division tells apart the sections that share a number.
	isAnywhere := within == nowhere || x.clauses[within].Unit.Class != marker.Division || len(candidates) == 1
	annexes := []int{x.annexOf(from), nowhere}
	if unit == "section" || unit == "article" || unit == "regulation" {
		slices.Reverse(annexes)
	}
	for _, annex := range annexes {
		isHere := func(clause int) bool {
			return fits(clause) && x.annexOf(clause) == annex && (isAnywhere || x.isIn(clause, within))
		}
		// "Rule 4" is sooner the one that is headed so than a paragraph 4, and "paragraph 4" sooner that.
		isNamed := func(clause int) bool {
			word := x.clauses[clause].Unit.Word
			return isHere(clause) && (word == unit || (word == "" && isSubdivision(unit)))
		}
		for _, accepts := range []func(int) bool{isNamed, isHere} {
			if clause := x.nearest(candidates, from, accepts); clause != nowhere {
				return clause
			}
		}
	}
	return nowhere
}

// alwaysNamed has the units that no document numbers without their word.
var alwaysNamed = []string{"principle", "recommendation", "guideline"}

// findInside finds a path of numbers in within, or else in the clauses that from is in, up to its section.
func (x *Index) findInside(unit string, names []string, within, from int) int {
	var outers []int
	if within != nowhere {
		outers = append(outers, within)
	}
	if within == nowhere || x.isIn(from, within) {
		outers = append(outers, x.enclosingUnits(from, within)...)
	}
	// A subsection is straight in its section, and so is a paragraph that has a figure.
	outermostUnits := []string{"subsection", "subregulation", "subrule", "paragraph"}
	isOutermost := names[0][0] <= '9' && slices.Contains(outermostUnits, unit)
	if isOutermost && within == nowhere {
		slices.Reverse(outers)
	}
	partial := nowhere
	for _, outer := range outers {
		first := x.nearest(x.children[child{outer, names[0]}], from, nil)
		if first == nowhere {
			continue
		}
		clause := x.descend(first, names[1:], from)
		if clause != nowhere && x.clauses[clause].Name == names[len(names)-1] {
			return clause
		}
		if partial == nowhere {
			partial = clause
		}
	}
	return partial
}

// enclosingUnits gives the numbered clauses that a clause is or is in, from the innermost, up to its section or
// a limit.
func (x *Index) enclosingUnits(clause, limit int) []int {
	var units []int
	for at := clause; at != nowhere && at != limit; at = x.above[at] {
		c := x.clauses[at]
		if c.Number == "" {
			continue
		}
		units = append(units, at)
		if isSection(c) || x.isGroup(c.Unit.Word) {
			break
		}
	}
	return units
}

// descend follows numbers down from a clause. An item that is run into its paragraph has no clause of its own, and
// gives that paragraph.
func (x *Index) descend(clause int, names []string, from int) int {
	for i, name := range names {
		children := x.children[child{clause, name}]
		next := x.nearest(children, from, nil)
		if next != nowhere {
			clause = next
			continue
		}
		isUndivided := x.ends[clause] == clause+1 && i == len(names)-1
		if children != nil || isUndivided || strings.Contains(x.clauses[clause].Text, "("+name+")") {
			return clause
		}
		return nowhere
	}
	return clause
}

// nearest gives the candidate that shares the innermost clause with from. It is nowhere if two tie.
// fits may be nil.
func (x *Index) nearest(candidates []int, from int, fits func(int) bool) int {
	if len(candidates) > mostCandidates {
		return nowhere
	}
	best, shared, tied := nowhere, nowhere-1, false
	for _, candidate := range candidates {
		if x.clauses[candidate].Translation != x.clauses[from].Translation || (fits != nil && !fits(candidate)) {
			continue
		}
		common := from
		for common != nowhere && !x.isIn(candidate, common) {
			common = x.clauses[common].Parent
		}
		switch {
		case common > shared, common == shared && x.claim(candidate, from) > x.claim(best, from):
			best, shared, tied = candidate, common, false
		case common == shared && x.claim(candidate, from) == x.claim(best, from):
			tied = true
		}
	}
	if tied {
		return nowhere
	}
	return best
}

// claim orders the candidates that are equally near: first those in the same titled part as from, and then those
// whose citations are certain.
func (x *Index) claim(candidate, from int) int {
	claim := 0
	if x.clauses[candidate].PartTitle == x.clauses[from].PartTitle {
		claim += 2
	}
	if x.clauses[candidate].Certain {
		claim++
	}
	return claim
}
