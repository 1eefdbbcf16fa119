package docx

import (
	"regexp"
	"slices"
	"strings"

	"regstream/internal/source/xmltree"
)

// backdrops says which paragraphs may lie on a picture or a shape. Only Word knows where a page ends, so that is any
// paragraph within a page's worth of text from one, unless a page break comes between.
type backdrops struct {
	onEveryPage bool
	under       map[*xmltree.Node]bool
}

func (b backdrops) mayLieUnder(p *xmltree.Node) bool { return b.onEveryPage || b.under[p] }

// findBackdrops takes the main part, and the running headers and footers.
func findBackdrops(document *xmltree.Node, margins []*xmltree.Node) backdrops {
	const pageOfText = 6000 // bytes
	b := backdrops{under: map[*xmltree.Node]bool{}}
	paper := document.At("background")
	isColoured := paper != nil && (!alike(paper.AttrOr("color", white), white) || len(paper.Elements()) > 0)
	b.onEveryPage = isColoured || slices.ContainsFunc(margins, hasTallBackdrop)

	type placed struct {
		paragraph *xmltree.Node
		end       int
	}
	var waiting []placed // the paragraphs that a later backdrop may still be under
	position, reach := 0, -1
	for _, p := range within(document, "p") {
		if isOn(p.At("pPr", "pageBreakBefore"), false) {
			waiting, reach = nil, -1
		}
		if position <= reach {
			b.under[p] = true
		}
		position += len(p.AllText())
		waiting = append(waiting, placed{p, position})
		for waiting[0].end < position-pageOfText {
			waiting = waiting[1:]
		}
		switch {
		case holds(p, isBackdrop):
			for _, earlier := range waiting {
				b.under[earlier.paragraph] = true
			}
			waiting, reach = nil, position+pageOfText
		case holds(p, isPageBreak):
			waiting, reach = waiting[len(waiting)-1:], -1
		}
	}
	return b
}

func holds(n *xmltree.Node, is func(*xmltree.Node) bool) bool {
	return is(n) || slices.ContainsFunc(n.Children, func(child *xmltree.Node) bool { return holds(child, is) })
}

func isPageBreak(n *xmltree.Node) bool { return n.Name == "br" && n.Attr("type") == "page" }

var behindText = regexp.MustCompile(`z-index:\s*-`)

// isBackdrop reports whether an element is a drawing that is set behind the text. A watermark's words are none.
func isBackdrop(n *xmltree.Node) bool {
	if n.Name == "anchor" {
		return n.Attr("behindDoc") == "1" || n.Attr("behindDoc") == "true"
	}
	style := n.Attr("style")
	return strings.Contains(style, "z-index") && behindText.MatchString(style) && n.At("textpath") == nil
}

// hasTallBackdrop is false for a header with only a logo, which doesn't reach the text. What floats in a header lies
// behind the body, even if it is set in front of the header's own text.
func hasTallBackdrop(margin *xmltree.Node) bool {
	const inch = 914_400
	return holds(margin, func(n *xmltree.Node) bool {
		floats := n.Name == "anchor" || strings.Contains(n.Attr("style"), "z-index") && n.At("textpath") == nil
		return floats && (n.At("extent") == nil || n.At("extent").Int("cy") > inch)
	})
}
