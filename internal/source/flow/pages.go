package flow

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/source/limit"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// A page is cut at the best place from shortestPage to usualPage bytes, which is about what a printed one holds.
// It runs on, up to LongestPage, rather than be cut inside a provision.
const (
	shortestPage = 1500
	usualPage    = 4000
	LongestPage  = 16000
)

const betweenBlocks = "\n\n"

// Pages cuts the document into pages of at most pageBytes. A blank line stands between blocks, or tabs between the
// cells of a short row. The pages have their text and blocks, but no id or number. It fails as soon as there are more
// than maxPages.
func (d Document) Pages(pageBytes, maxPages int) ([]schemas.Page, error) {
	longest := max(min(pageBytes, LongestPage)-len(betweenBlocks), 1)
	blocks := func(yield func(Block) bool) {
		for _, block := range d.Blocks {
			for piece := range split(block.Text, longest) {
				var first Block
				first, block = block.cut(len(piece))
				if !yield(first) {
					return
				}
			}
		}
	}
	var pages []schemas.Page
	for group := range paginate(blocks, len(betweenBlocks), pageBytes) {
		if len(pages) == maxPages {
			return nil, limit.TooManyPages(maxPages)
		}
		pages = append(pages, pageOf(group))
	}
	return pages, nil
}

// cut parts a block after so many bytes. Marks keep their offsets in the whole block's text.
func (b Block) cut(length int) (first, rest Block) {
	first, rest = b, b
	first.Text, rest.Text = b.Text[:length], b.Text[length:]
	rest.Number, rest.tabs, rest.offset = "", 0, b.offset+length
	marks := 0
	for marks < len(b.marks) && b.marks[marks].start <= rest.offset {
		marks++
	}
	first.marks, rest.marks = b.marks[:marks], b.marks[marks:]
	return first, rest
}

// cost is the most bytes that a block takes on a page, where between bytes usually part it from another.
func (b Block) cost(between int) int { return len(b.Text) + max(between, b.tabs) }

func pageOf(blocks []Block) schemas.Page {
	page := schemas.Page{Blocks: slices.Grow([]schemas.Block(nil), len(blocks))}
	var text strings.Builder
	end := 0
	for i, b := range blocks {
		gap := cmp.Or(strings.Repeat("\t", b.tabs), betweenBlocks)
		if i == 0 {
			gap = ""
		}
		text.WriteString(gap)
		text.WriteString(b.Text)
		page.Blocks = append(page.Blocks, b.at(end+len(gap)))
		end = page.Blocks[i].End
	}
	page.Text = text.String()
	return page
}

// at gives the block as an event has it, from a code point of its page.
func (b Block) at(start int) schemas.Block {
	block := schemas.Block{
		Start: start, End: start + utf8.RuneCountInString(b.Text),
		Anchor: b.Anchor, Tag: b.Tag, Style: b.Style, Font: b.Font, FontSize: b.FontSize,
		Bold: b.Bold, Italic: b.Italic,
		Cell: b.Cell, Note: b.Note, Extent: b.Extent, Quoted: b.Quoted, Number: b.Number, Depth: b.Depth,
	}
	at, counted := start, 0
	for _, m := range b.marks {
		at += utf8.RuneCountInString(b.Text[counted : m.start-b.offset])
		counted = m.start - b.offset
		block.FootnoteMarks = append(block.FootnoteMarks, schemas.FootnoteMark{Start: at, End: at, Label: m.label})
	}
	return block
}

// CutText cuts plain text into pages of at most pageBytes. Together they are the text, unchanged.
func CutText(text string, pageBytes int) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for group := range paginate(lines(text, min(pageBytes, LongestPage)), 0, pageBytes) {
			end := start
			for _, line := range group {
				end += len(line.Text)
			}
			if !yield(text[start:end]) {
				return
			}
			start = end
		}
	}
}

// lines gives each line with the white space after it, up to the start of the next line that has text.
func lines(text string, longest int) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for rest := text; rest != ""; {
			end := len(rest)
			if i := strings.IndexAny(rest, "\r\n"); i >= 0 {
				blank := rest[:len(rest)-len(strings.TrimLeftFunc(rest[i:], unicode.IsSpace))]
				end = strings.LastIndexAny(blank, "\r\n") + 1
			}
			for piece := range split(rest[:end], longest) {
				if !yield(Block{Text: piece}) {
					return
				}
			}
			rest = rest[end:]
		}
	}
}

// paginate gives one group at least, each valid until the next. Each block costs its text and between more bytes.
// It holds only a page's worth of blocks, since a text may have a hundred million lines.
func paginate(blocks iter.Seq[Block], between, pageBytes int) iter.Seq[[]Block] {
	return func(yield func([]Block) bool) {
		var waiting []Block
		size := 0
		givePage := func() bool {
			page := waiting[:pageLength(waiting, between, pageBytes)]
			for _, block := range page {
				size -= block.cost(between)
			}
			goOn := yield(page)
			waiting = append(waiting[:0], waiting[len(page):]...)
			return goOn
		}
		for block := range blocks {
			waiting = append(waiting, block)
			size += block.cost(between)
			for size > LongestPage && len(waiting) > 1 {
				if !givePage() {
					return
				}
			}
		}
		goOn := givePage()
		for goOn && len(waiting) > 0 {
			goOn = givePage()
		}
	}
}

// pageLength is how many of the blocks make the first page.
func pageLength(blocks []Block, between, pageBytes int) int {
	best, bestFit := len(blocks), insideRow
	size := 0
	for i, block := range blocks {
		if i > 0 && size >= min(shortestPage, pageBytes/2) {
			// Past the usual size, only a better place will do.
			fit := fitness(blocks[i-1], block)
			if fit > bestFit || (fit == bestFit && (size <= usualPage || fit < betweenParagraphs)) {
				best, bestFit = i, fit
			}
		}
		size += block.cost(between)
		full := i > 0 && size > min(pageBytes, LongestPage)
		goodEnough := (size > usualPage && bestFit >= betweenProvisions) ||
			(size > 2*usualPage && bestFit >= betweenParagraphs)
		if full || goodEnough {
			return min(best, i)
		}
	}
	return len(blocks)
}

// How fit a place is for a cut, from worst to best.
const (
	insideRow = iota
	insideSentence
	betweenItems
	betweenParagraphs
	betweenProvisions
	beforeHeading
)

var (
	sentenceEnd = regexp.MustCompile(`[.!?]["'’”)\]*_]*\d{0,3}$`)
	itemEnd     = regexp.MustCompile(`;(?: and| or)?$`)
	division    = regexp.MustCompile(
		`^(?:#{1,6} |(?i:article|section|part|chapter|title|schedule|annex) [\dIVXA-Z]+\b[^.;:]{0,80}$)`)
	definition = regexp.MustCompile(`^[^.;:]{1,80}\b(?:means|includes|has the (?:same )?meaning)\b`)
)

// matches spares the pattern a text that has none of the characters, of which every match has one.
func matches(pattern *regexp.Regexp, text, needed string) bool {
	return strings.ContainsAny(text, needed) && pattern.MatchString(text)
}

func fitness(before, after Block) int {
	last := strings.TrimSpace(before.Text)
	next := strings.TrimSpace(after.Text)
	ending := last[max(len(last)-12, 0):]
	opening := next[:min(len(next), 120)]
	ended := matches(sentenceEnd, ending, ".!?")
	itemEnded := matches(itemEnd, ending, ";")
	// In plain text, a full stop may end a line in the middle of a paragraph.
	space := before.Text[len(strings.TrimRightFunc(before.Text, unicode.IsSpace)):]
	apart := space == "" || strings.Count(space, "\n") > 1 || strings.Count(space, "\r") > 1
	inTable := before.Cell != nil && after.Cell != nil && before.Cell.Table == after.Cell.Table
	switch {
	case inTable && (before.Cell.Row == after.Cell.Row || before.Cell.Header):
		return insideRow
	case inTable:
		return betweenParagraphs
	case before.IsHeading() || strings.HasSuffix(last, ":") || (len(last) < 120 && matches(division, last, " ")):
		return insideSentence
	case after.IsHeading() || ((ended || apart) && matches(division, opening, " ")):
		return beforeHeading
	case ended && marker.Numbered(next) && (apart || marker.Opens(next)):
		return betweenProvisions
	case apart && (ended || itemEnded) && definition.MatchString(opening):
		return betweenProvisions
	case ended && apart && !marker.Opens(next):
		return betweenParagraphs
	case ended || itemEnded:
		return betweenItems
	}
	return insideSentence
}

// split cuts a text into pieces of at most longest bytes.
func split(text string, longest int) iter.Seq[string] {
	return func(yield func(string) bool) {
		rest := text
		for len(rest) > longest {
			end := pieceLength(rest, longest)
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
		yield(rest)
	}
}

// pieceLength cuts between paragraphs if it can, and else lines, sentences or words.
func pieceLength(text string, longest int) int {
	end := longest
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	if end == 0 {
		_, end = utf8.DecodeRuneInString(text)
	}
	for _, gap := range []string{"\n\n", "\n\r\n", "\n", ". ", " "} {
		if i := strings.LastIndex(text[:end], gap); i >= longest/2 {
			return i + len(gap)
		}
	}
	return end
}
