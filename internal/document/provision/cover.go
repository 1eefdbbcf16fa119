package provision

import (
	"slices"
	"sort"

	"regstream/internal/document/tree"
	"regstream/schemas"
)

// share is how much of a snippet is in some clauses, in code points.
type share struct {
	*schemas.Finding
	length int
}

// cover is the snippets that mark a clause, in order.
type cover []share

func (c cover) first() *schemas.Finding {
	if len(c) == 0 {
		return nil
	}
	return c[0].Finding
}

func (c cover) last() *schemas.Finding {
	if len(c) == 0 {
		return nil
	}
	return c[len(c)-1].Finding
}

func (c cover) length() (total int) {
	for _, s := range c {
		total += s.length
	}
	return total
}

func (c cover) with(s share) cover {
	if c.last() == s.Finding {
		c[len(c)-1].length += s.length
		return c
	}
	return append(c, s)
}

// coverClauses leaves out a snippet that only spills into a clause.
func (f *finder) coverClauses() []cover {
	covers := make([]cover, len(f.Clauses))
	for i := range f.Clauses {
		c := &f.Clauses[i]
		if c.Unseen || c.IsAside() {
			continue
		}
		var own cover
		for _, part := range c.Parts {
			own = f.coverPart(own, part)
		}
		if 2*own.length() < lengthOf(c.Parts) {
			own = slices.DeleteFunc(own, func(s share) bool { return 2*s.length < s.End-s.Start })
		}
		covers[i] = own
	}
	return covers
}

func (f *finder) coverPart(own cover, part schemas.Part) cover {
	page := f.pages[part.PageNumber]
	if page == nil {
		return own
	}
	snippets := page.Snippets
	i := sort.Search(len(snippets), func(i int) bool { return snippets[i].End > part.Start })
	for ; i < len(snippets) && snippets[i].Start < part.End; i++ {
		s := &snippets[i]
		own = own.with(share{s, min(s.End, part.End) - max(s.Start, part.Start)})
	}
	return own
}

// isInterruption is true of a clause that has no snippet, and that the model takes for a footnote or a header. The tree
// can't always tell on a page with no fonts.
func (f *finder) isInterruption(clause int) bool {
	if len(f.covers[clause]) > 0 || f.past[clause].HasID || f.Clauses[clause].Unseen {
		return false
	}
	if f.Clauses[clause].Amends != nil || f.Clauses[clause].Quoted {
		return false // an amendment, dense with numbers, can look like a footnote
	}
	if f.goesOnWithParent(clause) || (f.goesOnWithParent(clause+1) && f.Clauses[clause+1].Parent == clause) {
		return false // so can a section's number before its lead-in
	}
	parts, marked := f.Clauses[clause].Parts, 0
	for _, part := range parts {
		if page := f.pages[part.PageNumber]; page != nil {
			marked += markedAside(page.Roles, part.Span)
		}
	}
	return 2*marked > lengthOf(parts)
}

// goesOnWithParent is true of an item that is a part of the sentence of a numbered paragraph.
func (f *finder) goesOnWithParent(clause int) bool {
	if clause == len(f.Clauses) || f.Clauses[clause].Parent == tree.NoParent {
		return false
	}
	c := &f.Clauses[clause]
	parent := &f.Clauses[c.Parent]
	return c.Number != "" && parent.Number != "" && startsLower(c.Words()) && !parent.EndsSentence()
}

func markedAside(roles []schemas.Role, span schemas.Span) (length int) {
	for _, role := range roles {
		if role.Role == "footnote" || role.Role == "furniture" {
			length += max(min(role.End, span.End)-max(role.Start, span.Start), 0)
		}
	}
	return length
}

func lengthOf(parts []schemas.Part) (total int) {
	for _, part := range parts {
		total += part.End - part.Start
	}
	return total
}
