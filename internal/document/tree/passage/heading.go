package passage

import (
	"strings"

	"regstream/internal/text/marker"
)

const longestHeading = 300 // bytes

func markHeadings(text []*Passage, bodySize float64) {
	for i, p := range text {
		var next *Passage
		isAfterStop := i == 0 || text[i-1].Heading || EndsSentence(text[i-1].Last().Text)
		if i+1 < len(text) {
			next = text[i+1]
		}
		p.Heading = p.Kind == Body && isHeading(p, next, isAfterStop, bodySize)
		if p.Heading && p.Mark == nil {
			readGuidance(p, next)
		}
	}
}

// isHeading goes by a passage's look. The next may be nil.
func isHeading(p, next *Passage, isAfterStop bool, bodySize float64) bool {
	first := p.First()
	if first.Level() > 0 { // Word's heading styles often number a rulebook's paragraphs
		words := p.Opening()
		isSentence := endsClause(p.Last().Text) && (hasVerb(words) || !EndsSentence(p.Last().Text) || len(words) > 100)
		isListed := p.Mark != nil && p.Mark.Unit.Class == 0 && startsLower(words)
		return !isSentence && !isListed && p.size() <= longestHeading
	}
	if p.size() > longestHeading || first.Block.Tag == "li" || (p.Mark != nil && p.Mark.Form == marker.Bullet) {
		return false
	}
	words := p.Opening()
	isNamed := p.Mark != nil && p.Mark.Unit.Class != 0
	if isNamed && (strings.Trim(words, ":.") == "" || namesItsInstrument(p.Mark, words)) {
		return true
	}
	if isCaption(p) && next != nil && next.Mark != nil && next.Mark.Unit.Class == marker.Section {
		return true
	}
	title := strings.TrimRight(words, ".:—–- ")
	isLarger := bodySize > 0 && first.Block.FontSize > 1.12*bodySize
	switch {
	case !isTitle(title):
		return false
	case first.Block.Bold || isLarger || isCapitals(title):
		return title == words || !hasVerb(title)
	case hasVerb(title) || next == nil || opensWithVerb(next):
		return false
	case next.Inline:
		return true
	case isNamed:
		return title == words || (len(p.Lines) == 1 && !LeadsIn(words) && !isEndedBy(p, next))
	}
	// In plain print, a heading is a short line before a sentence or a number.
	isItem := p.Mark != nil && !isAfterStop && (p.Mark.Form != marker.Bare || p.Mark.Name[0] > '9')
	isShort := len(title) <= 100 && len(p.Lines) == 1 && (!first.full || first.Block.Italic)
	isBeforeText := next.size() > 60 || next.Mark != nil || (isCaption(next) && isAfterStop)
	isFollowed := isBeforeText && !startsLower(next.First().Text) && !areAlike(p, next)
	return title == words && !isItem && isShort && isFollowed
}

// opensWithVerb is true of an item such as "(a) shall report", whose subject is in the passage before it.
func opensWithVerb(p *Passage) bool {
	word, _, _ := strings.Cut(p.First().rest, " ")
	return p.Mark != nil && verbs[strings.TrimSuffix(word, ",")]
}

// isEndedBy reports whether an article or the like has no text after a passage, which is then its sentence.
func isEndedBy(p, next *Passage) bool {
	own := p.Mark.Unit
	if own.Class != marker.Section || next.Mark == nil || next.Evidence == Unlikely {
		return false
	}
	other := next.Mark.Unit
	return other == own || other.Class == marker.Annex || (other.Class == marker.Division && !other.IsUnderSection())
}

// IsNumberedTitle is true of a line such as "(b)(2) Reports", in any print.
func (p *Passage) IsNumberedTitle() bool {
	last := p.Last()
	isOneLine := last.Page == p.First().Page && last.Index == p.First().Index
	if p.Mark == nil || p.Mark.Unit.Class != 0 || p.Kind != Body || p.Continues || !isOneLine {
		return false
	}
	words := last.Text[marker.Lead(last.Text):]
	return isTitle(words) && !hasVerb(words)
}

// isCaption is true of a title in brackets, such as "(Definitions)", which stands above its article.
func isCaption(p *Passage) bool {
	if p.Mark != nil || p.First().Text[0] != '(' {
		return false
	}
	words := p.Opening()
	return bracketedTitles.MatchString(words) && !hasVerb(words) && !strings.Contains(words, ".")
}

// areAlike is true of two neighbouring entries of a list.
func areAlike(a, b *Passage) bool {
	if a.Mark == nil || b.Mark == nil || b.Mark.Form == marker.Bullet {
		return false
	}
	first, second := a.Mark.Readings[0], b.Mark.Readings[0]
	return a.Mark.Form == b.Mark.Form && first.Style == second.Style && len(first.Counts) == len(second.Counts) &&
		second.Counts[0].Value > 1
}

// joinTitles makes one heading of "Article 5" and the title under it.
func joinTitles(text []*Passage) []*Passage {
	all := text[:0]
	for _, p := range text {
		if len(all) == 0 || !isTitleOf(all[len(all)-1], p) {
			all = append(all, p)
			continue
		}
		number := all[len(all)-1]
		number.Lines = append(number.Lines, p.Lines...)
		number.Notes = append(number.Notes, p.Notes...)
		number.Heading = true
	}
	return all
}

func isTitleOf(number, p *Passage) bool {
	if number.Kind != Body || number.Mark == nil || len(number.Lines) > 1 || number.First().rest != "" {
		return false
	}
	if p.Kind != Body || p.Mark != nil || p.AfterGap || p.Quoted != number.Quoted || number.Evidence == Unlikely {
		return false
	}
	return p.Heading || (p.size() < longestHeading && isTitle(p.Opening()) && !hasVerb(p.Opening()))
}

// readGuidance gives a heading such as "Guidance on shell banks" the mark that "Guidance" alone has. The passage
// after it may be nil.
func readGuidance(heading, next *Passage) {
	line := heading.First()
	word, rest, _ := strings.Cut(line.Text, " ")
	if marker.UnitOf(word).Word != "guidance" {
		return
	}
	if mark, _, ok := marker.Cut(word); ok {
		line.mark, line.rest = &mark, rest
		heading.Mark, heading.Evidence = &mark, Possible
		if next != nil && next.Mark != nil && next.Mark.Text == "1." {
			heading.Evidence = Likely
		}
	}
}
