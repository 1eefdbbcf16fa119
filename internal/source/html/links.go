package html

import (
	"net/url"
	"slices"

	"golang.org/x/net/html"
)

// Links lists the web addresses that a page links to, each once, in order and without fragments. The site's menus and
// footer don't count.
func Links(text string, base *url.URL) ([]*url.URL, error) {
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	var links []*url.URL
	seen := map[string]bool{}
	for n := range root.Descendants() {
		link := linkOf(n, base)
		switch {
		case link == nil:
		case n.Data == "base":
			base = link
		case !seen[link.String()] && !inMenuOrFooter(n):
			seen[link.String()] = true
			links = append(links, link)
		}
	}
	return links, nil
}

// linkOf is nil unless an element leads to a web address.
func linkOf(n *html.Node, base *url.URL) *url.URL {
	attribute := "href"
	if n.Data == "iframe" || n.Data == "embed" {
		attribute = "src"
	}
	target, linked := lookUp(n, attribute)
	if !linked || n.Data == "link" {
		return nil
	}
	link, err := base.Parse(target)
	if err != nil || (link.Scheme != "http" && link.Scheme != "https") {
		return nil
	}
	link.Fragment = ""
	return link
}

func inMenuOrFooter(n *html.Node) bool {
	for outer := range n.Ancestors() {
		if outer.Data == "nav" || attr(outer, "role") == "contentinfo" {
			return true
		}
		if outer.Data == "footer" && !slices.ContainsFunc(slices.Collect(outer.Ancestors()), isArticle) {
			return true
		}
	}
	return false
}
