package layout

import (
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"regstream/schemas"
)

// What stands between two paragraphs in a page's text.
const (
	nextCell  = "\t"
	nextLine  = "\n"
	blankLine = "\n\n"
)

// writer builds the page.
type writer struct {
	page   Box
	text   strings.Builder
	length int // in code points
	blocks []schemas.Block
	gap    string // the widest since the last text
	words  []Word // room for those of one paragraph
}

func (w *writer) write(text string) {
	w.text.WriteString(text)
	w.length += utf8.RuneCountInString(text)
}

// paragraph writes nothing for lines that were wholly struck out.
func (w *writer) paragraph(p paragraph, direction int) {
	if len(p.gap) > len(w.gap) || w.gap == nextCell {
		w.gap = p.gap
	}
	block := schemas.Block{Cell: p.cell, Note: p.note, Tag: p.tag}
	var box Box
	words := w.words[:0]
	for _, l := range p.lines {
		text, marks := l.textAndMarks()
		if text == "" {
			continue
		}
		if len(words) == 0 {
			box = l.Box
		} else {
			w.gap = nextLine
		}
		if w.length > 0 {
			w.write(w.gap)
		}
		w.gap = ""
		start := w.length
		w.write(text)
		for _, mark := range marks {
			mark.Start += start
			mark.End += start
			block.FootnoteMarks = append(block.FootnoteMarks, mark)
		}
		block.Lines = append(block.Lines, schemas.Line{Start: start, End: w.length, BBox: w.bbox(l.Box, direction)})
		box = box.Union(l.Box)
		words = append(words, l.words...)
	}
	w.words = words
	if len(words) == 0 {
		return
	}
	block.Start = block.Lines[0].Start
	block.End = w.length
	if len(block.Lines) == 1 {
		block.Lines = nil
	}
	font := mainFont(words)
	block.BBox = w.bbox(box, direction)
	block.Font = font.Name
	block.FontSize = tenths(font.Size)
	block.Bold = font.Bold
	block.Italic = font.Italic
	w.blocks = append(w.blocks, block)
}

// bbox turns a box back to the page as it is shown, and keeps it on the page.
func (w *writer) bbox(b Box, direction int) []float64 {
	b = b.Turned(-direction)
	on := func(v, limit float64) float64 { return min(max(tenths(v), 0), limit) }
	width, height := w.page.Right, w.page.Bottom
	return []float64{on(b.Left, width), on(b.Top, height), on(b.Right, width), on(b.Bottom, height)}
}

func tenths(v float64) float64 { return math.Round(v*10) / 10 }

func (f fragment) text() string {
	if len(f.words) == 1 {
		return f.words[0].Text
	}
	text, _ := f.textAndMarks()
	return text
}

// textAndMarks counts the marks' places from the start of the text.
func (f fragment) textAndMarks() (string, []schemas.FootnoteMark) {
	var text strings.Builder
	var marks []schemas.FootnoteMark
	last := -1 // word with text
	for i, word := range f.words {
		if word.mark != "" {
			at := utf8.RuneCountInString(text.String())
			for _, label := range word.labels() {
				marks = append(marks, schemas.FootnoteMark{Start: at, End: at, Label: label})
			}
		}
		if word.Text == "" {
			continue
		}
		if last >= 0 && !runTogether(f.words[last:i+1]) {
			text.WriteByte(' ')
		}
		text.WriteString(word.Text)
		last = i
	}
	return text.String(), marks
}

var closing = regexp.MustCompile(`^[.,;:)\]?!’”](?:\D|$)`)

// runTogether reports whether there is no space between two words. Any words between them have no text.
func runTogether(words []Word) bool {
	first, second := words[0], words[1]
	last := words[len(words)-1]
	if len(words) == 2 {
		return touches(first, last)
	}
	if closing.MatchString(last.Text) {
		return true
	}
	if touches(first, second) && strings.ContainsAny(first.Text[len(first.Text)-1:], "([") {
		return true
	}
	someLettersStruck := len(words) == 3 && second.mark == ""
	return someLettersStruck && touches(first, second) && touches(second, last)
}

func touches(last, next Word) bool {
	gap := next.Left - last.Right
	if last.isScript() || next.isScript() || last.Text == "" || next.Text == "" {
		return next.Joined && gap < 0.6*max(last.Size, next.Size)
	}
	return next.Joined && gap < touching*next.Size
}
