package tree

import (
	"strings"

	"regstream/internal/document/tree/passage"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// clauseOf writes out a node. Its parent has been added.
func (b *builder) clauseOf(n *node, parent int) Clause {
	first := n.First()
	c := Clause{
		Parent: parent, Parts: partsOf(n.Lines), Anchor: first.Block.Anchor, MissingBefore: first.Missing,
		Quoted: n.Quoted, Inline: n.Inline, Cells: b.cellsOf(n.Cells), Columns: b.cellsOf(n.Columns),
	}
	c.Text, c.runs = b.words.Join(n.Lines)
	switch {
	case n.number != nil:
		c.Number, c.Name, c.Unit = strings.Join(strings.Fields(n.Mark.Text), " "), n.Mark.Name, n.Mark.Unit
		c.Citation, c.Certain = n.citation, n.certain
		c.Lead = leadOf(c.Text, c.Number)
		if n.part != nil {
			c.PartTitle = n.part.title
		}
	case parent != NoParent:
		above := &b.clauses[parent]
		c.Citation, c.PartTitle = above.Citation, above.PartTitle
		c.Certain = above.Certain && above.MissingBefore == c.MissingBefore && !n.mayHideNumber
	}
	if n.Mark != nil && n.Mark.Form == marker.Bullet {
		c.Lead = strings.Index(c.Text, " ") + 1
	}
	c.Role = roleOf(n, c.Text[c.Lead:])
	return c
}

func leadOf(text, number string) int {
	before, after, found := strings.Cut(text, number)
	if !found || len(before) > 16 {
		return 0
	}
	return len(text) - len(strings.TrimLeft(after, " "))
}

func roleOf(n *node, words string) string {
	switch {
	case n.Kind == passage.Row:
		return schemas.RoleRow
	case n.Kind == passage.Footnote:
		return schemas.RoleFootnote
	case n.Kind == passage.Contents:
		return schemas.RoleContents
	case n.Kind == passage.Note || passage.IsEditorial(words):
		return schemas.RoleNote
	case n.Heading && !n.Quoted:
		return schemas.RoleHeading
	}
	return schemas.RoleParagraph
}

// cellsOf gives the text of each cell. The rows of a table share the text of its headings.
func (b *builder) cellsOf(cells [][]*passage.Line) []string {
	if len(cells) == 0 {
		return nil
	}
	if texts, ok := b.cells[&cells[0]]; ok {
		return texts
	}
	texts := make([]string, len(cells))
	for i, lines := range cells {
		texts[i], _ = b.words.Join(lines)
	}
	if b.cells == nil {
		b.cells = map[*[]*passage.Line][]string{}
	}
	b.cells[&cells[0]] = texts
	return texts
}

// partsOf gives a part for each stretch of lines that nothing interrupts, with a box for each of its blocks.
func partsOf(lines []*passage.Line) []schemas.Part {
	var parts []schemas.Part
	for i, line := range lines {
		isNew := i == 0 || !isNextOnPage(lines[i-1], line)
		if isNew {
			parts = append(parts, schemas.Part{PageNumber: line.Page.PageNumber, Span: line.Span})
		}
		part := &parts[len(parts)-1]
		part.End = line.End
		switch {
		case line.Box == nil:
		case isNew || len(part.Boxes) == 0 || lines[i-1].Block != line.Block:
			part.Boxes = append(part.Boxes, append([]float64(nil), line.Box...))
		default:
			widen(part.Boxes[len(part.Boxes)-1], line.Box)
		}
	}
	return parts
}

func isNextOnPage(before, line *passage.Line) bool {
	return before.Page == line.Page && (line.Index == before.Index || line.Index == before.Index+1)
}

func widen(box, other []float64) {
	box[0], box[1] = min(box[0], other[0]), min(box[1], other[1])
	box[2], box[3] = max(box[2], other[2]), max(box[3], other[3])
}
