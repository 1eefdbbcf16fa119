package passage

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"regstream/internal/text/marker"
	"regstream/schemas"
)

// A bill's lines are often numbered in a margin, and plain text has those numbers among its words. They differ from the
// numbers of paragraphs and of rows in that they keep step with the lines, and take no notice of sentences.

var (
	// A number on the left may follow the word "line", or its page's number, as in 2.14.
	leftFigure  = regexp.MustCompile(`^\s*(line +|\d{1,4}[.-])?([1-9]\d{0,4})(?:\s|$)`)
	rightFigure = regexp.MustCompile(`\s()([1-9]\d{0,4})\s*$`)
)

// fifth is the step of a document that doesn't number each line.
const fifth = 5

// pageLine is a line that is not blank.
type pageLine struct {
	page  int // an index
	start int // in bytes
	text  string
}

// figure is a number at one end of a line.
type figure struct {
	line     int // an index
	value    int
	prefixed bool
	apart    bool   // from the words of its line, by more than one space
	from, to int    // in bytes of the line
	words    string // the rest of the line
}

// count is figures that go up in step with their lines.
type count struct {
	figures []figure
	step    int
}

// margin is a document's lines, with the figures at one of their ends.
type margin struct {
	lines   []pageLine
	figures []figure
	words   []string    // of each line, without a figure that is in a count
	sizes   map[int]int // the lines of each page
}

// WithoutLineNumbers gives the pages with spaces in the place of line numbers. It copies those that have any.
func WithoutLineNumbers(pages []*schemas.Page) []*schemas.Page {
	lines := pageLines(pages)
	texts := map[int][]byte{}
	for _, side := range []func(string) (figure, bool){figureOnTheLeft, figureOnTheRight} {
		m := newMargin(lines, side)
		for _, f := range slices.Concat(m.lineNumbers(1), m.lineNumbers(fifth)) {
			line := lines[f.line]
			if texts[line.page] == nil {
				texts[line.page] = []byte(pages[line.page].Text)
			}
			copy(texts[line.page][line.start+f.from:], strings.Repeat(" ", f.to-f.from))
		}
	}
	pages = slices.Clone(pages)
	for i, text := range texts {
		pages[i] = new(*pages[i])
		pages[i].Text = string(text)
	}
	return pages
}

// pageLines leaves out the pages of markup, which has no margins.
func pageLines(pages []*schemas.Page) (lines []pageLine) {
	isMarkup := func(b schemas.Block) bool { return b.Tag != "" && b.BBox == nil && b.Cell == nil }
	for i, page := range pages {
		if slices.ContainsFunc(page.Blocks, isMarkup) {
			continue
		}
		start := 0
		for text := range strings.Lines(page.Text) {
			if strings.TrimSpace(text) != "" {
				lines = append(lines, pageLine{i, start, text})
			}
			start += len(text)
		}
	}
	return lines
}

func figureOnTheLeft(line string) (figure, bool) {
	if first := strings.TrimSpace(line)[0]; first > '9' && first != 'l' {
		return figure{}, false
	}
	return figureIn(line, 0, leftFigure)
}

func figureOnTheRight(line string) (figure, bool) {
	const longest = len(" 12345")
	line = strings.TrimRight(line, " \t\r\n")
	if isNotDigit(lastRune(line)) {
		return figure{}, false
	}
	return figureIn(line, max(len(line)-longest, 0), rightFigure)
}

// figureIn looks from a byte of a line on. The pattern's groups are the figure's prefix and its digits.
func figureIn(line string, start int, pattern *regexp.Regexp) (figure, bool) {
	at := pattern.FindStringSubmatchIndex(line[start:])
	if at == nil {
		return figure{}, false
	}
	f := figure{from: start + at[4], to: start + at[5], prefixed: at[3] > at[2]}
	f.value, _ = strconv.Atoi(line[f.from:f.to])
	if f.prefixed {
		f.from = start + at[2]
	}
	words := line[:f.from]
	if strings.TrimSpace(words) == "" {
		words = strings.TrimRight(line[f.to:], " \t\r\n")
	} else {
		words = strings.TrimLeft(words, " \t")
	}
	f.words = strings.TrimSpace(words)
	f.apart = f.words == "" || len(words) > len(f.words)+len(" ")
	return f, true
}

func newMargin(lines []pageLine, figureOf func(string) (figure, bool)) *margin {
	m := &margin{lines: lines, sizes: map[int]int{}}
	for i, line := range lines {
		m.sizes[line.page]++
		if f, ok := figureOf(line.text); ok {
			f.line = i
			m.figures = append(m.figures, f)
		}
	}
	return m
}

// lineNumbers gives the figures that number each line, or each fifth. A count that is too short to show this by itself,
// as on a last page, goes by its neighbour.
func (m *margin) lineNumbers(step int) (numbers []figure) {
	counts := m.counts(step)
	taken := make([]bool, len(counts))
	latest := -1
	for i, c := range counts {
		if m.ignoresSentences(c) || (latest >= 0 && m.goesOn(counts[latest], c, c)) {
			taken[i], latest = true, i
		}
	}
	next := -1
	for i, c := range slices.Backward(counts) {
		if taken[i] || (next >= 0 && c.first().value == step && m.goesOn(c, counts[next], c)) {
			numbers, next = append(numbers, c.figures...), i
		}
	}
	return numbers
}

func (c *count) first() figure { return c.figures[0] }

func (c *count) last() figure { return c.figures[len(c.figures)-1] }

// counts puts each multiple of a step in a count, and gives those in order.
func (m *margin) counts(step int) (all []*count) {
	m.words = make([]string, len(m.lines))
	for i, line := range m.lines {
		m.words[i] = strings.TrimSpace(line.text)
	}
	open := map[int]*count{} // by their last value
	for i, f := range m.figures {
		c, rival := open[f.value-step], open[f.value]
		hasRival := rival != nil && f.line-rival.last().line <= step+unnumberedLines
		if step > 1 && !m.mayBeFifth(i, c, hasRival) {
			continue
		}
		m.words[f.line] = f.words
		if c != nil && c.takes(f) {
			delete(open, f.value-step)
		} else {
			c = &count{step: step}
			all = append(all, c)
		}
		c.figures = append(c.figures, f)
		if !hasRival || len(rival.figures) <= len(c.figures) {
			open[f.value] = c
		}
	}
	return slices.DeleteFunc(all, func(c *count) bool {
		return step > 1 && !slices.ContainsFunc(c.figures, func(f figure) bool { return f.apart })
	})
}

// So many lines with no number, such as a heading's, may come between two numbers.
const unnumberedLines = 3

// takes reports whether a figure is about a step of lines after a count's last. A blank line may have been counted too.
func (c *count) takes(f figure) bool {
	lines := f.line - c.last().line
	return c.last().prefixed == f.prefixed && lines > c.step/2 && lines <= c.step+unnumberedLines
}

// mayBeFifth tells the number of a fifth line from a figure of the text or of a list, which the lines between may end
// in. The count that it would go on with may be nil.
func (m *margin) mayBeFifth(i int, c *count, hasRival bool) bool {
	f := m.figures[i]
	isListed := i > 0 && m.figures[i-1].value == f.value-1 && m.figures[i-1].line == f.line-1
	isDue := (c != nil && f.line-c.last().line == fifth) || (f.value == fifth && !hasRival)
	return f.value%fifth == 0 && !isListed && (f.apart || isDue)
}

// ignoresSentences reports whether many of a count's figures stand in the middle of a sentence. The items of a list may
// lack capitals and stops too, but none ends in a word such as "the".
func (m *margin) ignoresSentences(c *count) bool {
	const fewest, fewestLines = 4, 12
	// A short list in one column may stand beside the sentences of another.
	isShort := len(c.figures)*c.step < min(fewestLines, m.sizes[m.lines[c.first().line].page]/2)
	if len(c.figures) < fewest || isShort {
		return false
	}
	runOn, broken, inStep := 0, 0, 0
	for i, f := range c.figures[1:] {
		above, own := m.wordsAround(f)
		isBroken := endsOpen(above) || isBrokenWord(above) || (isCapitals(above) && endsOpen(strings.ToLower(above)))
		if len(above) > shortLine && !endsClause(above) && (isBroken || startsLower(own)) {
			runOn++
			if isBroken {
				broken++
			}
		}
		lines := f.line - c.figures[i].line
		if lines == c.step || (f.words == "" && lines == c.step+1) {
			inStep++
		}
	}
	switch {
	case 2*inStep < len(c.figures):
		return false
	case c.step > 1:
		return runOn > 0
	}
	return broken > 0 && runOn >= max(2, len(c.figures)/4)
}

// A line of up to so many bytes was not wrapped.
const shortLine = 30

func isBrokenWord(line string) bool { return isHyphen(lastRune(line)) && !LeadsIn(line) }

// wordsAround gives the words above a figure, and those beside it or, if it stands alone, under it.
func (m *margin) wordsAround(f figure) (above, own string) {
	for _, words := range m.words[max(f.line-2, 0):f.line] {
		if words != "" {
			above = words
		}
	}
	if f.words == "" && f.line+1 < len(m.words) {
		return above, m.words[f.line+1]
	}
	return above, f.words
}

// goesOn reports whether a count takes up an earlier one, or starts again on the page after it. The doubtful one of the
// two must then have a line that no paragraph's or row's number would open.
func (m *margin) goesOn(earlier, later, doubtful *count) bool {
	last, first := earlier.last(), later.first()
	turns := m.lines[first.line].page - m.lines[last.line].page
	switch {
	case first.line <= last.line || turns > 1 || first.prefixed != last.prefixed:
		return false
	case first.value == last.value+later.step:
		return true
	case first.value != later.step || turns == 0:
		return false
	}
	return slices.ContainsFunc(doubtful.figures, func(f figure) bool {
		above, own := m.wordsAround(f)
		mark, _, isMarked := marker.Cut(own)
		return (isMarked && !isBareFigure(&mark)) || (startsLower(own) && len(above) > shortLine)
	})
}
