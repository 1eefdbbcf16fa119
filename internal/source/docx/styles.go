package docx

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"regstream/internal/source/flow"
	"regstream/internal/source/symbol"
	"regstream/internal/source/xmltree"
)

const (
	defaultSize  = 10 // points
	longestChain = 20 // of styles that are based on each other. Longer is a loop
)

// style is the formatting in force for a paragraph or a run.
type style struct {
	id, name                string
	list, level             string // numId and ilvl
	outline                 int    // a heading's depth, from 1; 0 or 10 for body text
	font                    string
	symbolFont              string // one that is named for any kind of character
	size                    float64
	hidden, struck          bool
	struckTwice             bool
	edged                   bool   // its letters show on a ground of their colour
	rise                    int    // above the line, in half points
	ink, shading, highlight string // as "rrggbb" in lower case, or a word
	flow.Emphasis
}

// with lays paragraph and run properties, either of which may be nil, over a style.
func (s style) with(paragraph, run *xmltree.Node) style {
	s.list = cmp.Or(paragraph.At("numPr", "numId").Attr("val"), s.list)
	s.level = cmp.Or(paragraph.At("numPr", "ilvl").Attr("val"), s.level)
	if level, err := strconv.Atoi(paragraph.At("outlineLvl").Attr("val")); err == nil {
		s.outline = level + 1
	}
	if fonts := run.At("rFonts"); fonts != nil {
		s = s.withFonts(fonts)
	}
	sizeAround := cmp.Or(s.size, defaultSize)
	if halves, err := strconv.Atoi(run.At("sz").Attr("val")); err == nil {
		s.size = float64(halves) / 2
	}
	s.Bold = isOn(run.At("b"), s.Bold)
	s.Italic = isOn(run.At("i"), s.Italic)
	s.hidden = isOn(run.At("vanish"), s.hidden)
	s.struck = isOn(run.At("strike"), s.struck)
	s.struckTwice = isOn(run.At("dstrike"), s.struckTwice)
	if position := run.At("position"); position != nil {
		s.rise = position.Int("val")
		// Some writers raise a power by hand. Text of full size is mostly moved to line up with a picture.
		if cmp.Or(s.size, defaultSize) < sizeAround {
			s.shift(s.rise)
		}
	}
	s.ink = cmp.Or(strings.ToLower(run.At("color").Attr("val")), s.ink)
	s.edged = s.edged || hasEdge(run)
	s.shading = cmp.Or(fillOf(run), fillOf(paragraph), s.shading)
	s.highlight = cmp.Or(run.At("highlight").Attr("val"), s.highlight)
	if align := run.At("vertAlign"); align != nil {
		s.Raised = align.Attr("val") == "superscript"
		s.Lowered = align.Attr("val") == "subscript"
	}
	return s
}

// shift makes a power or an index of text that is so many half points above its neighbour.
func (s *style) shift(rise int) {
	const least = 4
	s.Raised = s.Raised || rise >= least
	s.Lowered = s.Lowered || rise <= -least
}

func (s style) isLeftOut() bool { return s.hidden || s.struck || s.struckTwice }

func (s style) withFonts(fonts *xmltree.Node) style {
	s.font = cmp.Or(fonts.Attr("ascii"), s.font)
	if fonts.Attr("asciiTheme") != "" && symbol.IsFont(s.font) { // the theme's font wins
		s.font = ""
	}
	for _, kind := range []string{"cs", "eastAsia", "hAnsi", "ascii"} {
		if font := fonts.Attr(kind); symbol.IsFont(font) {
			s.symbolFont = font
		}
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
	base       style
	usual      string // the id of the style of a paragraph that names none
	usualTable string
	nodes      map[string]*xmltree.Node
}

func readStyles(root *xmltree.Node) styles {
	defaults := root.At("docDefaults", "rPrDefault", "rPr")
	s := styles{base: style{}.with(nil, defaults), nodes: map[string]*xmltree.Node{}}
	for _, node := range root.All("style") {
		s.nodes[node.Attr("styleId")] = node
		if node.Attr("type") == "paragraph" && node.Attr("default") == "1" {
			s.usual = node.Attr("styleId")
		}
		if node.Attr("type") == "table" && node.Attr("default") == "1" {
			s.usualTable = node.Attr("styleId")
		}
	}
	return s
}

var headingName = regexp.MustCompile(`(?i)^(?:heading ?([1-9])|title)$`)

// get gives a paragraph style.
func (s styles) get(id string) style {
	got := s.apply(s.base, id, 0)
	got.id = id
	got.name = cmp.Or(s.nodes[id].At("name").Attr("val"), id)
	if match := headingName.FindStringSubmatch(got.name); match != nil && got.outline == 0 {
		got.outline, _ = strconv.Atoi(cmp.Or(match[1], "1"))
	}
	return got
}

// apply lays a style over another, after those that it is based on.
func (s styles) apply(over style, id string, depth int) style {
	node := s.nodes[id]
	if node == nil || id == "" || depth > longestChain {
		return over
	}
	base := s.apply(over, node.At("basedOn").Attr("val"), depth+1)
	return base.with(node.At("pPr"), node.At("rPr"))
}
