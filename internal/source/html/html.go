// Package html reads the text of a web page, as a browser would show it, without the site around it.
package html

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"regstream/internal/marker"
	"regstream/internal/source/flow"
	"regstream/internal/source/limit"
)

// maxTags keeps the tree within about a gigabyte. The parser has its own limit of 512 on nesting.
const maxTags = 4_000_000

var (
	blockTags = set(`address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure
		footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu ol p pre section summary table tbody td tfoot th thead tr ul`)
	// These name a block's kind also when its text is in a p or a div inside them.
	tellingTags = set("h1 h2 h3 h4 h5 h6 li td th dt dd pre blockquote caption")

	// In XHTML these close themselves, but to an HTML parser they would swallow all that follows.
	selfClosed = regexp.MustCompile(`(?i)<(script|title|style|textarea|iframe|noscript|select|button|a|b|i|em|strong|span|div)(\s[^<>]*)?/>`)
	// EUR-Lex sets headings as paragraphs with these classes, and marks consolidated passages as in "►M1 text ◄".
	headingClass  = regexp.MustCompile(`\b(?:(?:oj-)?(doc-ti)|(?:oj-)?(ti-section-\d|ti-grseq-\d)|(title-division-\d|title-annex-\d)|(?:oj-)?(s?ti-art)|(s?title-article-norm))\b`)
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

func parse(text string) (*html.Node, error) {
	if strings.Count(text, "<") > maxTags {
		return nil, limit.Errorf("has more than the limit of %d tags", maxTags)
	}
	if strings.Contains(text, "/>") {
		text = selfClosed.ReplaceAllString(text, "<$1$2></$1>")
	}
	root, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return nil, limit.Errorf("is HTML that nests too deeply: %w", err)
	}
	return root, nil
}

// Read takes a page that is already in UTF-8.
func Read(text string) (flow.Document, error) {
	root, err := parse(text)
	if err != nil {
		return flow.Document{}, err
	}
	var document flow.Document
	r := reader{chrome: newChrome(root), listStyles: map[string]string{}}
	for n := range root.Descendants() {
		switch {
		case n.Type != html.ElementNode || n.Namespace != "":
		case n.Data == "html":
			document.Language = cmp.Or(attr(n, "lang"), attr(n, "xml:lang"))
		case n.Data == "title" && document.Title == "":
			document.Title = textOf(n)
		case n.Data == "style":
			r.readStyleSheet(textOf(n))
		}
	}
	r.children(r.chrome.content, place{tag: "p"})
	document.Blocks = r.Blocks()
	return document, nil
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
	chrome     chrome
	listStyles map[string]string // by ".class", or "ol" as often as it is nested
	anchor     string            // the last one passed
}

// place is what an element inherits.
type place struct {
	flow.Emphasis
	tag, class string
	list       *list
	inArticle  bool
}

func (r *reader) children(n *html.Node, at place) {
	at.inArticle = at.inArticle || isArticle(n)
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			r.text(child.Data, at)
		} else if child.Type == html.ElementNode && !r.chrome.drops(child, at.inArticle) {
			r.element(child, at)
		}
	}
}

func (r *reader) text(text string, at place) {
	r.Cues = flow.Cues{Anchor: r.anchor, Tag: at.tag, Style: at.class}
	if strings.ContainsAny(text, "►▼◄") {
		text = amendmentMark.ReplaceAllString(text, "")
	}
	if at.tag != "pre" {
		r.Text(text, at.Emphasis)
		return
	}
	for line := range strings.Lines(text) {
		if r.Text(strings.TrimSuffix(line, "\n"), at.Emphasis); strings.HasSuffix(line, "\n") {
			r.LineBreak()
		}
	}
}

func (r *reader) element(n *html.Node, at place) {
	if blockTags[n.Data] {
		if r.End(); (flow.Cues{Tag: n.Data}).IsHeading() && at.tag == "p" {
			r.Flush() // a stray figure is not its number
		}
		defer r.End()
	}
	if r.anchor = cmp.Or(attr(n, "id"), r.anchor); n.Data == "a" {
		r.anchor = cmp.Or(attr(n, "name"), r.anchor)
	}
	at = at.enter(n)
	switch n.Data {
	case "br":
		r.LineBreak()
	case "ol", "ul", "menu":
		at.list = r.newList(n, at.list)
		r.children(n, at)
	case "li":
		if label := at.list.next(n); label != "" {
			r.Cues = flow.Cues{Anchor: r.anchor, Tag: "li"}
			r.Label(label)
		}
		r.children(n, at)
		r.Flush()
	case "tr":
		var cells []*html.Node
		for cell := range n.ChildNodes() {
			if cell.Type == html.ElementNode && !r.chrome.drops(cell, at.inArticle) {
				cells = append(cells, cell)
			}
		}
		r.Row(len(cells), func(i int) { r.element(cells[i], at) })
	case "mfrac":
		between := ""
		for part := range n.ChildNodes() {
			if part.Type == html.ElementNode {
				r.text(between, at)
				r.element(part, at)
				between = "/"
			}
		}
	case "q":
		r.text("“", at)
		r.children(n, at)
		r.text("”", at)
	case "span":
		// A style sheet sets a number like this apart from its text.
		r.children(n, at)
		if n.PrevSibling == nil && n.NextSibling != nil && n.NextSibling.Type == html.ElementNode && n.FirstChild != nil && marker.Opens(n.FirstChild.Data+" ") {
			r.text(" ", at)
		}
	default:
		r.children(n, at)
	}
}

func (at place) enter(n *html.Node) place {
	class := attr(n, "class")
	if looks := class + " " + attr(n, "style"); len(looks) > 4 {
		at.Bold, at.Italic = at.Bold || boldStyle.MatchString(looks), at.Italic || italicStyle.MatchString(looks)
	}
	at.Bold = at.Bold || n.Data == "b" || n.Data == "strong" || n.Data == "th"
	at.Italic = at.Italic || n.Data == "i" || n.Data == "em"
	at.Raised = at.Raised || n.Data == "sup" || strings.Contains(class, "super")
	if !blockTags[n.Data] {
		return at
	}
	at.class = class
	switch heading := headingClass.FindStringSubmatch(class); {
	case tellingTags[n.Data]:
		at.tag = n.Data
	case attr(n, "role") == "heading":
		if at.tag = "h" + attr(n, "aria-level"); !tellingTags[at.tag] {
			at.tag = "h2"
		}
	case footnoteName.MatchString(class) || footnoteName.MatchString(attr(n, "role")):
		at.tag = "footnote"
	case heading != nil && heading[1] != "":
		at.tag = "h1"
	case heading != nil && heading[2]+heading[3] != "":
		at.tag = "h2"
	case heading != nil:
		at.tag = "h3"
	}
	return at
}

// openingOf is the first few words under a node.
func openingOf(n *html.Node) string {
	var text string
	for d := range n.Descendants() {
		if d.Data == "ol" || d.Data == "ul" || len(text) > 20 {
			break
		} else if d.Type == html.TextNode && strings.TrimSpace(d.Data) != "" {
			text += strings.Join(strings.Fields(d.Data), " ") + " "
		}
	}
	return text
}
