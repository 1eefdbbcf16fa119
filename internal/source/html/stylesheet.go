package html

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	comment = regexp.MustCompile(`(?s)/\*.*?\*/|<!--|-->`)
	// Such rules hold only in print, or on some screens.
	conditionalRules = regexp.MustCompile(`@[\w-]+[^{};]*\{(?:[^{}]*\{[^{}]*\})+\s*\}`)
	// Only rules for ".class" and "name.class" are followed.
	namedClass = regexp.MustCompile(`^\w*\.[\w-]+$`)
)

// rulesOf gives the selectors and the declarations of each rule in a style sheet.
func rulesOf(sheet string) iter.Seq2[iter.Seq[string], string] {
	return func(yield func(iter.Seq[string], string) bool) {
		for rule := range strings.SplitSeq(comment.ReplaceAllString(sheet, ""), "}") {
			selectors, declarations, _ := strings.Cut(rule, "{")
			if !yield(strings.SplitSeq(selectors, ","), declarations) {
				return
			}
		}
	}
}

// effect is a declaration that changes what a text says.
type effect struct {
	property, value string
	isIn            *regexp.Regexp
}

var effects = []effect{{"text-decoration", "line-through", struckStyle}, {"vertical-align", "super", raisedStyle}}

// applyClasses writes the effects that a page's sheets give a class into the style of each element of that class.
func applyClasses(root *html.Node, sheets string) {
	sheets = conditionalRules.ReplaceAllString(sheets, "")
	for _, e := range effects {
		selectors := e.selectorsIn(sheets)
		if len(selectors) == 0 {
			continue
		}
		for n := range root.Descendants() {
			if isSelected(n, selectors) && !strings.Contains(attr(n, "style"), e.property) {
				addStyle(n, e.property+":"+e.value)
			}
		}
	}
}

// selectorsIn gives those whose last word on the property is this effect.
func (e effect) selectorsIn(sheets string) map[string]bool {
	found := map[string]bool{}
	for selectors, declarations := range rulesOf(sheets) {
		if !strings.Contains(declarations, e.property) {
			continue
		}
		hasEffect := e.isIn.MatchString(declarations)
		for selector := range selectors {
			selector = strings.TrimSpace(selector)
			if hasEffect && namedClass.MatchString(selector) {
				found[selector] = true
			} else {
				delete(found, selector)
			}
		}
	}
	return found
}

func isSelected(n *html.Node, selectors map[string]bool) bool {
	for class := range strings.FieldsSeq(attr(n, "class")) {
		if selectors["."+class] || selectors[n.Data+"."+class] {
			return true
		}
	}
	return false
}

func addStyle(n *html.Node, declaration string) {
	style := html.Attribute{Key: "style", Val: declaration + ";" + attr(n, "style")}
	n.Attr = append(slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == style.Key }), style)
}
