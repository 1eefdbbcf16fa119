package formula

import (
	"cmp"
	"strings"

	"regstream/internal/source/xmltree"
)

// Word writes an element of a Word equation, with its tracked changes accepted. n may be nil.
func Word(n *xmltree.Node) string {
	if n == nil || n.Name == "del" || n.Name == "moveFrom" || strings.HasSuffix(n.Name, "Pr") {
		return ""
	}
	properties := n.At(n.Name + "Pr")
	if control := properties.At("ctrlPr"); control.At("del") != nil || control.At("rPr", "del") != nil {
		return wordRow(n) // the structure is deleted, and whatever is left in it stands alone
	}
	part := func(name string) string { return Word(n.At(name)) }
	setting := func(name, usual string) string { return properties.At(name).AttrOr("val", usual) }
	switch n.Name {
	case "t":
		return joined(n.Children, "", func(text *xmltree.Node) string { return text.Text })
	case "d":
		return setting("begChr", "(") + joined(n.All("e"), setting("sepChr", "|"), Word) + setting("endChr", ")")
	case "f":
		return Fraction(part("num"), part("den"))
	case "sSup", "sSubSup":
		return scripts(grouped(part("e")), part("sub"), part("sup"))
	case "sSub", "limLow":
		return scripts(part("e"), cmp.Or(part("sub"), part("lim")), "")
	case "limUpp":
		return scripts(part("e"), "", part("lim"))
	case "sPre":
		return scripts("", part("sub"), part("sup")) + " " + part("e")
	case "rad":
		return root(part("deg"), part("e"))
	case "nary":
		return scripts(setting("chr", "∫"), part("sub"), part("sup")) + " " + grouped(part("e"))
	case "func":
		return part("fName") + " " + grouped(part("e"))
	case "acc":
		return grouped(part("e")) + setting("chr", "\u0302")
	case "bar":
		return grouped(part("e")) + "\u0305"
	case "m":
		return joined(n.All("mr"), "; ", Word)
	case "mr":
		return joined(n.All("e"), ", ", Word)
	case "eqArr":
		return joined(n.All("e"), "; ", Word)
	case "oMathPara":
		return joined(n.All("oMath"), "; ", Word)
	}
	return wordRow(n)
}

func wordRow(n *xmltree.Node) string {
	var row sequence
	for _, part := range n.Elements() {
		row.add(Word(part), part.Name == "f")
	}
	return row.String()
}
