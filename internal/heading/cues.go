package heading

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"regstream/schemas"
)

// Each of a piece's cues has its own ids. training/regstream_training/taggers/pieces.py gives the same.
const cueValues = 12

var tagCues = map[string]int{"p": 1, "li": 2, "td": 3, "th": 3, "footnote": 4, "h1": 5, "h2": 5, "h3": 5, "h4": 5, "h5": 5, "h6": 5}

// Run is emphasis inside a block.
type Run struct {
	schemas.Span
	Bold, Italic, Underline bool
}

func cuesOf(page Page, pieces []piece) []int64 {
	var lengths []int
	for i, p := range pieces {
		if i == 0 || p.line != pieces[i-1].line {
			lengths = append(lengths, p.line.End-p.line.Start)
		}
	}
	slices.Sort(lengths)
	usual, size, frame := float64(lengths[3*len(lengths)/4]), usualSize(page.Blocks), frameOf(page.Blocks)
	var cues []int64
	for i, p := range pieces {
		row := [12]int{band(float64(p.End-p.Start), 3, 8, 16, 30, 50, 80, 120, 200, 400), 3, 3, caseOf(p.text), band(float64(p.line.End-p.line.Start)/usual, 0.3, 0.6, 0.8, 0.93)}
		if i > 0 {
			row[1] = breaks(page.Text[pieces[i-1].End:p.Start])
		}
		if i+1 < len(pieces) {
			row[2] = breaks(page.Text[p.End:pieces[i+1].Start])
		}
		if p.isNumber {
			row[5] = 1
		} else if pageNumber.MatchString(p.text) {
			row[5] = 2
		}
		if block := page.blockAt(p.Start); block != nil {
			run := holder(page.Runs, p.Start, func(r *Run) schemas.Span { return r.Span })
			copy(row[6:], blockCues(p, block, cmp.Or(run, new(Run)), size, frame))
		}
		for slot, value := range row {
			cues = append(cues, int64(slot*cueValues+value))
		}
	}
	return cues
}

func blockCues(p piece, block *schemas.Block, run *Run, size float64, frame [4]float64) []int {
	var emphasis, ratio, height, across int
	if block.Tag != "" || block.Font != "" || block.FontSize != 0 {
		emphasis = 1 + count(block.Bold || run.Bold) + 2*count(block.Italic || run.Italic) + 4*count(run.Underline)
	}
	if block.FontSize != 0 {
		ratio = 1 + band(block.FontSize/size, 0.85, 0.97, 1.03, 1.2)
	}
	if box := block.BBox; len(box) == 4 {
		left, right := box[0]-frame[0], frame[2]-box[2]
		height = cmp.Or(2*count(box[1] < frame[1]+12), 3*count(box[3] > frame[3]-12), 1)
		across = cmp.Or(count(left < 12), 2*count(math.Abs(left-right) < 12), 3*count(left < 90), 4)
	}
	return []int{1 + count(p.Start <= block.Start) + 2*count(p.End >= block.End), tagCues[block.Tag], emphasis, ratio, height, across}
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
		n += count(isBreak(r) && (r != '\n' || i == 0 || between[i-1] != '\r'))
	}
	return min(n, 2)
}

// caseOf tells no words, UPPER CASE, Title Case, mostly that, and a sentence apart.
func caseOf(text string) int {
	runes := []rune(text[:min(len(text), 800)])
	var words, upper, capitals int
	for word := range strings.FieldsFuncSeq(string(runes[:min(len(runes), 200)]), func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }) {
		if len(word) >= 4 {
			words, upper, capitals = words+1, upper+count(word == strings.ToUpper(word)), capitals+count(word[0] <= 'Z')
		}
	}
	if words == 0 {
		return 0
	}
	return cmp.Or(count(upper == words), 2*count(capitals == words), 3*count(2*capitals > words), 4)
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

// holder finds which of some ordered things holds an offset, or nil.
func holder[T any](things []T, offset int, span func(*T) schemas.Span) *T {
	i := sort.Search(len(things), func(i int) bool { return span(&things[i]).Start > offset }) - 1
	if i < 0 || offset >= span(&things[i]).End {
		return nil
	}
	return &things[i]
}

func (p Page) blockAt(offset int) *schemas.Block {
	return holder(p.Blocks, offset, func(b *schemas.Block) schemas.Span { return schemas.Span{Start: b.Start, End: b.End} })
}
