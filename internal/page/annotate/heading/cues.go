package heading

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"

	"regstream/internal/text/chars"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// Each of a piece's cues has its own ids. training/regstream_training/taggers/pieces.py gives the same.
const cueValues = 12

var tagCues = map[string]int{
	"p": 1, "li": 2, "td": 3, "th": 3, "footnote": 4,
	"h1": 5, "h2": 5, "h3": 5, "h4": 5, "h5": 5, "h6": 5,
}

// Run is emphasis inside a block.
type Run struct {
	schemas.Span
	Bold, Italic, Underline bool
}

// cues are what the tagger is told of a piece besides its tokens. Each is 0 where it is unknown.
type cues struct {
	length, breaksBefore, breaksAfter, letterCase, lineWidth, number int
	// Of its block.
	place, tag, emphasis, fontSize, height, across int
}

// appendIDs adds the cues in the order of their slots.
func (c cues) appendIDs(ids []int64) []int64 {
	values := []int{
		c.length, c.breaksBefore, c.breaksAfter, c.letterCase, c.lineWidth, c.number,
		c.place, c.tag, c.emphasis, c.fontSize, c.height, c.across,
	}
	for slot, value := range values {
		ids = append(ids, int64(slot*cueValues+value))
	}
	return ids
}

// atPageEdge stands for the number of line breaks before the first piece, and after the last.
const atPageEdge = 3

func cuesOf(page Page, pieces []piece) []int64 {
	lineLength := usualLineLength(pieces)
	size := usualSize(page.Blocks)
	frame := frameOf(page.Blocks)
	var ids []int64
	for i, p := range pieces {
		c := cues{
			length:       band(float64(p.End-p.Start), 3, 8, 16, 30, 50, 80, 120, 200, 400),
			breaksBefore: atPageEdge,
			breaksAfter:  atPageEdge,
			letterCase:   caseOf(p.text),
			lineWidth:    band(float64(p.line.End-p.line.Start)/lineLength, 0.3, 0.6, 0.8, 0.93),
		}
		if i > 0 {
			c.breaksBefore = breaks(page.Text[pieces[i-1].End:p.Start])
		}
		if i+1 < len(pieces) {
			c.breaksAfter = breaks(page.Text[p.End:pieces[i+1].Start])
		}
		if p.isNumber {
			c.number = 1
		} else if _, ok := marker.ReadPageNumber(p.text); ok {
			c.number = 2
		}
		if block := page.blockAt(p.Start); block != nil {
			c.place = 1 + count(p.Start <= block.Start) + 2*count(p.End >= block.End)
			c.tag = tagCues[block.Tag]
			c.emphasis = emphasis(block, page.runAt(p.Start))
			if block.FontSize != 0 {
				c.fontSize = 1 + band(block.FontSize/size, 0.85, 0.97, 1.03, 1.2)
			}
			c.height, c.across = position(block.BBox, frame)
		}
		ids = c.appendIDs(ids)
	}
	return ids
}

// usualLineLength is the upper quartile.
func usualLineLength(pieces []piece) float64 {
	var lengths []int
	for i, p := range pieces {
		if i == 0 || p.line != pieces[i-1].line {
			lengths = append(lengths, p.line.End-p.line.Start)
		}
	}
	slices.Sort(lengths)
	return float64(lengths[3*len(lengths)/4])
}

func emphasis(block *schemas.Block, run Run) int {
	if block.Tag == "" && block.Font == "" && block.FontSize == 0 {
		return 0
	}
	return 1 + count(block.Bold || run.Bold) + 2*count(block.Italic || run.Italic) + 4*count(run.Underline)
}

// position says whether a box is in the middle, at the top or at the bottom of the frame; and whether it is flush left,
// centred, indented or further right.
func position(box []float64, frame [4]float64) (height, across int) {
	const near, indent = 12, 90 // in points
	if len(box) != 4 {
		return 0, 0
	}
	switch {
	case box[1] < frame[1]+near:
		height = 2
	case box[3] > frame[3]-near:
		height = 3
	default:
		height = 1
	}
	left, right := box[0]-frame[0], frame[2]-box[2]
	switch {
	case left < near:
		return height, 1
	case math.Abs(left-right) < near:
		return height, 2
	case left < indent:
		return height, 3
	}
	return height, 4
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// band is how many of the limits are below the value.
func band(value float64, limits ...float64) int { return sort.SearchFloat64s(limits, value) }

func breaks(between []rune) (n int) {
	for i, r := range between {
		n += count(chars.IsLineBreak(r) && (r != '\n' || i == 0 || between[i-1] != '\r'))
	}
	return min(n, 2)
}

// caseOf tells no words, UPPER CASE, Title Case, mostly that, and a sentence apart.
func caseOf(text string) int {
	const readRunes, shortestWord = 200, 4
	if len(text) > readRunes {
		text = fmt.Sprintf("%.*s", readRunes, text)
	}
	var words, upper, capitals int
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r > 'z' || !unicode.IsLetter(r) }) {
		if len(word) >= shortestWord {
			words++
			upper += count(!strings.ContainsFunc(word, unicode.IsLower))
			capitals += count(word[0] <= 'Z')
		}
	}
	switch {
	case words == 0:
		return 0
	case upper == words:
		return 1
	case capitals == words:
		return 2
	case 2*capitals > words:
		return 3
	}
	return 4
}

// usualSize is the font size that most of the text has.
func usualSize(blocks []schemas.Block) (usual float64) {
	lengths := map[float64]int{}
	for _, block := range blocks {
		if block.FontSize != 0 {
			lengths[block.FontSize] += block.End - block.Start
		}
	}
	for size, length := range lengths {
		if cmp.Or(cmp.Compare(length, lengths[usual]), cmp.Compare(size, usual)) > 0 {
			usual = size
		}
	}
	return usual
}

// frameOf is the box around all blocks.
func frameOf(blocks []schemas.Block) [4]float64 {
	frame := [4]float64{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
	for _, block := range blocks {
		if box := block.BBox; len(box) == 4 {
			frame = [4]float64{min(frame[0], box[0]), min(frame[1], box[1]), max(frame[2], box[2]), max(frame[3], box[3])}
		}
	}
	return frame
}
