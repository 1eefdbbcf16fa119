package legalxml

import (
	"cmp"
	"fmt"
	"strings"

	"regstream/internal/source/xmltree"
)

// titlePaths lead from the root to a title, in the order of the vocabularies.
var titlePaths = []string{
	"Identification ShortTitle", "Identification LongTitle",
	"cover title",
	"fdsys title",
	"TITLE TI", "CONS.DOC TITLE TI",
	"Metadata title",
	"meta title", "form official-title",
	"HEADER FILEDESC TITLESTMT TITLE", "HEAD", "FDSYS HEADING", "PREAMB SUBJECT",
}

// titleOf gives the title that the markup states, or "".
func titleOf(root *xmltree.Node) string {
	// In RegML, only the metadata says which part of the CFR it is.
	if cfr := root.At("preamble", "cfr"); cfr != nil {
		number := cfr.At("title").AllText() + " CFR Part " + cfr.At("section").AllText()
		return strings.TrimSpace(number + " " + visibleText(root.At("fdsys", "title")))
	}
	for _, path := range titlePaths {
		if title := visibleText(root.At(strings.Fields(path)...)); title != "" {
			return strings.TrimSuffix(title, " (Text with EEA relevance)")
		}
	}
	if root.Name == "FEDREG" {
		text := func(name string) string { return root.At(name).AllText() }
		return fmt.Sprintf("Federal Register, Vol. %s, No. %s, %s", text("VOL"), text("NO"), text("DATE"))
	}
	if acts := root.Elements(); root.Name == "akomaNtoso" && len(acts) > 0 {
		return akomaNtosoTitle(acts[0])
	}
	return ""
}

func akomaNtosoTitle(act *xmltree.Node) string {
	work := act.At("meta", "identification", "FRBRWork")
	for _, alias := range work.All("FRBRalias") {
		if strings.Contains(strings.ToLower(alias.Attr("name")), "title") {
			return alias.Attr("value")
		}
	}
	front := cmp.Or(act.At("preface"), act.At("coverPage"))
	title := cmp.Or(find(front, "shortTitle"), find(front, "docTitle"), find(front, "longTitle"))
	return cmp.Or(visibleText(title), work.At("FRBRname").Attr("value"))
}

// find gives the first element of a name, at any depth.
func find(n *xmltree.Node, name string) *xmltree.Node {
	for _, child := range n.Elements() {
		if child.Name == name {
			return child
		}
		if found := find(child, name); found != nil {
			return found
		}
	}
	return nil
}
