package formula

import (
	"strings"

	"regstream/internal/source/xmltree"
)

// MathML writes an element of MathML's presentation markup.
func MathML(n *xmltree.Node) string {
	parts := n.Elements()
	part := func(i int) string {
		if i >= len(parts) {
			return ""
		}
		return MathML(parts[i])
	}
	switch n.Name {
	case "annotation", "annotation-xml", "mphantom":
		return ""
	case "mspace":
		return " "
	case "mtext":
		return " " + n.AllText() + " "
	case "mfrac":
		return Fraction(part(0), part(1))
	case "msup":
		return scripts(grouped(part(0)), "", part(1))
	case "mover":
		return scripts(part(0), "", part(1))
	case "msub", "munder":
		return scripts(part(0), part(1), "")
	case "msubsup", "munderover":
		return scripts(part(0), part(1), part(2)) + " "
	case "msqrt":
		return root("", mathMLRow(parts))
	case "mroot":
		return root(part(1), part(0))
	case "mfenced":
		return n.AttrOr("open", "(") + joined(parts, n.AttrOr("separators", ","), MathML) + n.AttrOr("close", ")")
	case "mtable":
		return joined(parts, "; ", MathML)
	case "mtr":
		return joined(parts, ", ", MathML)
	}
	if len(parts) == 0 {
		return strings.Trim(n.AllText(), invisibleOperators)
	}
	return mathMLRow(parts)
}

const invisibleOperators = "\u2061\u2062\u2063\u2064"

func mathMLRow(parts []*xmltree.Node) string {
	var row sequence
	for _, part := range parts {
		row.add(MathML(part), part.Name == "mfrac")
	}
	return row.String()
}
