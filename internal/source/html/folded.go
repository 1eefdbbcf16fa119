package html

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	foldedName = regexp.MustCompile(`(?i)accordion|collaps|\btab(?:[^l]|$)|panel|expand|region|faq|answer|toggle|fold`)
	popupName  = regexp.MustCompile(`(?i)modal|popup|dialog|tooltip|menu`)
	// A control names what it opens in one of these attributes.
	controlling = set("aria-controls data-target data-bs-target onclick href")
	idInScript  = regexp.MustCompile(`[\w-]+`)
)

// folds has the keys, as of a selector, of what the page's controls and style sheets open.
type folds map[string]bool

func findFolds(root *html.Node, sheet *stylesheet) folds {
	f := folds(sheet.opened)
	for n := range root.Descendants() {
		for _, a := range n.Attr {
			isLink := a.Key == "href" && !strings.HasPrefix(a.Val, "javascript:")
			if !controlling[a.Key] || isLink && !isControl(n) {
				continue
			}
			const mostNames = 20
			for _, id := range idInScript.FindAllString(a.Val, mostNames) {
				f["#"+id] = true
			}
		}
	}
	return f
}

func isControl(n *html.Node) bool {
	if n == nil || n.Type != html.ElementNode {
		return false
	}
	return n.Data == "button" || attr(n, "onclick")+attr(n, "aria-expanded")+attr(n, "data-toggle") != "" ||
		foldedName.MatchString(attr(n, "class")+" "+attr(n, "role"))
}

// unfolds reports whether a click would show a hidden element as part of the document.
func (f folds) unfolds(n *html.Node) bool {
	names := classAndID(n) + " " + attr(n, "role")
	if attr(n, "hidden") == "until-found" || attr(n, "aria-labelledby") != "" || foldedName.MatchString(names) {
		return true
	}
	if !blockTags[n.Data] || popupName.MatchString(names) {
		return false
	}
	if slices.ContainsFunc(keysOf(n), func(key string) bool { return f[key] }) {
		return true
	}
	above := previousElement(n)
	return n.Data != "p" && above != nil && (isControl(above) || isControl(above.FirstChild))
}
