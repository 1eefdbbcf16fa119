// Package html reads the text of a web page, as a browser would show it, without the site around it.
package html

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"regstream/internal/source/flow"
	"regstream/internal/source/formula"
	"regstream/internal/source/limit"
	"regstream/internal/source/symbol"
	"regstream/internal/source/xmltree"
	"regstream/internal/text/marker"
)

var (
	blockTags = set(`address article aside blockquote body caption center dd details dialog div dl dt fieldset
		figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu ol p pre section summary
		table tbody td tfoot th thead tr ul`)
	// These name a block's kind also when its text is in a p or a div inside them.
	tellingTags = set("h1 h2 h3 h4 h5 h6 li td th dt dd pre blockquote caption")

	// EUR-Lex sets headings as paragraphs with these classes, and marks consolidated passages as in "►M1 text ◄".
	headingClass = regexp.MustCompile(`\b(?:(?P<title>(?:oj-)?doc-ti|title-doc-first)` +
		`|(?P<division>(?:oj-)?(?:ti-section-\d|ti-grseq-\d)|title-division-\d|title-annex-\d)` +
		`|(?:oj-)?s?ti-art|s?title-article-norm)\b`)
	amendmentMark = regexp.MustCompile(`[►▼](?:B|[AMC]\d+)\b|◄`)
	boldStyle     = regexp.MustCompile(`(?i)font-weight\s*:\s*(?:bold|[6-9]00)|\bbold(?:face)?\b`)
	italicStyle   = regexp.MustCompile(`(?i)\bitalics?\b`)
	footnoteName  = regexp.MustCompile(`(?i)^(?:oj-note|(?:doc-)?footnote)(?:\s|$)`)
)

func set(names string) map[string]bool {
	members := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		members[name] = true
	}
	return members
}

func attr(n *html.Node, name string) string {
	value, _ := lookUp(n, name)
	return value
}

func lookUp(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val), true
		}
	}
	return "", false
}

// Read takes a page that is already in UTF-8. If site is nil, no linked style sheet is read.
func Read(text string, site *Site) (flow.Document, Linked, error) {
	root, err := parse(text)
	if err != nil {
		return flow.Document{}, Linked{}, err
	}
	sheet, err := readStylesheet(root, site)
	if err == nil {
		err = sheet.apply(root)
	}
	if limit.Exceeded(err) && sheet != nil && sheet.linked.Read > 0 {
		document, _, alone := Read(text, nil)
		warning := "linked style sheets were not read, since with them the page " + err.Error()
		return document, Linked{Warnings: []string{warning}}, alone
	}
	if err != nil {
		return flow.Document{}, Linked{}, err
	}
	document, err := readStyled(root, sheet)
	return document, sheet.linked, err
}

func readStyled(root *html.Node, sheet *stylesheet) (document flow.Document, err error) {
	r := reader{chrome: newChrome(root, sheet)}
	for n := range root.Descendants() {
		switch {
		case n.Type != html.ElementNode || n.Namespace != "":
		case n.Data == "html":
			document.Language = cmp.Or(attr(n, "lang"), attr(n, "xml:lang"))
		case n.Data == "title" && document.Title == "":
			document.Title = textOf(n)
		}
	}
	top := place{tag: "p", knowsGrounds: sheet.knowsGrounds, paint: paint{ground: "ffffff"}}
	for _, outer := range slices.Backward(slices.Collect(r.chrome.content.Ancestors())) {
		top.paint = top.paint.enter(outer, top.knowsGrounds)
	}
	top.paint = top.paint.enter(r.chrome.content, top.knowsGrounds)
	r.children(r.chrome.content, top)
	document.Blocks, err = r.Blocks()
	document.Title = cmp.Or(titleOfAct(document.Blocks), document.Title)
	return document, err
}

// titleOfAct gives the title that EUR-Lex sets in several paragraphs. Its title element has only a code.
func titleOfAct(blocks []flow.Block) string {
	const firstFew = 20
	var lines []string
	for _, block := range blocks[:min(len(blocks), firstFew)] {
		isTitle := block.Tag == "h1" && headingClass.MatchString(block.Style)
		if isTitle && !strings.HasPrefix(block.Text, "(") {
			lines = append(lines, block.Text)
		} else if lines != nil {
			break
		}
	}
	return strings.Join(lines, " ")
}

func textOf(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		}
	}
	return text.String()
}

type reader struct {
	flow.Builder
	chrome chrome
	anchor string // the last one passed
}

// place is what an element inherits.
type place struct {
	flow.Emphasis
	tag, class   string
	font         string
	list         *list
	inArticle    bool
	paint        paint
	knowsGrounds bool // as in a stylesheet
}

func (r *reader) children(n *html.Node, at place) {
	at.inArticle = at.inArticle || isArticle(n)
	// A size of 0 is often for the spaces between children, which have a size of their own.
	isInvisible := at.paint.isInvisible() || isZero(styleOf(n, "font-size"))
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode && isInvisible:
			r.text(" ", at)
		case child.Type == html.TextNode:
			r.text(child.Data, at)
		case child.Type == html.ElementNode && !r.chrome.drops(child, at.inArticle):
			r.element(child, at)
		}
	}
}

func (r *reader) text(text string, at place) {
	r.Cues = flow.Cues{Anchor: r.anchor, Tag: at.tag, Style: at.class}
	if strings.ContainsAny(text, "►▼◄") {
		text = amendmentMark.ReplaceAllString(text, "")
	}
	text = symbol.Decode(text, at.font)
	if at.tag != "pre" {
		r.Text(text, at.Emphasis)
		return
	}
	for line := range strings.Lines(text) {
		r.Text(strings.TrimSuffix(line, "\n"), at.Emphasis)
		if strings.HasSuffix(line, "\n") {
			r.LineBreak()
		}
	}
}

func (r *reader) element(n *html.Node, at place) {
	if isBlock(n) {
		r.End()
		if isHeading(n) && at.tag == "p" {
			r.Flush() // a stray figure is not its number
		}
		defer r.End()
	}
	r.anchor = cmp.Or(attr(n, "id"), r.anchor)
	if n.Data == "a" {
		r.anchor = cmp.Or(attr(n, "name"), r.anchor)
	}
	at = at.enter(n)
	if at.Raised && r.HasWords() && !r.AfterSpace() && holdsPower(n) {
		at.Raised = false
		r.text("^(", at)
		defer r.text(")", at)
	}
	switch n.Data {
	case "br":
		r.LineBreak()
	case "ol", "ul", "menu":
		at.list = newList(n)
		r.children(n, at)
	case "li":
		r.listItem(n, at)
	case "table":
		r.table(n, at)
	case "math":
		r.text(formula.MathML(asXML(n)), at)
	case "a":
		r.link(n, at)
	case "q":
		r.text("“", at)
		r.children(n, at)
		r.text("”", at)
	case "span":
		r.children(n, at)
		if isLeadingNumber(n) {
			r.text(" ", at)
		}
	default:
		r.children(n, at)
	}
}

func (r *reader) listItem(n *html.Node, at place) {
	r.Cues = flow.Cues{Anchor: r.anchor, Tag: "li"}
	if label := at.list.next(n); label == "•" {
		r.Label(label)
	} else {
		r.Number(label)
	}
	r.children(n, at)
	r.Flush()
}

// asXML gives an element of MathML as the package formula takes it.
func asXML(n *html.Node) *xmltree.Node {
	if n.Type == html.TextNode {
		return &xmltree.Node{Text: n.Data}
	}
	node := &xmltree.Node{Name: n.Data}
	for _, a := range n.Attr {
		node.AddAttr(a.Key, a.Val)
	}
	for child := range n.ChildNodes() {
		if child.Type != html.CommentNode {
			node.Children = append(node.Children, asXML(child))
		}
	}
	return node
}

// holdsPower reports whether a raised element is a power that has a power of its own.
func holdsPower(n *html.Node) bool {
	for child := range n.ChildNodes() {
		base := child.PrevSibling
		if child.Type == html.ElementNode && isRaised(child) && base != nil && child.FirstChild != nil {
			return flow.IsPowerOfPower(ownText(base), ownText(child))
		}
	}
	return false
}

// ownText gives a piece of text, or that which an element starts with.
func ownText(n *html.Node) string {
	for n.Type == html.ElementNode && n.FirstChild != nil {
		n = n.FirstChild
	}
	if n.Type != html.TextNode {
		return ""
	}
	return n.Data
}

// isLeadingNumber reports whether a span is a number that only a style sheet sets apart from its text.
func isLeadingNumber(span *html.Node) bool {
	leadsAnElement := span.PrevSibling == nil && span.NextSibling != nil && span.NextSibling.Type == html.ElementNode
	return leadsAnElement && span.FirstChild != nil && marker.Opens(span.FirstChild.Data+" ")
}

// enter gives the place inside an element.
func (at place) enter(n *html.Node) place {
	class := attr(n, "class")
	if looks := class + " " + attr(n, "style"); len(looks) > len("bold") {
		at.Bold = at.Bold || boldStyle.MatchString(looks)
		at.Italic = at.Italic || italicStyle.MatchString(looks)
	}
	at.Bold = at.Bold || n.Data == "b" || n.Data == "strong" || n.Data == "th"
	at.Italic = at.Italic || n.Data == "i" || n.Data == "em"
	at.Raised = at.Raised || isRaised(n)
	at.Lowered = at.Lowered || isLowered(n)
	at.paint = at.paint.enter(n, at.knowsGrounds)
	at.font = cmp.Or(fontOf(n), at.font)
	if blockTags[n.Data] {
		at.class = class
		at.tag = cmp.Or(tagOf(n, class), at.tag)
	}
	return at
}

// fontOf gives the first font that an element asks for, or "".
func fontOf(n *html.Node) string {
	first, _, _ := strings.Cut(cmp.Or(styleOf(n, "font-family"), attr(n, "face")), ",")
	return strings.Trim(first, `"' `)
}

// tagOf gives the kind of block that an element makes of its text, or "" if it doesn't say.
func tagOf(n *html.Node, class string) string {
	role := attr(n, "role")
	switch {
	case tellingTags[n.Data]:
		return n.Data
	case role == "heading":
		if tag := "h" + attr(n, "aria-level"); tellingTags[tag] {
			return tag
		}
		return "h2"
	case footnoteName.MatchString(class) || footnoteName.MatchString(role):
		return "footnote"
	}
	heading := headingClass.FindStringSubmatch(class)
	switch {
	case heading == nil:
		return ""
	case heading[headingClass.SubexpIndex("title")] != "":
		return "h1"
	case heading[headingClass.SubexpIndex("division")] != "":
		return "h2"
	}
	return "h3"
}

// openingOf is the first few words under a node.
func openingOf(n *html.Node) string {
	var text string
	for d := range n.Descendants() {
		if d.Data == "ol" || d.Data == "ul" || len(text) > 20 {
			break
		}
		if d.Type == html.TextNode && strings.TrimSpace(d.Data) != "" {
			text += flow.Collapse(d.Data) + " "
		}
	}
	return text
}
