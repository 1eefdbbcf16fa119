// Package flow is a document that has no pages of its own: how a reader builds its blocks, and how they are cut into
// pages.
package flow

import (
	"strings"
	"unicode"

	"regstream/internal/marker"
)

// Cues are what the markup says of a block. See the Block of schemas/page.avsc.
type Cues struct {
	Anchor, Tag, Style string
	Font               string
	FontSize           float64
}

// IsHeading reports whether the tag is h1 to h6.
func (c Cues) IsHeading() bool { return len(c.Tag) == 2 && c.Tag[0] == 'h' && c.Tag != "hr" }

// Block is a paragraph.
type Block struct {
	Cues
	Text         string
	Bold, Italic bool
}

// Document is what a reader gives.
type Document struct {
	Title, Language string
	Blocks          []Block
}

// Emphasis is how a piece of text is set.
type Emphasis struct{ Bold, Italic, Raised bool }

// Builder gathers text into blocks. It collapses white space, and puts a marker that is a block of its own in the
// source, as in a table's first column, in front of the text that follows.
type Builder struct {
	// Cues are given to the next block that starts.
	Cues Cues

	blocks            []Block
	open              Cues // of the open block
	text              strings.Builder
	gap               string // the white space that is owed before more text
	all, bold, italic int    // characters in the open block
	last              rune   // on the line, which what is raised stands beside
	figures           bool   // what looks like a marker is a value in a table
	label             Block  // waits for its text
}

// Text adds to the open block.
func (b *Builder) Text(text string, emphasis Emphasis) {
	for _, r := range text {
		switch {
		case unicode.IsSpace(r) || unicode.IsControl(r):
			if b.gap == "" {
				b.gap = " "
			}
			continue
		case r == '\u00ad' || r == '\u200b' || r == '\ufeff': // hints for breaking lines
			continue
		case b.text.Len() == 0:
			b.open = b.Cues
		default:
			b.text.WriteString(b.gap)
		}
		if emphasis.Raised && b.gap == "" && b.text.Len() > 0 {
			b.text.WriteRune(marker.Raised(b.last, r))
		} else {
			b.text.WriteRune(r)
			if b.last = r; emphasis.Raised {
				b.last = ' '
			}
		}
		b.gap, b.all = "", b.all+1
		if emphasis.Bold {
			b.bold++
		}
		if emphasis.Italic {
			b.italic++
		}
	}
}

// LineBreak starts a new line in the open block. A second in a row ends the block.
func (b *Builder) LineBreak() {
	if b.gap == "\n" {
		b.End()
	}
	b.gap = "\n"
}

// Label gives the next block a number, after any that is already waiting.
func (b *Builder) Label(text string) {
	b.End()
	b.hold(Block{Cues: b.Cues, Text: strings.Join(strings.Fields(text), " ")})
}

func (b *Builder) hold(label Block) {
	if len(b.label.Text) > 40 { // a column of figures, and no number of anything
		b.Flush()
	}
	if b.label.Text != "" {
		label.Text = strings.TrimSpace(b.label.Text + " " + label.Text)
	}
	b.label = label
}

// End closes the open block.
func (b *Builder) End() {
	block := Block{Cues: b.open, Text: b.text.String(), Bold: 2*b.bold > b.all, Italic: 2*b.italic > b.all}
	b.text.Reset()
	b.all, b.bold, b.italic = 0, 0, 0
	switch {
	case block.Text == "":
	case marker.Is(block.Text) && !block.IsHeading() && !b.figures:
		b.hold(block)
	default:
		if b.label.Text != "" {
			block.Text, b.label = b.label.Text+" "+block.Text, Block{}
		}
		b.blocks = append(b.blocks, block)
	}
}

// Flush closes the open block, and makes a block of a label that has found no text.
func (b *Builder) Flush() {
	b.End()
	if b.label.Text != "" {
		b.blocks = append(b.blocks, b.label)
	}
	b.label = Block{}
}

// Aside runs build, whose blocks go in front of a label that is waiting and don't take it.
func (b *Builder) Aside(build func()) {
	b.End()
	label := b.label
	b.label = Block{}
	build()
	b.Flush()
	b.label = label
}

// Row builds a table's row by calling cell for each of its cells. If they are all short, it is one block with tabs
// between them. Otherwise the table is there for layout, and its paragraphs stay as they are.
func (b *Builder) Row(cells int, cell func(i int)) {
	const longestCell = 300
	b.End()
	first, outer, short := len(b.blocks), b.figures, true
	var texts []string
	for i := range cells {
		// Only the cells before any text can be its number, and not after a bare figure.
		before, waiting := len(b.blocks), b.label.Text
		b.figures = i > 0 && (before > first || isFigure(waiting))
		cell(i)
		if b.End(); len(b.blocks) > first || i == cells-1 {
			b.Flush()
		}
		switch added := b.blocks[before:]; {
		case len(added) > 1 || (len(added) == 1 && len(added[0].Text) > longestCell):
			short = false
		case len(added) == 1 && isFigure(waiting) && cells > 2 && strings.HasPrefix(added[0].Text, waiting+" "):
			texts = append(texts, waiting, added[0].Text[len(waiting)+1:])
		case len(added) == 1:
			texts = append(texts, added[0].Text)
		case len(texts) > 0:
			texts = append(texts, "") // which keeps the later cells in their columns
		}
	}
	if b.figures = outer; short && len(texts) > 0 {
		b.blocks[first].Text, b.blocks = strings.TrimRight(strings.Join(texts, "\t"), "\t"), b.blocks[:first+1]
	}
}

func isFigure(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// Blocks ends the document.
func (b *Builder) Blocks() []Block {
	b.Flush()
	return b.blocks
}
