package passage

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/marker"
)

const (
	openingQuotes = `‘“"'«„`
	closingQuotes = `’”"'»“`
	// A quotation that is not closed within so many passages is taken to be only its first.
	longestQuotation           = 400
	longestUnnumberedQuotation = 30
)

var (
	// announcement is the end of an instruction that brings in new words.
	announcement = regexp.MustCompile(`(?i)insert|substitut|replac|add(?:ed|ing)|amended|as follows|namely` +
		`|remplac|insér|ajout|ersetzt|eingefügt|fassung|sustitu|añad|brzmieni`)
	instruction = regexp.MustCompile(`\b(?:is|are) (?:hereby )?(?:amended|replaced|inserted|added|deleted)\b`)
	// newWording is the end of an instruction after which only the new words can come, and no further instruction.
	newWording = regexp.MustCompile(`\bread(?: as follows)?\W*$` +
		`|(?:substitut|insert|replac|add(?:ed|ing|ition)).*(?:the following|namely)`)
	amendingVerb = regexp.MustCompile(`\b(?:insert|substitut|replac|omit|delet|strik|zastępuje|dodaje|brzmieni)`)
	quotationEnd = regexp.MustCompile(`[’”"'»“][.;,\] ]*(?:and|or)?$`)
)

// opensQuotedNumber reports whether a line starts a paragraph of a quotation: ‘(a) or ‘Article 5.
func opensQuotedNumber(before, line *Line) bool {
	return startsQuotedNumber(line.Text) && (endsClause(before.Text) || !before.full)
}

func startsQuotedNumber(text string) bool {
	rest := strings.TrimLeft(text, openingQuotes+" ")
	if rest == text {
		return false
	}
	mark, _, ok := marker.Cut(rest)
	return ok && (mark.Form != marker.Bare || mark.Unit.Class != 0)
}

// markQuotations finds the text that an amendment quotes, whose numbers are another instrument's.
func markQuotations(text []*Passage) {
	for i := 0; i < len(text); i++ {
		if i == 0 || (!opensQuotation(text[i-1], text[i]) && !isInsideQuotation(text[i-1], text[i])) {
			continue
		}
		end := quotationEndFrom(text, i)
		for _, p := range text[i : end+1] {
			p.Quoted = true
		}
		i = end
	}
}

func opensQuotation(before, p *Passage) bool {
	first := p.First().Text
	if p.Kind != Body || p.Quoted || !strings.ContainsRune(openingQuotes, firstRune(first)) {
		return false
	}
	if startsQuotedNumber(first) {
		return !opensWithQuotedTerm(first)
	}
	lead := before.ending()
	return LeadsIn(lead) && announcement.MatchString(lead) && Term(p.Opening()) == ""
}

// opensWithQuotedTerm is true of "“Part 4A permission” means", whose first quotation is closed in the middle of it.
func opensWithQuotedTerm(line string) bool {
	inner := strings.TrimLeft(line, openingQuotes)
	end := strings.IndexAny(inner, `”"»`)
	if end < 0 || strings.ContainsAny(inner[:end], openingQuotes) || strings.HasSuffix(inner[:end], " ") {
		return false
	}
	return startsLower(strings.TrimLeft(inner[end:], closingQuotes+", ")) && !quotationEnd.MatchString(line)
}

// AnnouncesNewWords reports whether a passage ends as an instruction does that new wording follows, with or without
// quotation marks: "is amended to read:".
func (p *Passage) AnnouncesNewWords() bool {
	return p.Kind == Body && LeadsIn(p.Last().Text) && newWording.MatchString(p.ending())
}

// IsInstruction reports whether a passage opens as an amendment of another text does.
func (p *Passage) IsInstruction() bool { return instruction.MatchString(p.Opening()) }

// Amends reports whether a text has a verb by which one instrument changes the words of another.
func Amends(text string) bool { return amendingVerb.MatchString(text) }

// IsInQuotation reports whether a text ends inside quotation marks.
func IsInQuotation(text string) bool { return quoteDepth(text) > 0 }

// ending gives a passage's last two lines, or as much of them as an announcement takes.
func (p *Passage) ending() string {
	const enough = 200
	text := p.Last().Text
	if len(p.Lines) > 1 {
		text = p.Lines[len(p.Lines)-2].Text + " " + text
	}
	return text[max(len(text)-enough, 0):]
}

// quotationEndFrom gives the last passage of the quotation that starts at one.
func quotationEndFrom(text []*Passage, start int) int {
	limit := longestQuotation
	isInstructed := start > 0 && text[start-1].Mark != nil && text[start-1].IsInstruction()
	if !startsQuotedNumber(text[start].First().Text) && !isInstructed {
		limit = longestUnnumberedQuotation
	}
	for i := start; i < min(len(text), start+limit); i++ {
		p := text[i]
		isOwn := i > start && p.Mark != nil && p.Evidence >= Likely && p.IsInstruction()
		isAnnex := opensAnnex(p) && p.Evidence >= Likely
		// Each paragraph may have a quotation mark of its own.
		if i > start && (isOwn || isAnnex || p.AfterGap || startsQuotedNumber(p.First().Text)) {
			return endOfUnclosed(text[:i], start)
		}
		if closesQuotation(p) {
			return i
		}
	}
	return start
}

// endOfUnclosed gives the last passage of a quotation whose closing mark was not seen. It ends before a number that
// goes on with a list outside it, and with none inside.
func endOfUnclosed(text []*Passage, start int) int {
	const near = 40 // passages
	var outside, inside []*marker.Mark
	for _, p := range text[max(start-near, 0):start] {
		if p.Mark != nil && !p.Quoted && p.Evidence >= Likely {
			outside = append(outside, p.Mark)
		}
	}
	for rest := strings.TrimLeft(text[start].First().Text, openingQuotes+" "); ; {
		mark, after, ok := marker.Cut(rest)
		if !ok {
			break
		}
		inside, rest = append(inside, &mark), after
	}
	for i := start + 1; i < len(text); i++ {
		mark := text[i].Mark
		if mark == nil {
			continue
		}
		if text[i].Evidence >= Likely && !isFirst(mark) && followsAny(mark, outside) && !followsAny(mark, inside) {
			return i - 1
		}
		inside = append(inside, mark)
	}
	return len(text) - 1
}

// followsAny reports whether a mark is the next after one of some others.
func followsAny(mark *marker.Mark, others []*marker.Mark) bool {
	for _, reading := range mark.Readings {
		before := markBefore(mark, reading, 1)
		if slices.ContainsFunc(others, func(other *marker.Mark) bool { return other.Text == before }) {
			return true
		}
	}
	return false
}

// closesQuotation reports whether a passage ends in a quotation mark that it did not open after its own start.
func closesQuotation(p *Passage) bool {
	last := p.Last().Text
	if conjunctions[last] && len(p.Lines) > 1 {
		last = p.Lines[len(p.Lines)-2].Text
	}
	if !quotationEnd.MatchString(last[max(len(last)-16, 0):]) {
		return false
	}
	depth := 0
	for i, line := range p.Lines {
		text := line.Text
		if i == 0 {
			text = strings.TrimLeft(text, openingQuotes)
		}
		depth += quoteDepth(text)
	}
	return depth < 0
}

// quoteDepth counts the quotations that a line opens, less those that it closes.
func quoteDepth(text string) int {
	depth, before := 0, ' '
	runes := []rune(text)
	for i, r := range runes {
		isQuote := strings.ContainsRune(openingQuotes+closingQuotes, r)
		isApostrophe := unicode.IsLetter(before) && i+1 < len(runes) && unicode.IsLetter(runes[i+1])
		switch {
		case !isQuote:
			before = r
		case isApostrophe:
		case r != '»' && (r == '«' || before == ' ' || before == '('):
			depth++
		default:
			depth--
		}
	}
	return depth
}

// isInsideQuotation reports whether a numbered line ends a quotation that began in the middle of the passage before.
func isInsideQuotation(before, p *Passage) bool {
	if p.Mark == nil || !p.Continues || before.Quoted || !closesQuotation(p) {
		return false
	}
	depth := 0
	for _, line := range before.Lines {
		depth += quoteDepth(line.Text)
	}
	return depth > 0
}
