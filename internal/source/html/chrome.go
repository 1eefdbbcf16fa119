package html

import (
	"regexp"
	"strings"

	"regstream/internal/source/flow"

	"golang.org/x/net/html"
)

var (
	neverText  = set("head title script style noscript template svg iframe object canvas audio video select textarea datalist rp del s strike annotation")
	siteTags   = set("nav dialog")
	edgeTags   = set("header footer aside")
	siteRoles  = set("navigation banner contentinfo search menu menubar dialog alertdialog toolbar")
	hiddenBy   = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)
	foldedName = regexp.MustCompile(`(?i)accordion|collaps|\btab|panel|expand|region|faq|answer|toggle|fold`)
	// "consent" or "cookies" alone may well be the anchor of a section.
	bannerName = regexp.MustCompile(`(?i)(?:cookies?|consent|gdpr)[-_]?(?:banner|bar|notice|consent|popup|modal|dialog|overlay|message|law-info)|onetrust|cookiebot|` +
		`(?:^|\s)(?:(?:(?:site|page|top|usa|promo|hero|alert)[-_])?banner|cookie|sr-only|visually-?hidden|skip-?(?:link|nav)\w*|(?:site|page|global)[-_]?footer)(?:\s|$)`)
	contentName = regexp.MustCompile(`(?i)content|article|document|notice|main`)
	menuName    = regexp.MustCompile(`(?i)menu|nav|breadcrumb|sidebar|header|footer|masthead|toolbar|share|social|pagination|skip|related`)
)

// chrome tells the site around a document from the document.
type chrome struct {
	content *html.Node // the main element, or else the whole page
	amounts map[*html.Node]amount
}

// amount is the bytes of text under an element, and how many of those are in links.
type amount struct{ text, linked int }

func newChrome(root *html.Node) chrome {
	c := chrome{content: root, amounts: map[*html.Node]amount{}}
	whole := c.count(root)
	var mains []*html.Node
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && (n.Data == "main" || attr(n, "role") == "main") {
			mains = append(mains, n)
		}
	}
	// A site that puts its main element round the title alone must not lose the rest.
	if len(mains) == 1 {
		if main := c.amounts[mains[0]]; 2*(main.text-main.linked) > whole.text-whole.linked {
			c.content = mains[0]
		}
	}
	return c
}

func (c chrome) count(n *html.Node) (sum amount) {
	if n.Type == html.TextNode {
		return amount{text: len(strings.TrimSpace(n.Data))}
	} else if neverText[n.Data] {
		return sum
	}
	for child := range n.ChildNodes() {
		part := c.count(child)
		sum.text, sum.linked = sum.text+part.text, sum.linked+part.linked
	}
	if n.Data == "a" && attr(n, "href") != "" {
		sum.linked = sum.text
	}
	c.amounts[n] = sum
	return sum
}

func isArticle(n *html.Node) bool {
	return n.Data == "main" || n.Data == "article" || n.Data == "section" || attr(n, "role") == "main"
}

// drops reports whether an element is no part of the document.
func (c chrome) drops(n *html.Node, inArticle bool) bool {
	own, role := c.amounts[n], attr(n, "role")
	if neverText[n.Data] || siteTags[n.Data] || (n.Data == "button" && attr(n, "aria-controls") == "" && !(flow.Cues{Tag: n.Parent.Data}).IsHeading()) {
		return true
	}
	if len(n.Attr) == 0 && !edgeTags[n.Data] {
		return false
	}
	if bulk := 2*(own.text-own.linked) > c.amounts[c.content].text; bulk && (own.text > 1000 || n.Data == "body" || n.Data == "html") {
		return false // whatever it is called, this is the document
	}
	names, links := attr(n, "class")+" "+attr(n, "id"), 2*own.linked > own.text
	switch hidden, isHidden := lookUp(n, "hidden"); {
	case siteRoles[role], bannerName.MatchString(names) && (!inArticle || n.Data != "section"), links && blockTags[n.Data] && menuName.MatchString(names):
		return true
	case edgeTags[n.Data]:
		return links || (!inArticle && !contentName.MatchString(attr(n.Parent, "class")+" "+attr(n.Parent, "id")) && !strings.HasPrefix(role, "doc-") && role != "note" && !isTitle(n, own, c))
	case isHidden || hiddenBy.MatchString(attr(n, "style")):
		// What a click would unfold is text.
		return hidden != "until-found" && !foldedName.MatchString(names+" "+role) && attr(n, "aria-labelledby") == ""
	}
	return !inArticle && (attr(n, "id") == "footer" || attr(n, "class") == "footer")
}

// isTitle reports whether a page's header is just the document's heading.
func isTitle(header *html.Node, own amount, c chrome) bool {
	for child := range header.ChildNodes() {
		if child.Data == "h1" && c.amounts[child].text == own.text {
			return header.Data == "header"
		}
	}
	return false
}
