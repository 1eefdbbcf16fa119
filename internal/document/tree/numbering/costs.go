package numbering

import (
	"math"
	"slices"

	"regstream/internal/document/tree/passage"
	"regstream/internal/text/marker"
)

// A cost is about the negative logarithm of how often a well-made document does a thing. The next number of an open
// list costs nothing.
const (
	costUnlikelyNumber = 2.2 // to take a mark that a sentence seems to run through
	costPossibleAsText = 1.6
	costProbableAsText = 3.8
	costLikelyAsText   = 7.0
	costAnnexAsText    = 4.0 // less, since a false annex would spoil all the rest
	costDottedAsText   = 9.0
	costStatedAsText   = 30.0

	costInserted    = 0.3 // 12A after 12
	costSkip        = 2.8
	costSkipOfNamed = 0.8 // repealed sections are often left out
	costRepeat      = 5.0
	costBackwards   = 6.0
	afterGapShare   = 0.3 // of these, when pages are missing

	costNewList       = 0.5
	costLateStart     = 3.5 // of a list that doesn't start at its first number
	costRestart       = 2.5 // of a list straight after one like it
	costSameInside    = 1.8 // of a list inside one like it
	costToResume      = 0.2
	costToRestate     = 0.3 // the (b) of "(b)(2)" after "(b)(1)"
	costResumeInItem  = 1.5 // of a series that goes on under an item, or that was in one
	costResumeLetters = 1.5 // of headings such as "C." that go on in another part
	costAcrossAnnexes = 5.0
	costAfterAnnex    = 1.5 // for the text to go on
	costLoneItem      = 1.5 // of a list of one
	costEmptyHeading  = 1.2
	costEmptyLeadIn   = 1.5
	costEmptyNumber   = 2.5 // of a number with no words, if the list after it is not its own

	costOtherPunctuation = 2.2
	costOtherLength      = 0.8
	costOtherRole        = 0.5
	costOtherFont        = 1.2
	costOtherIndent      = 1.4
	costAgainstMarkup    = 8.0
)

func (s *search) costAsText(from *state) float64 {
	switch {
	case s.evidence == passage.Stated:
		return costStatedAsText
	case s.evidence == passage.Unlikely:
		return 0
	case s.inline && (from.last == nil || from.last.index != s.index-1):
		return 0
	case s.rank <= Section && (s.namesOpenLevel(from) || s.namesOpenSection(from)):
		return 0 // a running header, or "Annex 3 (continued)"
	case from.last != nil && from.last.rank == Section && s.echoes(from.last):
		return 0
	case s.evidence == passage.Possible, s.evidence == passage.Probable && from.hasPunctuatedParagraph():
		return costPossibleAsText
	case s.evidence == passage.Probable:
		return costProbableAsText
	case s.rank == Annex:
		return costAnnexAsText
	case s.rank == Dotted && !s.lone:
		return costDottedAsText
	}
	return costLikelyAsText
}

// hasPunctuatedParagraph reports whether a paragraph such as "12." is open, in which a bare figure calls a footnote.
func (from *state) hasPunctuatedParagraph() bool {
	for l := from.last; l != nil; l = l.parent {
		if l.rank == Paragraph && l.mark.Form != marker.Bare {
			return true
		}
	}
	return false
}

// echoes is true of "7. Name" under the heading "Section 7", which may have a second line.
func (s *search) echoes(heading *level) bool {
	isUnder := heading.index == s.index-1 || (heading.index == s.index-2 && s.afterHeading)
	isOtherUnit := s.mark.Unit.Class != 0 && s.mark.Unit != heading.mark.Unit // Article 2 may open Section 2
	return isUnder && s.mark.Name == heading.mark.Name && s.mark.Name != "1" && s.rank != Item && !isOtherUnit
}

func (s *search) namesOpenLevel(from *state) bool {
	for l := from.last; l != nil; l = l.parent {
		if l.mark.Cited == s.mark.Cited && s.mark.Name != "" {
			return true
		}
	}
	return false
}

// namesOpenSection is true of a lone "Section 7" in the midst of the section "7", where sections have no word.
func (s *search) namesOpenSection(from *state) bool {
	found := false
	for l := from.last; l != nil && s.rank == Section && s.lone; l = l.parent {
		if l.mark.Unit == s.mark.Unit {
			return false
		}
		found = found || (l.mark.Form == marker.Bare && l.mark.Unit.Class == 0 && l.mark.Name == s.mark.Name)
	}
	return found
}

// costOfStep is for the sequence from one number to the next.
func (s *search) costOfStep(before *level, own *reading) (float64, Fit) {
	was, is := before.reading.Counts, own.Counts
	part := 0
	for part < min(len(was), len(is))-1 && was[part] == is[part] {
		part++
	}
	cost, fit := stepBetween(was[part], is[part])
	switch {
	case fit != Skips:
	case s.opensBlock(own):
		cost, fit = costInserted, Follows
	case s.rank <= Section:
		cost = costSkipOfNamed
	case s.rank == Dotted:
		cost = min(cost, costSkip)
	}
	if later := s.costOfFirsts(is[part+1:]); later > 0 {
		cost, fit = cost+later, max(fit, Skips)
	}
	if fit != Follows && before.line.Missing < s.line.Missing {
		cost *= afterGapShare
	}
	return cost, fit
}

// opensBlock is true of a heading such as 101, 111 or 201, where each topic has its own ten or hundred numbers.
func (s *search) opensBlock(own *reading) bool {
	first := own.Counts[0]
	return s.rank == Heading && len(own.Counts) == 1 && first.Value > 100 && first.Value%10 == 1
}

func stepBetween(was, is marker.Count) (float64, Fit) {
	switch ahead := is.Value - was.Value; {
	case ahead == 1 && is.Insert == "":
		return 0, Follows
	case ahead == 0 && is.Insert != was.Insert && is.Insert != "":
		return costInserted, Follows
	case ahead == 0:
		return costRepeat, Breaks
	case ahead < 0:
		return costBackwards, Breaks
	default:
		return costSkip + 0.6*math.Log2(float64(ahead)), Skips
	}
}

// costOfFirsts is for the parts of a number that should each be the first of their kind.
func (s *search) costOfFirsts(counts []marker.Count) float64 {
	for _, count := range counts {
		if count.Value > 1 && s.rank <= Section {
			return costSkipOfNamed
		} else if count.Value > 1 {
			return costSkip
		}
	}
	return 0
}

// costAsSiblings is for how unlike the one before it in its series the candidate looks.
func (s *search) costAsSiblings(before *level, own *reading) float64 {
	if s.stated > 0 && before.stated > 0 {
		if own.series != before.reading.series {
			return costOtherPunctuation
		}
		return 0
	}
	cost := 0.0
	switch {
	case len(own.Counts) != len(before.reading.Counts):
		return costOtherLength
	case own.series != before.reading.series && before.parent.mayGoOnWith(own):
		cost += 2 * costOtherPunctuation
	case own.series != before.reading.series:
		cost += costOtherPunctuation
	case s.rank <= Section || s.rank == Dotted:
		return 0
	}
	if s.changesPunctuation(before) {
		cost += costRepeat // a misprint doesn't go on
	}
	if s.row != before.row {
		cost += costOtherFont
	}
	if s.heading != before.heading {
		cost += costOtherRole
	}
	otherWeight := s.line.Block.Bold != before.line.Block.Bold && s.heading != before.heading
	if otherWeight || math.Abs(s.line.Em()-before.line.Em()) > 0.12*s.line.Em() {
		cost += costOtherFont
	}
	if indent, sure := s.indentFrom(before); math.Abs(indent) > 1.7 && sure {
		cost += costOtherIndent
	} else if math.Abs(indent) > 1.7 {
		cost += costOtherIndent / 3
	}
	return cost
}

// changesPunctuation is true of "(4)" after "2." and "3." if "(5)" comes next, and the other way round.
func (s *search) changesPunctuation(before *level) bool {
	if !s.goesOn || before.previous == nil || before.previous.mark.Form != before.mark.Form {
		return false
	}
	was, is := before.mark.Form, s.mark.Form
	return (was == marker.Stop && is == marker.Brackets) || (was == marker.Brackets && is == marker.Stop)
}

// mayGoOnWith reports whether a level, or one that it is in, is a near and lower number of a reading's series.
func (l *level) mayGoOnWith(own *reading) bool {
	const near = 3
	for ; l != nil; l = l.parent {
		ahead := own.Counts[0].Value - l.reading.Counts[0].Value
		if l.reading.series == own.series && ahead > 0 && ahead <= near {
			return true
		}
	}
	return false
}

// indentFrom gives how many ems the candidate is to the right of a level, and whether they are in one column.
func (s *search) indentFrom(other *level) (ems float64, sure bool) {
	if s.inline || other.inline || s.line.Box == nil || other.line.Box == nil {
		return 0, false
	}
	return (s.line.Box[0] - other.line.Box[0]) / s.line.Em(), other.line.SharesColumn(s.line)
}

// costToStart is for a new series in a parent. Either level may be nil. Closed is the parent's last child so far.
func (s *search) costToStart(own *reading, parent, closed *level) (float64, Fit) {
	cost, fit := costNewList, Starts
	first := own.Counts[len(own.Counts)-1]
	isOutermost := closed == nil && (parent == nil || parent.rank == Annex)
	switch {
	case first.Value == 2 && s.rank == Paragraph && s.afterText && isOutermost:
		cost += costNewList // a letter's first paragraph often has no number
	case s.opensBlock(own):
		cost += costNewList
	case first.Value > 1 || (first.Insert != "" && s.rank == Item):
		cost, fit = cost+s.costToStartLate(own, parent), Breaks
	case len(own.Counts) > 1 && own.Counts[0].Value > 1:
		cost += costOtherLength
	}
	if closed != nil && closed.reading.series == own.series && s.rank != Commentary {
		if s.afterText && fit == Starts {
			fit = Restarts
		} else {
			cost, fit = cost+costRestart, Breaks
		}
	}
	alike := parent
	for alike != nil && (alike.reading.series != own.series || alike.rank != s.rank) {
		alike = alike.parent
	}
	if alike == nil {
		return cost, fit
	}
	cost += costSameInside / float64(max(parent.depth-alike.depth, 1))
	isFigure := own.Style == "1"
	isAnnounced := s.afterLeadIn && !s.afterText && isFigure
	if alike == parent && !isAnnounced {
		cost += costRestart
	}
	if alike == parent && !isFigure {
		fit = Breaks
	}
	return cost, fit
}

// costToStartLate is for a series that doesn't start at its first number.
func (s *search) costToStartLate(own *reading, parent *level) float64 {
	value := float64(max(own.Counts[len(own.Counts)-1].Value, 1))
	cost := costLateStart + 0.4*math.Log2(min(value, 32))
	if s.rank == Annex || (s.rank <= Section && parent.annex() == nil) {
		// An extract starts anywhere, but Part C is sooner the third than the hundredth.
		cost = 2*costSkipOfNamed + 0.02*math.Log2(value)
	} else if value > 8 && own.Style == "A" {
		cost += costLateStart // an initial, or an abbreviation
	}
	isNewWording := s.afterInstruction && parent.place() == s.index-1
	if s.afterGap || isNewWording || (parent != nil && parent.line.Missing < s.line.Missing) {
		cost *= afterGapShare
	}
	return cost
}

// costAsChild is for putting the candidate in a parent, which may be nil. Last is the innermost open level.
func (s *search) costAsChild(parent, last *level) float64 {
	if parent == nil && s.rank == Commentary {
		return costLikelyAsText // there is nothing to comment on
	} else if parent == nil {
		return 0
	}
	if s.stated > 0 && parent.stated > 0 {
		if parent.stated >= s.stated {
			return costAgainstMarkup
		}
		return 0
	}
	cost := costOfRanks(parent, s.candidate)
	if s.rank == Commentary && parent.parent.isIn(s.mark.Unit) {
		cost += costRestart // guidance is not on guidance
	}
	if s.rank == Dotted && parent.rank == Dotted && !isOutline(parent, &s.readings[0]) && !s.row {
		cost += costRestart // 4.2 is not in 4.1.7
	}
	if parent == last && s.afterItem && !s.afterText {
		cost += costEmptyLeadIn / 2
	}
	if parent.row && !s.row && s.line.Block.Cell == nil {
		cost += costOtherFont
	}
	if indent, sure := s.indentFrom(parent); sure && indent < -0.8 && parent.rank > Section && !parent.heading {
		cost += costOtherIndent
	}
	return cost
}

// costOfRanks is for a number inside one that usually stands lower.
func costOfRanks(parent *level, c *candidate) float64 {
	switch {
	case c.rank == Annex && parent.rank == Annex:
		for outer := parent; outer != nil; outer = outer.parent {
			if c.mark.Unit.Word == outer.mark.Unit.Word || outer.mark.Unit.Word == "appendix" {
				return 8
			}
		}
		return 0
	case c.rank <= Section && c.mark.Unit.Word == parent.mark.Unit.Word && len(c.readings[0].Counts) == 1:
		return 3 // Chapter II is not in Chapter One
	case c.rank == Commentary && parent.rank >= Commentary:
		return 1.5
	case c.mark.Unit.IsAfterArticles() && parent.rank != Annex:
		return 8
	case parent.mark.Unit.IsUnderSection() && c.rank <= Division && !c.mark.Unit.IsUnderSection():
		return 3 // nor is it in a sub-section
	case parent.mark.Unit.Word == "section" && parent.heading && c.mark.Unit.IsUnderSection():
		return 0
	case parent.rank <= c.rank || (parent.rank == Commentary && c.rank == Paragraph):
		return 0
	case c.rank == Annex:
		return 8
	case c.rank == Division:
		return 3
	case c.rank == Section && !parent.heading:
		return 2
	case parent.rank >= Commentary && c.rank == Dotted:
		return 3
	case parent.rank >= Commentary && c.rank != Paragraph:
		return 1.5
	}
	return 0.6
}

// costToLeave is for giving the last number no children.
func (s *search) costToLeave(last *level) float64 {
	switch {
	case last.index != s.index-1:
		return 0
	case last.lone && last.evidence >= passage.Likely && last.rank > Section && last.rank < s.rank && !last.row:
		return costEmptyNumber
	case last.heading:
		return costEmptyHeading
	case s.afterLeadIn:
		return costEmptyLeadIn
	}
	return 0
}

// costToClose is for ending a level's series.
func (s *search) costToClose(l *level) float64 {
	switch {
	case l.previous != nil || l.rank < Heading || l.rank == Commentary || l.rank == Dotted:
		return 0
	case s.rank <= Heading && l.mayGoOn():
		return costLoneItem / 2
	}
	return costLoneItem
}

// costAtEnd adds what a reading owes for ending on a list of one that may as well be text, such as a signature.
func (from *state) costAtEnd() float64 {
	last := from.last
	if last != nil && last.previous == nil && last.evidence == passage.Possible && last.mark.Form == marker.Stop {
		return from.cost + costLoneItem
	}
	return from.cost
}

// costToDisplace is for closing a level with a number that doesn't go on with any open series.
func (s *search) costToDisplace(l *level) float64 {
	switch {
	case s.stated > 0 && l.stated > 0 && l.stated < s.stated:
		return costAgainstMarkup
	case s.stated > 0 && l.stated > 0, l.rank > s.rank && (l.rank != Commentary || s.rank != Paragraph):
		return 0
	case s.mark.Unit.IsAfterArticles() && l.rank != Annex:
		return 0
	case s.rank == Commentary && (l.rank == Commentary || l.isIn(s.mark.Unit)):
		return 0
	case l.rank == s.rank && l.rank >= Heading && s.afterText && s.looksLike(l):
		return 0.3
	case l.rank == s.rank && l.rank >= Heading && s.afterText:
		return 0.9
	case l.rank == s.rank && (l.rank != Item || s.looksLike(l)):
		return 1.2
	case l.rank == Annex:
		return 7
	case s.afterHeading && l.rank >= Heading:
		return 1.5
	}
	return 3
}

// looksLike reports whether the candidate could be in a level's series.
func (s *search) looksLike(l *level) bool {
	return slices.ContainsFunc(s.readings, func(own reading) bool { return own.series == l.reading.series })
}
