package passage

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"regstream/internal/text/marker"
)

const (
	edgeLines        = 7   // furniture is looked for in so many lines at the top and at the bottom of a page
	longestFurniture = 250 // bytes
	sameHeight       = 4.0 // points
)

// edge is the lines at the top or the bottom of a page, from the outermost.
type edge struct {
	sheet  int
	lines  []*Line
	bottom bool
}

// sighting is a line on an edge.
type sighting struct {
	line  *Line
	sheet int
}

// furnisher finds the furniture of a document.
type furnisher struct {
	pages    int
	bodySize float64
	repeats  map[*Line]bool
	notices  map[*Line]bool // the sentences of plain text that most pages have
	bands    map[band]tally
}

// markFurniture finds running headers, footers and page numbers. They repeat from page to page, but for their
// figures, at the same height, and with nothing of the text between them and the page's edge.
func markFurniture(sheets []*sheet, bodySize float64) {
	f := furnisher{pages: len(sheets), bodySize: bodySize, repeats: map[*Line]bool{}, notices: map[*Line]bool{}}
	edges := edgesOf(sheets)
	for _, group := range groupByPattern(edges) {
		for _, alike := range splitByHeight(group) {
			f.markRepeats(alike)
		}
	}
	f.markRunningSections(edges)
	f.markSectionHeads(sheets, edges)
	f.markPlainHeads(edges)
	f.markCountedPages(edges)
	if len(sheets) == 1 {
		f.markOnlyPageNumber(sheets[0])
	}
	f.tallyBands(edges)
	for _, e := range edges {
		f.peel(e)
	}
}

// peel marks the furniture of an edge, up to the first line of the text.
func (f *furnisher) peel(e edge) {
	var stop *Line
	for i, line := range e.lines {
		if stop != nil && (line.Box == nil || stop.Box == nil || !isLevel(line, stop)) {
			return
		}
		isBeside := func(other *Line) bool {
			return (other.Block == line.Block || (other.Box != nil && isLevel(line, other))) && f.isFurniture(other)
		}
		sharesBlock := func(other *Line) bool { return other.Block == line.Block && f.isFurniture(other) }
		switch {
		case f.isSmallCaption(line) && slices.ContainsFunc(e.lines, sharesBlock):
			line.kind = furniture
		case f.isFurniture(line), f.mayBeCaption(line) && isInMargin(line) && slices.ContainsFunc(e.lines, isBeside):
			line.kind = furniture
		case f.notices[line] && slices.ContainsFunc(e.lines[i:], f.isPageNumber):
			line.kind = furniture // the text ends before the page's number
		case stop == nil:
			stop = line
		}
	}
}

func (f *furnisher) isFurniture(line *Line) bool {
	number, _ := marker.ReadPageNumber(line.Text)
	return f.repeats[line] || number.Plain || (f.mayBeCaption(line) && f.bands[bandOf(line)].isFurniture())
}

func (f *furnisher) isPageNumber(line *Line) bool {
	_, ok := marker.ReadPageNumber(line.Text)
	return ok && f.isFurniture(line)
}

// mayBeCaption is true of a line that could name its page's own section, and so not repeat. It is no sentence, heading
// or footnote, and many pages have a line at its height.
func (f *furnisher) mayBeCaption(line *Line) bool {
	if line.Box == nil || len(line.Block.Lines) > 3 || line.Block.Tag == "footnote" || f.isLarge(line) {
		return false
	}
	if line.Box[3]-line.Box[1] > 4*line.Em() {
		return false // it has only the box of its paragraph
	}
	isAnnex := line.mark != nil && line.mark.Unit.Class == marker.Annex && len(line.Block.Lines) <= 1
	isUsual := 4*f.bands[bandOf(line)].lines >= f.pages || len(line.Text) <= 2
	return isUsual && !isAnnex && !looksLikeText(line) && !startsLower(line.Text)
}

// isSmallCaption is true of small print in the margin that is no sentence and no footnote.
func (f *furnisher) isSmallCaption(line *Line) bool {
	return isSmallPrint(line, f.bodySize) && isInMargin(line) && line.Block.Tag != "footnote" && !looksLikeText(line)
}

func (f *furnisher) isLarge(line *Line) bool {
	return f.bodySize > 0 && line.Block.FontSize > 1.15*f.bodySize
}

func isInMargin(line *Line) bool { return isNearEdge(line, 0.1) }

// isNearEdge reports whether a line is within a share of the page's height from its top or its bottom.
func isNearEdge(line *Line, share float64) bool {
	return line.Box != nil && (line.Box[3] < share*line.Page.Height || line.Box[1] > (1-share)*line.Page.Height)
}

func isLevel(a, b *Line) bool { return a.Box[1] < b.Box[3] && b.Box[1] < a.Box[3] }

func edgesOf(sheets []*sheet) []edge {
	var edges []edge
	for i, s := range sheets {
		lines := slices.Clone(s.lines)
		if len(lines) == 0 || lines[0].IsMarkup() {
			continue
		}
		if !slices.ContainsFunc(lines, func(line *Line) bool { return line.Box == nil }) {
			slices.SortStableFunc(lines, func(a, b *Line) int { return cmp.Compare(a.Box[1], b.Box[1]) })
		}
		top := slices.Clone(outermost(lines))
		slices.Reverse(lines)
		edges = append(edges, edge{sheet: i, lines: top}, edge{sheet: i, lines: outermost(lines), bottom: true})
	}
	return edges
}

// outermost gives the first lines from an edge. A header in two columns may fill the margin with more than usual.
func outermost(lines []*Line) []*Line {
	end := min(edgeLines, len(lines))
	for end < min(2*edgeLines, len(lines)) && isInMargin(lines[end]) {
		end++
	}
	return lines[:end]
}

func groupByPattern(edges []edge) map[string][]sighting {
	groups := map[string][]sighting{}
	for _, e := range edges {
		for _, line := range e.lines {
			if len(line.Text) > longestFurniture || line.Block.Cell != nil {
				continue
			}
			key := pattern(line) + strconv.FormatBool(e.bottom)
			groups[key] = append(groups[key], sighting{line, e.sheet})
		}
	}
	return groups
}

// pattern is a line with a sign for each figure. A heading such as "Article 5" keeps its own.
func pattern(line *Line) string {
	if line.mark != nil && line.mark.Unit.Class != 0 {
		return line.Text
	}
	if len(line.Text) < 7 && strings.Trim(line.Text, "ivx") == "" {
		return "ivx"
	}
	if line.Box == nil || isInMargin(line) {
		return Pattern(withoutRomans(line.Text))
	}
	return Pattern(line.Text)
}

// withoutRomans puts a figure for each word such as "iv", which may number a page of the front matter.
func withoutRomans(line string) string {
	words := strings.Fields(line)
	for i, word := range words {
		if strings.Trim(word, "ivx") == "" {
			words[i] = "0"
		}
	}
	return strings.Join(words, " ")
}

// Pattern is what the running headers of all pages have in common: a line with a sign for each figure.
func Pattern(line string) string {
	var key []rune
	for _, r := range line {
		switch {
		case unicode.IsSpace(r):
		case !unicode.IsDigit(r):
			key = append(key, unicode.ToLower(r))
		case len(key) == 0 || key[len(key)-1] != '#':
			key = append(key, '#')
		}
	}
	return string(key)
}

// splitByHeight groups the sightings that are at one height, each group in the order of its pages.
func splitByHeight(group []sighting) [][]sighting {
	height := func(s sighting) float64 {
		if s.line.Box == nil {
			return 0
		}
		return s.line.Box[1]
	}
	slices.SortStableFunc(group, func(a, b sighting) int { return cmp.Compare(height(a), height(b)) })
	var groups [][]sighting
	start := 0
	for i := range group {
		if i+1 == len(group) || height(group[i+1])-height(group[i]) > sameHeight {
			alike := group[start : i+1]
			slices.SortStableFunc(alike, func(a, b sighting) int { return a.sheet - b.sheet })
			groups = append(groups, alike)
			start = i + 1
		}
	}
	return groups
}

// markRepeats takes the sightings of a line that come on page after page.
func (f *furnisher) markRepeats(alike []sighting) {
	if strings.Trim(alike[0].line.Text, "0123456789") == "" {
		f.markPageNumbers(alike)
		return
	}
	if first := alike[0].line; first.Box == nil && !isItem(first) && len(alike) >= max(3, f.pages/2) {
		for _, s := range alike {
			f.notices[s.line] = s.line.Text == first.Text
		}
	}
	isEverywhere := len(alike) > max(10, f.pages/3) && isRunning(alike, f.pages)
	start := 0
	for i := range alike {
		if i+1 < len(alike) && alike[i+1].sheet-alike[i].sheet <= 2 {
			continue
		}
		run := alike[start : i+1]
		start = i + 1
		if !isEverywhere && !isRunning(run, f.pages) {
			continue
		}
		if !isEverywhere && f.isLarge(run[0].line) {
			run = run[1:] // a heading, which the next pages repeat
		}
		for _, s := range run {
			f.repeats[s.line] = true
		}
	}
}

// isRunning reports whether the sightings of a line on neighbouring pages show it to be furniture.
func isRunning(run []sighting, pages int) bool {
	line := run[0].line
	isNumber := line.mark != nil && line.rest == "" && line.mark.Unit.Class == 0
	isOnOnePage := run[0].sheet == run[len(run)-1].sheet
	switch {
	case isOnOnePage || isNumber:
		return false
	case line.Box == nil:
		return len(run) >= 3 && 10*len(run) >= 3*pages && !looksLikeText(line) && figuresKeepStep(run)
	case looksLikeText(line) || line.Block.Tag == "footnote":
		isOuter := isNearEdge(line, 0.15) && (!isItem(line) || line.mark.Form == marker.Bullet)
		return isOuter && len(run) >= 3 && 3*len(run) >= pages && figuresKeepStep(run)
	case len(run) < 3:
		return isInMargin(line) && pages <= 4 && figuresKeepStep(run)
	}
	return 3*len(run) >= pages || figuresKeepStep(run)
}

func looksLikeText(line *Line) bool { return isItem(line) || endsClause(line.Text) }

// isItem is true of a line that starts a numbered paragraph or an item of a list.
func isItem(line *Line) bool {
	mark := line.mark
	return mark != nil && mark.Unit.Class == 0 && (mark.Form != marker.Bare || hasVerb(line.rest))
}

// figuresKeepStep reports whether the sightings differ only in a figure that goes up with the page.
func figuresKeepStep(run []sighting) bool {
	agree := 0
	for i, s := range run[1:] {
		before := strings.FieldsFunc(run[i].line.Text, isNotDigit)
		step := s.line.Page.PageNumber - run[i].line.Page.PageNumber
		inStep := func(was, is string) bool {
			a, _ := strconv.Atoi(was)
			b, _ := strconv.Atoi(is)
			return a == b || a+step == b
		}
		if slices.EqualFunc(before, strings.FieldsFunc(s.line.Text, isNotDigit), inStep) {
			agree++
		}
	}
	return 3*agree >= 2*(len(run)-1)
}

// markPageNumbers takes the bare numbers that keep step with the pages. Another may be a paragraph's.
func (f *furnisher) markPageNumbers(alike []sighting) {
	ahead := func(s sighting) int {
		n, _ := strconv.Atoi(s.line.Text)
		return n - s.line.Page.PageNumber
	}
	steps := map[int]int{}
	for _, s := range alike {
		steps[ahead(s)]++
	}
	for _, s := range alike {
		if steps[ahead(s)] >= 2 || (s.line.Box != nil && len(alike) >= max(5, f.pages/2)) {
			f.repeats[s.line] = true
		}
	}
}

// markOnlyPageNumber takes the last line of a document of one page, if that is the page's number and no cell.
func (f *furnisher) markOnlyPageNumber(only *sheet) {
	if len(only.lines) < 2 {
		return
	}
	last := only.lines[len(only.lines)-1]
	if last.Block.Cell == nil && last.Text == strconv.Itoa(last.Page.PageNumber) {
		f.repeats[last] = true
	}
}

// band is a height on the page, and a font size.
type band struct{ top, size int }

func bandOf(line *Line) band {
	return band{int(math.Round(line.Box[1] / 2)), int(math.Round(line.Block.FontSize))}
}

// tally counts the lines of a band.
type tally struct {
	lines, repeated, text int
	numbered              int // with a figure that keeps step with the pages
}

// isFurniture is true of a height at which only furniture is printed.
func (t tally) isFurniture() bool {
	mostlyRepeats := t.repeated >= 3 && 2*t.repeated >= t.lines
	countsPages := t.numbered >= 4 && 5*t.numbered >= 2*t.lines
	return (mostlyRepeats || countsPages) && 20*t.text <= t.lines
}

func (f *furnisher) tallyBands(edges []edge) {
	type step struct {
		band
		ahead int // of a figure, from the page's number
	}
	steps := map[step]int{}
	f.bands = map[band]tally{}
	for _, e := range edges {
		for _, line := range e.lines {
			if line.Box == nil {
				continue
			}
			t := f.bands[bandOf(line)]
			t.lines++
			if f.repeats[line] {
				t.repeated++
			} else if startsLower(line.Text) || looksLikeText(line) {
				t.text++
			}
			for figure := range strings.FieldsFuncSeq(line.Text, isNotDigit) {
				value, _ := strconv.Atoi(figure)
				key := step{bandOf(line), value - line.Page.PageNumber}
				steps[key]++
				t.numbered = max(t.numbered, steps[key])
			}
			f.bands[bandOf(line)] = t
		}
	}
}

func isNotDigit(r rune) bool { return r < '0' || r > '9' }
