package tree

import (
	"regexp"
	"slices"
	"strings"

	"regstream/internal/document/tree/numbering"
	"regstream/internal/document/tree/passage"
	"regstream/internal/text/marker"
)

// part is a stretch of a text whose numbers start again under a heading that has none, such as "Transitional
// Provisions". Its citations have that title in them.
type part struct {
	title       string // "" if it seems to have none. Its citations are then not certain
	first, last int    // the places of the ends of the series that starts again
}

// findTitledParts gives each numbered node the part that it is in.
func (c *citer) findTitledParts(nodes []*node, words *passage.Words) {
	type list struct {
		above       *node
		word, style string
		form        marker.Form
		rank        numbering.Rank
	}
	longestOf := map[list]run{} // so far
	var open *part
	afterNumber := 0
	for i, n := range nodes {
		if n.number == nil {
			continue
		}
		if open != nil && open.endsAt(n) {
			open = nil
		}
		if c.isOutermost(n) {
			kind := list{n.above, n.Mark.Unit.Word, n.number.Reading.Style, n.Mark.Form, n.number.Rank}
			longest, hasEarlier := longestOf[kind]
			own := run{series: c.series[n]}
			if n.previous == nil {
				own.heading = headingBefore(n, nodes[afterNumber:i])
			}
			// What follows a covering letter's few paragraphs is the text itself.
			if hasEarlier && startsAtOne(n) && !own.outruns(longest.series) {
				title := titleOf(own.heading, words)
				if title != "" || n.number.Rank <= numbering.Heading {
					open = &part{title: title, first: i, last: own.last}
					leaveDivision(n, longest.series)
				}
				if title != "" && !appendage.MatchString(title) && longest.isPeerOf(own, nodes) {
					longest.makePart(nodes[:i], titleOf(longest.heading, words))
				}
			}
			if !hasEarlier || own.reach() > longest.reach() {
				longestOf[kind] = own
			}
		}
		n.part, afterNumber = open, i+1
	}
}

// run is a series of outermost numbers, and the heading that it starts under, or nil.
type run struct {
	*series
	heading *node
}

// appendage is in the title of a part that only rounds off the main text.
var appendage = regexp.MustCompile(`(?i)transit(?:ional|oi?r)|supplementa|explanatory|\bfinal(?:es)?\b|adicional` +
	`|übergangs|\bschluss|przejściow|końcow`)

// isPeerOf reports whether a run that is in no part is the first of several, as a later one shows. Its heading looks
// the same, and is above all of it. The main text of a law is far longer than what is added to it.
func (r run) isPeerOf(later run, nodes []*node) bool {
	if r.heading == nil || nodes[r.first].part != nil || r.outruns(later.series) {
		return false
	}
	isRival := func(n *node) bool { return isTitle(n) && isAsProminent(n, r.heading) }
	isAlike := isAsProminent(r.heading, later.heading) && isAsProminent(later.heading, r.heading)
	return isAlike && !slices.ContainsFunc(nodes[r.first:r.last], isRival)
}

// makePart makes a part of a run that has been passed, if it has a title.
func (r run) makePart(nodes []*node, title string) {
	if title == "" {
		return
	}
	p := &part{title: title, first: r.first, last: r.last}
	for _, n := range nodes[r.first:] {
		if n.number == nil {
			continue
		}
		if n.part != nil || p.endsAt(n) {
			return
		}
		n.part = p
	}
}

// endsAt reports whether a node goes on with the numbering from before the part, or starts its own after it.
func (p *part) endsAt(n *node) bool {
	if n.previous != nil {
		return n.previous.place < p.first
	}
	return n.place > p.last && (n.above == nil || n.above.part != p)
}

// isOutermost is true of a part, a section or a paragraph that is in no other provision.
func (c *citer) isOutermost(n *node) bool {
	if n.number.Rank == numbering.Annex || n.number.Rank > numbering.Paragraph || n.Kind == passage.Row {
		return false
	}
	return n.above == nil || n.above.number.Rank == numbering.Annex || c.divisions[n.above]
}

func startsAtOne(n *node) bool {
	isLater := func(count marker.Count) bool { return count.Value > 1 }
	return n.previous == nil && !slices.ContainsFunc(n.number.Reading.Counts, isLater)
}

// leaveDivision takes a series out of the chapter that it follows, if the numbers before it ran through all chapters.
func leaveDivision(first *node, before *series) {
	division, annex := first.above, annexOf(first)
	for n := first; before.running && n != nil && n.above == division; n = n.next {
		n.above = annex
	}
}

// headingBefore gives the most prominent heading among the nodes before a part's first number, or nil.
func headingBefore(first *node, before []*node) (heading *node) {
	for _, n := range before {
		isNear := n.First().Page == first.First().Page || n.place == first.place-1 || n.First().Level() > 0
		if isNear && isTitle(n) && (heading == nil || isAsProminent(n, heading)) {
			heading = n
		}
	}
	return heading
}

func isTitle(n *node) bool {
	return n.Heading && !n.Quoted && n.Mark == nil && !strings.HasPrefix(n.First().Text, "(")
}

// titleOf gives the words of a heading, or "" if it is nil or not fit to cite.
func titleOf(heading *node, words *passage.Words) string {
	const longestTitle = 100 // bytes
	if heading == nil {
		return ""
	}
	title, _ := words.Join(heading.Lines)
	if word, _, _ := strings.Cut(title, " "); len(title) > longestTitle || marker.Value(word, "I") > 0 {
		return ""
	}
	return strings.TrimRight(title, ".:—–- ")
}

func isAsProminent(heading, other *node) bool {
	if own, others := heading.First().Level(), other.First().Level(); own > 0 && others > 0 {
		return own <= others
	}
	return prominence(heading) >= prominence(other)
}
