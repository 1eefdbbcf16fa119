package tree

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/document/tree/numbering"
	"regstream/internal/document/tree/passage"
	"regstream/internal/text/marker"
)

// builder hangs the nodes on the outline of their numbers.
type builder struct {
	words   *passage.Words
	clauses []Clause
	cells   map[*[]*passage.Line][]string

	open []*node // from the outermost
	last *node   // the latest that is no note
}

// ahead is what comes after a node.
type ahead struct {
	number   *node // the next that has one, or nil
	adjacent bool  // only headings and notes come before it
}

func (b *builder) addText(text []*passage.Passage) {
	numbers := numbering.Read(text)
	quoteNewWording(text, numbers)
	nodes := nodesOf(text, numbers)
	cite(nodes, b.words)
	aheads := make([]ahead, len(nodes))
	var next ahead
	for i, n := range slices.Backward(nodes) {
		aheads[i] = next
		if n.number != nil {
			next = ahead{number: n, adjacent: true}
		} else if !n.Heading && n.Kind != passage.Note {
			next.adjacent = false
		}
	}
	b.open, b.last = nil, nil
	for i, n := range nodes {
		switch {
		case n.number != nil:
			b.closeFor(n)
		case n.Kind == passage.Contents:
			b.closeWhile(aheads[i], func(top *node) bool { return top.number == nil })
		case n.Heading && !n.Quoted:
			b.closeForHeading(n, aheads[i])
		case n.Kind != passage.Note:
			b.closeWhile(aheads[i], func(top *node) bool { return !b.holds(top, n, aheads[i]) })
		}
		b.add(n)
	}
}

func (b *builder) add(n *node) {
	const deepest = 24
	parent := NoParent
	if top := b.top(); top != nil {
		parent = top.clause
	}
	n.clause = len(b.clauses)
	b.clauses = append(b.clauses, b.clauseOf(n, parent))
	for _, note := range n.Notes {
		b.clauses = append(b.clauses, b.clauseOf(&node{Passage: note}, n.clause))
	}
	if n.Kind == passage.Note {
		return
	}
	b.last = n
	isTitle := n.Heading && strings.EqualFold(b.clauses[n.clause].Text, n.First().Page.Title)
	if n.number != nil || (n.Kind == passage.Body && !isTitle && !n.Quoted && len(b.open) < deepest) {
		b.open = append(b.open, n)
	}
}

func (b *builder) top() *node {
	if len(b.open) == 0 {
		return nil
	}
	return b.open[len(b.open)-1]
}

// closeWhile closes open nodes from the innermost, but none that the next number is in.
func (b *builder) closeWhile(next ahead, closes func(top *node) bool) {
	for top := b.top(); top != nil && (next.number == nil || top != next.number.above) && closes(top); top = b.top() {
		b.open = b.open[:len(b.open)-1]
	}
}

// closeFor leaves open the numbered node that a number is in, and the headings and the lead-in in that.
func (b *builder) closeFor(n *node) {
	inside := slices.Index(b.open, n.above) + 1
	keep := inside
	for keep < len(b.open) && b.open[keep].number == nil && b.keepsNumber(keep, n) {
		keep++
	}
	b.open = b.open[:keep]
}

// keepsNumber reports whether an open node with no number holds a numbered one.
func (b *builder) keepsNumber(at int, n *node) bool {
	holder := b.open[at]
	if !holder.Heading {
		holdsSeries := n.previous != nil && slices.Contains(b.open[at:], n.previous)
		leadsIn := holder == b.last && n.previous == nil && n.number.Rank >= numbering.Paragraph
		return holdsSeries || (leadsIn && !passage.EndsSentence(holder.Last().Text))
	}
	if outer, inner := holder.First().Level(), n.First().Level(); outer > 0 && inner > 0 {
		return outer < inner
	}
	if n.number.Rank <= numbering.Division {
		return false
	}
	isLesser := !n.Heading || prominence(n) < prominence(holder)
	return holder == b.last || isLesser || slices.Contains(b.open[at:], n.previous)
}

// closeForHeading makes room for a heading that has no number.
func (b *builder) closeForHeading(n *node, next ahead) {
	b.closeWhile(next, func(top *node) bool {
		outer, inner := top.First().Level(), n.First().Level()
		switch {
		case outer > 0 && inner > 0:
			return outer >= inner
		case top == b.last && top.Heading:
			return top.number == nil && prominence(top) < prominence(n)
		case top.number == nil:
			return !top.Heading || prominence(top) <= prominence(n) || b.closesParent(top, next)
		case next.adjacent:
			return next.number.number.Rank > numbering.Division || top.number.Rank > numbering.Section
		}
		return !top.Heading && (top.next == nil || top.number.Rank < numbering.Item)
	})
}

// closesParent reports whether a heading, which next follows, ends the numbered node that another heading is in.
func (b *builder) closesParent(heading *node, next ahead) bool {
	if !next.adjacent {
		return false
	}
	for _, n := range slices.Backward(b.open[:slices.Index(b.open, heading)]) {
		if n.number != nil {
			return n != next.number.above
		}
	}
	return false
}

// prominence orders the headings of a printed page.
func prominence(heading *node) float64 {
	line := heading.First()
	weight := float64(int(line.Em() + 0.5))
	if line.Block.Bold {
		weight += 0.4
	}
	if !strings.ContainsFunc(line.Text, unicode.IsLower) {
		weight += 0.3
	}
	if line.Block.Italic {
		weight -= 0.1
	}
	return weight
}

func isBullet(n *node) bool { return n.Mark != nil && n.Mark.Form == marker.Bullet }

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

// holds reports whether a paragraph or a row that has no number is in an open node.
func (b *builder) holds(top, n *node, next ahead) bool {
	outer, inner := top.First(), n.First()
	indent := 0.0
	if outer.SharesColumn(inner) && !top.Inline {
		indent = (inner.Box[0] - outer.Box[0]) / inner.Em()
	}
	announces := passage.LeadsIn(top.Last().Text)
	switch {
	case top.number != nil && outer.Block.Depth > 0 && inner.Block.Depth > 0:
		return outer.Block.Depth <= inner.Block.Depth
	case n.Kind == passage.Row && top.Kind != passage.Row && outer.Block.Cell != nil && tableOf(n) == tableOf(top):
		return false // it is a paragraph in an earlier row
	case top.Kind == passage.Row:
		// A row with no first cell is under a merged one.
		return n.Kind == passage.Row && len(n.Cells[0]) == 0 && tableOf(n) == tableOf(top)
	case top.Heading && (top.number == nil || top.number.Rank < numbering.Item || top == b.last):
		return true
	case isBullet(top):
		return isBullet(n) && (indent > 0.8 || (top.Mark.Text != n.Mark.Text && !b.hasBullet(n.Mark.Text)))
	case top.number == nil:
		closesList := top != b.last && startsLower(inner.Text) && passage.Term(n.Opening()) == ""
		return announces && (isBullet(n) || n.Quoted || n.Kind == passage.Row || closesList)
	case b.endsDefinition(top, n, next):
		return false
	case top.number.Rank < numbering.Item || n.Quoted:
		return true
	case top == b.last && (announces || top.Opening() == ""):
		return true
	case next.number != nil && next.number.previous == top:
		return true
	case isBullet(n):
		return announces || indent > 0.8
	case indent < -0.8 && top.number.Reading.Style != "1":
		return false
	}
	// What follows an item that is only a part of a sentence belongs to that sentence's paragraph.
	isSentence := !startsLower(top.Opening()) && (top.number.Reading.Style == "1" || top.above == nil ||
		!passage.LeadsIn(top.above.Last().Text))
	return isSentence || (indent > 0.8 && passage.Term(n.Opening()) == "")
}

// endsDefinition reports whether a paragraph is the definition after the one that an open item is in.
func (b *builder) endsDefinition(item, n *node, next ahead) bool {
	if (next.number != nil && next.number.previous == item) || n.Quoted {
		return false
	}
	isDefinition := func(n *node) bool { return n.number == nil && passage.Term(n.Opening()) != "" }
	return isDefinition(n) && slices.ContainsFunc(b.open, isDefinition)
}

func (b *builder) hasBullet(sign string) bool {
	for _, n := range slices.Backward(b.open) {
		if !isBullet(n) {
			return false
		} else if n.Mark.Text == sign {
			return true
		}
	}
	return false
}

func tableOf(row *node) int {
	if cell := row.First().Block.Cell; cell != nil {
		return cell.Table
	}
	return 0
}
