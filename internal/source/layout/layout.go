// Package layout puts the words of a printed page in reading order, as lines and blocks. It is geometry alone, and
// serves a PDF's text layer and OCR alike.
//
// Words become fragments, which are the pieces of a line between wide gaps. A hanging number is tied to the fragment
// beside it. The page is then cut at its gutters, and what no gutter divides is read row by row.
package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"regstream/schemas"
)

// Box is in points from the page's top left.
type Box struct{ Left, Top, Right, Bottom float64 }

func (b Box) width() float64  { return b.Right - b.Left }
func (b Box) height() float64 { return b.Bottom - b.Top }
func (b Box) middle() float64 { return (b.Top + b.Bottom) / 2 }

// Union is the smallest box around both.
func (b Box) Union(o Box) Box {
	return Box{min(b.Left, o.Left), min(b.Top, o.Top), max(b.Right, o.Right), max(b.Bottom, o.Bottom)}
}

// Turned is the box on a page that has been turned anticlockwise about its top left corner by quarter turns.
func (b Box) Turned(quarters int) Box {
	for range quarters & 3 {
		b = Box{b.Top, -b.Right, b.Bottom, -b.Left}
	}
	return b
}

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
	Text string
	Box
	Font
	Direction int  // quarter turns clockwise from upright, or Slanted
	Joined    bool // no space was drawn before it
}

// Arrange returns a page's text and blocks. words are in the order that they were drawn, which breaks ties between a
// table and columns. Every word appears once. A blank line stands for space on the page, or a move to another column.
func Arrange(words []Word, width, height float64) (string, []schemas.Block) {
	var byDirection [Slanted + 1][]Word
	for _, word := range words {
		word.Box, word.Size = word.Turned(word.Direction), max(word.Size, 1)
		byDirection[word.Direction] = append(byDirection[word.Direction], word)
	}
	directions := []int{0, 1, 2, 3}
	slices.SortStableFunc(directions, func(a, b int) int { return len(byDirection[b]) - len(byDirection[a]) })
	w := writer{page: Box{0, 0, width, height}}
	for _, direction := range directions {
		var lines []line
		for _, part := range withoutMargins(fragments(byDirection[direction]), w.page.Turned(direction)) {
			lines = append(lines, read(part, 0)...)
		}
		for _, block := range blocks(lines) {
			w.block(block, direction)
		}
	}
	if slanted := byDirection[Slanted]; len(slanted) > 0 {
		w.block([]line{{fragment: newFragment(slanted, 0), spaced: true}}, 0)
	}
	return w.text.String(), w.blocks
}

// writer builds the page.
type writer struct {
	page   Box
	text   strings.Builder
	length int // in code points
	blocks []schemas.Block
}

func (w *writer) write(text string) {
	w.text.WriteString(text)
	w.length += utf8.RuneCountInString(text)
}

func (w *writer) block(lines []line, direction int) {
	if w.length > 0 && lines[0].spaced {
		w.write("\n\n")
	} else if w.length > 0 {
		w.write("\n")
	}
	block, box := schemas.Block{Start: w.length}, lines[0].Box
	var words []Word
	for i, l := range lines {
		if i > 0 {
			w.write("\n")
		}
		start := w.length
		w.write(l.text())
		if len(lines) > 1 {
			block.Lines = append(block.Lines, schemas.Line{Start: start, End: w.length, BBox: w.bbox(l.Box, direction)})
		}
		box, words = box.Union(l.Box), append(words, l.words...)
	}
	font := mainFont(words)
	block.End, block.BBox = w.length, w.bbox(box, direction)
	block.Font, block.FontSize, block.Bold, block.Italic = font.Name, tenths(font.Size), font.Bold, font.Italic
	w.blocks = append(w.blocks, block)
}

// bbox turns a box back to the page as it is shown, and keeps it on the page.
func (w *writer) bbox(b Box, direction int) []float64 {
	b = b.Turned(-direction)
	on := func(v, limit float64) float64 { return min(max(tenths(v), 0), limit) }
	return []float64{on(b.Left, w.page.Right), on(b.Top, w.page.Bottom), on(b.Right, w.page.Right), on(b.Bottom, w.page.Bottom)}
}

func tenths(v float64) float64 { return math.Round(v*10) / 10 }

// mainFont is the font of the most text.
func mainFont(words []Word) Font {
	best, amounts := words[0].Font, map[Font]int{}
	for _, word := range words {
		if amounts[word.Font] += len(word.Text); amounts[word.Font] > amounts[best] {
			best = word.Font
		}
	}
	return best
}

func sortedBy[T any](items []T, key func(T) float64) []T {
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(key(a), key(b)) })
}

// quantile is 0 for no values.
func quantile(values []float64, q float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1))]
}
