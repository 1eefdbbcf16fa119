package layout

import (
	"math"
	"regexp"
	"slices"
	"unicode"

	"regstream/internal/text/marker"
)

// Programs draw a table cell by cell, or else line by line. Either way, text that is drawn on the right of the last
// text and no lower starts a cell, and text that goes back to the left starts a row. This file finds such rows.

// stack is lines that were drawn one under another: perhaps a cell.
type stack struct {
	Box
	pieces []fragment
}

func stackOf(pieces ...fragment) stack {
	s := stack{Box: pieces[0].Box, pieces: pieces}
	for _, piece := range pieces {
		s.Box = s.Union(piece.Box)
	}
	return s
}

func (s *stack) first() fragment { return s.pieces[0] }
func (s *stack) last() fragment  { return s.pieces[len(s.pieces)-1] }
func (s *stack) wraps() bool     { return s.last().level-s.first().level > 0.7*s.first().size }

func (s *stack) add(piece fragment) {
	s.Box = s.Union(piece.Box)
	s.pieces = append(s.pieces, piece)
}

func (s *stack) isLabel() bool { return len(s.pieces) == 1 && isLabel(s.first()) }

// drawnRow is stacks that stand side by side, from the left. A line of running text is a row of one.
type drawnRow []stack

func (r drawnRow) box() Box {
	box := r[0].Box
	for _, s := range r {
		box = box.Union(s.Box)
	}
	return box
}

func (r drawnRow) size() float64 { return r[len(r)-1].first().size }

func (r drawnRow) isBold() bool {
	return !slices.ContainsFunc(r, func(s stack) bool { return !mainFont(s.first().words).Bold })
}

// glued is the row with the cells joined that have no more than a loose space between them, but for its labels.
func (r drawnRow) glued() drawnRow {
	out := drawnRow{r[0]}
	for _, s := range r[1:] {
		last := &out[len(out)-1]
		if s.Left-last.Right < s.first().size && !last.isLabel() {
			*last = stackOf(slices.Concat(last.pieces, s.pieces)...)
		} else {
			out = append(out, s)
		}
	}
	return out
}

// rowFinder groups pieces into rows, in the order that they were drawn.
type rowFinder struct {
	rules      rules
	pitch      float64 // between the lines of a cell, in ems
	head       float64 // text that ends above this is a running header
	foot       float64 // text that ends below this fills its page
	rows       []drawnRow
	drawsCells bool       // as in Carry
	open       *OpenTable // nil unless the rows are more of it
}

func newRowFinder(pieces []fragment, r rules) *rowFinder {
	// In ems. Running text may be spaced more widely than cells. It is wider, and is not indented as far.
	const widestCell, deepestIndent = 28, 12
	margin := math.Inf(1)
	for _, piece := range pieces {
		margin = min(margin, piece.Left)
	}
	var pitches []float64
	for i := 1; i < len(pieces); i++ {
		above, piece := pieces[i-1], pieces[i]
		step := (piece.level - above.level) / piece.size
		wraps := above.sharesColumn(piece.Box) && startsLower(piece.words[0].Text)
		inCell := above.Width() < widestCell*above.size || above.Left > margin+deepestIndent*above.size
		if wraps && step > 0.8 && step < 2.4 && inCell {
			pitches = append(pitches, step)
		}
	}
	f := &rowFinder{rules: r, pitch: 1.22}
	if len(pitches) > 0 {
		f.pitch = max(quantile(pitches, 0.4), 1.2)
	}
	for _, piece := range pieces {
		f.place(piece)
	}
	f.closeRow()
	return f
}

// isTight reports whether two lines are as close as those of one paragraph.
func (f *rowFinder) isTight(above, below fragment) bool {
	step := below.level - above.level
	isClose := step > 0.5*below.size && step <= f.pitch*max(below.size, above.size)+0.9
	return isClose && !f.rules.between(above.Box, below.Box)
}

// itemMarker starts an item of a list in a cell. A bare number is more often a cell of its own.
var itemMarker = regexp.MustCompile(`^(?:[^\pL\pN]|o|\(?\w{1,4}\)|\w{1,2}\.)$`)

func (f *rowFinder) place(piece fragment) {
	if len(f.rows) == 0 {
		f.rows = append(f.rows, drawnRow{stackOf(piece)})
		return
	}
	row := &f.rows[len(f.rows)-1]
	current := &(*row)[len(*row)-1]
	last := current.last()
	inLine := sameRow(last, piece) && piece.Left >= last.Right-1
	switch {
	case inLine && len(*row) > 1 && (piece.Left < current.Right-piece.size || hangsBefore(last, piece)):
		current.add(piece)
	case piece.Left >= current.Right-1 && piece.Top < row.box().Bottom-0.2*piece.size:
		*row = append(*row, stackOf(piece))
	case len(*row) > 1 && f.goesOn(*row, piece):
		current.add(piece)
	default:
		f.closeRow()
		f.rows = append(f.rows, drawnRow{stackOf(piece)})
	}
}

func hangsBefore(item, text fragment) bool {
	if len(item.words) > 1 || text.Left-item.Right > 2.5*text.size || !itemMarker.MatchString(item.text()) {
		return false
	}
	return len(text.words) > 1 && unicode.IsLetter([]rune(text.text() + " ")[0])
}

// goesOn reports whether a piece is a further line of a row's last cell.
func (f *rowFinder) goesOn(row drawnRow, piece fragment) bool {
	current, before := row[len(row)-1], row[len(row)-2]
	last := current.last()
	step := piece.level - last.level
	under := piece.Left >= before.Right-1 && piece.sharesColumn(current.Grown(piece.size))
	if !under || step < 0.5*piece.size || step > (f.pitch+1.5)*piece.size {
		return false
	}
	endsHeader := !piece.words[0].Bold && !row[0].isLabel() && row.isBold() && allBold(line{fragment: last})
	if endsHeader || f.rules.between(last.Box, piece.Box) {
		return false
	}
	// A line that stands apart is a new paragraph after a sentence, and otherwise a row with empty cells.
	if f.isTight(last, piece) || piece.Middle() < before.Bottom && startsLower(piece.text()) {
		return true
	}
	return isClosed(last.text()) || marker.Opens(piece.text()+" ")
}

// closeRow gives the last row's first cell its upper lines, which were taken for rows before it was known as a cell.
func (f *rowFinder) closeRow() {
	if len(f.rows) == 0 || len(f.rows[len(f.rows)-1]) < 2 {
		return
	}
	end := len(f.rows) - 1
	row := f.rows[end]
	lines := []fragment{row[0].first()} // upwards
	for i := end - 1; i >= 0 && len(f.rows[i]) == 1; i-- {
		above, below := f.rows[i][0].first(), lines[len(lines)-1]
		step := below.level - above.level
		isOver := above.Right <= row[1].Left+1 && step > -0.5*above.size && step < (f.pitch+1.5)*above.size
		isInLine := above.sharesColumn(below.Grown(2 * above.size))
		if !isOver || !isInLine || f.rules.between(above.Box, below.Box) {
			break
		}
		lines = append(lines, above)
	}
	lines = lines[:f.linesInCell(lines, row[1:])]
	slices.Reverse(lines)
	row[0] = stackOf(lines...)
	f.rows = append(f.rows[:end-len(lines)+1], row)
}

// linesInCell takes the lines that could be a row's first cell, from the lowest, and says how many are.
func (f *rowFinder) linesInCell(lines []fragment, others drawnRow) int {
	rest := others.box()
	n := 1
	for n < len(lines) && lines[n].level > rest.Top {
		n++
	}
	// A cell that is centred reaches as far above the others as below them.
	for all := n; all <= len(lines); all++ {
		if math.Abs((lines[all-1].Top+lines[0].Bottom)/2-rest.Middle()) < 1.5 {
			n = all
			break
		}
	}
	for n < len(lines) && f.isTight(lines[n], lines[n-1]) && lines[n].words[0].Bold == lines[n-1].words[0].Bold {
		top := lines[n-1]
		isAligned := math.Abs(top.Top-rest.Top) < 1.5
		if isAligned && !startsLower(top.text()) {
			break
		}
		n++
	}
	return n
}
