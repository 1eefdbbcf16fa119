package html

import (
	"net/url"
	"slices"

	"golang.org/x/net/html"
)

// Links lists the web addresses that a page links to, each once, in order and without fragments. The site's menus and footer
// don't count.
func Links(text string, base *url.URL) ([]*url.URL, error) {
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	var links []*url.URL
	seen := map[string]bool{}
	for n := range root.Descendants() {
		href, linked := lookUp(n, "href")
		if n.Data == "iframe" || n.Data == "embed" {
			href, linked = lookUp(n, "src")
		}
		link, err := base.Parse(href)
		if !linked || err != nil || n.Data == "link" || (link.Scheme != "http" && link.Scheme != "https") {
			continue
		}
		inMenu := slices.ContainsFunc(slices.Collect(n.Ancestors()), func(a *html.Node) bool {
			return a.Data == "nav" || attr(a, "role") == "contentinfo" || (a.Data == "footer" && !slices.ContainsFunc(slices.Collect(a.Ancestors()), isArticle))
		})
		if link.Fragment = ""; n.Data == "base" {
			base = link
		} else if !inMenu && !seen[link.String()] {
			links, seen[link.String()] = append(links, link), true
		}
	}
	return links, nil
}
