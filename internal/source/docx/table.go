package docx

import (
	"cmp"

	"regstream/internal/source/flow"
	"regstream/internal/source/xmltree"
)

// rowsOf gives a table with its changes accepted, and each merged cell once.
func (r *reader) rowsOf(table *xmltree.Node) (rows [][]flow.Cell) {
	above := map[int]*flow.Cell{} // by column, the cell that a vertical merge continues
	tableFill := cmp.Or(r.styles.fillOfTable(table.At("tblPr")), r.cellFill)
	for _, tr := range within(table, "tr") {
		properties := tr.At("trPr")
		if properties.At("del") != nil {
			continue
		}
		cells := within(tr, "tc")
		row := make([]flow.Cell, 0, len(cells)) // it never grows, so pointers into it last
		column := 1 + max(properties.At("gridBefore").Int("val"), 0)
		for _, tc := range cells {
			own := tc.At("tcPr")
			width := max(own.At("gridSpan").Int("val"), 1)
			switch {
			case own.At("cellDel") != nil:
				continue
			case continues(own.At("vMerge")) && above[column] != nil && !showsText(tc):
				above[column].RowSpan++
			case continues(own.At("hMerge")) && len(row) > 0 && !showsText(tc):
				row[len(row)-1].ColumnSpan += width
			default:
				row = append(row, flow.Cell{
					Column: column, RowSpan: 1, ColumnSpan: width, Header: isOn(properties.At("tblHeader"), false),
					Build: func() { r.cell(tc, cmp.Or(fillOf(own), fillOf(tr.At("tblPrEx")), tableFill)) },
				})
				above[column] = &row[len(row)-1]
			}
			column += width
		}
		rows = append(rows, row)
	}
	return rows
}

func (r *reader) cell(tc *xmltree.Node, fill string) {
	outer := r.cellFill
	r.cellFill = fill
	r.content(tc, "td")
	r.cellFill = outer
}

func continues(merge *xmltree.Node) bool { return merge != nil && merge.Attr("val") != "restart" }

// within finds the outermost elements of a name, such as a table's rows, which content controls may wrap.
func within(n *xmltree.Node, name string) (found []*xmltree.Node) {
	for _, child := range n.Children {
		if child.Name == name {
			found = append(found, child)
		} else {
			found = append(found, within(child, name)...)
		}
	}
	return found
}
