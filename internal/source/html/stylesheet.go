package html

import (
	"cmp"
	"math"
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

// stylesheet is the rules of all of a page's sheets.
type stylesheet struct {
	rules  map[string][]*rule // by their selector's key
	count  int                // of selectors
	order  int                // of the last rule
	layers map[string]int     // the order in which they were first named
	// opened has the keys of what a rule shows once it is opened, as in ".open > .body", or may show.
	opened map[string]bool
	unsure map[string]bool // the variables that may have another value than the one we find
	// knowsGrounds is false if a sheet or a rule that was not read may give an element a background.
	knowsGrounds bool
	named        int // links to sheets, read or not
	linked       Linked
}

// isWhole reports whether every sheet that the page names was read.
func (s *stylesheet) isWhole() bool { return s.linked.Read == s.named }

type rule struct {
	*selector
	declarations []declaration
	layer, order int
}

func newStylesheet() *stylesheet {
	return &stylesheet{
		rules: map[string][]*rule{}, layers: map[string]int{"": math.MaxInt}, opened: map[string]bool{},
		unsure: map[string]bool{}, knowsGrounds: true,
	}
}

// nameLayer gives the name under which a layer is ranked. Rules in no layer win over all of them.
func (s *stylesheet) nameLayer(name string) string {
	outermost, _, _ := strings.Cut("@"+name, ".")
	if _, isKnown := s.layers[outermost]; !isKnown {
		s.layers[outermost] = len(s.layers)
	}
	return outermost
}

var drawsBox = regexp.MustCompile(`(?i):(?:before|after)$`)

func (s *stylesheet) add(declarations []declaration, in scope) {
	// A sheet that takes a list's markers off draws its own with counters, so they are kept.
	declarations = slices.DeleteFunc(declarations, func(d declaration) bool {
		return d.property == "list-style" && strings.Contains(d.value, "none")
	})
	if len(declarations) == 0 || s.count > mostSelectors {
		return
	}
	s.order++
	for i := range declarations {
		declarations[i].isSiteWide = in.isSiteWide
	}
	paints := slices.ContainsFunc(declarations, func(d declaration) bool { return d.property == "background" })
	ownProperties := slices.DeleteFunc(slices.Clone(declarations), func(d declaration) bool {
		return isVariable(d.property)
	})
	mayDiffer := false
	for i, parsed := range in.list.selectors() {
		written := joined(in.list.written[i])
		isFollowed := parsed != nil && !in.isUnsure
		if paints && (!isFollowed || drawsBox.MatchString(written)) {
			s.knowsGrounds = false
		}
		if isFollowed {
			s.addRule(parsed, declarations, in)
		}
		s.noteFolds(ownProperties, in, i, isFollowed)
		mayDiffer = mayDiffer || !isFollowed || openState.MatchString(written) || passingState.MatchString(written)
	}
	if mayDiffer {
		s.noteVariables(declarations)
	}
}

func (s *stylesheet) addRule(parsed *selector, declarations []declaration, in scope) {
	s.rules[parsed.key] = append(s.rules[parsed.key], &rule{parsed, declarations, s.layers[in.layer], s.order})
}

// apply replaces each element's style attribute with the declarations that win, in the form that styleOf reads.
func (s *stylesheet) apply(root *html.Node) error {
	c := cascade{stylesheet: s, styles: map[string]string{}}
	c.matcher = matcher{steps: mostSteps, outer: map[string]int{}, answers: map[question]bool{}}
	c.children(root, nil)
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

func (c *cascade) children(n *html.Node, in *variables) {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && c.steps >= 0 {
			c.element(child, in)
		}
	}
}

func (c *cascade) element(n *html.Node, in *variables) {
	var keys []string
	if len(c.rules) > 0 {
		keys = keysOf(n)
	}
	declarations := c.declarationsFor(n, keys)
	if own, hasOwn := lookUp(n, "style"); hasOwn {
		declarations = append(declarations, parseStyle(own)...)
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "style" })
	}
	in = in.with(declarations)
	if style := c.winners(declarations, in); style != "" {
		c.styles[style] = cmp.Or(c.styles[style], style)
		n.Attr = append(n.Attr, html.Attribute{Key: "style", Val: c.styles[style]})
	}
	for _, key := range keys {
		c.outer[key]++
	}
	c.children(n, in)
	for _, key := range keys {
		c.outer[key]--
	}
}

// declarationsFor gives those of the rules that match an element, from the weakest.
func (c *cascade) declarationsFor(n *html.Node, keys []string) (declarations []declaration) {
	var matched []*rule
	for _, key := range keys {
		for _, r := range c.rules[key] {
			if c.selects(r.selector, n) {
				matched = append(matched, r)
				c.steps -= len(r.declarations)
			}
		}
	}
	slices.SortFunc(matched, func(a, b *rule) int {
		return cmp.Or(a.layer-b.layer, slices.Compare(a.specificity[:], b.specificity[:]), a.order-b.order)
	})
	for _, r := range matched {
		declarations = append(declarations, r.declarations...)
	}
	return declarations
}

// winners takes declarations from the weakest, and writes the one that holds for each property.
func (c *cascade) winners(declarations []declaration, in *variables) (style string) {
	var hiddenBySite, hiddenByPage bool
	for _, important := range []bool{true, false} {
		for _, d := range slices.Backward(declarations) {
			if d.important != important || isVariable(d.property) || strings.Contains(style, ";"+d.property+":") {
				continue
			}
			d.value = c.expand(d.value, in)
			style += ";" + d.property + ":" + d.value
			if hides(d) || d.property == "opacity" && isZero(d.value) {
				hiddenBySite = hiddenBySite || d.isSiteWide
				hiddenByPage = hiddenByPage || !d.isSiteWide
			}
		}
	}
	if hiddenBySite && !hiddenByPage {
		style += ";" + bySite + ":yes"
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
