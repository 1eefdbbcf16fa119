package html

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"regstream/internal/marker"
)

// list numbers its items as a browser does.
type list struct {
	style        string // as in the type attribute, or "•" or "none"
	number, step int
	depth        int // of ordered lists
}

var (
	styleNames = map[string]string{
		"decimal": "1", "decimal-leading-zero": "1", "lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A",
		"lower-roman": "i", "upper-roman": "I", "disc": "•", "circle": "•", "square": "•", "none": "none",
	}
	listStyle = regexp.MustCompile(`(?i)list-style(?:-type)?\s*:\s*(?:(?:in|out)side\s+)?([a-z-]+)`)
	// Only rules for ".class", "ol.class" and "ol", which may be nested, are followed.
	classSelector  = regexp.MustCompile(`^(?:ol|ul)?(\.[\w-]+)(?:\s*>?\s*li)?$`)
	nestedSelector = regexp.MustCompile(`^ol(?:[\s>]+(?:ol|li))*$`)
	comment        = regexp.MustCompile(`(?s)/\*.*?\*/`)
)

func styleIn(declarations string) string {
	if match := listStyle.FindStringSubmatch(declarations); match != nil {
		return styleNames[strings.ToLower(match[1])]
	}
	return ""
}

func (r *reader) readStyleSheet(sheet string) {
	for rule := range strings.SplitSeq(comment.ReplaceAllString(sheet, ""), "}") {
		selectors, declarations, _ := strings.Cut(rule, "{")
		// A sheet that takes the markers off draws its own with counters, so they are kept.
		if style := styleIn(declarations); style != "" && style != "none" {
			for selector := range strings.SplitSeq(selectors, ",") {
				if match := classSelector.FindStringSubmatch(strings.TrimSpace(selector)); match != nil {
					r.listStyles[match[1]] = style
				} else if nestedSelector.MatchString(strings.TrimSpace(selector)) {
					r.listStyles[strings.Repeat("ol", strings.Count(selector, "ol"))] = style
				}
			}
		}
	}
}

func (r *reader) newList(n *html.Node, outer *list) *list {
	l := &list{style: "•", number: 1, step: 1, depth: cmp.Or(outer, &list{}).depth}
	if n.Data == "ol" {
		l.style, l.depth = "1", l.depth+1
		for depth := range min(l.depth, 9) {
			l.style = cmp.Or(r.listStyles[strings.Repeat("ol", depth+1)], l.style)
		}
		l.style = cmp.Or(attr(n, "type"), l.style)
	}
	for class := range strings.FieldsSeq(attr(n, "class")) {
		l.style = cmp.Or(r.listStyles["."+class], styleNames[strings.TrimPrefix(class, "list-")], l.style)
	}
	l.style = cmp.Or(styleIn(attr(n, "style")), l.style)
	items, typed := 0, 0
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && child.Data == "li" {
			if items++; marker.Opens(openingOf(child)) {
				typed++
			}
		}
	}
	if typed == items { // the author has numbered them, and will have hidden these
		l.style = "none"
	}
	if _, reversed := lookUp(n, "reversed"); reversed {
		l.number, l.step = items, -1
	}
	if start, err := strconv.Atoi(attr(n, "start")); err == nil {
		l.number = start
	}
	return l
}

// next gives an item's marker.
func (l *list) next(item *html.Node) string {
	if l == nil {
		return "•"
	}
	if value, err := strconv.Atoi(attr(item, "value")); err == nil {
		l.number = value
	}
	number, own := l.number, attr(item, "type")
	l.number += l.step
	switch style := cmp.Or(styleIn(attr(item, "style")), styleNames[own], own, l.style); style {
	case "none":
		return ""
	case "•":
		return style
	default:
		return marker.Format(number, style) + "."
	}
}
