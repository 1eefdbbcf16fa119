package html

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/net/html"

	"regstream/internal/source/flow"
)

var headerClass = regexp.MustCompile(`(?i)\b(?:hdr|(?:col|tbl|table)[-_]?(?:hed|head(?:er|ing)?))\b`)

// shown lists the elements in one that are part of the document.
func (r *reader) shown(n *html.Node, at place) (elements []*html.Node) {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && !r.chrome.drops(child, at.inArticle) {
			elements = append(elements, child)
		}
	}
	return elements
}

func (r *reader) table(n *html.Node, at place) {
	var body, foot [][]flow.Cell
	for _, part := range r.shown(n, at) {
		switch part.Data {
		case "thead", "tbody":
			body = append(body, r.rows(part, at)...)
		case "tfoot":
			foot = append(foot, r.rows(part, at)...)
		default:
			r.element(part, at)
		}
	}
	rows := slices.Concat(body, foot)
	if role := attr(n, "role"); role == "presentation" || role == "none" {
		r.Layout(rows)
	} else {
		r.Table(rows)
	}
}

// rows reads a thead, tbody or tfoot, past whose end no cell is merged.
func (r *reader) rows(group *html.Node, at place) (rows [][]flow.Cell) {
	at = at.enter(group)
	trs := r.shown(group, at)
	for i, tr := range trs {
		inRow := at.enter(tr)
		var row []flow.Cell
		for _, td := range r.shown(tr, at) {
			cell := flow.Cell{Header: group.Data == "thead" || isColumnHeading(td), RowSpan: 1}
			cell.ColumnSpan, _ = strconv.Atoi(attr(td, "colspan"))
			if span, err := strconv.Atoi(attr(td, "rowspan")); err == nil && span > 0 {
				cell.RowSpan = min(span, len(trs)-i)
			} else if attr(td, "rowspan") == "0" {
				cell.RowSpan = len(trs) - i
			}
			cell.Build = func() {
				r.anchor = cmp.Or(attr(tr, "id"), r.anchor)
				r.element(td, inRow)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return rows
}

// isColumnHeading goes by a cell's name, its class, or the class of its first paragraph.
func isColumnHeading(cell *html.Node) bool {
	if cell.Data == "th" {
		return attr(cell, "scope") != "row" && attr(cell, "scope") != "rowgroup"
	}
	classes := attr(cell, "class")
	for child := range cell.ChildNodes() {
		if child.Type == html.ElementNode {
			classes += " " + attr(child, "class")
			break
		}
	}
	return headerClass.MatchString(classes)
}
