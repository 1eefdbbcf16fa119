// Package legalxml reads legislation in XML by its text blocks.
//
// It needs no schema: an element with text of its own is a block, and the elements inside that are inline. On top of
// that, it knows what the common vocabularies call their numbers, headings, notes, tables and metadata.
package legalxml

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"regstream/internal/source/flow"
	"regstream/internal/source/xmltree"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// Read takes a parsed file.
func Read(root *xmltree.Node) (flow.Document, error) {
	r := &reader{labels: footnoteLabels(root)}
	top := place{tag: "p", extent: allTerritories}
	r.element(root, top)
	r.writeWaiting()
	for _, act := range root.Elements() { // Akoma Ntoso may keep its footnotes with its metadata
		for _, footnote := range act.At("meta", "notes").Elements() {
			r.footnote(footnote, r.labels.ofNote[footnote], top)
		}
	}
	blocks, err := r.Blocks()
	if err != nil {
		return flow.Document{}, err
	}
	blocks = closeQuotations(blocks)
	forgetDepthOfTypedNumbers(blocks)
	return flow.Document{Title: titleOf(root), Language: root.Attr("lang"), Blocks: blocks}, nil
}

type reader struct {
	flow.Builder
	anchor  string   // the last one passed
	waiting []func() // write the notes that wait for the end of their provision
	labels  labels
	cited   int // footnotes that have no label of their own
}

// place is what an element inherits.
type place struct {
	flow.Emphasis
	parent     string
	tag, style string
	inText     bool
	divisions  int    // headed units around it
	depth      int    // numbered units around it
	number     string // of the unit whose heading this is
	quoted     bool
	note       string
	noteExtent string
	extent     territories // where the text around it applies
	territory  territories // the one whose wording is being read, or none for the running text
}

// ownsNumbers is false in what is not the document's own running text.
func (at place) ownsNumbers() bool { return !at.quoted && at.note == "" && at.tag != "footnote" }

func (r *reader) setCues(at place) {
	r.Cues = flow.Cues{
		Anchor: r.anchor, Tag: at.tag, Style: at.style, Note: at.note, Extent: at.noteExtent, Quoted: at.quoted,
	}
	if at.note == "" && at.tag != "footnote" {
		r.Cues.Depth = at.depth
	}
}

func (r *reader) element(n *xmltree.Node, at place) {
	role := roleOf(n, at)
	switch role {
	case skipped:
	case inline:
		r.inline(n, at)
	case footnote, sideNote, editorialNote:
		r.note(n, role, at)
	default:
		r.block(n, role, at)
	}
}

func (r *reader) block(n *xmltree.Node, role role, at place) {
	r.End()
	r.anchor = cmp.Or(n.Attr("eId"), n.Attr("id"), n.Attr("label"), n.Attr("IDENTIFIER"), r.anchor)
	at.style = n.Name
	at.inText = holdsText(n)
	at.extent = cmp.Or(parseExtent(n.Attr("RestrictExtent")), at.extent)
	isUnit := false
	switch role {
	case number:
		r.number(printed(visibleText(n), at), at)
	case term:
		r.setCues(at)
		r.Label(visibleText(n))
	case heading, sideHeading:
		r.heading(n, role, at)
	case table:
		r.table(n, at)
	case quotation:
		r.Flush()
		at.quoted = true
		r.children(n, at)
		r.Flush()
	default:
		at, isUnit = r.enterUnit(n, at)
		r.body(n, at)
	}
	r.End()
	if isUnit && !headingWrappers[n.Name] {
		r.Flush()
	}
	if provisions[n.Name] && at.ownsNumbers() {
		r.Flush()
		r.writeWaiting()
	}
}

// enterUnit counts an element that has a number, and writes the number if an attribute has it.
func (r *reader) enterUnit(n *xmltree.Node, at place) (_ place, isUnit bool) {
	mark := markerOf(n)
	headed := headedNumber(n)
	if mark == "" && headed == "" && !hasNumber(n) {
		return at, false
	}
	if at.ownsNumbers() {
		at.depth++
		at.number = headed
	}
	r.number(mark, at)
	return at, true
}

func (r *reader) number(text string, at place) {
	if majorDivisions[at.parent] || headingWrappers[at.parent] {
		at.tag = headingTag(at)
	}
	r.setCues(at)
	if at.ownsNumbers() {
		r.Number(text)
	} else {
		r.Label(text)
	}
}

func headingTag(at place) string { return fmt.Sprintf("h%d", min(at.divisions+1, 6)) }

func (r *reader) heading(n *xmltree.Node, role role, at place) {
	if at.tag != "footnote" {
		at.tag = headingTag(at)
	}
	if role == sideHeading {
		at.depth = 0 // it comes before the number of its unit
		r.Aside(func() { r.children(n, at) })
		return
	}
	if at.number != "" && strings.HasPrefix(visibleText(n), at.number) {
		r.Opens(at.number)
	}
	r.children(n, at)
	r.Flush()
}

func (r *reader) children(n *xmltree.Node, at place) {
	at.parent = n.Name
	if n.Name == "Heading" && n.Attr("level") != "" {
		at.divisions = min(max(n.Int("level"), 0), 5)
	} else if divisions[n.Name] {
		at.divisions++
	}
	var above openHeadings
	items := newOrderedList(n)
	for i, child := range n.Children {
		own := at
		if at.ownsNumbers() {
			own.depth += above.pass(child)
		}
		switch {
		case child.Name == "":
			r.textNode(child.Text, own)
		case isCatchword(n, i): // it runs into its text, as it does in print
			r.Label(visibleText(child))
		case items != nil && child.Name == "ListItem":
			r.listItem(child, items.next(child), own)
		default:
			if majorDivisions[n.Name] && startsContent(child, own) {
				r.Flush() // a schedule with no title keeps its number to itself
			}
			r.element(child, own)
		}
	}
}

func startsContent(n *xmltree.Node, at place) bool {
	role := roleOf(n, at)
	return (role == block || role == table) && (!headingWrappers[n.Name] || hasNumber(n))
}

func (r *reader) listItem(n *xmltree.Node, number string, at place) {
	if at.ownsNumbers() {
		at.depth++
	}
	r.number(number, at)
	r.element(n, at)
	r.Flush()
}

// isCatchword reports whether child i of a numbered paragraph is a title, such as "General.", that its text follows.
func isCatchword(paragraph *xmltree.Node, i int) bool {
	title := paragraph.Children[i]
	if title.Name != "title" || paragraph.Attr("marker") == "" || !strings.HasSuffix(title.AllText(), ".") {
		return false
	}
	next := paragraph.Children[i+1 : min(i+3, len(paragraph.Children))]
	return slices.ContainsFunc(next, func(n *xmltree.Node) bool { return n.Name == "content" && n.AllText() != "" })
}

// body reads a block's text, or the blocks in a container.
func (r *reader) body(n *xmltree.Node, at place) {
	if n.Name == "Text" && at.territory == 0 && variesByTerritory(n) {
		r.wordings(n, at)
		return
	}
	if isAllRemark(n) {
		at.note = schemas.NoteEditorial
		r.Flush()
	}
	r.children(n, at)
}

var closingWords = regexp.MustCompile(`^[.,;:)”’]+(?: and| or)?$`)

// closeQuotations puts what ends an amendment's sentence, such as "; and", at the end of the text that it quotes.
func closeQuotations(blocks []flow.Block) []flow.Block {
	kept := blocks[:0]
	for _, block := range blocks {
		last := len(kept) - 1
		if last >= 0 && kept[last].Quoted && kept[last].Cell == nil && closingWords.MatchString(block.Text) {
			kept[last].Text += block.Text
		} else {
			kept = append(kept, block)
		}
	}
	return kept
}

// forgetDepthOfTypedNumbers is for a unit whose paragraphs have their numbers in their text, as in the CFR. From the
// first of those, the markup doesn't say how deep a block is.
func forgetDepthOfTypedNumbers(blocks []flow.Block) {
	typed := false
	for i := range blocks {
		block := &blocks[i]
		if block.Number != "" {
			typed = false
		} else if block.Depth > 0 && !block.Quoted && block.Cell == nil && marker.Opens(block.Text) {
			typed = true
		}
		if typed {
			block.Depth = 0
		}
	}
}
