package provision

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/document"
	"regstream/schemas"
)

// A provision is not joined past this many bytes, so that its events fit in a record.
const longestProvision = 100 << 10

// group is clauses that make one statement, whether or not that is a rule.
type group struct {
	clauses []int
	head    int // the first that is more than a run-in number or title
	bytes   int
	cover   cover
	past    *schemas.Provision // whose id it inherits
}

func (g *group) last() int { return g.clauses[len(g.clauses)-1] }

func (g *group) has(clause int) bool {
	_, found := slices.BinarySearch(g.clauses, clause)
	return found
}

// groups shares out the running text, without most headings.
func (f *finder) groups() (all []*group) {
	var open *group
	for clause := range f.Clauses {
		c := &f.Clauses[clause]
		if c.IsAside() || f.isInterruption(clause) {
			continue
		}
		if open == nil || !f.joins(open, clause) {
			isMereHeading := c.Role == schemas.RoleHeading && !f.opensLine(clause) && f.Clauses[clause].Amends == nil
			if isMereHeading && !f.past[clause].HasID {
				continue
			}
			open = &group{head: clause}
			all = append(all, open)
		}
		f.add(open, clause)
	}
	return all
}

func (f *finder) add(g *group, clause int) {
	if len(g.clauses) > 0 && g.head == g.last() && isRunIn(f.Version, g.head, clause) {
		g.head = clause
	}
	g.clauses = append(g.clauses, clause)
	g.bytes += len(f.Clauses[clause].Text)
	for _, s := range f.covers[clause] {
		g.cover = g.cover.with(s)
	}
	if f.past[clause].HasID {
		g.past = f.past[clause].Provision
	}
}

// opensLine reports whether another clause starts on a clause's line.
func (f *finder) opensLine(clause int) bool {
	for next := clause + 1; next < len(f.Clauses); next++ {
		if !f.Clauses[next].IsAside() {
			return f.Clauses[next].Inline
		}
	}
	return false
}

// joint is what is known of the place between a group and the next clause.
type joint struct {
	before, next *document.Clause

	oneSnippet bool // runs through it
	turns      bool // the page does
	// The model's word that the snippet before it is cut short, and that the one after it is the rest of one.
	continues, continued bool
	unfinished           bool // the sentence before it
}

func (f *finder) jointOf(g *group, clause int) joint {
	j := joint{before: &f.Clauses[g.last()], next: &f.Clauses[clause]}
	before, next := f.covers[g.last()].last(), f.covers[clause].first()
	j.oneSnippet = next != nil && next == g.cover.last()
	j.continues = !j.oneSnippet && before != nil && before.Continues
	j.continued = !j.oneSnippet && next != nil && next.Continued
	j.unfinished = !j.before.EndsSentence()
	if len(j.before.Parts) > 0 && len(j.next.Parts) > 0 {
		j.turns = j.before.Parts[len(j.before.Parts)-1].PageNumber != j.next.Parts[0].PageNumber
	}
	return j
}

// isBridged reports whether the model takes both sides for one provision.
func (j joint) isBridged() bool {
	return j.oneSnippet || (j.continued && (j.continues || j.turns)) || (j.continues && j.unfinished)
}

// joins reports whether a clause goes on with a group.
func (f *finder) joins(g *group, clause int) bool {
	j, past := f.jointOf(g, clause), f.past[clause]
	c := j.next
	switch {
	case past.HasID && g.past != nil, g.bytes+len(c.Text) > longestProvision, c.Translation != j.before.Translation:
		return false
	case c.Inline && c.Parent == g.last():
		return true
	case past.Provision != nil && past.Provision == g.past && f.keepsBoundaries(g, clause):
		return true
	case f.points[clause]:
		return false
	case f.isInTitledList(g, clause):
		return true
	case c.Role == schemas.RoleHeading:
		return j.oneSnippet && f.isInside(clause, g.head)
	case c.Quoted:
		return j.isBridged() || j.before.Quoted || j.before.LeadsIn()
	case c.Term() != "" && f.startsDefinition(g, j):
		return false
	case c.Role == schemas.RoleRow:
		return j.isBridged() && (c.Number == "" || j.before.Role != schemas.RoleRow || g.has(c.Parent))
	case c.Lead > 0:
		return f.joinsItem(g, j)
	}
	return f.joinsParagraph(g, clause, j)
}

// keepsBoundaries reports whether a clause stays in the provision that it was in. Only a new model may part them.
func (f *finder) keepsBoundaries(g *group, clause int) bool {
	return len(f.covers[clause]) == 0 || g.past.Model == f.pageOf(clause).Model
}

// startsDefinition takes a clause that has the form of one. It may be an item of another, or the only one of a lead-in.
func (f *finder) startsDefinition(g *group, j joint) bool {
	head := &f.Clauses[g.head]
	if head.Term() != "" {
		return j.next.Lead == 0 || !g.has(j.next.Parent)
	}
	return !j.oneSnippet || (j.before == head && head.LeadsIn() && j.next.Lead == 0)
}

// joinsItem is joins for a clause with a number or a bullet. A lead-in keeps its whole list.
func (f *finder) joinsItem(g *group, j joint) bool {
	c := j.next
	if !g.has(c.Parent) || c.Parent < g.head {
		return f.joinsOuterItem(g, j)
	}
	parent := &f.Clauses[c.Parent]
	switch {
	case j.isBridged():
		return true
	case startsLower(c.Words()):
		return j.unfinished || !parent.EndsSentence()
	case c.Parent != g.head:
		return true // an item has its own list
	case parent.Role != schemas.RoleHeading && len(g.cover) > 0 && announcesList(parent.Text):
		return true
	case parent.Role == schemas.RoleHeading || parent.EndsSentence():
		return j.unfinished && j.before != parent
	case parent.LeadsIn():
		return len(g.cover) > 0 || !hasModal(c.Text)
	}
	return len(g.cover) > 0 && !hasModal(c.Text)
}

// joinsOuterItem is joinsItem for one that is not under the group's head. It is the head's sibling, unless the tree has
// missed a lead-in or a list.
func (f *finder) joinsOuterItem(g *group, j joint) bool {
	c, head := j.next, &f.Clauses[g.head]
	hasList := j.before != head && j.before.Parent == c.Parent && j.before.Lead > 0
	isFragment := startsLower(c.Words())
	switch {
	case c.Number != "" && head.Number != "":
		return j.unfinished && (j.isBridged() || j.turns) && (isFragment || j.before.LeadsIn() || hasList)
	case j.isBridged():
		return j.unfinished || c.Number == "" || hasList
	}
	return len(g.cover) > 0 && (j.before.LeadsIn() || (hasList && head.Lead == 0))
}

// What qualifies a provision is part of it.
var proviso = regexp.MustCompile(`^(?:Provided,? (?:that|further|also|however)|Explanation\b|For greater certainty\b)`)

// joinsParagraph is joins for a clause with no number.
func (f *finder) joinsParagraph(g *group, clause int, j joint) bool {
	isHeaded := f.isHeaded(g, clause)
	switch {
	case j.oneSnippet, j.turns && startsLower(j.next.Text):
		return true
	case j.next.Parent > g.head && g.has(j.next.Parent) && f.listGoesOn(g, clause):
		return true
	case isHeaded:
		return j.turns && j.continued && (j.continues || j.unfinished)
	case j.turns && len(g.cover) > 0 && g.has(j.next.Parent) && f.Clauses[g.head].Number != "":
		return true // the model can't see that it is in a numbered paragraph
	case j.isBridged():
		return j.continues || j.unfinished || len(g.cover) > 0
	case startsLower(j.next.Text):
		return j.unfinished
	}
	return len(g.cover) > 0 && proviso.MatchString(j.next.Text)
}

// isHeaded reports whether a heading stands between a group and a clause.
func (f *finder) isHeaded(g *group, clause int) bool {
	isHeading := func(c document.Clause) bool { return c.Role == schemas.RoleHeading }
	return slices.ContainsFunc(f.Clauses[g.last()+1:clause], isHeading)
}

func (f *finder) isInside(clause, outer int) bool {
	for clause > outer {
		clause = f.Clauses[clause].Parent
	}
	return clause == outer
}

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

// hasModal looks at a text's opening.
func hasModal(text string) bool {
	const opening = 200
	isNoLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	for word := range strings.FieldsFuncSeq(text[:min(len(text), opening)], isNoLetter) {
		if word == "shall" || word == "must" || word == "should" || word == "may" {
			return true
		}
	}
	return false
}
