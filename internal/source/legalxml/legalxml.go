// Package legalxml reads legislation in XML by its text blocks.
//
// It needs no schema: an element with text of its own is a block, and the elements inside that are inline. On top of
// that, it knows what the common vocabularies call their numbers, headings, notes and metadata.
package legalxml

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"regstream/internal/source/flow"
	"regstream/internal/source/xmltree"
)

// Read takes a parsed file.
func Read(root *xmltree.Node) flow.Document {
	r := &reader{}
	r.element(root, place{tag: "p"})
	r.writeNotes()
	document := flow.Document{Language: root.Attr("lang"), Blocks: r.Blocks()}
	for _, path := range titlePaths {
		document.Title = cmp.Or(document.Title, root.At(strings.Fields(path)...).AllText())
	}
	return document
}

type reader struct {
	flow.Builder
	anchor string          // the last one passed
	notes  []*xmltree.Node // footnotes that wait for the end of the provision that cites them
}

// place is what an element inherits.
type place struct {
	flow.Emphasis
	parent     string
	tag, style string
	inText     bool
	divisions  int // headed units around it
}

func (r *reader) element(n *xmltree.Node, at place) {
	role := roleOf(n, at)
	if role == skipped {
		return
	}
	if role == inline {
		r.inline(n, at)
		return
	}
	if role == note && at.inText {
		r.notes = append(r.notes, n)
		return
	}
	r.End()
	r.anchor = cmp.Or(n.Attr("eId"), n.Attr("id"), n.Attr("label"), n.Attr("IDENTIFIER"), r.anchor)
	at.style, at.inText = n.Name, role != container && holdsText(n)
	switch role {
	case number:
		r.Cues = flow.Cues{Anchor: r.anchor, Tag: at.tag, Style: at.style}
		r.Label(printed(n.AllText(), at))
	case heading, sideHeading:
		at.tag = fmt.Sprintf("h%d", min(at.divisions+1, 6))
		if role == sideHeading {
			r.Aside(func() { r.children(n, at) })
		} else {
			r.children(n, at)
			r.Flush()
		}
	case note:
		at.tag = "footnote"
		r.Aside(func() { r.children(n, at) })
	case row:
		cells := slices.DeleteFunc(slices.Clone(n.Children), func(c *xmltree.Node) bool { return c.Name == "" && strings.TrimSpace(c.Text) == "" })
		at.tag = "td"
		r.Row(len(cells), func(i int) { r.child(cells[i], at) })
	default:
		if mark := n.Attr("marker"); mark != "" && mark != "Interp" && mark != "none" {
			r.Label(mark)
		}
		r.children(n, at)
	}
	r.End()
	if provisions[n.Name] {
		r.Flush()
		r.writeNotes()
	}
}

func (r *reader) children(n *xmltree.Node, at place) {
	at.parent = n.Name
	if level, err := strconv.Atoi(n.Attr("level")); err == nil && n.Name == "Heading" {
		at.divisions = min(max(level, 0), 5)
	} else if divisions[n.Name] {
		at.divisions++
	}
	for i, child := range n.Children {
		// A paragraph's catchword runs into its text, as it does in print.
		if child.Name == "title" && strings.HasSuffix(child.AllText(), ".") && n.Attr("marker") != "" && hasText(n.Children[i+1:], "content") {
			r.Label(child.AllText())
		} else {
			r.child(child, at)
		}
	}
}

func hasText(siblings []*xmltree.Node, name string) bool {
	return slices.ContainsFunc(siblings[:min(len(siblings), 2)], func(n *xmltree.Node) bool { return n.Name == name && n.AllText() != "" })
}

func (r *reader) child(n *xmltree.Node, at place) {
	if n.Name == "" {
		r.text(n.Text, at)
	} else {
		r.element(n, at)
	}
}

func (r *reader) text(text string, at place) {
	r.Cues = flow.Cues{Anchor: r.anchor, Tag: at.tag, Style: at.style}
	r.Text(text, at.Emphasis)
}

func (r *reader) inline(n *xmltree.Node, at place) {
	looks := strings.ToLower(n.Name + " " + n.Attr("style") + n.Attr("TYPE"))
	at.Bold = at.Bold || strings.Contains(looks, "bold") || n.Name == "b"
	at.Italic = at.Italic || strings.Contains(looks, "italic") || n.Name == "i" || n.Name == "I" || n.Name == "em"
	switch n.Name {
	case "QUOT.START", "QUOT.END":
		if code, err := strconv.ParseInt(n.Attr("CODE"), 16, 32); err == nil {
			r.text(string(rune(code)), at)
		}
	case "br", "brk", "LineBreak":
		r.LineBreak()
	case "quote.in", "quotedText":
		r.text("“", at)
		r.children(n, at)
		r.text("”", at)
	case "Date":
		if n.At("YYYY") != nil {
			r.text(fmt.Sprintf(" %s-%02s-%02s", n.At("YYYY").AllText(), n.At("MM").AllText(), n.At("DD").AllText()), at)
			break
		}
		fallthrough
	default:
		r.children(n, at)
	}
}

func (r *reader) writeNotes() {
	for len(r.notes) > 0 {
		n := r.notes[0]
		r.notes = r.notes[1:]
		r.Aside(func() { r.children(n, place{tag: "footnote", style: n.Name, inText: holdsText(n)}) })
	}
}

// holdsText reports whether the elements inside this one are part of its text.
func holdsText(n *xmltree.Node) bool {
	return paragraphs[n.Name] || slices.ContainsFunc(n.Children, func(c *xmltree.Node) bool { return strings.TrimSpace(c.Text) != "" })
}
