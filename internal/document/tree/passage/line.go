package passage

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/text/chars"
	"regstream/internal/text/marker"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// Line is a line of a page, or a part of one.
type Line struct {
	Page  *schemas.Page
	Block *schemas.Block // never nil: a line that is in no block has an empty one
	schemas.Span
	// Text has a code point for each of the span's, with zero-width spaces in place of footnote marks.
	Text string
	// Box is left, top, right and bottom, or nil.
	Box []float64
	// Index is its place among the lines of its page. The parts of a line share it.
	Index int
	// Missing counts the pages before it that the version lacks.
	Missing int

	kind     Kind
	column   int  // the code points before it on its line of the page's text
	side     int  // 1 or 2 if it is in the left or the right column of plain text
	apart    bool // a blank line or the page's top comes before it
	full     bool // the next word would not have fitted on it
	mark     *marker.Mark
	rest     string // the text after the mark
	endsMark bool   // it starts with the end of the mark of the line before
}

// sheet is a page's lines.
type sheet struct {
	page          *schemas.Page
	lines         []*Line
	missingBefore int
}

var noBlock = new(schemas.Block)

func newSheet(page *schemas.Page) *sheet {
	s := &sheet{page: page}
	text := []rune(page.Text)
	blocks := orderedBlocks(page, len(text))
	blankFootnoteMarks(text, blocks)
	start, lineStart, breaks := 0, 0, 2
	for end := 0; end <= len(text); end++ {
		for len(blocks) > 0 && blocks[0].End <= start {
			blocks = blocks[1:]
		}
		atBreak := end == len(text) || chars.IsLineBreak(text[end])
		atBlockEdge := len(blocks) > 0 && end > start && (end == blocks[0].End || end == blocks[0].Start)
		if !atBreak && !atBlockEdge {
			continue
		}
		if span := tagging.Trim(text, start, end); span.Start < span.End {
			block := noBlock
			if len(blocks) > 0 && blocks[0].Start <= span.Start {
				block = blocks[0]
			}
			s.add(text, span, block, lineStart, breaks > 1)
			breaks = 0
		}
		start = end
		if atBreak {
			lineStart = end + 1
		}
		if atBreak && end < len(text) && !slices.Equal(text[end:min(end+2, len(text))], []rune("\r\n")) {
			breaks++
		}
	}
	return s
}

// orderedBlocks leaves out the blocks that overlap an earlier one or lie outside the text.
func orderedBlocks(page *schemas.Page, length int) []*schemas.Block {
	blocks := make([]*schemas.Block, len(page.Blocks))
	for i := range page.Blocks {
		blocks[i] = &page.Blocks[i]
	}
	slices.SortStableFunc(blocks, func(a, b *schemas.Block) int { return a.Start - b.Start })
	kept, end := blocks[:0], 0
	for _, block := range blocks {
		if block.Start >= end && block.End > block.Start && block.End <= length {
			kept = append(kept, block)
			end = block.End
		}
	}
	return kept
}

// dropped stands in a line's text for what is not among its words. [Words.Join] leaves it out.
const dropped = '\u200b'

func blankFootnoteMarks(text []rune, blocks []*schemas.Block) {
	for _, block := range blocks {
		for _, call := range block.FootnoteMarks {
			for i := max(call.Start, block.Start); i < min(call.End, block.End); i++ {
				text[i] = dropped
			}
		}
	}
}

// amendmentMark is how a consolidated EU text shows where its amendments begin and end.
var amendmentMark = regexp.MustCompile(`[▼►](?:B|[MCA]\d+)\b(?: —{3,})?|◄`)

func (s *sheet) add(text []rune, span schemas.Span, block *schemas.Block, lineStart int, apart bool) {
	words := string(text[span.Start:span.End])
	if strings.ContainsAny(words, "▼►◄") {
		words = amendmentMark.ReplaceAllStringFunc(words, func(mark string) string {
			return strings.Repeat(" ", utf8.RuneCountInString(mark))
		})
	}
	isPadding := func(r rune) bool { return chars.IsZeroWidth(r) || chars.IsBlank(r) }
	trimmed := strings.TrimLeftFunc(words, isPadding)
	span.Start += utf8.RuneCountInString(words[:len(words)-len(trimmed)])
	trimmed = strings.TrimRightFunc(trimmed, isPadding)
	if trimmed == "" {
		return
	}
	span.End = span.Start + utf8.RuneCountInString(trimmed)
	trimmed = strings.ReplaceAll(trimmed, "\u00a0", " ")
	line := &Line{Page: s.page, Block: block, Span: span, Text: trimmed, Index: len(s.lines), apart: apart}
	line.column = span.Start - lineStart
	line.Box = boxOf(block, span.Start)
	line.readMark()
	if line.mark == nil && block.Number != "" && span.Start == block.Start {
		line.takeStatedNumber()
	}
	s.lines = append(s.lines, line)
}

func boxOf(block *schemas.Block, offset int) []float64 {
	i, _ := slices.BinarySearchFunc(block.Lines, offset, func(l schemas.Line, at int) int { return l.End - 1 - at })
	if i < len(block.Lines) && len(block.Lines[i].BBox) == 4 {
		return block.Lines[i].BBox
	}
	if len(block.BBox) == 4 {
		return block.BBox
	}
	return nil
}

// insertion is how a consolidated text opens amended words: a bracket, often after the number of a footnote.
var insertion = regexp.MustCompile(`^(?:\d{0,3} ?\[ ?)+`)

// insertedNumber is the end of an insertion that is only a number, as when a section gains a second subsection.
var insertedNumber = regexp.MustCompile(`^\(\w{1,4}\)\]`)

// sectionLabel is what a bill may put before a section's number: a star, or words such as "NEW SECTION."
var sectionLabel = regexp.MustCompile(`^(?:\*|[A-Z][A-Z ]+\.) +(Sec\. \d+\.)`)

const longestSectionLabel = 20

func (l *Line) readMark() {
	text := l.Text
	if strings.Contains(text[:min(len(text), 5)], "[") && !isNumberedStub(text) {
		text = text[len(insertion.FindString(text)):]
	}
	l.mark, l.rest = nil, l.Text
	if number := insertedNumber.FindString(text); number != "" && text != l.Text {
		if mark, _, ok := marker.Cut(strings.TrimSuffix(number, "]")); ok {
			l.mark, l.rest = new(mark), strings.TrimSpace(text[len(number):])
			return
		}
	}
	if strings.Contains(text[:min(len(text), longestSectionLabel)], " Sec. ") {
		text = sectionLabel.ReplaceAllString(text, "$1")
	}
	if mark, rest, ok := marker.Cut(text); ok {
		l.mark, l.rest = new(mark), rest
		l.passOverCall()
	}
}

// isNumberedStub is true of "3 [Repealed]", whose figure calls no footnote.
func isNumberedStub(text string) bool {
	_, rest, ok := marker.Cut(text)
	if !ok || !strings.HasPrefix(rest, "[") {
		return false
	}
	_, _, hasOwnNumber := marker.Cut(rest[1:])
	return !hasOwnNumber && IsEditorial(rest)
}

// passOverCall takes the second mark of "33 (c) A bank", "164 Annex III" or "■ 2. A bank". The first is an ornament,
// calls a footnote or counts lines, since no section starts with its third item.
func (l *Line) passOverCall() {
	isSign := l.mark.Form == marker.Bullet
	if (!isSign && !isBareFigure(l.mark)) || l.Block.Number != "" || strings.Contains(l.Text, "\t") {
		return
	}
	mark, rest, ok := marker.Cut(l.rest)
	if !ok || mark.Form == marker.Bullet {
		return
	}
	var isOwn bool
	switch {
	case mark.Unit.Class != 0:
		isOwn = !isSign && rest == "" && mark.Name != "" && l.Box != nil
	case rest == "":
	case isSign && mark.Form == marker.Stop && unicode.IsDigit(firstRune(mark.Name)):
		isOwn = unicode.IsUpper(firstRune(rest))
	case isFirst(&mark):
	case isSign:
		isOwn = l.mark.Text == "*" && (mark.Form != marker.Bare || opensList(rest))
	default:
		isOwn = mark.Form != marker.Bare
	}
	if isOwn {
		l.mark, l.rest = &mark, rest
	}
}

// takeStatedNumber makes a mark of a number that the markup states in words that we can't count.
func (l *Line) takeStatedNumber() {
	rest, ok := strings.CutPrefix(l.Text, l.Block.Number)
	name := strings.Trim(l.Block.Number, "()[]. ")
	if !ok || name == "" || l.Block.Quoted {
		return
	}
	style := "depth " + strconv.Itoa(l.Block.Depth)
	l.mark = &marker.Mark{
		Text: l.Block.Number, Name: name, Form: marker.Brackets,
		Readings: []marker.Reading{{Style: style, Counts: []marker.Count{{Value: 1, Insert: name}}}},
	}
	if l.Level() > 0 {
		l.mark.Form, l.mark.Cited = marker.Bare, name
		l.mark.Unit = marker.UnitOf("division")
	}
	l.rest = strings.TrimSpace(rest)
}

// split cuts a line before a byte that starts a word.
func (l *Line) split(at int) (before, after *Line) {
	before, after = new(*l), new(*l)
	before.Text = strings.TrimRightFunc(l.Text[:at], chars.IsBlank)
	before.End = l.Start + utf8.RuneCountInString(before.Text)
	before.full = false
	if l.mark != nil {
		before.rest = before.Text[min(len(l.Text)-len(l.rest), len(before.Text)):]
	} else {
		before.rest = before.Text
	}
	after.Text = l.Text[at:]
	after.Start = l.Start + utf8.RuneCountInString(l.Text[:at])
	after.apart = false
	after.readMark()
	return before, after
}

// IsMarkup is true of a line of HTML, XML or Word, whose paragraphs are whole and whose pages have no furniture.
func (l *Line) IsMarkup() bool { return l.Block.Tag != "" && l.Box == nil }

// Level is that of the line's h1 to h6, or 0.
func (l *Line) Level() int {
	tag := l.Block.Tag
	if len(tag) == 2 && tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6' {
		return int(tag[1] - '0')
	}
	return 0
}

// Em is the size of the line's font, or a usual one if that is unknown.
func (l *Line) Em() float64 {
	if l.Block.FontSize > 0 {
		return l.Block.FontSize
	}
	return 10
}

// SharesColumn reports whether two lines are on one page, with one above the other.
func (l *Line) SharesColumn(other *Line) bool {
	if l.Page != other.Page || l.Box == nil || other.Box == nil {
		return false
	}
	return (l.Index <= other.Index) == (l.Box[1] <= other.Box[1]) && math.Abs(l.Box[0]-other.Box[0]) < 20*l.Em()
}

// bodySize is the font size of most of the text, or 0.
func bodySize(sheets []*sheet) float64 {
	amounts := map[float64]int{}
	for _, s := range sheets {
		for _, line := range s.lines {
			amounts[math.Round(line.Block.FontSize*2)/2] += len(line.Text)
		}
	}
	most := 0.0
	for size, amount := range amounts {
		if amount > amounts[most] || (amount == amounts[most] && size > most) {
			most = size
		}
	}
	return most
}

// A line of more bytes than this was not wrapped: it is a whole paragraph.
const longestWrappedLine = 200

// measure finds which of a page's lines are full.
func measure(lines []*Line) {
	const near = 8 // lines before and after, which show where the margin is
	for i, line := range lines {
		if line.IsMarkup() || len(line.Text) > longestWrappedLine {
			continue
		}
		word := 8
		if i+1 < len(lines) {
			next, _, _ := strings.Cut(lines[i+1].Text, " ")
			word = len(next) + 1
		}
		widest, margin := 0, 0.0
		for _, other := range lines[max(i-near, 0):min(i+near, len(lines))] {
			widest = max(widest, len(other.Text))
			if line.Box != nil && other.Box != nil && other.Box[0] < line.Box[2] {
				margin = max(margin, other.Box[2])
			}
		}
		if line.Box == nil {
			line.full = len(line.Text) > 30 && len(line.Text)+word > widest*9/10 && widest <= longestWrappedLine
		} else {
			line.full = len(line.Text) > 25 && line.Box[2]+0.55*line.Em()*float64(word) > margin
		}
	}
}
