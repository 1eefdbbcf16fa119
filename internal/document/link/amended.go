package link

import (
	"regexp"
	"sort"
	"strings"

	"regstream/internal/document/tree/passage"
	"regstream/schemas"
)

// An amendment speaks of the instrument that it amends. In "Article 6 is replaced by: ‘A bank under Article 5 …’",
// neither article is this document's.

// NoteAmendments takes the amendments that each clause makes, and finds the clauses that speak of another instrument:
// the instructions, their lead-ins and their new words.
func (x *Index) NoteAmendments(of func(clause int) []schemas.Amendment) {
	x.amended = map[int]*schemas.Amendment{}
	var latest *schemas.Amendment
	end := 0             // of its clause's descendants
	announcer := nowhere // a clause that says that the instructions after it amend a unit
	for i, c := range x.clauses {
		amendments := of(i)
		switch {
		case amendments != nil:
			latest, end = &amendments[0], x.ends[i]
			x.amended[i] = latest
			for at := c.Parent; at != nowhere && x.amended[at] == nil && x.announces(at); at = x.clauses[at].Parent {
				x.amended[at] = latest
			}
			if announcer != nowhere {
				x.amended[announcer], announcer = latest, nowhere
			}
		case !c.Quoted && strings.Contains(c.Text, " amended as follows"):
			announcer = i
		case latest != nil && c.Quoted:
			x.amended[i] = latest
		case i >= end && c.Number != "":
			latest = nil
		}
	}
}

// announces is true of "In Article 6:" and of "Amendment of section 6".
func (x *Index) announces(clause int) bool {
	c := x.clauses[clause]
	return c.LeadsIn() || (c.Role == schemas.RoleHeading && strings.Contains(strings.ToLower(c.Text), "amendment"))
}

// An instruction names a unit of its own document as the place of the new words, or as an earlier amendment.
var (
	beforeOwnUnit = regexp.MustCompile(`(?i)\b(?:in accordance with|subject to|(?:set out|specified|provided|text) in` +
		`|(?:amended|added|inserted|redesignated|made) by) (?:the )?$`)
	afterOwnUnit = regexp.MustCompile(`^,? ?(?:(?:of|to) (?:this|these)\b|hereto\b)`)
)

// isOfAmended reports whether a link is to a unit of an instrument that its clause amends, quotes or is taken from.
func (r *resolver) isOfAmended(link *Link) bool {
	const reach, longestQuotation = 40, 2000 // code points
	c := r.clauses[r.from]
	if c.Quoted || c.Appended {
		return true
	}
	isAmendment := r.amended[r.from] != nil
	start := sort.Search(link.Start, func(offset int) bool { return r.clauseAt(offset) == r.from })
	if passage.IsInQuotation(string(r.text[max(start, link.Start-longestQuotation):link.Start])) {
		return isAmendment || passage.Amends(c.Text)
	}
	before := string(r.text[max(link.Start-reach, 0):link.Start])
	after := string(r.text[link.End:min(link.End+reach, len(r.text))])
	return isAmendment && !beforeOwnUnit.MatchString(before) && !afterOwnUnit.MatchString(after)
}
