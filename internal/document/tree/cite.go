package tree

import (
	"regexp"
	"strings"

	"regstream/internal/document/tree/numbering"
	"regstream/internal/document/tree/passage"
	"regstream/internal/text/marker"
)

// series is what is known of the numbers that follow one another.
type series struct {
	// running says that it goes on under later headings, so that its numbers need none of theirs.
	running bool
	// strays says that it seems to, though its like start again under each heading.
	strays bool
	// repeated says that another part of the document has the same numbers, so that each needs its part's name.
	repeated bool
	recitals bool
	comments bool // it starts in guidance
	length   int

	first, last int // the places of its ends among all nodes
}

// reach counts the nodes that a series runs through.
func (s *series) reach() int { return s.last - s.first + 1 }

// outruns reports whether a series runs far longer than another.
func (s *series) outruns(other *series) bool {
	const farLonger = 4 // times
	return s.reach() > farLonger*other.reach()
}

// citer writes the citations of one text.
type citer struct {
	series    map[*node]*series
	divisions map[*node]bool
	outlined  map[*node]bool // the nodes whose children spell out their number, as 6.2 does that of 6
}

// whereas announces the recitals of a preamble.
var whereas = regexp.MustCompile(
	`^(?i)(?:whereas|considérant|in erwägung|considerando|(?:a także )?mając na uwadze).{0,30}$`)

// cite gives each numbered node its citation, and says whether that is certain.
func cite(nodes []*node, words *passage.Words) {
	c := citer{series: map[*node]*series{}, divisions: map[*node]bool{}, outlined: map[*node]bool{}}
	var numbered []*node
	for i, n := range nodes {
		n.place = i
		if n.number == nil {
			continue
		}
		numbered = append(numbered, n)
		c.series[n] = c.series[n.previous]
		if n.previous == nil {
			c.series[n] = &series{
				recitals: i > 0 && n.above == nil && whereas.MatchString(nodes[i-1].Last().Text),
				first:    i,
				comments: n.above != nil && n.above.number.Rank == numbering.Commentary,
			}
		}
		c.series[n].length++
		c.series[n].last = i
		c.noteDivisions(n)
	}
	c.liftInserted(numbered)
	for _, n := range numbered {
		if n.above != nil && n.number.Rank == numbering.Dotted && spellsOutParent(n) {
			c.outlined[n.above] = true
		}
	}
	c.findRunning(numbered)
	c.findTitledParts(nodes, words)
	c.findRepeated(numbered)
	c.findLocal(numbered)
	for _, n := range numbered {
		n.citation = c.citationOf(n)
	}
	c.judge(nodes)
}

// noteDivisions finds the numbers that only group provisions: "Part II", "B. Reports", and a section that has articles.
func (c *citer) noteDivisions(n *node) {
	switch n.number.Rank {
	case numbering.Item:
		// A heading may be too long to look like the one before it.
		c.divisions[n] = c.divisions[n.previous] && n.above == n.previous.above
	case numbering.Division:
		c.divisions[n] = true
		if n.above != nil && n.above.Mark.Unit.Word == "section" && n.Mark.Unit.IsUnderSection() {
			c.divisions[n.above] = true
		}
	case numbering.Heading:
		isInSection := n.above != nil && n.above.number.Rank != numbering.Annex && !c.divisions[n.above]
		c.divisions[n] = isLettered(n) && !isInSection
	case numbering.Section:
		if n.above != nil && n.above.Mark.Unit.Word == "section" && n.Mark.Unit.Word != "section" {
			c.divisions[n.above] = true
		}
	}
}

// liftInserted puts section 12.1 beside section 12, where sections have numbers such as "12" and few have such a child.
func (c *citer) liftInserted(numbered []*node) {
	isInserted := func(n *node) bool {
		if n.number.Rank != numbering.Dotted || n.above == nil || n.above.number.Rank != numbering.Paragraph {
			return false
		}
		stem := n.Mark.Name[:strings.LastIndex(n.Mark.Name, ".")+1]
		return n.above.Mark.Form == marker.Bare && stem == n.above.Mark.Name+"."
	}
	parents := map[*series]int{}
	for _, n := range numbered {
		if isInserted(n) && n.previous == nil {
			parents[c.series[n.above]]++
		}
	}
	for _, n := range numbered {
		switch {
		case isInserted(n) && 2*parents[c.series[n.above]] < c.series[n.above].length:
			n.above = n.above.above
		case goesOnAfterInserted(n):
			n.above = n.above.above // 13 is not in 12.1
		}
	}
}

// goesOnAfterInserted is true of a section such as "13" whose series was taken up under the sentence "12.1".
func goesOnAfterInserted(n *node) bool {
	if n.above == nil || n.above.number.Rank != numbering.Dotted || n.above.Heading || n.previous == nil {
		return false
	}
	isSection := n.number.Rank == numbering.Paragraph && n.Mark.Form == marker.Bare && n.Kind != passage.Row
	return isSection && n.number.Reading.Counts[0].Value > n.above.number.Reading.Counts[0].Value
}

// findRunning finds the series that go on under later headings. Where the sections around one each start again from 1,
// it has only run into a stray number.
func (c *citer) findRunning(numbered []*node) {
	type place struct {
		sections *series
		style    string
		form     marker.Form
	}
	starts, crossings, places := map[place]int{}, map[*series]int{}, map[*series]place{}
	for _, n := range numbered {
		s := c.series[n]
		switch {
		case n.previous == nil && n.above != nil && (n.above.number.Rank == numbering.Section || isLettered(n)):
			places[s] = place{c.series[n.above], n.number.Reading.Style, n.Mark.Form}
			isPlain := n.number.Rank > numbering.Section && n.number.Rank != numbering.Dotted
			if isPlain && n.number.Fit == numbering.Starts {
				starts[places[s]]++
			}
		case n.previous != nil && n.above != n.previous.above && n.number.Fit != numbering.Breaks:
			crossings[s]++
		}
	}
	for s, count := range crossings {
		others := starts[places[s]] - 1
		s.running = count > others || (count == others && strings.HasSuffix(places[s].style, "1"))
		s.strays = !s.running
	}
}

// isLettered is true of a number that is counted in letters or in Roman numerals.
func isLettered(n *node) bool { return !strings.HasSuffix(n.number.Reading.Style, "1") }

// findRepeated finds the series that start with the same number in different parts.
func (c *citer) findRepeated(numbered []*node) {
	type key struct {
		annex      *node
		part       *part
		word, name string
		row        bool
	}
	first := map[key]*node{}
	for _, n := range numbered {
		isOutermost := n.above == nil || n.above.number.Rank == numbering.Annex || c.divisions[n.above]
		isExplicit := n.number.Rank == numbering.Section || n.number.Rank == numbering.Dotted
		if (!isOutermost && !isExplicit) || n.previous != nil || (n.next == nil && n.number.Rank != numbering.Section) {
			continue
		}
		k := key{annexOf(n), n.part, n.Mark.Unit.Word, n.Mark.Name, n.Kind == passage.Row}
		other := first[k]
		if other == nil {
			first[k] = n
		} else if c.series[other] != c.series[n] && nameOf(c.groupOf(other)) != nameOf(c.groupOf(n)) {
			c.series[n].repeated, c.series[other].repeated = true, true
		}
	}
}

// findLocal finds the other series that need their part's name: those in a part whose neighbours each start again, and
// plain numbers in one part of a text whose provisions have a unit word.
func (c *citer) findLocal(numbered []*node) {
	restarting, named := map[*series]bool{}, map[*node]bool{} // by the series of the parts; by annex
	var firsts []*node
	for _, n := range numbered {
		s := c.series[n]
		switch {
		case n.previous != nil || c.divisions[n]:
		case n.number.Rank == numbering.Section && n.above != nil && n.above.Mark.Unit.Word == "article":
			s.repeated = s.repeated || n.Mark.Name == "1" // as § 1 of an article is
		case n.number.Rank == numbering.Section:
			named[annexOf(n)] = named[annexOf(n)] || (s.length > 2 && n.Mark.Name != "" && isFollowed(n))
		case c.divisions[n.above] && n.number.Rank != numbering.Dotted && !s.running:
			firsts = append(firsts, n)
			restarting[c.series[n.above]] = restarting[c.series[n.above]] || s.repeated
		}
	}
	for _, n := range firsts {
		isAmongNamed := named[annexOf(n)] && n.above.Mark.Unit.Class != 0
		if n.number.Fit != numbering.Breaks && (restarting[c.series[n.above]] || isAmongNamed) {
			c.series[n].repeated = true
		}
	}
}

func nameOf(n *node) string {
	if n == nil {
		return ""
	}
	return n.Mark.Unit.Word + n.Mark.Name
}

// annexOf gives the innermost annex that a node is in, or nil.
func annexOf(n *node) *node {
	annex := n.above
	for annex != nil && annex.number.Rank != numbering.Annex {
		annex = annex.above
	}
	return annex
}

// groupOf gives the innermost annex, division or named section that a node is in, or nil.
func (c *citer) groupOf(n *node) *node {
	group := n.above
	for group != nil && group.number.Rank > numbering.Section && !c.divisions[group] {
		group = group.above
	}
	return group
}

// isDocumentName is true of a lone "Regulation 131" or "Guideline E-23" at the top.
func (c *citer) isDocumentName(n *node) bool {
	word := n.Mark.Unit.Word
	return (word == "regulation" || word == "guideline" || word == "recommendation") &&
		n.above == nil && c.series[n].length == 1
}

// qualifier gives the node whose citation a node's starts with, or nil.
func (c *citer) qualifier(n *node) *node {
	s, rank := c.series[n], n.number.Rank
	switch {
	case n.above == nil || rank == numbering.Annex || rank == numbering.Commentary:
		return n.above
	case c.isDocumentName(n.above):
		return nil
	case s.comments && n.above.number.Rank == numbering.Commentary && rank != numbering.Dotted:
		return n.above
	case s.running && rank != numbering.Dotted && (rank != numbering.Item || c.divisions[n.above]):
		return annexOf(n)
	case c.divisions[n]:
		return n.above
	case rank == numbering.Dotted && spellsOutParent(n):
		return c.qualifier(n.above)
	case rank == numbering.Section || rank == numbering.Dotted || c.divisions[n.above] || c.isAdrift(n):
		if (s.repeated && !s.running) || rank == numbering.Item {
			return c.groupOf(n)
		}
		return annexOf(n)
	}
	return n.above
}

// isAdrift is true of a chapter such as 3, with its 3.1, that the outline has in a mere paragraph.
func (c *citer) isAdrift(n *node) bool {
	return c.outlined[n] && n.number.Rank != numbering.Item && n.above.number.Rank > numbering.Section
}

// spellsOutParent is true of 6.2 in 6.
func spellsOutParent(n *node) bool {
	rest, ok := strings.CutPrefix(n.Mark.Name, n.above.Mark.Name)
	return ok && n.above.number.Rank >= numbering.Heading && strings.IndexAny(rest, ".-") == 0
}

// statusOf gives the letter that tells a rule from guidance. One that no neighbour has is the text's first word.
func statusOf(n *node) string {
	hasStatus := func(other *node) bool { return other != nil && other.Mark.Status != "" }
	hasCode := !strings.HasPrefix(n.Mark.Text, n.Mark.Name)
	if hasCode || hasStatus(n.previous) || hasStatus(n.next) {
		return n.Mark.Status
	}
	return ""
}

func (c *citer) citationOf(n *node) string {
	outer := c.qualifier(n)
	own := n.Mark.Name + statusOf(n)
	isInProvision := outer != nil && outer.number.Rank != numbering.Annex && !c.divisions[outer]
	switch {
	case c.series[n].recitals:
		return "Recital " + own
	case n.Mark.Cited != "":
		own = n.Mark.Cited
	case outer != nil && outer.number.Rank == numbering.Commentary:
		return outer.citation + " " + own
	case outer != nil && outer.Mark.Unit.Word == passage.CommentWord:
		return outer.citation + "-" + own
	case isInProvision && own[0] == '.':
		return outer.citation + own
	case isInProvision && n.number.Rank != numbering.Dotted:
		return outer.citation + "(" + own + ")"
	case n.Mark.Form == marker.Brackets || (n.number.Rank == numbering.Item && !c.divisions[n]):
		own = "(" + own + ")"
	}
	if n.part != nil && n.part.title != "" && (outer == nil || outer.part != n.part) {
		own = n.part.title + ", " + own
	}
	if outer == nil {
		return own
	}
	return outer.citation + ", " + own
}
