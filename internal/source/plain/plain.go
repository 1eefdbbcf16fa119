// Package plain finds the tables and the title of plain text and Markdown, and what Markdown strikes out.
package plain

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/schemas"
)

// span is in bytes of the whole text.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

func (s span) trimmed(text string) span {
	s.end = s.start + len(strings.TrimRightFunc(s.of(text), unicode.IsSpace))
	s.start = s.end - len(strings.TrimLeftFunc(s.of(text), unicode.IsSpace))
	return s
}

// lines gives each line of a part of the text, without its end.
func lines(text string, within span) iter.Seq[span] {
	return func(yield func(span) bool) {
		for start := within.start; start < within.end; {
			line := span{start, within.end}
			if i := strings.IndexAny(line.of(text), "\r\n\f"); i >= 0 {
				line.end = start + i
			}
			if !yield(line) {
				return
			}
			start = line.end + 1
			if strings.HasPrefix(text[line.end:], "\r\n") {
				start++
			}
		}
	}
}

var markdownTitle = regexp.MustCompile(`^\s*(?:# +([^\r\n]+?)[ #]*|([^\r\n]+)\r?\n={3,} *)(?:[\r\n]|$)`)

// Title gives the heading of the first level that Markdown opens with, or "".
func Title(text string) string {
	match := markdownTitle.FindStringSubmatch(text[:min(len(text), 2000)])
	if match == nil {
		return ""
	}
	return strings.Trim(match[1]+match[2], "*_ ")
}

// Blocks gives the blocks of the next page, which starts at a byte of the text. A page with no table needs none. One
// with a table has a block for each cell, and for each paragraph around it.
func (t *Tables) Blocks(start int, page string) []schemas.Block {
	end := start + len(page)
	if len(t.cells) == 0 || t.cells[0].start >= end {
		return nil
	}
	w := blockWriter{text: t.text, counted: start}
	done := start
	for len(t.cells) > 0 && t.cells[0].start < end {
		next := &t.cells[0]
		w.paragraphs(span{done, next.start})
		done = min(next.end, end)
		w.cell(span{next.start, done}, next.place)
		if next.end > end { // it is longer than a page
			next.start = end
			break
		}
		t.cells = t.cells[1:]
	}
	w.paragraphs(span{done, end})
	return w.blocks
}

// blockWriter turns spans, which it takes in order, into a page's blocks.
type blockWriter struct {
	text       string
	blocks     []schemas.Block
	counted    int // bytes of the text
	codePoints int // of the page, up to there
}

func (w *blockWriter) add(s span, block schemas.Block) {
	block.Start = w.codePoints + utf8.RuneCountInString(w.text[w.counted:s.start])
	block.End = block.Start + utf8.RuneCountInString(s.of(w.text))
	w.counted, w.codePoints = s.end, block.End
	w.blocks = append(w.blocks, block)
}

func (w *blockWriter) cell(s span, place schemas.Cell) {
	tag := "td"
	if place.Header {
		tag = "th"
	}
	w.add(s, schemas.Block{Tag: tag, Cell: &place})
}

// paragraphs adds what blank lines part. A table's bars and rules are in no block.
func (w *blockWriter) paragraphs(within span) {
	var open span
	end := func() {
		if open.start < open.end {
			w.add(open, schemas.Block{})
		}
		open = span{}
	}
	for line := range lines(w.text, within) {
		line = line.trimmed(w.text)
		switch {
		case strings.Trim(line.of(w.text), "|-: \t") == "":
			end()
		case open.start == open.end:
			open = line
		default:
			open.end = line.end
		}
	}
	end()
}
