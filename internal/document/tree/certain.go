package tree

import (
	"strings"

	"regstream/internal/document/tree/numbering"
	"regstream/internal/document/tree/passage"
	"regstream/internal/text/marker"
)

// judge finds the citations whose numbers add up.
func (c *citer) judge(nodes []*node) {
	owners := c.ownersOf(nodes)
	markExplainedGaps(nodes)
	doubted := map[*node]bool{}
	var before surroundings
	for _, n := range nodes {
		if n.number != nil {
			doubted[n] = c.isDoubtful(n, doubted[n.previous]) || c.startsOddly(n, before) || c.isOutOfPlace(n, before)
			n.certain = !doubted[n] && c.isUnique(n, owners) && c.hasCertainQualifier(n)
		}
		before.pass(n)
	}
	markHiddenNumbers(nodes)
}

// ownersOf gives, of the nodes that share a citation, the one that has it by right. That is the first, unless a later
// one is in a series that runs far longer: numbers that start again mostly do so under a name that was missed.
func (c *citer) ownersOf(nodes []*node) map[string]*node {
	owners := map[string]*node{}
	for _, n := range nodes {
		if n.number == nil {
			continue
		}
		if owner := owners[n.citation]; owner == nil || c.series[n].outruns(c.series[owner]) {
			owners[n.citation] = n
		}
	}
	return owners
}

// standsAlone reports whether a node's citation has no other provision's number in it.
func (c *citer) standsAlone(n *node) bool {
	outer := c.qualifier(n)
	return outer == nil || outer.number.Rank == numbering.Annex || n.number.Rank <= numbering.Section
}

func (c *citer) isUnique(n *node, owners map[string]*node) bool {
	isStatedItem := n.Evidence == passage.Stated && !c.standsAlone(n) && n.number.Rank > numbering.Paragraph
	isMoreGuidance := n.number.Rank == numbering.Commentary && n.Mark.Name == ""
	return owners[n.citation] == n || isStatedItem || isMoreGuidance
}

func (c *citer) hasCertainQualifier(n *node) bool {
	outer := c.qualifier(n)
	if outer == nil {
		return true
	}
	// Missing pages may have the start of another parent.
	isCutOff := outer.First().Missing != n.First().Missing && outer.number.Rank != numbering.Annex
	isAstray := n.number.Rank == numbering.Dotted && outer.number.Rank == numbering.Dotted // as "1.1, 2.1" is
	return outer.certain && !isCutOff && !isAstray
}

// isDoubtful reports whether a number doesn't fit those around it.
func (c *citer) isDoubtful(n *node, afterDoubt bool) bool {
	isStray := n.previous != nil && n.above != n.previous.above && c.series[n].strays
	if isStray || c.isSunk(n) || n.number.Contested || (n.part != nil && n.part.title == "") {
		return true
	} else if n.Evidence == passage.Stated {
		return false
	}
	standsAlone, isConfirmed := c.standsAlone(n), isFollowed(n)
	isExplicit := n.number.Rank <= numbering.Section || n.number.Rank == numbering.Dotted
	switch n.number.Fit {
	case numbering.Follows:
		return afterDoubt && !standsAlone && !isExplicit
	case numbering.Starts:
		return false
	case numbering.Restarts:
		// The number of the parent that it really starts may have been missed.
		return n.above != nil && n.above.next != nil && n.above.next.number.Fit == numbering.Skips
	case numbering.Skips:
		return !isExplicit && !n.afterOmission && (!standsAlone || !isConfirmed)
	}
	if n.number.Rank <= numbering.Section && n.previous == nil {
		return false // an extract starts anywhere
	}
	return !isConfirmed || (!standsAlone && !isExplicit)
}

// isSunk is true of a number that is cited under a provision, where the one before it in its series is under none.
func (c *citer) isSunk(n *node) bool {
	isInProvision := func(n *node) bool {
		outer := c.qualifier(n)
		return outer != nil && outer.number.Rank > numbering.Section && !c.divisions[outer]
	}
	return n.previous != nil && n.Evidence != passage.Stated && isInProvision(n) && !isInProvision(n.previous)
}

func isFollowed(n *node) bool { return n.next != nil && n.next.number.Fit == numbering.Follows }

// surroundings is what comes before a node.
type surroundings struct {
	last     *node // the latest that is no note
	numbered *node // the latest that has a number
	section  *node // the latest such as "Article 5"
	heading  bool  // one with no number has come since then
	unread   bool  // that may name a unit whose word we don't know
	refused  bool  // a title whose number fitted nowhere has come since then
}

func (s *surroundings) pass(n *node) {
	if n.Kind != passage.Note {
		s.last = n
	}
	if n.number != nil && n.number.Rank == numbering.Section {
		s.section = n
	}
	if n.number != nil {
		s.numbered, s.heading, s.unread, s.refused = n, false, false, false
		return
	}
	s.refused = s.refused || (n.isRefused() && !n.echoes(s.numbered) && n.IsNumberedTitle())
	if n.Heading {
		s.heading = true
		s.unread = s.unread || n.MayNameUnit()
	}
}

// startsOddly reports whether the first of a series may be no number, or may not be in the parent that it was given.
func (c *citer) startsOddly(n *node, before surroundings) bool {
	if n.previous != nil || n.Evidence == passage.Stated {
		return false
	}
	rank := n.number.Rank
	isAlone := n.next == nil && !c.outlined[n]
	isInMidst := before.numbered != nil && before.numbered.First().Missing == n.First().Missing
	switch {
	case rank == numbering.Commentary:
		return n.above != nil && isAfterGap(n.above.next) // it may be on the number that was missed
	case rank == numbering.Annex && n.Mark.Name == "" && n.above != nil:
		return true // it may as well be the whole document's
	case rank == numbering.Annex && isAlone && before.last != nil && (!n.Heading || n.number.Fit == numbering.Breaks):
		return true // it may be a reference, or an entry of the contents
	case rank <= numbering.Section:
		// A reference can look like a heading.
		isLate := n.number.Fit == numbering.Breaks && isInMidst && n.above != before.numbered
		return isAlone && (isLate || n.Evidence <= passage.Possible)
	case rank == numbering.Dotted:
		isSpeltOut := n.above != nil && spellsOutParent(n)
		return isAlone && n.Kind != passage.Row && isInMidst && !isSpeltOut &&
			!strings.HasPrefix(n.Mark.Name, outermostName(before.numbered))
	case isAlone && n.Evidence <= passage.Possible && !n.Inline:
		return true
	case n.above == nil || c.qualifier(n) != n.above || c.divisions[n.above] || n.above.number.Rank <= numbering.Section:
		return false
	case n.Kind == passage.Row && n.above.Kind != passage.Row:
		return n.Mark.Form <= marker.Stop && rank == numbering.Paragraph // a table's rows are no subsections
	}
	isAnnounced := n.Inline || passage.LeadsIn(before.last.Last().Text)
	if !isAnnounced && isHigherStyle(n, n.above) {
		return true
	}
	isLikeParent := n.Mark.Form == n.above.Mark.Form && n.number.Reading.Style == n.above.number.Reading.Style &&
		n.above.number.Rank != numbering.Dotted
	isFigures := rank <= numbering.Paragraph && n.Mark.Name[0] != '.'
	return isFigures && !isAnnounced && !n.above.Heading && n.above.number.Rank != numbering.Commentary &&
		(before.heading || isLikeParent)
}

// isHigherStyle is true of "I." or "A." under a sentence with a number such as "(vi)". They mostly stand above it.
func isHigherStyle(n, parent *node) bool {
	own, outer := n.number.Reading.Style, parent.number.Reading.Style
	isCapital := n.Mark.Form == marker.Stop && (own == "I" || own == "A")
	return isCapital && (outer == "i" || outer == "a") && passage.EndsSentence(parent.Last().Text)
}

// isOutOfPlace reports whether a list lacks the number that it is under, or may be under one that was missed.
func (c *citer) isOutOfPlace(n *node, before surroundings) bool {
	isListed := n.number.Rank == numbering.Item || n.number.Rank == numbering.Paragraph
	if !isListed || n.Evidence == passage.Stated || c.series[n].running || c.series[n].recitals {
		return false
	}
	outer := c.qualifier(n)
	if outer == nil {
		isBetweenSections := before.section != nil && before.section.next != nil && !c.divisions[before.section] &&
			n.above != before.section
		return isBetweenSections || (isLettered(n) && before.numbered != nil && n.previous == nil)
	}
	if n.previous != nil {
		return false
	}
	if before.refused {
		return true // it is under that title's number
	}
	if (before.heading && endsText(outer)) || (before.unread && isLast(outer)) {
		return true // the heading may be that of an annex or of an explanatory note
	}
	isNoteToTable := outer.Kind == passage.Row && n.Kind != passage.Row && n.First().Block.Cell == nil &&
		!passage.LeadsIn(before.last.Last().Text)
	return isNoteToTable || (isAfterGap(outer.next) && before.last.number == nil)
}

// endsText is true of a paragraph that announces nothing, and is the text's last.
func endsText(n *node) bool {
	return !n.Heading && !passage.LeadsIn(n.Last().Text) && isLast(n)
}

// isLast reports whether no number goes on after a node, or after any that it is in.
func isLast(n *node) bool {
	for n != nil && n.next == nil {
		n = n.above
	}
	return n == nil
}

// outermostName gives the number of the section or the paragraph that a node is or is in, without any later parts.
func outermostName(n *node) string {
	for n.above != nil && n.above.number.Rank > numbering.Section {
		n = n.above
	}
	if end := strings.IndexAny(n.Mark.Name, ".-"); end > 0 {
		return n.Mark.Name[:end]
	}
	return n.Mark.Name
}
