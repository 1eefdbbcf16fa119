// Package tree builds a version's pages into a tree of clauses. It needs no model: it goes by the text, its numbers,
// its layout and its markup.
//
// Every word of the pages is in exactly one clause, apart from running headers, footers, page numbers and the marks
// that call footnotes. Package passage cuts the pages into passages, package numbering finds the outline of their
// numbers, and this package hangs the rest on that outline and writes the citations.
package tree

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"regstream/internal/document/tree/numbering"
	"regstream/internal/document/tree/passage"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// NoParent is the [Clause.Parent] of a clause at the top of the tree.
const NoParent = -1

// Clause is a node of the tree: a heading, a paragraph or list item, a table's row, a note or a footnote.
//
// A line with several numbers gives a clause for each, so "9 (1) A bank must" is the clause "9" and its child
// "(1) A bank must". A clause with no number has the citation of the numbered clause that it is in.
type Clause struct {
	Parent int    // an index into the same list, which is lower than the clause's own; or NoParent
	Role   string // one of schemas.RoleHeading and the like

	Number   string      // as printed, such as "(b)" or "Article 13". A bullet is none
	Name     string      // the number alone, such as "b" or "13"
	Unit     marker.Unit // what the number's word names, if it has one
	Citation string      // such as "Article 13(1)(b)", or "" outside all numbering
	Certain  bool        // the numbering adds up, as far as the citation goes
	// PartTitle is the heading with no number under which its numbering started again, the name of its notice, or "".
	PartTitle string

	Text string // its own words on one line, with its number and without its children's
	Lead int    // the bytes of Text that its number or bullet takes, with the space after it
	// Parts says where it is, with a part for each stretch that nothing interrupts.
	Parts []schemas.Part
	// Anchor is the place in the source's markup that leads to it, or "".
	Anchor string

	Cells   []string // of a row
	Columns []string // the headings of a row's table, if it has them and the row is not one of them

	Inline      bool // it starts on the line of its parent, after that one's number or title
	Quoted      bool // by an amendment, so any number in it is another instrument's
	Translation bool // it is in the second column of a text in two languages
	Appended    bool // it is another Act's, which a consolidation prints at its end. PartTitle names that Act
	// MissingBefore counts the pages before its first that the version lacks.
	MissingBefore int

	runs []passage.Run
}

// Build takes the pages of one version, in the order of their numbers. Some may be missing.
//
// It gives the clauses in the order of the document, so a clause's descendants come straight after it. A translation in
// a parallel column follows the whole of the first text. Footnotes come last and have no parent, so that their place
// doesn't depend on where pages break.
func Build(pages []*schemas.Page) []Clause { return BuildWith(pages, nil) }

// Dictionary tells "risk-based" from "require-ments" where a line ends at the hyphen.
type Dictionary = passage.Dictionary

// BuildWith is [Build] with a dictionary, which may be nil. It decides only which hyphens stay in the clauses' text.
func BuildWith(pages []*schemas.Page, dictionary Dictionary) []Clause {
	document := passage.Read(pages, dictionary)
	b := builder{words: document.Words}
	for i, text := range document.Texts {
		first := len(b.clauses)
		own, others := cutAppended(text)
		b.addNotices(own)
		for _, other := range others {
			b.addAppended(other)
		}
		for j := first; j < len(b.clauses); j++ {
			b.clauses[j].Translation = i > 0
		}
	}
	doubtTwoLanguages(b.clauses, document)
	for _, footnote := range document.Footnotes {
		b.clauses = append(b.clauses, b.clauseOf(&node{Passage: footnote}, NoParent))
	}
	return b.clauses
}

// endOfFrontMatter gives where an early table of contents starts, or 0. The lists of a cover or a covering letter
// before it are numbered apart from the text.
func endOfFrontMatter(text []*passage.Passage) int {
	const shareOfText = 5 // it is in the first fifth
	for i, p := range text[:len(text)/shareOfText] {
		switch {
		case p.Kind == passage.Contents:
			return i
		case p.Mark != nil && p.Mark.Unit.Class != 0 && p.Evidence > passage.Possible:
			return 0 // they are the contents of that part
		}
	}
	return 0
}

// Locate gives the offset in Text, in code points, of an offset in a page's text. An offset that is not in the clause
// gives that of the clause's next code point, or the length of Text. It is not for rows, whose lines may be in any
// order.
func (c *Clause) Locate(pageNumber, offset int) int {
	length := utf8.RuneCountInString(c.Text)
	after, _ := slices.BinarySearchFunc(c.runs, offset+1, func(run passage.Run, offset int) int {
		return cmp.Or(cmp.Compare(run.PageNumber, pageNumber), cmp.Compare(run.Start, offset))
	})
	if after == 0 {
		return 0
	}
	end := length
	if after < len(c.runs) {
		end = c.runs[after].At
	}
	run := c.runs[after-1]
	if run.PageNumber != pageNumber {
		return end
	}
	return min(run.At+offset-run.Start, end)
}

// Term gives what the clause defines, or "".
func (c *Clause) Term() string { return passage.Term(c.Text[c.Lead:]) }

// LeadsIn reports whether the clause ends as one does that announces a list.
func (c *Clause) LeadsIn() bool { return passage.LeadsIn(c.Text) }

// EndsSentence reports whether the clause ends in a full stop.
func (c *Clause) EndsSentence() bool { return passage.EndsSentence(c.Text) }

// node is a passage on its way to being a clause.
type node struct {
	*passage.Passage
	number *numbering.Number // nil if it has none

	// Of a numbered node:
	above, previous, next *node // the numbered node that it is in, and its neighbours in its series
	citation              string
	certain               bool
	afterOmission         bool  // an editor says that the numbers before it are left out
	part                  *part // the one with only a title that it is in, or nil

	// mayHideNumber says of a node with no number that one seems to be missing at about its place.
	mayHideNumber bool

	clause int // its index
	place  int // among the nodes
}

// nodesOf joins each passage whose mark turned out to be text to the one that it goes on with.
func nodesOf(text []*passage.Passage, numbers []*numbering.Number) []*node {
	nodes := make([]*node, 0, len(text))
	byPassage := make([]*node, len(text))
	restated := joinRestated(text, numbers)
	for i, p := range text {
		if restated[i] {
			continue
		}
		n := &node{Passage: p, number: numbers[i]}
		byPassage[i] = n
		if n.number == nil && isContinuation(p) && i > 0 && nodes[len(nodes)-1].Kind == passage.Body {
			last := nodes[len(nodes)-1]
			last.Lines = append(last.Lines, p.Lines...)
			last.Notes = append(last.Notes, p.Notes...)
			last.Heading = last.Heading && len(p.Lines) == 1 && !passage.EndsSentence(p.Last().Text)
			continue
		}
		nodes = append(nodes, n)
		if n.number == nil {
			continue
		}
		if n.number.Parent != numbering.None {
			n.above = byPassage[n.number.Parent]
		}
		if n.number.Previous != numbering.None {
			n.previous = byPassage[n.number.Previous]
			n.previous.next = n
		}
	}
	return nodes
}

// joinRestated makes one passage of a line such as "(b)(2) Reports", where (b) only restates a number that is open. It
// says which passages have become the start of a later one.
func joinRestated(text []*passage.Passage, numbers []*numbering.Number) []bool {
	restated := make([]bool, len(text))
	for i, p := range text {
		for outer := i - 1; numbers[i] != nil && p.Inline && outer >= 0 && numbers[outer] == nil; outer-- {
			p.Prepend(text[outer])
			restated[outer] = true
		}
	}
	return restated
}

func isContinuation(p *passage.Passage) bool {
	if !p.Continues || p.Kind != passage.Body {
		return false
	}
	isOwnItem := p.Quoted || p.Mark.Form == marker.Bullet
	return !isOwnItem || p.Inline || p.Evidence == passage.Unlikely
}
