package docx

import (
	"cmp"
	"regexp"
	"strconv"

	"regstream/internal/source/xmltree"
)

// style is the formatting in force for a paragraph or a run.
type style struct {
	id, name                             string
	list, level                          string // numId and ilvl
	outline                              int    // a heading's depth, from 1; 0 or 10 for body text
	font                                 string
	size                                 float64
	bold, italic, hidden, struck, raised bool
}

// with lays paragraph and run properties, either of which may be nil, over a style.
func (s style) with(paragraph, run *xmltree.Node) style {
	s.list = cmp.Or(paragraph.At("numPr", "numId").Attr("val"), s.list)
	s.level = cmp.Or(paragraph.At("numPr", "ilvl").Attr("val"), s.level)
	if level, err := strconv.Atoi(paragraph.At("outlineLvl").Attr("val")); err == nil {
		s.outline = level + 1
	}
	s.font = cmp.Or(run.At("rFonts").Attr("ascii"), s.font)
	if halves, err := strconv.Atoi(run.At("sz").Attr("val")); err == nil {
		s.size = float64(halves) / 2
	}
	s.bold, s.italic, s.hidden = isOn(run.At("b"), s.bold), isOn(run.At("i"), s.italic), isOn(run.At("vanish"), s.hidden)
	s.struck = isOn(cmp.Or(run.At("strike"), run.At("dstrike")), s.struck)
	if align := run.At("vertAlign"); align != nil {
		s.raised = align.Attr("val") == "superscript"
	}
	return s
}

func isOn(toggle *xmltree.Node, otherwise bool) bool {
	if toggle == nil {
		return otherwise
	}
	value := toggle.Attr("val")
	return value != "0" && value != "false" && value != "off"
}

// styles is styles.xml.
type styles struct {
	base  style
	usual string // the id of the style of a paragraph that names none
	nodes map[string]*xmltree.Node
}

func readStyles(root *xmltree.Node) styles {
	s := styles{base: style{}.with(nil, root.At("docDefaults", "rPrDefault", "rPr")), nodes: map[string]*xmltree.Node{}}
	for _, node := range root.All("style") {
		if s.nodes[node.Attr("styleId")] = node; node.Attr("type") == "paragraph" && node.Attr("default") == "1" {
			s.usual = node.Attr("styleId")
		}
	}
	return s
}

var headingName = regexp.MustCompile(`(?i)^(?:heading ?([1-9])|title)$`)

// get gives a paragraph style.
func (s styles) get(id string) style {
	got := s.apply(s.base, id, 0)
	got.id, got.name = id, cmp.Or(s.nodes[id].At("name").Attr("val"), id)
	if match := headingName.FindStringSubmatch(got.name); match != nil && got.outline == 0 {
		got.outline, _ = strconv.Atoi(cmp.Or(match[1], "1"))
	}
	return got
}

// apply lays a style over another, after those that it is based on.
func (s styles) apply(over style, id string, depth int) style {
	const longestChain = 20 // longer is a loop
	node := s.nodes[id]
	if node == nil || id == "" || depth > longestChain {
		return over
	}
	return s.apply(over, node.At("basedOn").Attr("val"), depth+1).with(node.At("pPr"), node.At("rPr"))
}
