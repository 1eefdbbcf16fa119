package passage

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/marker"
)

// A passage is not joined past this many bytes, so that its event fits in a record.
const longestPassage = 50 << 10

// cutter gathers a stream's lines into passages.
type cutter struct {
	bodySize  float64
	text      []*Passage
	footnotes []*Passage
	tables    tables

	open      *Passage // the last of the running text, if the next line may go on with it
	openBytes int
	marginal  []*Passage   // the notes of this page
	dotted    *marker.Mark // the latest number such as 1.1
	missing   int          // pages so far
}

func cut(pages stream, bodySize float64) (text, footnotes []*Passage) {
	c := cutter{bodySize: bodySize}
	for _, lines := range pages {
		first := len(c.text)
		for _, line := range lines {
			c.add(line)
		}
		c.placeMarginalNotes(first)
	}
	for _, p := range c.text {
		if p.Kind == Row {
			c.tables.finish(p)
		}
	}
	markComments(c.text)
	text = findMissed(splitInline(splitCells(c.text)))
	markProbable(text, bodySize)
	markEditorial(text)
	markHeadings(text, bodySize)
	text, endnotes := cutEndnotes(joinTitles(text))
	return text, append(c.footnotes, endnotes...)
}

func (c *cutter) add(line *Line) {
	switch {
	case line.kind == Footnote:
		c.footnotes = addAside(c.footnotes, line, opensFootnote)
	case isMarginal(line):
		c.marginal = addAside(c.marginal, line, func(before, line *Line) bool { return before.Block != line.Block })
	case line.kind == Note:
		if last := len(c.text) - 1; last >= 0 && c.text[last].Last().Block == line.Block {
			c.text[last].Lines = append(c.text[last].Lines, line)
		} else {
			c.start(&Passage{Kind: Note, Lines: []*Line{line}})
		}
	case line.kind == Row:
		if row := c.tables.add(line); row != nil {
			c.start(row)
		}
	default:
		c.addBody(line)
	}
}

func addAside(asides []*Passage, line *Line, opens func(before, line *Line) bool) []*Passage {
	if len(asides) > 0 {
		last := asides[len(asides)-1]
		if !opens(last.Last(), line) && len(last.Lines) < 200 {
			last.Lines = append(last.Lines, line)
			return asides
		}
	}
	return append(asides, &Passage{Kind: line.kind, Lines: []*Line{line}})
}

func (c *cutter) start(p *Passage) {
	p.AfterGap = p.First().Missing > c.missing
	c.missing = p.First().Missing
	c.text = append(c.text, p)
	c.open, c.openBytes = nil, len(p.First().Text)
	if p.Kind == Body {
		c.open = p
	}
}

func (c *cutter) addBody(line *Line) {
	c.mendSpacedNumber(line)
	open := c.open
	if line.Missing > c.missing || c.openBytes+len(line.Text) > longestPassage {
		open = nil
	}
	if open != nil && c.takeWordAndNumber(line) {
		return
	}
	if open != nil {
		takeStatus(open, line)
	}
	p := &Passage{Lines: []*Line{line}, Mark: line.mark, Quoted: line.Block.Quoted}
	p.Continues = open != nil && continues(open, line)
	if p.Mark != nil {
		p.Evidence = weigh(open, line, p.Continues)
	}
	isDash := p.Mark != nil && p.Mark.Form == marker.Bullet && p.Evidence == Unlikely
	if p.Continues && (p.Mark == nil || isDash) && !opensQuotedNumber(open.Last(), line) {
		open.Lines = append(open.Lines, line)
		c.openBytes += len(line.Text)
		return
	}
	p.Continues = p.Continues && p.Mark != nil
	joinable := c.openBytes
	c.start(p)
	if p.Continues {
		c.openBytes += joinable
	}
}

// mendSpacedNumber reads "1. 2 Customers" as 1.2, if that is the next number.
func (c *cutter) mendSpacedNumber(line *Line) {
	switch {
	case line.mark == nil || line.mark.Form == marker.Bullet || line.mark.Unit.Class != 0:
		return
	case len(line.mark.Readings[0].Counts) > 1:
		c.dotted = line.mark
		return
	case c.dotted == nil || line.mark.Form != marker.Stop:
		return
	}
	mark, rest, ok := marker.Cut(line.mark.Text + line.rest)
	if !ok || mark.Form == marker.Bullet || !unicode.IsUpper(firstRune(rest)) {
		return
	}
	before := c.dotted.Readings[0].Counts
	next := []marker.Count{before[0], {Value: before[1].Value + 1}}
	if slices.Equal(mark.Readings[0].Counts, next) {
		mark.Text = strings.TrimSpace(strings.TrimSuffix(line.Text, rest))
		line.mark, line.rest, c.dotted = &mark, rest, &mark
	}
}

// takeWordAndNumber mends a heading whose unit word is a line of its own, as when a wide space follows it.
func (c *cutter) takeWordAndNumber(line *Line) bool {
	word := c.open.First()
	if len(c.open.Lines) > 1 || c.open.Mark != nil || line.mark == nil || marker.UnitOf(word.Text).Class == 0 {
		return false
	}
	mark, rest, ok := marker.Cut(word.Text + " " + line.Text)
	if !ok || startsLower(rest) {
		return false
	}
	word.mark, word.rest = &mark, ""
	line.mark, line.rest, line.endsMark = nil, rest, true
	c.open.Mark, c.open.Evidence = &mark, Likely
	c.open.Lines = append(c.open.Lines, line)
	return true
}

// takeStatus gives a number in the margin the letter that tells a rule from guidance, if that opens the next line.
func takeStatus(open *Passage, line *Line) {
	if len(open.Lines) > 1 || !isLoneMark(open.First()) || open.Mark == nil || open.Mark.Status != "" {
		return
	}
	if mark, _, ok := marker.Cut(open.Mark.Text + " " + line.Text); ok {
		open.Mark.Status = mark.Status
	}
}

// continues reports whether a line goes on with a passage, supposing that no number opens it.
func continues(p *Passage, line *Line) bool {
	before := p.Last()
	sameBlock := before.Block == line.Block && line.Block != noBlock
	switch {
	case before.Block.Quoted != line.Block.Quoted:
		return false
	case line.IsMarkup() || before.IsMarkup():
		wasCut := before.Page != line.Page && len(before.Text) > 1000 && before.Block.Style == line.Block.Style
		return sameBlock || wasCut
	case breaksRange(before, line):
		return true
	case before.Page != line.Page && namesOnlyAnAnnex(line):
		return endsOpen(before.Text)
	case len(p.Lines) == 1 && isLoneMark(before):
		return before.mark.Unit.Class == 0
	case isRule(before.Text) || isRule(line.Text):
		return false
	case len(p.Lines) == 1 && namesUnit(before) && !before.full && !startsLower(line.Text) && !isCapitals(line.Text):
		return sameBlock && endsOpen(before.Text)
	case (!sameBlock || endsClause(before.Text)) && !endsOpen(before.Text) && opensDefinition(p, line):
		return false
	case isNextStub(before, line):
		return false
	case sameBlock:
		return true
	case !sameFont(before, line) && !startsLower(line.Text):
		return false
	case endsClause(before.Text):
		return continuesAfterStop(before, line)
	}
	return continuesSentence(p, line)
}

// breaksRange is true of a line that ends in "10-" and one that starts with "15". A list starts at its first number.
func breaksRange(before, line *Line) bool {
	stem := strings.TrimRight(before.Text, "-‐–")
	isBetweenDigits := stem != before.Text && unicode.IsDigit(lastRune(stem)) && unicode.IsDigit(firstRune(line.Text))
	if !isBetweenDigits || line.mark == nil {
		return isBetweenDigits
	}
	counts := line.mark.Readings[0].Counts
	return counts[len(counts)-1].Value > 1 || isFigure(line.mark, line.rest)
}

// isNextStub is true of "pilot [Repealed]" after the end of another definition.
func isNextStub(before, line *Line) bool {
	isEnded := endsClause(before.Text) || strings.ContainsRune(")]", lastRune(before.Text))
	return isEnded && startsLower(line.Text) && lastRune(line.Text) == ']' && IsEditorial(line.Text)
}

func opensDefinition(p *Passage, line *Line) bool {
	before, term := p.Last(), Term(line.Text)
	if term == "" {
		return false
	}
	mayEnd := endsClause(before.Text) || !before.full || lastRune(before.Text) == ')' ||
		(line.apart && !turns(before, line))
	return mayEnd || isNextEntry(p, term)
}

// isNextEntry goes by the alphabet, since an entry of a glossary with no stops can end on a full line.
func isNextEntry(p *Passage, term string) bool {
	if p.Mark != nil || lastRune(p.Last().Text) == ',' {
		return false
	}
	isJoined := slices.ContainsFunc(strings.Fields(term), func(word string) bool { return conjunctions[word] })
	earlier := Term(p.First().Text)
	return earlier != "" && !isJoined && strings.ToLower(earlier) < strings.ToLower(term)
}

func sameFont(a, b *Line) bool {
	return a.Block.Bold == b.Block.Bold && math.Abs(a.Em()-b.Em()) < 0.08*a.Em()
}

// turns reports whether a line is the first of a new page or column.
func turns(before, line *Line) bool { return before.Page != line.Page || startsColumn(before, line) }

// continuesAfterStop is continues for a line after one that ends a sentence or an item.
func continuesAfterStop(before, line *Line) bool {
	if line.Box == nil {
		return before.full && (!line.apart || before.Page != line.Page) && Term(line.Text) == ""
	}
	return false
}

// continuesSentence is continues for a line after one that ends in no stop.
func continuesSentence(p *Passage, line *Line) bool {
	before := p.Last()
	isBroken := endsOpen(before.Text) || isHyphen(lastRune(before.Text)) ||
		((before.full || goesOnWithReference(line)) && endsInReference(before.Text))
	isNear := !line.apart || turns(before, line)
	switch {
	case isBroken:
		return true
	case line.mark != nil && !before.full:
		return false
	case startsLower(line.Text):
		closesList := p.Mark != nil && lastRune(before.Text) == ',' && !before.full
		isTitled := len(p.Lines) == 1 && before.Block.Bold && !line.Block.Bold && !before.full
		return !closesList && !isTitled
	case isCapitals(before.Text) && isCapitals(line.Text):
		return !line.apart
	}
	return before.full && isNear
}

// goesOnWithReference is true of "(2), no bank" and "(VI)(cc) of section 4", whose numbers open no item.
func goesOnWithReference(line *Line) bool { return restOfReference.MatchString(line.Text) }

var restOfReference = regexp.MustCompile(`^(?:\(\w{1,4}\))+(?:,| of (?:this|that|(?:sub)?(?:section|paragraph)) )`)

func namesOnlyAnAnnex(line *Line) bool {
	return line.mark != nil && line.mark.Unit.Class == marker.Annex && line.rest == "" && lastRune(line.Text) != '.'
}

func namesUnit(line *Line) bool {
	return line.mark != nil && line.mark.Unit.Class != 0 &&
		(line.rest == "" || isTitle(line.rest) || namesItsInstrument(line.mark, line.rest))
}

// placeMarginalNotes gives each note of a page to the passage that it stands beside. That page's passages start at
// first.
func (c *cutter) placeMarginalNotes(first int) {
	for _, note := range c.marginal {
		var beside *Passage
		nearest := math.Inf(1)
		for _, p := range c.text[first:min(len(c.text), first+200)] {
			if d := distance(note.First(), p.First()); d < nearest {
				beside, nearest = p, d
			}
		}
		if beside == nil && len(c.text) > 0 {
			beside = c.text[len(c.text)-1]
		}
		if beside == nil {
			c.text = append(c.text, note)
		} else {
			beside.Notes = append(beside.Notes, note)
		}
	}
	c.marginal = nil
}

// distance is how far a note is from the first line of a passage. In markup, a note comes before its passage.
func distance(note, line *Line) float64 {
	if note.Box != nil && line.Box != nil {
		return math.Abs(note.Box[1] - line.Box[1])
	}
	if note.IsMarkup() && line.Index < note.Index {
		return float64(1000 + note.Index - line.Index)
	}
	return math.Abs(float64(line.Index - note.Index))
}
