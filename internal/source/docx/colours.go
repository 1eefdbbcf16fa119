package docx

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"regstream/internal/source/xmltree"
)

// A ground is "rrggbb", or a word such as mixed.
const white, mixed = "ffffff", "mixed"

// alike reports whether the eye can hardly tell two colours apart.
func alike(a, b string) bool {
	const step = 6
	first, _ := hex.DecodeString(a)
	second, _ := hex.DecodeString(b)
	isNear := func(x, y byte) bool { return max(x, y)-min(x, y) <= step }
	return len(first) == 3 && slices.EqualFunc(first, second, isNear)
}

// fillOf gives the shading in the properties of a run, a paragraph, a cell or a table, or "" for none.
func fillOf(properties *xmltree.Node) string {
	shading := properties.At("shd")
	fill := strings.ToLower(shading.Attr("fill"))
	switch pattern := shading.AttrOr("val", "clear"); {
	case pattern != "clear" && pattern != "nil":
		return mixed
	case shading.Attr("themeFill") != "" && (fill == "" || fill == "auto"):
		return mixed
	case fill == "auto" || pattern == "nil":
		return ""
	}
	return fill
}

var highlights = map[string]string{"black": "000000", "white": white}

// ground is the colour that a run has behind it, or "" if that comes from a table, a shape or the paper.
func (s style) ground() string {
	if s.highlight != "" && s.highlight != "none" {
		return cmp.Or(highlights[s.highlight], s.highlight)
	}
	return s.shading
}

// hasEdge reports whether a run's properties give its letters an outline or a shadow, or a fill of their own.
func hasEdge(run *xmltree.Node) bool {
	isEdge := func(effect *xmltree.Node) bool {
		switch effect.Name {
		case "outline", "shadow", "emboss", "imprint", "glow", "textFill":
			return isOn(effect, false)
		}
		return effect.Name == "textOutline" && effect.At("noFill") == nil
	}
	return run != nil && slices.ContainsFunc(run.Children, isEdge)
}

// isInvisible reports whether a run has the colour of its ground.
func (r *reader) isInvisible(run style) bool {
	return run.ink != "" && !run.edged && alike(run.ink, cmp.Or(run.ground(), r.ground))
}

// isAllInvisible reports whether that holds for a paragraph's text and for its mark, whose colour its number has.
func (r *reader) isAllInvisible(p *xmltree.Node, around style) bool {
	shows := func(n *xmltree.Node) bool {
		return n.Name == "r" && showsText(n) && !r.isInvisible(r.styleOfRun(n, around))
	}
	return r.isInvisible(r.styleOfRun(p.At("pPr"), around)) && !holds(p, shows)
}

// groundOf gives what a paragraph lies on.
func (r *reader) groundOf(p *xmltree.Node) string {
	if r.boxDepth > 0 {
		return mixed
	}
	if r.cellFill != "" {
		return r.cellFill
	}
	mayLieOnPicture := r.backdrops.mayLieUnder(p) || p.At("pPr", "framePr") != nil
	if mayLieOnPicture && !r.hasBlackText(p, r.styleOf(p)) {
		return mixed
	}
	return white
}

// fillOfTable gives the shading of those cells that have none of their own. A style may shade only some.
func (s styles) fillOfTable(properties *xmltree.Node) string {
	isShaded := func(n *xmltree.Node) bool { return fillOf(n) != "" }
	style := s.nodes[cmp.Or(properties.At("tblStyle").Attr("val"), s.usualTable)]
	for range longestChain {
		if style == nil {
			break
		}
		if holds(style, isShaded) {
			return mixed
		}
		style = s.nodes[style.At("basedOn").Attr("val")]
	}
	if fillOf(properties) == "" && properties.At("tblpPr") != nil { // it floats, perhaps over a picture
		return mixed
	}
	return fillOf(properties)
}

// hasBlackText reports whether some of a paragraph's text would not show on a dark ground. White text may lie on a
// picture, but not beside such text.
func (r *reader) hasBlackText(n *xmltree.Node, around style) bool {
	if n.Name != "r" {
		return slices.ContainsFunc(n.Children, func(child *xmltree.Node) bool { return r.hasBlackText(child, around) })
	}
	run := r.styleOfRun(n, around)
	isBlack := run.ink == "" || run.ink == "auto" || run.ink == "000000"
	return isBlack && run.ground() == "" && strings.TrimSpace(n.At("t").AllText()) != ""
}
