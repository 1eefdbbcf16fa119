package layout

import (
	"slices"
	"strconv"
	"strings"
)

// LineNumbers is how a page's lines were numbered. Step is 0 if they were not.
type LineNumbers struct {
	Step, Last int
	Size       float64
}

type number struct {
	Word
	value int
}

// dropLineNumbers removes the columns of numbers that count the lines beside them.
func (s *sheet) dropLineNumbers() {
	before := s.carry.LineNumbers
	s.carry.LineNumbers = LineNumbers{}
	var others [][]number
	var counted []number
	for _, column := range s.numberColumns() {
		numbers, step := s.lineNumbersIn(column, before)
		if numbers == nil {
			others = append(others, column)
			continue
		}
		counted = numbers
		s.dropNumbers(numbers, step)
	}
	if counted == nil {
		return
	}
	// Those of another column of text stand in the gutter. They go on from the margin's, or lead up to them.
	step := s.carry.LineNumbers.Step
	for _, column := range others {
		numbers := longestCount(column, step)
		first, last := numbers[0], numbers[len(numbers)-1]
		adjoins := first.value == s.carry.LineNumbers.Last+step || last.value+step == counted[0].value
		if adjoins && len(numbers) > 1 && first.Size == counted[0].Size && spacedAlike(numbers, counted) {
			s.dropNumbers(numbers, step)
		}
	}
}

// lineNumbersIn gives nil for a column that has none.
func (s *sheet) lineNumbersIn(column []number, before LineNumbers) (numbers []number, step int) {
	for _, step := range []int{1, 5, 10, 2, 3, 4} {
		numbers := longestCount(column, step)
		goesOn := before.Step == step && before.Size == numbers[0].Size &&
			(numbers[0].value == step || numbers[0].value == before.Last+step)
		fewest := 2
		if step > 1 && step < 5 { // seldom chosen
			fewest = 4
		}
		if (len(numbers) >= fewest || goesOn) && s.countLines(numbers, step, goesOn) {
			return numbers, step
		}
	}
	return nil, 0
}

// spacedAlike reports whether two columns of numbers are about as widely spaced.
func spacedAlike(a, b []number) bool {
	spacing := func(numbers []number) float64 {
		return (numbers[len(numbers)-1].Top - numbers[0].Top) / float64(len(numbers)-1)
	}
	return len(b) > 1 && spacing(a) < 1.5*spacing(b) && spacing(b) < 1.5*spacing(a)
}

func (s *sheet) dropNumbers(numbers []number, step int) {
	var found []fragment
	for _, n := range numbers {
		found = append(found, fragment{words: []Word{n.Word}})
	}
	s.drop(found)
	last := max(numbers[len(numbers)-1].value, s.carry.LineNumbers.Last)
	s.carry.LineNumbers = LineNumbers{Step: step, Last: last, Size: numbers[0].Size}
}

// numberColumns groups the whole numbers that start or end a line and stand one above another, each from the top.
func (s *sheet) numberColumns() [][]number {
	var numbers []number
	for i, word := range s.words {
		if word.Text == "" || word.Text[0] < '0' || word.Text[0] > '9' || word.isScript() {
			continue
		}
		value, err := strconv.Atoi(word.Text)
		if err == nil && (s.opensLine(i) || i+1 == len(s.words) || s.opensLine(i+1)) {
			numbers = append(numbers, number{word, value})
		}
	}
	var columns [][]number
	for _, n := range sortedBy(numbers, func(n number) float64 { return n.centre() }) {
		if len(columns) == 0 || n.centre()-columns[len(columns)-1][0].centre() > 0.8*n.Size {
			columns = append(columns, nil)
		}
		columns[len(columns)-1] = append(columns[len(columns)-1], n)
	}
	for i, column := range columns {
		columns[i] = sortedBy(column, func(n number) float64 { return n.Top })
	}
	return columns
}

// longestCount gives the most numbers of a column that go up in steps.
func longestCount(column []number, step int) []number {
	best := column[:1]
	ending := map[int][]number{} // by their last value
	for _, n := range column {
		counted := ending[n.value-step]
		delete(ending, n.value-step)
		counted = append(counted, n)
		if len(counted) > len(ending[n.value]) {
			ending[n.value] = counted
		}
		if len(counted) > len(best) || len(best) == 1 && n.value == step {
			best = counted
		}
	}
	return best
}

// countLines tells line numbers from those of paragraphs or of a table's rows. They have a margin to themselves, they
// keep step with the lines, and they take no notice of sentences.
func (s *sheet) countLines(numbers []number, step int, goesOn bool) bool {
	strip := numbers[0].Box
	for _, n := range numbers {
		strip = strip.Union(n.Box)
	}
	lines, inMargin := s.linesBeside(strip, numbers)
	if !inMargin || numbers[0].value%step != 0 {
		return false
	}
	counted := (len(numbers)-1)*step + 1
	if step > 1 {
		return 2*len(lines) >= counted && len(lines) <= 2*counted && (goesOn || runOn(lines) >= 1)
	}
	isPrintedForm := goesOn && counted > 15 // whose numbers are there however the text is spaced
	if 4*len(lines) > 5*counted && !isPrintedForm {
		return false
	}
	return goesOn || counted >= 4 && runOn(lines) >= max(2, len(lines)/8)
}

// linesBeside gives the lines that are level with a strip of numbers. It is a margin if most of the text is on one
// side, and little else is in it.
func (s *sheet) linesBeside(strip Box, numbers []number) (lines []fragment, isMargin bool) {
	var left, right []Word
	inside := -len(numbers)
	for _, word := range s.words {
		switch {
		case word.Middle() < strip.Top || word.Middle() > strip.Bottom:
		case word.Right <= strip.Left:
			left = append(left, word)
		case word.Left >= strip.Right:
			right = append(right, word)
		default:
			inside++
		}
	}
	if len(left) > len(right) {
		left, right = right, left
	}
	if inside > len(numbers)/8 || 4*len(left) > len(right) {
		return nil, false
	}
	for _, row := range rows(cut(right, func(i int) bool { return !followsOn(right[i-1], right[i]) })) {
		lines = append(lines, join(row...))
	}
	return lines, true
}

// runOn counts the lines that go on with a sentence from a full line above.
func runOn(lines []fragment) int {
	if len(lines) == 0 {
		return 0
	}
	widest := slices.MaxFunc(lines, func(a, b fragment) int { return int(a.Right - b.Right) })
	n := 0
	for i := 1; i < len(lines); i++ {
		above := lines[i-1]
		isFull := above.Width() > 15*above.size && above.Right > widest.Right-12*above.size
		text := above.text()
		ended := strings.HasSuffix(text, ".") || strings.HasSuffix(text, ";")
		if isFull && !ended && startsLower(lines[i].text()) {
			n++
		}
	}
	return n
}
