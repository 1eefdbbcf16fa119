package docx

import (
	"cmp"
	"regexp"
	"strconv"

	"regstream/internal/source/symbol"
	"regstream/internal/source/xmltree"
)

// symbolOf gives the character of a sym element, or "".
func symbolOf(sym *xmltree.Node) string {
	code, err := strconv.ParseInt(sym.Attr("char"), 16, 32)
	if err != nil {
		return ""
	}
	return symbol.Decode(string(rune(code)), sym.Attr("font"))
}

var (
	symbolField = regexp.MustCompile(`(?i)^\s*SYMBOL\s+(?:0x([\da-f]{1,4})|(\d{1,5}))\b`)
	fontSwitch  = regexp.MustCompile(`(?i)\\f\s*(?:"([^"]*)"|(\w+))`)
)

// fieldSymbol gives what a field such as SYMBOL 179 \f "Symbol" shows, and "" for any other. Word keeps no result for
// these. font is that of the text around it.
func fieldSymbol(instruction, font string) string {
	match := symbolField.FindStringSubmatch(instruction)
	if match == nil {
		return ""
	}
	code, _ := strconv.ParseInt(match[2], 10, 32)
	if match[1] != "" {
		code, _ = strconv.ParseInt(match[1], 16, 32)
	}
	if own := fontSwitch.FindStringSubmatch(instruction); own != nil {
		font = cmp.Or(own[1], own[2])
	}
	return symbol.Decode(string(rune(code)), font)
}

// fieldMark takes the start of a field, the start of its result, or its end.
func (r *reader) fieldMark(mark *xmltree.Node, style style) {
	if mark.Attr("fldCharType") == "end" {
		r.Text(fieldSymbol(r.instruction.String(), style.font), style.Emphasis)
	}
	r.instruction.Reset()
}

// tidyEquation empties its struck and hidden runs, and makes text of its symbols.
func tidyEquation(n *xmltree.Node) {
	for _, properties := range n.All("rPr") { // a run has the equation's own, and Word's
		if n.Name == "r" && (style{}).with(nil, properties).isLeftOut() {
			n.Children = nil
		}
	}
	if n.Name == "sym" {
		*n = xmltree.Node{Name: "t", Children: []*xmltree.Node{{Text: symbolOf(n)}}}
	}
	for _, child := range n.Children {
		tidyEquation(child)
	}
}
