package docx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"regstream/internal/source/flow"
	"regstream/internal/source/xmltree"
)

// reader walks the body. Running headers, footers and comments are in other parts, and are left out.
type reader struct {
	flow.Builder
	styles styles
	lists  *lists
	notes  map[string]*xmltree.Node

	anchor   string          // the last bookmark passed
	cited    []*xmltree.Node // notes that wait for the end of their provision
	written  int             // notes before those
	boxes    []*xmltree.Node // text boxes that wait for the end of their paragraph
	embedded bool
	runsOn   bool // the last paragraph's end was deleted
}

// unseen is what Word doesn't show, or has a second time for older programs.
var unseen = []string{"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "instrText", "delText", "posOffset", "align", "pctWidth", "pctHeight"}

// symbols has the signs of the Symbol font that change what a rule says.
var symbols = map[string]map[byte]rune{
	"Symbol": {0x2d: '−', 0x3c: '<', 0x3d: '=', 0x3e: '>', 0xa3: '≤', 0xb0: '°', 0xb1: '±', 0xb3: '≥', 0xb4: '×', 0xb7: '•', 0xb8: '÷', 0xb9: '≠', 0xbb: '≈'},
}

// content reads a body, a cell or a note.
func (r *reader) content(n *xmltree.Node, tag string) {
	for _, child := range n.Children {
		switch {
		case child.Name == "p":
			r.paragraph(child, tag)
		case child.Name == "tr" && child.At("trPr", "del") == nil:
			cells := cellsOf(child)
			r.Row(len(cells), func(i int) { r.content(cells[i], "td") })
		case child.Name == "bookmarkStart":
			r.bookmark(child)
		case child.Name == "altChunk":
			r.embedded = true
		case child.Name != "tr" && !slices.Contains(unseen, child.Name):
			r.content(child, tag)
		}
	}
}

func cellsOf(n *xmltree.Node) (cells []*xmltree.Node) {
	for _, child := range n.Children {
		if child.Name == "tc" {
			cells = append(cells, child)
		} else {
			cells = append(cells, cellsOf(child)...)
		}
	}
	return cells
}

func (r *reader) bookmark(n *xmltree.Node) {
	if name := n.Attr("name"); name != "_GoBack" {
		r.anchor = name
	}
}

func (r *reader) paragraph(p *xmltree.Node, tag string) {
	own := p.At("pPr")
	style := r.styles.get(cmp.Or(own.At("pStyle").Attr("val"), r.styles.usual)).with(own, nil)
	endDeleted := own.At("rPr", "del") != nil || own.At("rPr", "moveFrom") != nil || isOn(own.At("rPr", "vanish"), false)
	for _, mark := range p.All("bookmarkStart") {
		r.bookmark(mark)
	}
	label := ""
	if !endDeleted {
		label = r.lists.next(style)
	}
	if style.outline > 0 && style.outline <= 9 {
		tag = "h" + strconv.Itoa(min(style.outline, 6))
	} else if label != "" && tag == "p" {
		tag = "li"
	}
	if r.Cues = (flow.Cues{Anchor: r.anchor, Tag: tag, Style: style.name, Font: style.font, FontSize: style.size}); label != "" {
		if r.runsOn {
			r.Text(" ", flow.Emphasis{})
		}
		r.Label(label)
	}
	r.runs(p, style)
	if r.runsOn = endDeleted; r.runsOn {
		return
	}
	if r.End(); tag != "td" {
		r.Flush()
	}
	boxes := r.boxes
	r.boxes = nil
	for _, box := range boxes {
		r.content(box, tag)
	}
	if tag != "td" && tag != "footnote" && strings.HasSuffix(p.AllText(), ".") {
		r.writeNotes()
	}
}

func (r *reader) runs(n *xmltree.Node, style style) {
	for _, child := range n.Children {
		emphasis := flow.Emphasis{Bold: style.bold, Italic: style.italic, Raised: style.raised}
		switch child.Name {
		case "r":
			properties := child.At("rPr")
			if own := r.styles.apply(style, properties.At("rStyle").Attr("val"), 0).with(nil, properties); !own.hidden && !own.struck {
				r.runs(child, own)
			}
		case "t":
			r.Cues.Font, r.Cues.FontSize = style.font, style.size
			for _, text := range child.Children {
				r.Text(text.Text, emphasis)
			}
		case "tab", "ptab":
			r.Text(" ", emphasis)
		case "br", "cr":
			r.LineBreak()
		case "noBreakHyphen":
			r.Text("-", emphasis)
		case "sym":
			if code, err := strconv.ParseInt(child.Attr("char"), 16, 32); err == nil {
				r.Text(string(cmp.Or(symbols[child.Attr("font")][byte(code)], rune(code))), emphasis)
			}
		case "footnoteReference", "endnoteReference":
			// Each is written once, so a note that cites itself ends.
			if key := child.Name + child.Attr("id"); r.notes[key] != nil {
				r.cited = append(r.cited, r.notes[key])
				delete(r.notes, key)
			}
		case "den": // of a fraction
			r.Text("/", emphasis)
			r.runs(child, style)
		case "txbxContent":
			r.boxes = append(r.boxes, child)
		default:
			if !slices.Contains(unseen, child.Name) {
				r.runs(child, style)
			}
		}
	}
}

func (r *reader) writeNotes() {
	for len(r.cited) > 0 {
		note := r.cited[0]
		r.cited, r.written = r.cited[1:], r.written+1
		r.Cues.Tag = "footnote"
		r.Label(strconv.Itoa(r.written))
		r.content(note, "footnote")
	}
}
