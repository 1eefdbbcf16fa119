package inference

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// layoutScheme names how a token's layout id is computed. An uncased tokenizer drops case and line breaks, which
// are the best cues for a boundary, and the id gives them back. training/regstream_training/text.py does the same.
const layoutScheme = "breaks-shape-width/1"

// What lies between two tokens.
const (
	gapNone = iota
	gapSpace
	gapLine
	gapBlank
	gapEdge // of the page
)

// The shapes and widths that grouping asks for.
const (
	shapeLower, shapeOther = 0, 4
	widthFull, widthLong   = 3, 4
)

type factors struct{ before, shape, width int64 }

// factorsOf takes a layout id apart.
func factorsOf(id int64) factors {
	id = max(id-1, 0)
	return factors{id / 100, id / 5 % 5, id % 5}
}

// A line longer than this, in code points, was not broken by a printer.
const longLine = 200

// span is a range of bytes in the cleaned text.
type span struct{ start, end int }

type line struct {
	end    int // the byte after it
	length int // in code points, without surrounding space
}

// describe gives each token's layout id, and what post-processing needs to know of it. No span may be blank.
func describe(cleaned string, origin []int32, spans []span) ([]int64, Tokens) {
	n := len(spans)
	layout := make([]int64, n)
	tokens := Tokens{make([]int64, n), make([]int, n), make([]int, n), make([]bool, n), make([]bool, n), make([]bool, n)}
	if n == 0 {
		return layout, tokens
	}
	lines, usual := measureLines(cleaned)
	current, before := 0, gapEdge
	for i, s := range spans {
		for lines[current].end <= s.start {
			current++
		}
		after := gapEdge
		if i+1 < n {
			after = gapOf(cleaned[s.end:max(s.end, spans[i+1].start)])
		}
		length := lines[current].length
		id := ((before*4+max(after-1, 0))*5+shapeOf(cleaned[s.start:s.end]))*5 + widthOf(length, usual)
		layout[i] = int64(id + 1) // 0 is for special tokens and padding
		tokens.Start[i], tokens.End[i] = int(origin[s.start]), int(origin[s.end-1])+1
		tokens.OpensWord[i], tokens.OpensLine[i] = before >= gapSpace, before >= gapLine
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
			lines, lengths = append(lines, line{end, length}), append(lengths, length)
		}
	}
	slices.Sort(lengths)
	return lines, lengths[3*len(lengths)/4]
}

func gapOf(between string) int {
	switch breaks := strings.Count(between, "\n"); {
	case breaks > 1:
		return gapBlank
	case breaks == 1:
		return gapLine
	case strings.Contains(between, " "):
		return gapSpace
	}
	return gapNone
}

// shapeOf tells lower case, Capitalised, UPPER CASE, digits and the rest apart.
func shapeOf(token string) int {
	first, size := utf8.DecodeRuneInString(token)
	second, _ := utf8.DecodeRuneInString(token[size:])
	switch {
	case unicode.IsLower(first):
		return shapeLower
	case unicode.IsUpper(first) && !unicode.IsUpper(second):
		return 1
	case unicode.IsUpper(first):
		return 2
	case unicode.IsDigit(first):
		return 3
	}
	return shapeOther
}

// widthOf tells a lone number, a few words, a paragraph's last line, a full line and a whole paragraph apart.
func widthOf(length, usual int) int {
	switch {
	case length <= 8:
		return 0
	case length <= 30:
		return 1
	case length > longLine:
		return widthLong
	case 5*length < 4*usual:
		return 2
	}
	return widthFull
}
