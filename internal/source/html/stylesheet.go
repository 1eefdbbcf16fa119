package html

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"regstream/internal/source/limit"
)

const (
	mostTokens    = 3_000_000 // in one style element or attribute
	mostSelectors = 100_000
	mostSteps     = 100_000_000 // in matching them
)

var (
	errTokens    = limit.Errorf("has a style with more than the limit of %d words and signs", mostTokens)
	errSelectors = limit.Errorf("has style sheets with more than the limit of %d selectors", mostSelectors)
	errSteps     = limit.Errorf("has style sheets that take more than the limit of %d steps to apply", mostSteps)
)

// stylesheet is the rules in a page's style elements.
type stylesheet struct {
	rules map[string][]*rule // by their selector's key
	count int
	// opened has the keys of what a rule shows once it is opened, as in ".open > .body", or may show.
	opened map[string]bool
	// knowsGrounds is false if a sheet or a rule that was not read may give an element a background.
	knowsGrounds bool
}

type rule struct {
	selector
	declarations []declaration
	order        int
}

var openState = regexp.MustCompile(`(?i)[.:\[](?:is-|aria-)?` +
	`(?:open(?:ed)?|active|show|in|expanded|current|selected|visible|checked|target)(?:[^\w-]|$)`)

func readStylesheet(root *html.Node) (*stylesheet, error) {
	s := &stylesheet{rules: map[string][]*rule{}, opened: map[string]bool{}, knowsGrounds: true}
	for n := range root.Descendants() {
		switch {
		case countTokens(attr(n, "style")) > mostTokens || n.Data == "style" && countTokens(textOf(n)) > mostTokens:
			return nil, errTokens
		case n.Type != html.ElementNode || n.Namespace != "" || !isForScreen(attr(n, "media")):
		case n.Data == "style":
			isWhole := parseCSS(textOf(n), s.add)
			s.knowsGrounds = s.knowsGrounds && isWhole
		case n.Data == "link" && strings.Contains(strings.ToLower(attr(n, "rel")), "stylesheet"):
			s.knowsGrounds = false
		}
	}
	if s.count > mostSelectors {
		return nil, errSelectors
	}
	return s, nil
}

func (s *stylesheet) add(written ruleset) {
	// A sheet that takes a list's markers off draws its own with counters, so they are kept.
	declarations := slices.DeleteFunc(written.declarations, func(d declaration) bool {
		return d.property == "list-style" && strings.Contains(d.value, "none")
	})
	if len(declarations) == 0 {
		return
	}
	shows := slices.ContainsFunc(declarations, func(d declaration) bool {
		return d.property == "display" && d.value != "none" || d.property == "visibility" && d.value == "visible"
	})
	paints := slices.ContainsFunc(declarations, func(d declaration) bool { return d.property == "background" })
	for _, tokens := range written.selectors {
		s.count++
		if s.count > mostSelectors {
			return
		}
		parsed, ok := parseSelector(tokens)
		if ok {
			s.rules[parsed.key] = append(s.rules[parsed.key], &rule{parsed, declarations, s.count})
		} else if paints {
			s.knowsGrounds = false
		}
		isNamed := strings.IndexAny(parsed.key, ".#") == 0
		if shows && isNamed && (!ok || openState.MatchString(joined(tokens))) {
			s.opened[parsed.key] = true
		}
	}
}

// apply replaces each element's style attribute with the declarations that win, in the form that styleOf reads.
func (s *stylesheet) apply(root *html.Node) error {
	c := cascade{stylesheet: s, matcher: matcher{steps: mostSteps, outer: map[string]int{}}, styles: map[string]string{}}
	c.children(root)
	if c.steps < 0 {
		return errSteps
	}
	return nil
}

// cascade is a walk that applies a stylesheet.
type cascade struct {
	*stylesheet
	matcher
	styles map[string]string // one copy of each
}

func (c *cascade) children(n *html.Node) {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && c.steps >= 0 {
			c.element(child)
		}
	}
}

func (c *cascade) element(n *html.Node) {
	var keys []string
	if len(c.rules) > 0 {
		keys = keysOf(n)
	}
	declarations := c.declarationsFor(n, keys)
	if own, hasOwn := lookUp(n, "style"); hasOwn {
		declarations = append(declarations, parseStyle(own)...)
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "style" })
	}
	if style := winners(declarations); style != "" {
		c.styles[style] = cmp.Or(c.styles[style], style)
		n.Attr = append(n.Attr, html.Attribute{Key: "style", Val: c.styles[style]})
	}
	for _, key := range keys {
		c.outer[key]++
	}
	c.children(n)
	for _, key := range keys {
		c.outer[key]--
	}
}

// declarationsFor gives those of the rules that match an element, from the weakest.
func (c *cascade) declarationsFor(n *html.Node, keys []string) (declarations []declaration) {
	var matched []*rule
	for _, key := range keys {
		for _, r := range c.rules[key] {
			if c.selects(&r.selector, n) {
				matched = append(matched, r)
				c.steps -= len(r.declarations)
			}
		}
	}
	slices.SortFunc(matched, func(a, b *rule) int {
		return cmp.Or(slices.Compare(a.specificity[:], b.specificity[:]), a.order-b.order)
	})
	for _, r := range matched {
		declarations = append(declarations, r.declarations...)
	}
	return declarations
}

// winners takes declarations from the weakest, and writes the one that holds for each property.
func winners(declarations []declaration) (style string) {
	for _, important := range []bool{true, false} {
		for _, d := range slices.Backward(declarations) {
			if d.important == important && !strings.Contains(style, ";"+d.property+":") {
				style += ";" + d.property + ":" + d.value
			}
		}
	}
	return style
}

// styleOf gives the value that an element itself has for a property, or "".
func styleOf(n *html.Node, property string) string {
	for declared := range strings.SplitSeq(attr(n, "style"), ";") {
		if name, value, _ := strings.Cut(declared, ":"); name == property {
			return value
		}
	}
	return ""
}
