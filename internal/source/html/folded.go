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

// Selectors name the state of a panel in these ways.
const openStates = `[.:\[](?:is-|aria-)?(?:open(?:ed)?|active|show|in|expanded|current|selected|visible|checked|target)`

var (
	openState   = regexp.MustCompile(`(?i)` + openStates + `(?:[^\w-]|$)`)
	wholeState  = regexp.MustCompile(`(?i)` + openStates + `(?:=[^\]]*)?(?:\]|([^\w-]|$))`)
	closedState = regexp.MustCompile(`(?i):not\([^)]*` + openStates + `[^\w-]|\[aria-expanded=.?false`)
)

// opens marks, among an element's declarations, that a click would show it.
var opens = []declaration{{property: "opens", value: "yes"}}

// noteFolds looks at one selector of a rule, for what it shows once that is opened or hides only until then.
func (s *stylesheet) noteFolds(declarations []declaration, in scope, index int, isFollowed bool) {
	tokens, parsed := in.list.written[index], in.list.selectors()[index]
	written := joined(tokens)
	if isFollowed && slices.ContainsFunc(declarations, hides) && closedState.MatchString(written) {
		s.addRule(parsed, opens, in)
	}
	if len(tokens) > longestSelector || !slices.ContainsFunc(declarations, shows) {
		return
	}
	if isFollowed && !openState.MatchString(written) {
		return
	}
	for end := endOfPart(tokens); end < len(tokens); end = endOfPart(tokens) {
		tokens = tokens[end+1:]
	}
	if key := keyOf(tokens); isNamed(key) && !openState.MatchString(key) {
		s.opened[key] = true
		return
	}
	// The rule is for whatever it would match in any state, unless that is everything of a kind.
	inAnyState := tokensOf(wholeState.ReplaceAllString(written, ":not(_)$1"))
	opened := in.list.parse(inAnyState)
	if opened != nil && (in.list.outer != nil || len(opened.parts) > 1 || isNamed(opened.key)) {
		s.addRule(opened, opens, in)
	}
}

func hides(d declaration) bool {
	return d.property == "display" && d.value == "none" || d.property == "visibility" && d.value == "hidden"
}

func shows(d declaration) bool {
	return d.property == "display" && d.value != "none" || d.property == "visibility" && d.value == "visible"
}

func isNamed(key string) bool { return strings.IndexAny(key, ".#") == 0 }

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
	if styleOf(n, "opens") != "" || slices.ContainsFunc(keysOf(n), func(key string) bool { return f[key] }) {
		return true
	}
	above := previousElement(n)
	return n.Data != "p" && above != nil && (isControl(above) || isControl(above.FirstChild))
}
