// Package passage cuts a version's pages into passages: runs of text that each start with at most one number.
//
// It sets aside running headers and page numbers, tells footnotes, notes, table rows and contents from the running
// text, and joins what a page or a column break has cut. It doesn't decide whether a number that opens a line really
// numbers anything. It says how likely that is, and package numbering decides from the whole document.
package passage

import (
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// Kind is what a passage is.
type Kind uint8

// The kinds of passage.
const (
	Body Kind = iota
	Row
	Footnote
	Note
	Contents
	furniture
)

// Evidence is how much a passage's look says that its mark numbers it.
type Evidence uint8

// The degrees of evidence.
const (
	Unlikely Evidence = iota // a sentence seems to run through it
	Possible                 // it may as well be a figure or a reference
	Probable                 // it has no punctuation, but opens a sentence in the print of the text
	Likely
	Stated // by markup
)

// Passage is a paragraph, a heading or a table's row, or as much of one as comes before something that may be a number.
type Passage struct {
	Kind  Kind
	Lines []*Line

	Mark     *marker.Mark // nil if it opens with none
	Evidence Evidence
	// Continues says that it goes on with the passage before it, unless its mark numbers it.
	Continues bool
	// Inline says that it starts in the middle of a line, after another number or a title.
	Inline bool

	Heading bool // it looks like a title, and not like a sentence
	Quoted  bool // by an amendment
	// AfterGap says that pages are missing between it and the passage before.
	AfterGap bool

	// Notes are the marginal notes beside it.
	Notes []*Passage
	// Cells has a row's lines by column, and Columns those of its table's headings.
	Cells, Columns [][]*Line
}

// Document is a version's passages.
type Document struct {
	// Texts has the running text. It has two where the pages have a translation in a column of its own.
	Texts     [][]*Passage
	Footnotes []*Passage
	// Entangled says that its lines have two languages side by side, which could not be parted.
	Entangled bool
	// Words is for [Words.Join].
	Words *Words
}

// Read takes the pages of one version in order. Some may be missing, and the dictionary may be nil.
func Read(pages []*schemas.Page, dictionary Dictionary) Document {
	sheets := make([]*sheet, len(pages))
	for i, page := range pages {
		sheets[i] = newSheet(page)
		sheets[i].missingBefore = page.PageNumber - i - 1
	}
	size := bodySize(sheets)
	markFurniture(sheets, size)
	untangleColumns(sheets)
	markSideNotes(sheets)
	markRaised(sheets)
	learnUnitWord(sheets)
	prose := proseTables(sheets)
	streams := streamsOf(sheets)
	document := Document{Words: newWords(sheets, dictionary), Entangled: isEntangled(sheets)}
	for _, stream := range streams {
		for i, lines := range stream {
			measure(lines)
			markAsides(lines, size, prose)
			if i > 0 {
				markCarriedFootnotes(stream[i-1], lines)
			}
		}
		text, footnotes := cut(stream, size)
		markContents(text)
		markQuotations(text)
		document.Texts = append(document.Texts, text)
		document.Footnotes = append(document.Footnotes, footnotes...)
	}
	return document
}

// First is the passage's first line.
func (p *Passage) First() *Line { return p.Lines[0] }

// Last is the passage's last line.
func (p *Passage) Last() *Line { return p.Lines[len(p.Lines)-1] }

// Opening gives about the first 200 bytes of the words after the passage's mark.
func (p *Passage) Opening() string {
	const enough = 200
	text := p.Lines[0].Text
	if p.Mark != nil {
		text = p.Lines[0].rest
	}
	for _, line := range p.Lines[1:] {
		if len(text) > enough {
			break
		}
		if text != "" {
			text += " "
		}
		if line.endsMark {
			text += line.rest
		} else {
			text += line.Text
		}
	}
	return text
}

// size is the passage's length in bytes.
func (p *Passage) size() int {
	total := 0
	for _, line := range p.Lines {
		total += len(line.Text) + 1
	}
	return total
}
