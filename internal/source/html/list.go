package html

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"regstream/internal/text/marker"
)

// list numbers its items as a browser does.
type list struct {
	style        string // as in the type attribute, or "•" or "none"
	number, step int
	depth        int // of ordered lists
}

var (
	styleNames = map[string]string{
		"decimal": "1", "decimal-leading-zero": "1",
		"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A",
		"lower-roman": "i", "upper-roman": "I",
		"disc": "•", "circle": "•", "square": "•", "none": "none",
	}
	listStyle = regexp.MustCompile(`(?i)list-style(?:-type)?\s*:\s*(?:(?:in|out)side\s+)?([a-z-]+)`)
	// Only rules for ".class", "ol.class" and "ol", which may be nested, are followed.
	classSelector  = regexp.MustCompile(`^(?:ol|ul)?(\.[\w-]+)(?:\s*>?\s*li)?$`)
	nestedSelector = regexp.MustCompile(`^ol(?:[\s>]+(?:ol|li))*$`)
)

func styleIn(declarations string) string {
	if match := listStyle.FindStringSubmatch(declarations); match != nil {
		return styleNames[strings.ToLower(match[1])]
	}
	return ""
}

func (r *reader) readListStyles(sheets string) {
	for selectors, declarations := range rulesOf(sheets) {
		// A sheet that takes the markers off draws its own with counters, so they are kept.
		style := styleIn(declarations)
		if style == "" || style == "none" {
			continue
		}
		for selector := range selectors {
			selector = strings.TrimSpace(selector)
			if match := classSelector.FindStringSubmatch(selector); match != nil {
				r.listStyles[match[1]] = style
			} else if nestedSelector.MatchString(selector) {
				r.listStyles[strings.Repeat("ol", strings.Count(selector, "ol"))] = style
			}
		}
	}
}

func (r *reader) newList(n *html.Node, outer *list) *list {
	l := &list{style: "•", number: 1, step: 1}
	if outer != nil {
		l.depth = outer.depth
	}
	if n.Data == "ol" {
		l.style = "1"
		l.depth++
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
			items++
			if marker.Opens(openingOf(child)) {
				typed++
			}
		}
	}
	if typed == items { // the author has numbered them, and will have hidden these
		l.style = "none"
	}
	if _, reversed := lookUp(n, "reversed"); reversed {
		l.number = items
		l.step = -1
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
	number := l.number
	l.number += l.step
	ownType := attr(item, "type")
	style := cmp.Or(styleIn(attr(item, "style")), styleNames[ownType], ownType, l.style)
	switch style {
	case "none":
		return ""
	case "•":
		return style
	}
	return marker.Format(number, style) + "."
}
