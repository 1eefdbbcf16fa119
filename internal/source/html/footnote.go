package html

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"regstream/internal/source/flow"
)

var (
	callText = regexp.MustCompile(`^[(\[]? ?(\*?\d{1,4}|[*†‡]{1,3}|[a-z]|[ivx]{2,5}) ?[)\]]?$`)
	callName = regexp.MustCompile(`(?i)noteref|(?:foot|end)note|#_(?:ftn|edn)\d|#fn`)
)

// link reads an a element, which may be a call to a footnote. At a paragraph's start, that is the footnote's label.
func (r *reader) link(n *html.Node, at place) {
	const longestCall = 12
	isShort := r.chrome.amounts[n].text <= longestCall
	if !isShort || !r.HasWords() || !strings.Contains(attr(n, "href"), "#") {
		r.children(n, at)
		return
	}
	text := textOf(n)
	call := callText.FindStringSubmatch(flow.Collapse(text))
	isNamed := callName.MatchString(attr(n, "role") + " " + attr(n, "class") + " " + attr(n, "href"))
	isBracketed := strings.HasPrefix(text, "[")
	isCall := at.Raised || holdsRaised(n) || (isNamed && (isBracketed || !r.AfterSpace()))
	if call == nil || !isCall {
		r.children(n, at)
		return
	}
	r.Mark(call[1])
}

func holdsRaised(n *html.Node) bool {
	for inner := range n.Descendants() {
		if inner.Type == html.ElementNode && isRaised(inner) {
			return true
		}
	}
	return false
}
