package onnx

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/text/tagging"
)

// layoutScheme names how a token's layout id is computed. An uncased tokenizer drops case and line breaks, which
// are the best cues for a boundary, and the id gives them back. training/regstream_training/text.py does the same.
const layoutScheme = "breaks-shape-width/1"

// What lies between two tokens.
const (
	GapNone = iota
	GapSpace
	GapLine
	GapBlank
	GapEdge // of the page
)

// The shapes of a token.
const (
	ShapeLower = iota
	ShapeCapitalised
	ShapeUpper
	ShapeDigit
	ShapeOther
)

// The widths of a token's line.
const (
	WidthNumber   = iota // a lone number
	WidthFewWords        // as a heading has
	WidthPartial         // a paragraph's last line
	WidthFull
	WidthLong // a whole paragraph
)

// Layout is what a token's layout id says, apart from the gap after it.
type Layout struct{ GapBefore, Shape, Width int64 }

// LayoutOf takes a layout id apart.
func LayoutOf(id int64) Layout {
	id = max(id-1, 0)
	return Layout{GapBefore: id / 100, Shape: id / 5 % 5, Width: id % 5}
}

// A line longer than this, in code points, was not broken by a printer.
const longLine = 200

type line struct {
	end    int // the byte after it
	length int // in code points, without surrounding space
}

// describe gives each token's layout id, and what post-processing needs to know of it. No span may be blank.
func describe(cleaned string, origin []int32, spans []span) ([]int64, tagging.Tokens) {
	n := len(spans)
	layout := make([]int64, n)
	tokens := tagging.Tokens{
		ID: make([]int64, n), Start: make([]int, n), End: make([]int, n),
		OpensWord: make([]bool, n), OpensLine: make([]bool, n), InLongLine: make([]bool, n),
	}
	if n == 0 {
		return layout, tokens
	}
	lines, usual := measureLines(cleaned)
	current, before := 0, GapEdge
	for i, s := range spans {
		for lines[current].end <= s.start {
			current++
		}
		after := GapEdge
		if i+1 < n {
			after = gapOf(cleaned[s.end:max(s.end, spans[i+1].start)])
		}
		length := lines[current].length
		id := ((before*4+max(after-1, 0))*5+shapeOf(cleaned[s.start:s.end]))*5 + widthOf(length, usual)
		layout[i] = int64(id + 1) // 0 is for special tokens and padding
		tokens.Start[i] = int(origin[s.start])
		tokens.End[i] = int(origin[s.end-1]) + 1
		tokens.OpensWord[i] = before >= GapSpace
		tokens.OpensLine[i] = before >= GapLine
		tokens.InLongLine[i] = length > longLine || len(lines) == 1
		before = after
	}
	return layout, tokens
}

// measureLines lists the lines that are not blank, and gives the length of a full one.
func measureLines(cleaned string) (lines []line, usual int) {
	var lengths []int
	end := 0
	for text := range strings.Lines(cleaned) {
		end += len(text)
		if length := utf8.RuneCountInString(strings.Trim(text, " \n")); length > 0 {
			lines = append(lines, line{end, length})
			lengths = append(lengths, length)
		}
	}
	slices.Sort(lengths)
	return lines, lengths[3*len(lengths)/4]
}

func gapOf(between string) int {
	gap := GapNone
	for _, r := range between {
		switch {
		case r == '\n' && gap == GapLine:
			return GapBlank
		case r == '\n':
			gap = GapLine
		case r == ' ':
			gap = max(gap, GapSpace)
		}
	}
	return gap
}

func shapeOf(token string) int {
	first, size := utf8.DecodeRuneInString(token)
	second, _ := utf8.DecodeRuneInString(token[size:])
	switch {
	case unicode.IsLower(first):
		return ShapeLower
	case unicode.IsUpper(first) && !unicode.IsUpper(second):
		return ShapeCapitalised
	case unicode.IsUpper(first):
		return ShapeUpper
	case unicode.IsDigit(first):
		return ShapeDigit
	}
	return ShapeOther
}

func widthOf(length, usual int) int {
	switch {
	case length <= 8:
		return WidthNumber
	case length <= 30:
		return WidthFewWords
	case length > longLine:
		return WidthLong
	case 5*length < 4*usual:
		return WidthPartial
	}
	return WidthFull
}
