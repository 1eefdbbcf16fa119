package docx

import (
	"cmp"
	"slices"
	"strings"

	"regstream/internal/source/xmltree"
)

const white = "ffffff"

// fillOf gives the shading in a run's or a paragraph's properties, or "" for none.
func fillOf(properties *xmltree.Node) string {
	shading := properties.At("shd")
	fill := strings.ToLower(shading.Attr("fill"))
	switch pattern := shading.AttrOr("val", "clear"); {
	case pattern != "clear" && pattern != "nil":
		return "pattern"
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

// isInvisible reports whether a run has the colour of its ground.
func (r *reader) isInvisible(run style) bool {
	if ground := run.ground(); ground != "" {
		return run.ink == ground
	}
	return run.ink == white && r.onPaper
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
