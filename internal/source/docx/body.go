package docx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"regstream/internal/source/flow"
	"regstream/internal/source/formula"
	"regstream/internal/source/symbol"
	"regstream/internal/source/xmltree"
)

// reader walks the body. Running headers, footers and comments are in other parts, and are left out.
type reader struct {
	flow.Builder
	styles    styles
	lists     *lists
	backdrops backdrops
	notes     map[string]*xmltree.Node

	anchor      string          // the last bookmark passed
	cited       []*xmltree.Node // notes that wait for the end of their provision
	written     int             // notes before those
	boxes       []*xmltree.Node // text boxes that wait for the end of their paragraph
	instruction strings.Builder // of the open field, until its result starts
	embedded    bool
	inDropCap   bool
	boxDepth    int    // text boxes around the paragraph
	ground      string // of the paragraph
	cellFill    string // the shading of the cells around it, or ""
	rise        int    // of the last text, as in a style
}

// unseen is what Word doesn't show, or has a second time for older programs.
var unseen = []string{
	"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "instrText", "delText",
	"posOffset", "align", "pctWidth", "pctHeight",
}

// content reads a body, a cell or a note.
func (r *reader) content(n *xmltree.Node, tag string) {
	var joined []*xmltree.Node // paragraphs that Word shows as one
	end := func() {
		if len(joined) > 0 {
			r.paragraph(joined, tag)
		}
		joined = nil
	}
	var walk func(n *xmltree.Node)
	walk = func(n *xmltree.Node) {
		for _, child := range n.Children {
			switch {
			case child.Name == "p":
				joined = append(joined, child)
				if !runsOn(child) {
					end()
				}
			case child.Name == "tbl":
				end()
				r.Table(r.rowsOf(child))
			case child.Name == "bookmarkStart":
				r.bookmark(child)
			case child.Name == "altChunk":
				r.embedded = true
			case !slices.Contains(unseen, child.Name):
				walk(child)
			}
		}
	}
	walk(n)
	end()
}

// runsOn reports whether a paragraph is only the start of the next.
func runsOn(p *xmltree.Node) bool {
	end := p.At("pPr", "rPr") // the paragraph mark
	return end.At("del") != nil || end.At("moveFrom") != nil || endsHidden(p) || isDropCap(p)
}

func endsHidden(p *xmltree.Node) bool { return isOn(p.At("pPr", "rPr", "vanish"), false) }

func isDropCap(p *xmltree.Node) bool {
	return p.At("pPr", "framePr").AttrOr("dropCap", "none") != "none"
}

func (r *reader) bookmark(n *xmltree.Node) {
	if name := n.Attr("name"); name != "_GoBack" {
		r.anchor = name
	}
}

func (r *reader) styleOf(p *xmltree.Node) style {
	properties := p.At("pPr")
	styleID := cmp.Or(properties.At("pStyle").Attr("val"), r.styles.usual)
	return r.styles.get(styleID).with(properties, nil)
}

func (r *reader) styleOfRun(run *xmltree.Node, around style) style {
	properties := run.At("rPr")
	return r.styles.apply(around, properties.At("rStyle").Attr("val"), 0).with(nil, properties)
}

// paragraph reads one or more that Word shows as one. That has the number and the style of the last, whose mark is
// the one that is left.
func (r *reader) paragraph(joined []*xmltree.Node, tag string) {
	last := joined[len(joined)-1]
	style := r.styleOf(last)
	if runsOn(last) && !slices.ContainsFunc(joined, showsText) {
		return
	}
	if first := joined[0]; endsHidden(first) && showsText(first) { // a heading that runs into its text
		own := r.styleOf(first)
		style.id, style.list, style.level = own.id, own.list, own.level
	}
	for _, p := range joined {
		for _, mark := range p.All("bookmarkStart") {
			r.bookmark(mark)
		}
	}
	inCell := tag == "td"
	r.ground = r.groundOf(last)
	tag = r.start(style, tag, r.isAllInvisible(last, style))
	for _, p := range joined {
		r.inDropCap = isDropCap(p)
		r.ground = r.groundOf(p)
		r.runs(p, r.styleOf(p))
		if endsHidden(p) {
			r.LooseSpace()
		}
	}
	r.End()
	if !inCell {
		r.Flush()
	}
	boxes := r.boxes
	r.boxes = nil
	for _, box := range boxes {
		r.boxDepth++
		r.content(box, tag)
		r.boxDepth--
	}
	if !inCell && tag != "footnote" && strings.HasSuffix(last.AllText(), ".") {
		r.writeNotes()
	}
}

// start sets a paragraph's cues and its number, and gives its tag.
func (r *reader) start(style style, tag string, isInvisible bool) string {
	label := r.lists.next(style)
	if isInvisible {
		label = ""
	}
	if style.outline > 0 && style.outline <= 9 {
		tag = "h" + strconv.Itoa(min(style.outline, 6))
	} else if label != "" && tag == "p" {
		tag = "li"
	}
	r.Cues = flow.Cues{Anchor: r.anchor, Tag: tag, Style: style.name, Font: style.font, FontSize: style.size}
	if label == bullet {
		r.Label(label)
	} else {
		r.Number(label)
	}
	return tag
}

// showsText reports whether anything is left of a paragraph or a run, with its changes accepted.
func showsText(n *xmltree.Node) bool {
	if slices.Contains(unseen, n.Name) || isOn(n.At("rPr", "vanish"), false) {
		return false
	}
	return strings.TrimSpace(n.Text) != "" || n.Name == "sym" || slices.ContainsFunc(n.Children, showsText)
}

func (r *reader) runs(n *xmltree.Node, style style) {
	for _, child := range n.Children {
		switch child.Name {
		case "r":
			own := r.styleOfRun(child, style)
			switch {
			case own.isLeftOut():
			case r.isInvisible(own) && child.At("t") != nil:
				r.LooseSpace()
			default:
				r.runs(child, own)
			}
		case "t":
			r.text(child, style)
		case "tab", "ptab":
			r.Text(" ", style.Emphasis)
		case "br", "cr":
			r.LineBreak()
		case "noBreakHyphen":
			r.Text("-", style.Emphasis)
		case "sym":
			r.Text(symbolOf(child), style.Emphasis)
		case "instrText":
			for _, piece := range child.Children {
				r.instruction.WriteString(piece.Text)
			}
		case "fldChar":
			r.fieldMark(child, style)
		case "fldSimple":
			if !showsText(child) {
				r.Text(fieldSymbol(child.Attr("instr"), style.font), style.Emphasis)
			}
			r.runs(child, style)
		case "footnoteReference", "endnoteReference":
			r.cite(child)
		case "oMath", "oMathPara":
			tidyEquation(child)
			r.Text(formula.Word(child), style.Emphasis)
		case "txbxContent":
			r.boxes = append(r.boxes, child)
		default:
			if !slices.Contains(unseen, child.Name) {
				r.runs(child, style)
			}
		}
	}
}

func (r *reader) text(t *xmltree.Node, style style) {
	if !r.inDropCap {
		r.Cues.Font = style.font
		r.Cues.FontSize = style.size
	}
	// Text that is moved against the figure before it is a power or an index, whatever its size.
	if style.rise != 0 && unicode.IsDigit(r.Last()) && !r.AfterSpace() {
		style.shift(style.rise - r.rise)
	}
	r.rise = style.rise
	for _, piece := range t.Children {
		text := symbol.Decode(piece.Text, style.font)
		r.Text(symbol.DecodePrivate(text, style.symbolFont), style.Emphasis)
	}
}

// cite takes a note once, so that one which cites itself ends.
func (r *reader) cite(reference *xmltree.Node) {
	key := reference.Name + reference.Attr("id")
	if r.notes[key] != nil {
		r.cited = append(r.cited, r.notes[key])
		delete(r.notes, key)
		r.Mark(strconv.Itoa(r.written + len(r.cited)))
	}
}

func (r *reader) writeNotes() {
	for len(r.cited) > 0 {
		note := r.cited[0]
		r.cited = r.cited[1:]
		r.written++
		r.Cues.Tag = "footnote"
		r.Label(strconv.Itoa(r.written))
		r.content(note, "footnote")
	}
}
