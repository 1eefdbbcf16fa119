// Package flow is a document that has no pages of its own: how a reader builds its blocks, and how they are cut into
// pages.
package flow

import (
	"strings"

	"regstream/schemas"
)

// Cues are what the markup says of a block. See [schemas.Block].
type Cues struct {
	Anchor, Tag, Style string
	Font               string
	FontSize           float64
	Note, Extent       string
	Quoted             bool
	Depth              int
}

// IsHeading reports whether the tag is h1 to h6.
func (c Cues) IsHeading() bool { return len(c.Tag) == 2 && c.Tag[0] == 'h' && c.Tag != "hr" }

// Block is a paragraph.
type Block struct {
	Cues
	Text         string
	Number       string // that the markup states, and that Text starts with
	Cell         *schemas.Cell
	Bold, Italic bool

	marks        []mark
	isMarker     bool // it is a number or a bullet, and nothing else
	startsRaised bool
	tabs         int // between it and the cell before, if the two share a line
	offset       int // bytes of the paragraph that are in earlier blocks, if it was too long for a page
}

// Document is what a reader gives.
type Document struct {
	Title, Language string
	Blocks          []Block
}

// OpeningTitle gives the heading or the bold line that the document opens with, or "".
func (d Document) OpeningTitle() string {
	const firstFew, longest = 8, 400
	opening := d.Blocks[:min(len(d.Blocks), firstFew)]
	for _, block := range opening {
		if block.Tag == "h1" && block.Number == "" && !opensUnit(block.Text) {
			return block.Text
		}
	}
	if len(opening) == 0 {
		return ""
	}
	first := opening[0]
	inCapitals := first.Text == strings.ToUpper(first.Text)
	standsOut := first.IsHeading() || first.Bold || inCapitals
	if !standsOut || first.Cell != nil || len(first.Text) > longest || opensUnit(first.Text) {
		return ""
	}
	return first.Text
}

// Collapse trims a text and leaves one space between its words. It makes no list of them, which could take eight
// times the memory of the text.
func Collapse(text string) string {
	var collapsed strings.Builder
	collapsed.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if collapsed.Len() > 0 {
			collapsed.WriteByte(' ')
		}
		collapsed.WriteString(word)
	}
	return collapsed.String()
}
