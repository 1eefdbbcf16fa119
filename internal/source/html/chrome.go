package html

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"regstream/internal/source/flow"
)

var (
	neverText = set(`head title script style noscript template svg iframe object canvas audio video select textarea
		datalist rp del s strike annotation`)
	siteTags  = set("nav dialog")
	edgeTags  = set("header footer aside")
	siteRoles = set("navigation banner contentinfo search menu menubar dialog alertdialog toolbar")
	// "consent" or "cookies" alone may well be the anchor of a section.
	bannerName = regexp.MustCompile(`(?i)(?:cookies?|consent|gdpr)[-_]?` +
		`(?:banner|bar|notice|consent|popup|modal|dialog|overlay|message|law-info)|onetrust|cookiebot|` +
		`(?:^|\s)(?:(?:(?:site|page|top|usa|promo|hero|alert)[-_])?banner|cookie|sr-only|visually-?hidden|` +
		`skip-?(?:link|nav)\w*|(?:site|page|global)[-_]?footer)(?:\s|$)`)
	contentName = regexp.MustCompile(`(?i)content|article|document|notice|main`)
	menuName    = regexp.MustCompile(
		`(?i)menu|nav|breadcrumb|sidebar|header|footer|masthead|toolbar|share|social|pagination|skip|related`)
)

// chrome tells the site around a document from the document.
type chrome struct {
	content *html.Node // the main element, or else the whole page
	amounts map[*html.Node]amount
	scripts *scripts
	folds
}

// amount is the bytes of text under an element, and how many of those are in links.
type amount struct{ text, linked int32 }

func (a amount) unlinked() int32 { return a.text - a.linked }

func (a amount) mostlyLinks() bool { return 2*a.linked > a.text }

func newChrome(root *html.Node, sheet *stylesheet) chrome {
	c := chrome{content: root, amounts: map[*html.Node]amount{}, folds: findFolds(root, sheet)}
	c.scripts = findScripts(root, sheet)
	whole := c.count(root)
	var mains []*html.Node
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && (n.Data == "main" || attr(n, "role") == "main") {
			mains = append(mains, n)
		}
	}
	// A site that puts its main element round the title alone must not lose the rest.
	if len(mains) == 1 && 2*c.amounts[mains[0]].unlinked() > whole.unlinked() {
		c.content = mains[0]
	}
	return c
}

func (c chrome) count(n *html.Node) (sum amount) {
	if n.Type == html.TextNode {
		return amount{text: int32(len(strings.TrimSpace(n.Data)))}
	}
	if neverText[n.Data] {
		return sum
	}
	for child := range n.ChildNodes() {
		part := c.count(child)
		sum.text += part.text
		sum.linked += part.linked
	}
	if n.Data == "a" && attr(n, "href") != "" {
		sum.linked = sum.text
	}
	if sum.text > 0 {
		c.amounts[n] = sum
	}
	return sum
}

func isArticle(n *html.Node) bool {
	return n.Data == "main" || n.Data == "article" || n.Data == "section" || attr(n, "role") == "main"
}

// drops reports whether an element is no part of the document.
func (c chrome) drops(n *html.Node, inArticle bool) bool {
	switch {
	case neverText[n.Data] || siteTags[n.Data] || isPlainButton(n):
		return true
	case len(n.Attr) == 0 && !edgeTags[n.Data]:
		return false
	case c.isBulk(n): // whatever it is called, this is the document
		return false
	case c.isNamedAsSite(n, inArticle) || isStruck(n):
		return true
	case isHidden(n):
		return !c.unfolds(n) && (c.amounts[n].mostlyLinks() || !c.scripts.mayShow(n))
	case edgeTags[n.Data]:
		return c.isSiteEdge(n, inArticle)
	}
	return !inArticle && (attr(n, "id") == "footer" || attr(n, "class") == "footer")
}

func classAndID(n *html.Node) string { return attr(n, "class") + " " + attr(n, "id") }

func isHeading(n *html.Node) bool { return flow.Cues{Tag: n.Data}.IsHeading() }

// isPlainButton is false for a button that is the heading of a folded panel.
func isPlainButton(n *html.Node) bool {
	return n.Data == "button" && attr(n, "aria-controls") == "" && !isHeading(n.Parent)
}

// isBulk reports whether an element holds most of the content.
func (c chrome) isBulk(n *html.Node) bool {
	own := c.amounts[n]
	isLarge := own.text > 1000 || n.Data == "body" || n.Data == "html"
	return isLarge && 2*own.unlinked() > c.amounts[c.content].text
}

// isNamedAsSite reports whether an element's role, class or id is that of a banner or a menu.
func (c chrome) isNamedAsSite(n *html.Node, inArticle bool) bool {
	if siteRoles[attr(n, "role")] {
		return true
	}
	names := classAndID(n)
	isArticleSection := inArticle && n.Data == "section"
	if !isArticleSection && bannerName.MatchString(names) {
		return true
	}
	return c.amounts[n].mostlyLinks() && blockTags[n.Data] && menuName.MatchString(names)
}

// isSiteEdge reports whether a header, footer or aside is the site's, and not the document's own.
func (c chrome) isSiteEdge(n *html.Node, inArticle bool) bool {
	if c.amounts[n].mostlyLinks() {
		return true
	}
	role := attr(n, "role")
	inContent := inArticle || contentName.MatchString(classAndID(n.Parent))
	hasDocumentRole := strings.HasPrefix(role, "doc-") || role == "note"
	return !inContent && !hasDocumentRole && !c.isTitle(n)
}

// isTitle reports whether a page's header is just the document's heading.
func (c chrome) isTitle(header *html.Node) bool {
	for child := range header.ChildNodes() {
		if child.Data == "h1" && c.amounts[child].text == c.amounts[header].text {
			return header.Data == "header"
		}
	}
	return false
}
