package html

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"regstream/internal/text/marker"
)

// list numbers its items as a browser does.
type list struct {
	style        string // as in the type attribute, or "•" or "none"
	number, step int
	isTyped      bool // the author has numbered the items, and will have hidden the markers
}

var (
	styleNames = map[string]string{
		"decimal": "1", "decimal-leading-zero": "1",
		"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A",
		"lower-roman": "i", "upper-roman": "I",
		"disc": "•", "circle": "•", "square": "•", "none": "none",
	}
)

// markerStyle gives the kind of marker that an element's style names, or "".
func markerStyle(n *html.Node) string {
	for word := range strings.FieldsSeq(styleOf(n, "list-style")) {
		if style := styleNames[word]; style != "" {
			return style
		}
	}
	return ""
}

func newList(n *html.Node) *list {
	l := &list{style: "•", number: 1, step: 1}
	if n.Data == "ol" {
		l.style = cmp.Or(attr(n, "type"), "1")
	}
	for class := range strings.FieldsSeq(attr(n, "class")) {
		l.style = cmp.Or(styleNames[strings.TrimPrefix(class, "list-")], l.style)
	}
	l.style = cmp.Or(markerStyle(n), l.style)
	items, typed := 0, 0
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && child.Data == "li" {
			items++
			if marker.Opens(openingOf(child)) {
				typed++
			}
		}
	}
	l.isTyped = typed == items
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
	if l.isTyped {
		return ""
	}
	if value, err := strconv.Atoi(attr(item, "value")); err == nil {
		l.number = value
	}
	number := l.number
	l.number += l.step
	ownType := attr(item, "type")
	style := cmp.Or(markerStyle(item), styleNames[ownType], ownType, l.style)
	switch style {
	case "none":
		return ""
	case "•":
		return style
	}
	return marker.Format(number, style) + "."
}
