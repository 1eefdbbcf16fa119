package html

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"regstream/internal/source/marker"
)

// list numbers its items as a browser does.
type list struct {
	style        string // as in the type attribute, or "•" or "none"
	number, step int
}

var (
	styleNames = map[string]string{
		"decimal": "1", "decimal-leading-zero": "1", "lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A",
		"lower-roman": "i", "upper-roman": "I", "disc": "•", "circle": "•", "square": "•", "none": "none",
	}
	listStyle = regexp.MustCompile(`(?i)list-style(?:-type)?\s*:\s*([a-z-]+)`)
	// Only rules for "ol", ".class" and "ol.class" are followed.
	simpleSelector = regexp.MustCompile(`^(?:ol|(?:ol|ul)?(\.[\w-]+))(?:\s*>?\s*li)?$`)
)

func styleIn(declarations string) string {
	if match := listStyle.FindStringSubmatch(declarations); match != nil {
		return styleNames[strings.ToLower(match[1])]
	}
	return ""
}

func (r *reader) readStyleSheet(sheet string) {
	for rule := range strings.SplitSeq(sheet, "}") {
		selectors, declarations, _ := strings.Cut(rule, "{")
		// A sheet that takes the markers off draws its own with counters, so they are kept.
		if style := styleIn(declarations); style != "" && style != "none" {
			for selector := range strings.SplitSeq(selectors, ",") {
				if match := simpleSelector.FindStringSubmatch(strings.TrimSpace(selector)); match != nil {
					r.listStyles[cmp.Or(match[1], "ol")] = style
				}
			}
		}
	}
}

func (r *reader) newList(n *html.Node) *list {
	l := &list{style: "•", number: 1, step: 1}
	if n.Data == "ol" {
		l.style = cmp.Or(attr(n, "type"), r.listStyles["ol"], "1")
	}
	for class := range strings.FieldsSeq(attr(n, "class")) {
		l.style = cmp.Or(r.listStyles["."+class], styleNames[strings.TrimPrefix(class, "list-")], l.style)
	}
	l.style = cmp.Or(styleIn(attr(n, "style")), l.style)
	if _, reversed := lookUp(n, "reversed"); reversed {
		l.number, l.step = 0, -1
		for child := range n.ChildNodes() {
			if child.Type == html.ElementNode && child.Data == "li" {
				l.number++
			}
		}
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
