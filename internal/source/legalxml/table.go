package legalxml

import (
	"cmp"
	"strconv"
	"strings"

	"regstream/internal/source/flow"
	"regstream/internal/source/xmltree"
)

// grid gathers the rows of a table in HTML's, CALS's, Formex's or the Government Publishing Office's markup.
type grid struct {
	reader    *reader
	at        place
	rows      [][]flow.Cell
	foot      [][]flow.Cell
	after     []*xmltree.Node // what follows the first row and is none, such as the table's notes
	columns   map[string]int  // CALS's, by name
	stubWidth int             // of the first cell, which the GPO sets for a row and those after it
}

func (r *reader) table(n *xmltree.Node, at place) {
	r.Flush()
	at.inText = false
	g := &grid{reader: r, at: at, columns: map[string]int{}}
	g.gather(n)
	r.Table(append(g.rows, g.foot...))
	for _, child := range g.after {
		r.element(child, at)
	}
}

func (g *grid) gather(group *xmltree.Node) {
	for _, child := range group.Children {
		switch {
		case child.Name == "":
			g.reader.text(child.Text, g.at)
		case isLeftOut(child, group.Name):
		case rows[child.Name] && group.Name == "tfoot":
			g.foot = append(g.foot, g.row(child, false))
		case rows[child.Name]:
			g.rows = append(g.rows, g.row(child, headerGroups[group.Name]))
		case child.Name == "BOXHD":
			g.rows = append(g.rows, g.boxHead(child.All("CHED"))...)
		case child.Name == "TI.BLK" || child.Name == "STI.BLK": // a heading among the rows
			g.rows = append(g.rows, []flow.Cell{g.cell(child, false)})
		case child.Name == "colspec":
			name := cmp.Or(child.Attr("colname"), " "+strconv.Itoa(len(g.columns)))
			g.columns[name] = cmp.Or(child.Int("colnum"), len(g.columns)+1)
		case rowGroups[child.Name]:
			g.gather(child)
		case len(g.rows) == 0:
			g.reader.element(child, g.at)
		default:
			g.after = append(g.after, child)
		}
	}
}

func (g *grid) row(n *xmltree.Node, header bool) (cells []flow.Cell) {
	header = header || n.Name == "columnHeaderRow" || n.Attr("TYPE") == "HEADER"
	if n.Attr("EXPSTB") != "" {
		g.stubWidth = n.Int("EXPSTB") + 1
	}
	if holdsText(n) {
		return []flow.Cell{g.cell(n, header)}
	}
	for _, child := range n.Elements() {
		if isLeftOut(child, n.Name) {
			continue
		}
		isHeading := strings.EqualFold(child.Name, "th") && child.Attr("scope") != "row"
		cell := g.cell(child, header || isHeading)
		if cells == nil {
			cell.ColumnSpan = max(cell.ColumnSpan, g.stubWidth)
		}
		cells = append(cells, cell)
	}
	return cells
}

func (g *grid) cell(n *xmltree.Node, header bool) flow.Cell {
	at := g.at
	at.tag = "td"
	if header {
		at.tag = "th"
	}
	cell := flow.Cell{
		Column:     cmp.Or(n.Int("COL"), g.columns[n.Attr("namest")], g.columns[n.Attr("colname")]),
		RowSpan:    max(n.Int("rowspan"), n.Int("ROWSPAN"), n.Int("morerows")+1),
		ColumnSpan: max(n.Int("colspan"), n.Int("COLSPAN")),
		Header:     header,
		Build:      func() { g.reader.block(n, block, at) },
	}
	if last := g.columns[n.Attr("nameend")]; last > 0 && cell.Column > 0 {
		cell.ColumnSpan = last - cell.Column + 1
	}
	if more, err := strconv.Atoi(strings.TrimLeft(n.Attr("A"), "LRJ")); err == nil && n.Name == "ENT" {
		cell.ColumnSpan = more + 1
	}
	return cell
}

// boxHead lays out the GPO's column headings, which are one list in which each says its row.
func (g *grid) boxHead(headings []*xmltree.Node) [][]flow.Cell {
	const mostRows = 9
	rowOf := func(i int) int { return min(max(headings[i].Int("H"), 1), mostRows) }
	height := 0
	for i := range headings {
		height = max(height, rowOf(i))
	}
	isLowest := func(i int) bool { return i == len(headings)-1 || rowOf(i+1) <= rowOf(i) }
	head := make([][]flow.Cell, height)
	column := 1
	for i, heading := range headings {
		cell := g.cell(heading, true)
		cell.Column = column
		for below := i + 1; below < len(headings) && rowOf(below) > rowOf(i); below++ {
			if isLowest(below) {
				cell.ColumnSpan++
			}
		}
		if isLowest(i) {
			cell.RowSpan = height - rowOf(i) + 1
			column++
		}
		head[rowOf(i)-1] = append(head[rowOf(i)-1], cell)
	}
	return head
}
