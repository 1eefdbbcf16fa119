package schemas

import (
	"errors"
	"fmt"
)

// Block is a paragraph or other unit of a page's layout. A page's blocks are in reading order, and don't overlap.
type Block struct {
	Start    int       `avro:"start"`
	End      int       `avro:"end"`
	BBox     []float64 `avro:"bbox"`
	Anchor   string    `avro:"anchor"`
	Tag      string    `avro:"tag"`
	Style    string    `avro:"style"`
	Font     string    `avro:"font"`
	FontSize float64   `avro:"font_size"`
	Bold     bool      `avro:"bold"`
	Italic   bool      `avro:"italic"`
	Lines    []Line    `avro:"lines"`

	// Cell is nil outside a table, and in a table that is only there for layout. A table's blocks come row by row.
	// A cell of several paragraphs is several blocks with equal Cells, and an empty cell has no block. Cells of one
	// row may share a line of the page's text, with a tab between them.
	Cell *Cell `avro:"cell"`
	// Note is [NoteMarginal] or [NoteEditorial] if the block is not part of the running text, and else "". A footnote
	// is no note: it has the Tag "footnote", and its text starts with its label.
	Note string `avro:"note"`
	// Extent is the territories where the wording applies, such as "E+W", if it is not all of the document's.
	Extent string `avro:"extent"`
	// Quoted is set on text that an amendment quotes. Its numbers belong to another instrument, so it has no Number,
	// and has the Depth of the unit that quotes it.
	Quoted bool `avro:"quoted"`
	// FootnoteMarks are the block's calls to footnotes, in order. They are not among its words.
	FootnoteMarks []FootnoteMark `avro:"footnote_marks"`
	// Number is that of the unit which the block opens, as its text starts with it: "Article 5", "§ 2.1" or "(b)".
	// A block may open several units, as in "7. (1) (a) A firm". Number is then all of them, "7. (1) (a)", and Depth is
	// that of the last. It is "" where the markup states none, though the text may still start with a number.
	Number string `avro:"number"`
	// Depth is how many of the markup's units the block is in, counting any that it opens. So a block with no Number
	// continues the open unit of that depth, as closing words do after a list. It is 0 where the markup doesn't say.
	Depth int `avro:"depth"`
}

// The values of [Block.Note].
const (
	NoteMarginal  = "marginal"  // printed beside the text
	NoteEditorial = "editorial" // a source credit, a commentary, or wording that applies only in some territories
)

// Line is a printed line of a block.
type Line struct {
	Start int       `avro:"start"`
	End   int       `avro:"end"`
	BBox  []float64 `avro:"bbox"`
}

// Cell is a place in a table. Tables, rows and columns count from 1, through the whole document: a table that runs
// over pages keeps its number, and its rows count on. A header that is repeated on a later page keeps its rows.
type Cell struct {
	Table  int `avro:"table"`
	Row    int `avro:"row"`
	Column int `avro:"column"`
	// RowSpan and ColumnSpan are how many rows and columns a merged cell covers. 0 means 1.
	RowSpan    int `avro:"row_span"`
	ColumnSpan int `avro:"column_span"`
	// Header is set in a row of column headings.
	Header bool `avro:"header"`
}

// FootnoteMark is a call to a footnote. Start and End are its place in the page's text, and are equal if the reader
// left the mark out of the text. Either way, a block's words are its text without these spans.
type FootnoteMark struct {
	Start int    `avro:"start"`
	End   int    `avro:"end"`
	Label string `avro:"label"` // as printed, such as "12" or "*"
}

// validate takes the length of the page's text. Its error reads on from the block's name.
func (b *Block) validate(length int) error {
	if b.Start < 0 || b.End < b.Start || b.End > length {
		return fmt.Errorf(" spans %d to %d, but the text has %d code points", b.Start, b.End, length)
	}
	if n := len(b.BBox); n != 0 && n != 4 {
		return fmt.Errorf(".bbox has %d numbers, not left, top, right and bottom", n)
	}
	for i, line := range b.Lines {
		if !b.holds(line.Start, line.End) || len(line.BBox) != 4 {
			return fmt.Errorf(".lines[%d] must lie within its block's span, and have a bbox of 4 numbers", i)
		}
	}
	for i, mark := range b.FootnoteMarks {
		if !b.holds(mark.Start, mark.End) {
			return fmt.Errorf(".footnote_marks[%d] must lie within its block's span", i)
		}
	}
	if b.Depth < 0 {
		return errors.New(".depth is negative")
	}
	if c := b.Cell; c != nil && (min(c.Table, c.Row, c.Column) < 1 || min(c.RowSpan, c.ColumnSpan) < 0) {
		return errors.New(".cell must have a table, row and column from 1, and no negative span")
	}
	return nil
}

func (b *Block) holds(start, end int) bool { return b.Start <= start && start <= end && end <= b.End }
