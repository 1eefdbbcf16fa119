// Package layout puts the words of a printed page in reading order, as lines and blocks. It is geometry alone, and
// serves a PDF's text layer and OCR alike.
//
// Footnote marks, ruled tables, line numbers, marginal notes and other tables are taken out first, in that order. The
// other words become fragments, which are the pieces of a line between wide gaps. A hanging number is tied to the
// fragment beside it. The page is then cut at its gutters, and what no gutter divides is read row by row.
package layout

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"regstream/schemas"
)

// Font is how a word is set.
type Font struct {
	Name         string
	Size         float64
	Bold, Italic bool
}

// Slanted is the direction of a word that runs along neither edge of the page, as a watermark does.
const Slanted = 4

// Word is text with no space in it. Its box is as high as the font, whatever its letters.
type Word struct {
	Text string // "" for words that were struck out, and that only keep their place
	Box
	Font
	Direction int  // quarter turns clockwise from upright, or Slanted
	Joined    bool // there is no space before it
	Placed    bool // the space before it is a gap and no character, as between two cells
	Raised    bool // it is a superscript, and has the top and bottom of the text beside it
	Lowered   bool // it is a subscript, and has them too
	Nested    bool // it is raised over a word that is itself raised

	// Seam is the last place in the word where one piece of drawing ended and another began: so many bytes into Text,
	// and SeamAt points from its start. Two cells that touch leave one. It is 0 for none.
	Seam   int
	SeamAt float64

	mark      string // the label of a footnote mark, which then has no Text
	stretched bool   // the gap before it is a space of a justified cell, however wide
	stacked   bool   // it is a superscript over a subscript, or that subscript
}

func (w Word) isScript() bool { return w.Raised || w.Lowered }

// Page is what is printed on a page.
type Page struct {
	Width, Height float64
	Words         []Word // in the order that they were drawn, which tells a table from columns
	Rules         []Box  // thin lines
	Shading       []Box  // coloured rectangles
}

// Carry is what a page needs to know of those before it. Its zero value is for the first.
type Carry struct {
	Tables      int        // so far
	OpenTable   *OpenTable // nil unless the last page ended in a table
	LineNumbers LineNumbers
	Tops        [2][]string // the letters of the paragraphs at the top of the last two pages
	Feet        [2][]string // and of the rows at their feet
	InContents  bool        // the last page had a table of contents, or its title
	DrawsCells  bool        // a table has been drawn cell by cell, and not line by line
	DrawsSpaces bool        // the spaces between words are characters, so a gap with none is more than a space
}

// Arrange returns a page's text and blocks, and updates carry for the next page. Every word appears once, apart from
// line numbers and footnote marks. A blank line stands for space on the page, or a move to another column.
func Arrange(page Page, carry *Carry) (string, []schemas.Block) {
	byDirection := [Slanted + 1][]Word{make([]Word, 0, len(page.Words))}
	for _, word := range page.Words {
		word.Box = word.Turned(word.Direction)
		word.Size = max(word.Size, 1)
		byDirection[word.Direction] = append(byDirection[word.Direction], word)
	}
	directions := []int{0, 1, 2, 3}
	slices.SortStableFunc(directions, func(a, b int) int { return len(byDirection[b]) - len(byDirection[a]) })
	w := writer{page: Box{0, 0, page.Width, page.Height}}
	for i, direction := range directions {
		if i > 0 && len(byDirection[direction]) == 0 {
			break
		}
		s := sheet{
			Box:   w.page.Turned(direction),
			words: byDirection[direction],
			rules: newRules(page, direction),
			carry: carry,
		}
		if i > 0 { // only the main text goes on from page to page
			s.carry = &Carry{Tables: carry.Tables}
		}
		for _, p := range s.arrange() {
			w.paragraph(p, direction)
		}
		carry.Tables = s.carry.Tables
	}
	if slanted := byDirection[Slanted]; len(slanted) > 0 {
		w.paragraph(paragraph{lines: []line{{fragment: newFragment(slanted, 0)}}, gap: blankLine}, 0)
	}
	return w.text.String(), w.blocks
}

// sheet is the words of a page that run in one direction, turned upright. Each step takes its own from them.
type sheet struct {
	Box
	words []Word
	rules rules
	carry *Carry
}

func (s *sheet) arrange() []paragraph {
	s.joinDropCaps()
	s.readRaised()
	tables := s.takeRuledTables()
	s.dropLineNumbers()
	markJustified(s.words)
	notes := s.takeNotes()
	tables = append(tables, s.takeUnruledTables()...)

	all := fragments(s.words)
	for _, t := range tables {
		all = append(all, t.placeholder(all))
	}
	header, body, footer := withoutMargins(all, s.Box)
	lines := slices.Concat(readHeader(header), read(body, 0), read(footer, 0))
	pitch := usualPitch(lines)
	paragraphs := s.expandTables(group(lines, pitch), pitch)
	paragraphs = withFootnotes(paragraphs)
	return withNotes(paragraphs, notes)
}

// remove leaves the old list as it is, since fragments share it.
func (s *sheet) remove(unwanted func(Word) bool) {
	s.words = slices.DeleteFunc(slices.Clone(s.words), unwanted)
}

// drop removes the words of some fragments.
func (s *sheet) drop(fragments []fragment) {
	gone := map[Word]bool{}
	for _, f := range fragments {
		for _, word := range f.words {
			gone[word] = true
		}
	}
	if len(gone) > 0 {
		s.remove(func(word Word) bool { return gone[word] })
	}
}

// mainFont is the font of the most text.
func mainFont(words []Word) Font {
	best := words[0].Font
	amounts := map[Font]int{}
	for start, end := 0, 0; start < len(words); start = end {
		font, amount := words[start].Font, 0
		for ; end < len(words) && (end == start || words[end].Font == font); end++ {
			amount += len(words[end].Text)
		}
		amounts[font] += amount
		if amounts[font] > amounts[best] {
			best = font
		}
	}
	return best
}

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

func count[T any](items []T, is func(T) bool) int {
	n := 0
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}

// sortedBy gives a sorted copy, in which equal items keep their order.
func sortedBy[T any](items []T, key func(T) float64) []T {
	if len(items) < 2 {
		return slices.Clone(items)
	}
	type keyed struct {
		key   float64
		index int
	}
	order := make([]keyed, len(items))
	for i, item := range items {
		order[i] = keyed{key(item), i}
	}
	slices.SortFunc(order, func(a, b keyed) int { return cmp.Or(cmp.Compare(a.key, b.key), a.index-b.index) })
	sorted := make([]T, len(items))
	for i, k := range order {
		sorted[i] = items[k.index]
	}
	return sorted
}

// quantile is 0 for no values.
func quantile(values []float64, q float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1))]
}
