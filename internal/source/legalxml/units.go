package legalxml

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"regstream/internal/source/xmltree"
	"regstream/internal/text/marker"
)

// numberOf gives the child that is an element's number, or nil.
func numberOf(n *xmltree.Node) *xmltree.Node {
	for _, child := range n.Children {
		if isNumber(child.Name, n.Name) {
			return child
		}
	}
	return nil
}

func isNumber(name, parent string) bool { return numbers[name] && !unnumbered[parent] }

// hasNumber reports whether an element is a unit with its number in a child. A schedule's may be with its title.
func hasNumber(n *xmltree.Node) bool {
	if n.Name == "ScheduleFormHeading" {
		return false
	}
	if wrapper := n.At("ScheduleFormHeading"); wrapper != nil {
		n = wrapper
	}
	return visibleText(numberOf(n)) != ""
}

// markerOf gives the number that RegML has in an attribute.
func markerOf(n *xmltree.Node) string {
	if mark := n.Attr("marker"); mark != "Interp" && mark != "none" {
		return mark
	}
	return ""
}

// headingNumber is a section sign or a word, and then a number: "§ 1.1", "Article 12a", "Subpart B", "ANNEXE IV".
var headingNumber = regexp.MustCompile(`^(?:§+ ?\d[\w.-]*\w|§ ?\d|\p{L}+ (?:\d[\w.]*\b|[IVXLC]+[a-z]?\b|[A-Z]\b))`)

// headedNumber gives the number of a unit that has it at the start of its heading.
func headedNumber(n *xmltree.Node) string {
	if !headedUnits[n.Name] || numberOf(n) != nil {
		return ""
	}
	if title := n.At("TI.ART"); title != nil {
		return visibleText(title)
	}
	title := cmp.Or(n.At("TITLE", "TI"), n.At("HEAD"), n.At("HD"), n.At("subject"), n.At("appendixTitle"))
	return headingNumber.FindString(visibleText(title))
}

// openHeadings has the levels of the numbered headings in force. In Canada's XML, a part doesn't hold its sections: its
// heading stands before them.
type openHeadings []int

// pass takes the next child, and gives how many headings it is under.
func (open *openHeadings) pass(n *xmltree.Node) int {
	if n.Name != "Heading" {
		return len(*open)
	}
	level := n.Int("level")
	for len(*open) > 0 && (*open)[len(*open)-1] >= level {
		*open = (*open)[:len(*open)-1]
	}
	above := len(*open)
	if hasNumber(n) {
		*open = append(*open, level)
	}
	return above
}

// orderedList numbers the items of legislation.gov.uk's OrderedList, as its style sheet does.
type orderedList struct {
	style, decoration string
	count             int
}

var (
	listStyles  = map[string]string{"alpha": "a", "alphaUpper": "A", "roman": "i", "romanUpper": "I"}
	decorations = map[string]string{
		"parens": "(#)", "parenRight": "#)", "brackets": "[#]", "bracketRight": "#]", "period": "#.", "colon": "#:",
	}
)

// newOrderedList is nil for any other element.
func newOrderedList(n *xmltree.Node) *orderedList {
	if n.Name != "OrderedList" {
		return nil
	}
	return &orderedList{
		style:      cmp.Or(listStyles[n.Attr("Type")], "1"),
		decoration: cmp.Or(decorations[n.Attr("Decoration")], "#"),
	}
}

// next gives an item's number. One that was inserted, such as "aa", doesn't move the count.
func (l *orderedList) next(item *xmltree.Node) string {
	number := item.Attr("NumberOverride")
	isInserted := strings.EqualFold(l.style, "a") && len(number) > 1
	switch {
	case number == "":
		l.count++
		number = marker.Format(l.count, l.style)
	case !isInserted:
		l.count = cmp.Or(marker.Value(number, l.style), l.count)
	}
	if !isBare(number) {
		return number
	}
	return strings.Replace(l.decoration, "#", number, 1)
}

func isBare(number string) bool {
	isPunctuation := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return number != "" && !strings.ContainsFunc(number, isPunctuation)
}

// printed gives a number the brackets that New Zealand and the United Kingdom leave to their style sheets.
func printed(number string, at place) string {
	switch {
	case !isBare(number):
		return number
	case bracketed[at.parent]:
		return "(" + number + ")"
	case at.parent == "part" || at.parent == "subpart" || at.parent == "schedule":
		return strings.ToUpper(at.parent[:1]) + at.parent[1:] + " " + number
	}
	return number
}
