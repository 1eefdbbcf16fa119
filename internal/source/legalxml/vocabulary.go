package legalxml

import (
	"strings"
	"unicode"

	"regstream/internal/source/xmltree"
)

type role int

const (
	block role = iota
	container
	inline
	skipped
	number      // goes in front of the next block
	heading     // takes a waiting number
	sideHeading // leaves a waiting number to the text
	note
	row
)

func set(names ...string) map[string]bool {
	members := map[string]bool{}
	for name := range strings.FieldsSeq(strings.Join(names, " ")) {
		members[name] = true
	}
	return members
}

// Each list has a string for a vocabulary, in this order where it has such names: Justice Canada, New Zealand's
// Parliamentary Counsel Office, the CFPB's RegML, the EU's Formex, legislation.gov.uk's CLML, Akoma Ntoso and USLM,
// and the eCFR.
var (
	metadata = set(
		"HistoricalNote RunningHead BillHistory RecentAmendments FootnoteRef RegistrationDate ConsolidationDate RegulationMakerOrder Chapter/Identification",
		"metadata resourcepair history-note cf reprint-date assent/cover contents/act",
		"fdsys preamble/regulation tableOfContents url/graphic",
		"BIB.INSTANCE FAM.COMP INFO.CONSLEG INFO.PROD TOC",
		"Metadata CommentaryRef Contents/Legislation",
		"meta toc sourceCredit",
		"HEADER CITA PRTPAGE CFRTOC")
	numbers      = set("Label", "label", "NO.P NO.PARAG NO.ITEM TERM", "Pnumber Number", "num", "SECTNO")
	headings     = set("TitleText LongTitle ShortTitle", "heading crosshead title", "subject appendixTitle", "TI STI TI.ART STI.ART", "Title", "docTitle", "HEAD HD SUBJECT")
	sideHeadings = set("MarginalNote", "label-para.crosshead")
	notes        = set("Footnote", "footnote", "NOTE", "authorialNote", "FTNT")
	rows         = set("row", "columnHeaderRow", "ROW", "tr", "TR")
	// These hold text even when all of it is in inline elements.
	paragraphs = set("Text TitleText MarginalNote", "text heading", "content title", "P TXT ALINEA", "p chapeau", "FP HEAD")
	// These are blocks even inside another's text.
	structure = set("Paragraph List Item Provision", "para label-para list", "paragraph table subpart section appendix interpretations", "P LIST ITEM NP DLIST DLIST.ITEM TBL QUOT.S ALINEA", "p blockList item")
	// A waiting number and footnotes go no further than the end of one of these.
	provisions = set("Section Subsection", "prov subprov", "section analysisParagraph", "PARAG ARTICLE CONSID", "P1 P2", "article subsection", "DIV8")
	divisions  = set("Body Schedule Section", "body part subpart prov schedule", "section appendix", "DIVISION ARTICLE ENACTING.TERMS", "Part Chapter P1group", "chapter article", "DIV5 DIV6 DIV8")

	titlePaths = []string{
		"Identification ShortTitle", "Identification LongTitle", "cover title", "fdsys title", "TITLE TI P", "CONS.DOC TITLE TI P", "Metadata title", "meta title",
	}
)

func roleOf(n *xmltree.Node, at place) role {
	switch name := n.Name; {
	case metadata[name] || metadata[name+"/"+at.parent]:
		return skipped
	case notes[name]:
		return note
	case at.inText && !structure[name], name == "Date" && n.At("YYYY") != nil:
		return inline
	case numbers[name]:
		return number
	case sideHeadings[name]:
		return sideHeading
	case headings[name] && (name != "title" || n.At("heading") == nil): // in USLM, a title is a division
		return heading
	case rows[name]:
		return row
	case !holdsText(n):
		return container
	}
	return block
}

// printed gives a number the brackets that New Zealand and the United Kingdom leave to their style sheets.
func printed(number string, at place) string {
	bare := number != "" && !strings.ContainsFunc(number, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if bare && bracketed[at.parent] {
		return "(" + number + ")"
	}
	if bare && (at.parent == "part" || at.parent == "subpart" || at.parent == "schedule") {
		return strings.ToUpper(at.parent[:1]) + at.parent[1:] + " " + number
	}
	return number
}

var bracketed = set("subprov label-para", "P2 P3 P4 P5 P6")
