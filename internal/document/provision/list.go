package provision

import (
	"regexp"

	"regstream/internal/document/tree"
	"regstream/schemas"
)

// announcement is the end of a sentence that brings in a list, though it has a full stop.
var announcement = regexp.MustCompile(`\b(?:the following|as follows)\b[^.]*\.$`)

func announcesList(text string) bool {
	const lastSentence = 300 // bytes
	return announcement.MatchString(text[max(len(text)-lastSentence, 0):])
}

// isInTitledList reports whether a clause is in the list of a group's lead-in, where that has titles for its items or
// between them.
func (f *finder) isInTitledList(g *group, clause int) bool {
	head := &f.Clauses[g.head]
	if head.Role != schemas.RoleParagraph || !head.LeadsIn() || len(g.cover) == 0 {
		return false
	}
	hasTitle, hasItem := false, false
	for ; clause > g.head; clause = f.Clauses[clause].Parent {
		hasTitle = hasTitle || f.Clauses[clause].Role == schemas.RoleHeading
		hasItem = hasItem || f.Clauses[clause].Number != ""
	}
	return clause == g.head && hasTitle && hasItem
}

// listGoesOn reports whether another item of a group's list follows a paragraph.
func (f *finder) listGoesOn(g *group, clause int) bool {
	const near = 4
	for _, c := range f.Clauses[clause+1 : min(clause+1+near, len(f.Clauses))] {
		if c.Lead > 0 && !c.IsAside() {
			return c.Parent >= g.head && g.has(c.Parent)
		}
	}
	return false
}

// leadInOf gives the clause that announces the list in which a group is an item, or [tree.NoParent].
func (f *finder) leadInOf(g *group) int {
	first := &f.Clauses[g.clauses[0]]
	if first.Parent == tree.NoParent || first.Lead == 0 || f.Clauses[g.head].Term() != "" {
		return tree.NoParent
	}
	if parent := &f.Clauses[first.Parent]; parent.Role != schemas.RoleParagraph || !parent.LeadsIn() {
		return tree.NoParent
	}
	return first.Parent
}
