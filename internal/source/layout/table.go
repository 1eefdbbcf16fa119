package layout

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"regstream/schemas"
)

const mostHeaderRows = 4

// table is as much of one as is on a page. Rows and columns count from 0.
type table struct {
	Box
	borders   []float64 // of its columns, with both sides
	rows      int
	cells     []*cell // row by row, without the empty ones
	ruled     bool    // it has lines down it
	rowGap    float64 // if it has none
	ruledRows bool    // it has lines across only
	ruleUnder int     // the rows above its only rule
}

type cell struct {
	Box                 // around its words
	words               []Word
	row, column         int
	rowSpan, columnSpan int
}

func (c *cell) add(words ...Word) {
	for _, word := range words {
		if c.words == nil {
			c.Box = word.Box
		}
		c.Box = c.Union(word.Box)
		c.words = append(c.words, word)
	}
}

func (c *cell) end() int { return c.column + c.columnSpan }

func (c *cell) text() string { return fragment{words: c.words}.text() }

func (t *table) columns() int { return len(t.borders) - 1 }

func (t *table) addRow(cells []*cell) {
	for _, c := range cells {
		c.row = t.rows
	}
	t.cells = append(t.cells, cells...)
	t.rows++
}

// byRow has an empty list for a row with no text.
func (t *table) byRow() [][]*cell {
	rows := make([][]*cell, t.rows)
	for _, c := range t.cells {
		rows[c.row] = append(rows[c.row], c)
	}
	return rows
}

func rowBox(row []*cell) Box {
	box := row[0].Box
	for _, c := range row {
		box = box.Union(c.Box)
	}
	return box
}

// spanRows finds the merged cells of an unruled table, which reach down beside the rows below them or are centred
// between their own row and the next.
func (t *table) spanRows() {
	rows := t.byRow()
	for _, c := range t.cells {
		isHigher := func(o *cell) bool { return o.Bottom < c.Middle() && c.Top > o.Top+2 }
		isSunk := slices.ContainsFunc(rows[c.row], isHigher)
		for i, below := range rows[c.row+1:] {
			taken := slices.ContainsFunc(below, func(o *cell) bool { return o.column < c.end() && c.column < o.end() })
			isBeside := rowBox(below).Top < c.Bottom-2 || isSunk && i == 0
			if taken || !isBeside {
				break
			}
			c.rowSpan++
		}
	}
}

// placeholder stands for the table among the other fragments, as if it were its first line.
func (t *table) placeholder(others []fragment) fragment {
	first := t.cells[0].words[0]
	f := fragment{Box: t.Box, words: []Word{first}, size: first.Size, level: t.Top + first.Size/2, table: t}
	// It is drawn, as it were, after the nearest text above it.
	nearest := math.Inf(-1)
	for _, o := range others {
		if o.sharesColumn(t.Box) && o.level < f.level && o.level > nearest {
			nearest, f.drawn = o.level, o.drawn
		}
	}
	return f
}

// expandTables puts the cells of each table in its place.
func (s *sheet) expandTables(paragraphs []paragraph, pitch float64) []paragraph {
	open := s.carry.OpenTable
	s.carry.OpenTable = nil
	inContents := s.carry.InContents
	s.carry.InContents = false
	var out []paragraph
	for i, p := range paragraphs {
		t := p.lines[0].table
		if t == nil {
			inContents = inContents || isContentsTitle(p)
			s.carry.InContents = s.carry.InContents || isContentsTitle(p)
			out = append(out, p)
			continue
		}
		s.carry.InContents = t.listsContents(inContents)
		inContents = s.carry.InContents
		if inContents {
			out = append(out, t.entries()...)
			continue
		}
		headers := s.headerRows(t)
		if open == nil || !s.opensPage(paragraphs[:i], t, open) || !open.goesOnIn(t, headers) {
			s.carry.Tables++
			open = newOpenTable(s.carry.Tables, t, headers)
		}
		out = append(out, t.paragraphs(open.number(t), pitch)...)
		open.Bottom = (t.Bottom - s.Top) / s.Height()
		if s.endsPage(paragraphs[i+1:], t) {
			s.carry.OpenTable = open
		}
		open = nil
	}
	var top []string
	for _, p := range paragraphs {
		if s.isHigh(p) && p.lines[0].table == nil {
			top = append(top, runningLetters(p.lines[0].fragment))
		}
	}
	s.carry.Tops = [2][]string{top, s.carry.Tops[0]}
	return out
}

func (s *sheet) isHigh(p paragraph) bool { return p.box().Bottom < s.Top+0.16*s.Height() }

// runningLetters is the same for a running header on every page.
func runningLetters(f fragment) string {
	return strings.Join(strings.FieldsFunc(f.text(), func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

var (
	continued = regexp.MustCompile(`(?i)\bcont(?:inued|'d|d?\.)`)
	caption   = regexp.MustCompile(`(?i)^(?:table|annex|schedule|appendix|part)\b`)
)

// opensPage reports whether no more than a running header stands before a table.
func (s *sheet) opensPage(before []paragraph, t *table, open *OpenTable) bool {
	for _, p := range before {
		first := p.lines[0]
		text := first.text()
		if continued.MatchString(text) || p.box().Top > t.Top {
			continue
		}
		if first.table == nil && slices.Contains(slices.Concat(s.carry.Tops[:]...), runningLetters(first.fragment)) {
			continue
		}
		isTitle := caption.MatchString(text) || allBold(first)
		if first.table != nil || !s.isHigh(p) || isTitle && open.Bottom < 0.8 || endsLikeText(p) {
			return false
		}
	}
	return true
}

// endsPage reports whether no more than footnotes and a running footer come after a table.
func (s *sheet) endsPage(after []paragraph, t *table) bool {
	size := t.size()
	for _, p := range after {
		first := p.lines[0]
		isLow := first.Top > s.Bottom-0.13*s.Height() && !endsLikeText(p)
		isFootnote := first.size < 0.95*size || first.hangs && first.words[0].Raised
		if first.table != nil || !isLow && !isFootnote && first.level > t.Top {
			return false
		}
	}
	return true
}

func endsLikeText(p paragraph) bool {
	last := p.lines[len(p.lines)-1]
	text := last.text()
	return len(p.lines[0].words) > 5 && (strings.HasSuffix(text, ":") || endsInStop(text) && len(p.lines) > 1)
}

func (t *table) size() float64 { return mainFont(t.cells[len(t.cells)-1].words).Size }

// headerRows counts the rows at the top that are set differently from the rest.
func (s *sheet) headerRows(t *table) int {
	rows := t.byRow()
	if t.ruleUnder > 0 {
		return t.ruleUnder
	}
	for _, stands := range []func(*cell) bool{
		func(c *cell) bool { return mainFont(c.words).Bold },
		func(c *cell) bool { return s.rules.isShaded(c.Box) },
		func(c *cell) bool { return mainFont(c.words).Italic },
	} {
		n := 0
		for n < len(rows) && len(rows[n]) > 0 && 4*count(rows[n], stands) >= 3*len(rows[n]) {
			n++
		}
		// A line across the table after the headings is the title of its first part.
		for n > 1 && len(rows[n-1]) == 1 && rows[n-1][0].column == 0 {
			n--
		}
		if n > 0 && n <= mostHeaderRows && (n < len(rows) || n == 1) && isHeading(rows[n-1]) {
			return n
		}
	}
	return 0
}

// isHeading is false of a row with a sentence in it, or that starts with a number.
func isHeading(row []*cell) bool {
	isSentence := func(c *cell) bool { return len(c.words) > 12 && endsInStop(c.text()) }
	isNumbered := len(row[0].words) == 1 && !strings.ContainsFunc(row[0].text(), unicode.IsLetter) && len(row) == 2
	return len(row) > 1 && !isNumbered && !slices.ContainsFunc(row, isSentence)
}

// looksLikeHeader is for a first row that is set like the others: a few words in each column, and no figure.
func looksLikeHeader(t *table) bool {
	rows := t.byRow()
	if len(rows) < 3 || len(rows[0]) < max(t.columns()-1, 2) {
		return false
	}
	if mainFont(rows[0][0].words).Bold != mainFont(rows[0][1].words).Bold {
		return false
	}
	return !slices.ContainsFunc(rows[0], func(c *cell) bool {
		text := c.text()
		isLabel := strings.ContainsFunc(text, unicode.IsLetter) && !startsLower(text) && !unicode.IsDigit(rune(text[0]))
		return !isLabel || len(c.words) > 8 || strings.HasSuffix(text, ":") || len(c.words) > 2 && endsInStop(text)
	})
}

// paragraphs takes the place of each cell, and the pitch of the page's other text. A row of one-line cells is one line
// of the text. In any other row only a label shares a line with the next cell.
func (t *table) paragraphs(places []schemas.Cell, pitch float64) []paragraph {
	lines := make([][]line, len(t.cells))
	wraps := make([]bool, t.rows)
	for i, c := range t.cells {
		lines[i] = straightAcross(fragments(c.words))
		wraps[c.row] = wraps[c.row] || len(lines[i]) > 1
	}
	pitch = max(pitch, usualPitch(slices.Concat(lines...)))
	var out []paragraph
	for i, c := range t.cells {
		own := group(lines[i], pitch)
		switch {
		case i == 0:
		case c.row != t.cells[i-1].row:
			if !wraps[c.row] && !wraps[t.cells[i-1].row] {
				own[0].gap = nextLine
			}
		case !wraps[c.row] || len(lines[i-1]) == 1 && isLabel(lines[i-1][0].fragment):
			own[0].gap = nextCell
		}
		for _, p := range own {
			p.cell = &places[i]
			out = append(out, p)
		}
	}
	return out
}
