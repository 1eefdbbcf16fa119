package flow

import (
	"slices"
	"strings"

	"regstream/internal/source/limit"
)

// Builder gathers text into blocks. It collapses white space, and puts a marker that is a block of its own in the
// source, as in a table's first column, in front of the text that follows.
type Builder struct {
	// Cues are given to the next block that starts.
	Cues Cues

	blocks []Block
	open   paragraph
	label  Block  // waits for its text
	opens  string // the number that the next block should start with
	tables int
	size   int   // bytes in the blocks, with their cues
	err    error // the limit that has been passed, after which nothing is gathered
}

// Text adds to the open block.
func (b *Builder) Text(text string, emphasis Emphasis) {
	if b.err == nil {
		b.open.add(text, emphasis, b.Cues)
	}
}

// LooseSpace adds a space that may be only the layout of the markup. It is dropped inside brackets, and before
// punctuation or what is raised or lowered.
func (b *Builder) LooseSpace() {
	if b.open.gap == "" {
		b.open.gap, b.open.gapIsLoose = " ", true
	}
}

// Last gives the last character of the open block, or 0 if it has none.
func (b *Builder) Last() rune { return b.open.last }

// AfterSpace reports whether white space has come since that character.
func (b *Builder) AfterSpace() bool { return b.open.gap != "" }

// HasWords reports whether the open line has a letter or a figure that is not raised.
func (b *Builder) HasWords() bool { return b.open.hasWords }

// Mark adds a call to a footnote, which is no part of the text.
func (b *Builder) Mark(label string) {
	at := b.open.text.Len()
	b.open.marks = append(b.open.marks, mark{at, at, label})
	b.open.gapIsLoose = b.open.gap == " "
}

// LineBreak starts a new line in the open block. A second in a row ends the block.
func (b *Builder) LineBreak() {
	if b.open.gap == "\n" {
		b.End()
	}
	b.open.gap, b.open.gapIsLoose = "\n", false
	b.open.hasWords = false
}

// Label puts a bullet or a few words in front of the next block, after any that are already waiting.
func (b *Builder) Label(text string) {
	b.End()
	b.hold(Block{Cues: b.Cues, Text: Collapse(text), isMarker: true})
}

// Number is like Label, for the number of the unit that the next block opens.
func (b *Builder) Number(text string) {
	b.End()
	text = Collapse(text)
	b.hold(Block{Cues: b.Cues, Text: text, Number: text, isMarker: true})
}

// Opens says that the next block opens a unit, if its own text starts with this number.
func (b *Builder) Opens(number string) { b.opens = number }

// Waiting reports whether a label has yet to find its text.
func (b *Builder) Waiting() bool { return b.label.Text != "" }

func (b *Builder) hold(label Block) {
	if label.Text == "" {
		return
	}
	if len(b.label.Text) > 40 { // a column of figures, and no number of anything
		b.flushLabel()
	}
	b.label = labelled(b.label, label)
}

// labelled puts a label, which may be empty, in front of a block.
func labelled(label, block Block) Block {
	if label.Text == "" {
		return block
	}
	block.Text = label.Text + " " + block.Text
	if label.Number == label.Text {
		block.Number = strings.TrimSpace(label.Number + " " + block.Number)
	} else {
		block.Number = label.Number
	}
	shift := len(label.Text) + 1
	for i := range block.marks {
		block.marks[i].start += shift
		block.marks[i].end += shift
	}
	return block
}

// End closes the open block.
func (b *Builder) End() {
	block := b.open.block()
	b.open = paragraph{}
	if block.Text == "" {
		return
	}
	if strings.HasPrefix(block.Text, b.opens) {
		block.Number = b.opens
	}
	b.opens = ""
	// Blocks share their cues here, but each has its own copy in an event.
	b.size += len(block.Text) + len(block.Anchor) + len(block.Style) + len(block.Font) + len(block.Extent)
	b.place(block)
}

// place adds a block with the label that is waiting, or holds it if it is only a marker.
func (b *Builder) place(block Block) {
	if block.isMarker && !block.IsHeading() && block.Cell == nil {
		b.hold(block)
		return
	}
	block = labelled(b.label, block)
	b.label = Block{}
	b.add(block)
}

// With manyBlocks, room is made for all that the limit allows. Growing by steps would hold two large copies at once.
const manyBlocks = limit.Blocks / 4

func (b *Builder) add(block Block) {
	switch {
	case b.err != nil:
	case b.size > int(limit.Text):
		b.err = limit.ErrText
	case len(b.blocks) >= limit.Blocks:
		b.err = limit.ErrBlocks
	default:
		if len(b.blocks) == cap(b.blocks) && len(b.blocks) > manyBlocks {
			b.blocks = slices.Grow(b.blocks, limit.Blocks-len(b.blocks))
		}
		b.blocks = append(b.blocks, block)
	}
}

// Flush closes the open block, and makes a block of a label that has found no text.
func (b *Builder) Flush() {
	b.End()
	b.flushLabel()
}

func (b *Builder) flushLabel() {
	if b.Waiting() {
		b.size += len(b.label.Text) + len(b.label.Anchor) + len(b.label.Style) + len(b.label.Font)
		b.add(b.label)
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

// Blocks ends the document. It fails if that is past a limit.
func (b *Builder) Blocks() ([]Block, error) {
	b.Flush()
	if b.err != nil {
		return nil, b.err
	}
	settleMarks(b.blocks)
	numberTables(b.blocks)
	return b.blocks, nil
}
