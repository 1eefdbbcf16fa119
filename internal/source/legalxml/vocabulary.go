package legalxml

import (
	"regexp"
	"slices"
	"strings"

	"regstream/internal/source/xmltree"
)

type role int

const (
	block role = iota // a paragraph, or what holds some
	inline
	skipped
	number      // goes in front of the next block
	term        // does too, but is no number
	heading     // takes a waiting number
	sideHeading // leaves a waiting number to the text
	footnote
	sideNote
	editorialNote
	table
	quotation // of another instrument's text, by an amendment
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
// and the eCFR and the Federal Register. "a/b" is an a that is a child of a b.
var (
	metadata = set(
		"HistoricalNote RunningHead BillHistory RecentAmendments RegistrationDate ConsolidationDate "+
			"RegulationMakerOrder Chapter/Identification",
		"metadata resourcepair history-note cf reprint-date assent/cover contents/act",
		"fdsys preamble/regulation tableOfContents url/graphic",
		"BIB.INSTANCE FAM.COMP INFO.CONSLEG INFO.PROD TOC",
		"Metadata CommentaryRef Contents/Legislation Resources/Legislation",
		"meta toc sourceCredit slugLine distributionCode endorsement endMarker centerRunningHead leftRunningHead "+
			"rightRunningHead",
		"HEADER CITA PRTPAGE CFRTOC FDSYS GID EAR")
	deleted = set("Del", "struckoutwords", "del deletedText deleted-phrase")

	numbers = set("Label", "label", "NO.P NO.PARAG NO.ITEM NO.GR.SEQ", "Pnumber Number", "num", "SECTNO")
	// A number in one of these is the instrument's own.
	unnumbered = set("Parliament", "PrimaryPrelims SecondaryPrelims")
	bracketed  = set("subprov label-para", "P2 P3 P4 P5 P6 P7")
	// These have their number at the start of their heading.
	headedUnits = set("section appendix", "ARTICLE DIVISION ANNEX CONS.ANNEX",
		"DIV1 DIV2 DIV3 DIV4 DIV5 DIV6 DIV8 DIV9 PART SUBPART APPENDIX")
	// The number of one of these is a heading, even with no title.
	majorDivisions = set("Schedule", "part subpart schedule", "Part Chapter Form", "chapter subchapter subtitle")

	headings = set("TitleText LongTitle ShortTitle", "heading crosshead title", "subject appendixTitle",
		"TI STI TI.ART STI.ART", "Title", "docTitle", "HEAD HD SUBJECT")
	headingWrappers = set("ScheduleFormHeading", "TitleBlock")
	sideHeadings    = set("MarginalNote", "label-para.crosshead")

	footnotes      = set("Footnote", "footnote", "NOTE", "authorialNote", "FTNT TNOTE")
	sideNotes      = set("OriginatingRef", "Reference/Schedule MarginNote", "sidenote")
	editorialNotes = set("ReaderNote", "editorial-note amends-note",
		"Commentaries/Legislation Version/Versions ExplanatoryNotes", "notes legislativeHistory", "EDNOTE EFFDNOT")
	quotations = set("AmendedText ReadAsText", "amend", "QUOT.S", "BlockAmendment BlockExtract",
		"quotedStructure embeddedStructure quotedContent")

	tables       = set("table", "TBL", "TABLE GPOTABLE")
	rowGroups    = set("tgroup thead tbody tfoot", "header", "CORPUS BLK", "THEAD TBODY TFOOT")
	headerGroups = set("thead", "header", "THEAD")
	rows         = set("row", "columnHeaderRow", "ROW", "tr", "TR")

	// These hold text even when all of it is in inline elements.
	paragraphs = set("Text TitleText MarginalNote FormulaText", "text heading", "content title", "P TXT ALINEA FORMULA",
		"Title", "p chapeau continuation", "FP HEAD HD ENT CHED TNOTE")
	// These are always part of a text.
	inlines = set("Sup Sub Emphasis FootnoteRef", "HT", "Addition Repeal Substitution Character Superior Inferior",
		"sup sub b i eol noteRef math", "E SU I")
	// These are blocks even inside another's text.
	structure = set("Paragraph List Item Provision", "para label-para list",
		"paragraph subpart section appendix interpretations",
		"P LIST ITEM NP DLIST DLIST.ITEM ALINEA", "Para OrderedList UnorderedList",
		"p blockList item subsection subparagraph clause subclause")
	// A waiting number and notes go no further than the end of one of these.
	provisions = set("Section Subsection ScheduleFormHeading", "prov subprov", "section analysisParagraph",
		"PARAG ARTICLE CONSID", "P1 P2", "article subsection longTitle", "DIV8 SECTION")
	divisions = set("Body Schedule Section", "body part subpart prov schedule", "section appendix",
		"DIVISION ARTICLE ENACTING.TERMS", "Part Chapter P1group", "chapter article", "DIV5 DIV6 DIV8")

	// These are by an element's name, followed by any T or TYPE that it has.
	bold    = set("Strong", "b", "B E02")
	italic  = set("i em", "I E03")
	raised  = set("Sup", "superscript", "HTSUP EXPONENT", "Superior", "sup", "SU E51 E53 E0731 E0733")
	lowered = set("Sub", "subscript", "HTSUB IND", "Inferior", "sub", "E52 E54 E0732 E0734")

	// characters has CLML's, of which any other is a kind of space.
	characters = map[string]string{"EmDash": "—", "EnDash": "–", "Minus": "−"}
	// operators has Formex's.
	operators = map[string]string{
		"PLUS": "+", "MINUS": "−", "PLUSMINUS": "±", "MULT": "×", "CARTPROD": "×", "DIV": "÷",
		"EQ": "=", "NE": "≠", "LT": "<", "LE": "≤", "GT": ">", "GE": "≥", "AP": "≈", "EQV": "≡",
	}
)

// named reports whether a list has an element, alone or with its parent.
func named(list map[string]bool, n *xmltree.Node, parent string) bool {
	return list[n.Name] || list[n.Name+"/"+parent]
}

// isLeftOut is true of metadata, of what is deleted, and of the mark where a printed page starts.
func isLeftOut(n *xmltree.Node, parent string) bool {
	if n.Name == "" {
		return false
	}
	isDeleted := deleted[n.Name] || n.Attr("changed") == "deleted" || n.Attr("status") == "removed"
	return isDeleted || hasStyle(n, unseenStyle) || named(metadata, n, parent) || isPageMark(n)
}

// Akoma Ntoso and USLM allow CSS in a style attribute.
var (
	unseenStyle  = regexp.MustCompile(`display\s*:\s*none|visibility\s*:\s*hidden|line-through`)
	raisedStyle  = regexp.MustCompile(`vertical-align\s*:\s*super`)
	loweredStyle = regexp.MustCompile(`vertical-align\s*:\s*sub`)
)

func hasStyle(n *xmltree.Node, declaration *regexp.Regexp) bool {
	style := n.Attr("style")
	return style != "" && declaration.MatchString(style)
}

// pageMark tells USLM's "130 STAT. 622" from a page that holds a document's text.
var pageMark = regexp.MustCompile(`^(?:\d+\w? (?i:stat)\.? )?\S*\d\S*$`)

func isPageMark(n *xmltree.Node) bool { return n.Name == "page" && pageMark.MatchString(n.AllText()) }

func roleOf(n *xmltree.Node, at place) role {
	name := n.Name
	switch {
	case isLeftOut(n, at.parent):
		return skipped
	case name == "note" && n.Attr("type") == "footnote":
		return footnote
	case footnotes[name] && n.At("HD") == nil && n.At("HED") == nil: // a NOTE with a heading is part of a US rule
		return footnote
	case named(sideNotes, n, at.parent):
		return sideNote
	case named(editorialNotes, n, at.parent) && at.note == "", name == "remark" && at.note == "":
		return editorialNote
	case quotations[name]:
		return quotation
	case tables[name] || slices.ContainsFunc(n.Children, isRow):
		return table
	case at.inText && !structure[name], name == "Date" && n.At("YYYY") != nil:
		return inline
	case isNumber(name, at.parent):
		return number
	case name == "TERM":
		return term
	case sideHeadings[name]:
		return sideHeading
	case headings[name] && (name != "title" || n.At("heading") == nil): // in USLM, a title is a division
		return heading
	}
	return block
}

func isRow(n *xmltree.Node) bool { return rows[n.Name] }

// holdsText reports whether the elements inside this one are part of its text.
func holdsText(n *xmltree.Node) bool {
	isText := func(child *xmltree.Node) bool { return strings.TrimSpace(child.Text) != "" || inlines[child.Name] }
	return (paragraphs[n.Name] && !isDivision(n)) || slices.ContainsFunc(n.Children, isText)
}

// isDivision tells USLM's title from the name of something.
func isDivision(n *xmltree.Node) bool { return n.Name == "title" && n.At("heading") != nil }
