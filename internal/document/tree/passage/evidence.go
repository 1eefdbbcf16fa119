package passage

import (
	"regexp"
	"strings"
	"unicode"

	"regstream/internal/text/marker"
)

var (
	// notAfterNumber is what follows a figure or a reference, and not a number that opens a paragraph.
	notAfterNumber = regexp.MustCompile(`^(?:[%,;)\]]` +
		`|of th(?:is|at) (?:[Ss]ub|[Ss]ection|[Aa]rt|[Pp]ara|Act|[Rr]eg|[Rr]ule)` +
		`|(?:and|or|to|through|above|below)\b ?(?:\(|\d|[,.;]|$)` +
		`|(?:January|February|March|April|May|June|July|August|September|October|November|December)\b[ ,.]*(?:\d|$)` +
		`|No\.?$|No\. [A-Z]|CFR|FR \d|U\.S\.C|Stat\.)`)
	// titleInBrackets is what follows the number in "Article 2 (Scope)", which a sentence may follow.
	titleInBrackets = regexp.MustCompile(`^\(\p{Lu}\p{Ll}[^()]+\)(?:$| \p{Lu}| \(1\))`)
	innerNumbers    = regexp.MustCompile(`^(?:\(\w{1,4}\))+ ?`)
	year            = regexp.MustCompile(`^(?:19|20)\d\d(?:$|-)|^0\d|[.\-]\d+[.\-](?:19|20)\d\d$`)
)

// weigh says how likely a line's mark is to number it. The passage before it may be nil.
func weigh(before *Passage, line *Line, continues bool) Evidence {
	mark := line.mark
	switch {
	case line.Block.Number != "" && line.Start == line.Block.Start:
		return Stated
	case isFigure(mark, line.rest):
		return Unlikely
	}
	evidence := byForm(line)
	if before != nil && line.rest == "" && mark.Form == marker.Stop && endsInReference(before.Last().Text) {
		evidence = min(evidence, Possible) // "sections 4, 5, and" may end in "6."
	}
	if !continues || before == nil {
		return evidence
	}
	above := before.Last()
	switch {
	case endsOpen(above.Text) && above.full, breaksRange(above, line):
		return Unlikely
	case endsOpen(above.Text):
		return Possible
	case endsClause(above.Text) || isLoneMark(above) || !above.full:
		return evidence
	case mark.Form == marker.Bullet && !strings.ContainsAny(mark.Text, "-–—−o*"):
		return evidence
	case mark.Form == marker.Bullet || endsInReference(above.Text):
		return Unlikely
	}
	return Possible
}

// isFigure is true of a mark that the words after it show to be an amount, a date or a reference.
func isFigure(mark *marker.Mark, rest string) bool {
	isNamed := mark.Unit.Class != 0
	switch {
	case mark.Unit.Word == "supplement":
		return !strings.HasPrefix(strings.ToLower(rest), "to part") // a gazette's is no annex
	case mark.Form == marker.Bullet, namesItsInstrument(mark, rest):
		return false
	case mark.Form == marker.Stop && len(mark.Name) == 2 && unicode.IsUpper(firstRune(rest)) && mark.Name[0] == '0':
		// "02. A bank" is a paragraph, unless the words below say otherwise.
	case mark.Name == "0" && !isNamed:
		return true
	case mark.Form <= marker.Stop && !isNamed && year.MatchString(mark.Name):
		return true
	case mark.Form == marker.Bare && (startsLower(rest) || (!isNamed && unicode.IsDigit(firstRune(rest)))):
		return !isDottedItem(mark, rest)
	}
	rest = rest[:min(len(rest), 48)]
	if strings.HasPrefix(rest, "(") {
		rest = rest[len(innerNumbers.FindString(rest)):]
	}
	return notAfterNumber.MatchString(rest)
}

// namesItsInstrument is true of a heading such as "Appendix A to Part 1030".
func namesItsInstrument(mark *marker.Mark, rest string) bool {
	rest, ok := strings.CutPrefix(rest, "to ")
	return ok && mark.Unit.Class == marker.Annex && isTitle(strings.TrimPrefix(rest, "the ")) && !hasVerb(rest)
}

// isDottedItem is true of "4.2.1 the firm's name", which no amount looks like.
func isDottedItem(mark *marker.Mark, rest string) bool {
	return mark.Unit.Class == 0 && len(mark.Readings[0].Counts) > 2 && !notAfterNumber.MatchString(rest)
}

// byForm weighs the mark of a line that starts a paragraph.
func byForm(line *Line) Evidence {
	mark := line.mark
	isEmphasised := line.Block.Bold || line.Level() > 0
	switch {
	case mark.Unit.Class != 0 && !isEmphasised && strings.Contains(line.Text, mark.Name+"("):
		return Unlikely // Article 23(1)
	case mark.Unit.Class != 0:
		hasColon := isCapitals(mark.Text) && strings.HasPrefix(line.rest, ": ")
		hasStop := hasColon || (strings.HasSuffix(mark.Text, ".") && line.rest != "")
		isTitled := titleInBrackets.MatchString(line.rest) || (namesUnit(line) && !hasVerb(line.rest))
		if isEmphasised || hasStop || isTitled || mark.Unit.Word == "§" {
			return Likely
		}
		return Possible
	case mark.Form == marker.Stop && isInitial(mark.Name, line.rest):
		return Possible
	case mark.Form != marker.Bare:
		return Likely
	case line.rest == "" && len(mark.Readings[0].Counts) == 1:
		return Possible
	case isEmphasised || len(mark.Readings[0].Counts) > 1 || strings.HasPrefix(line.rest, "(1) "):
		return Likely
	}
	return Possible
}

// markProbable finds the bare numbers that open a rule, as in "7 Every bank must" and "Article 7 Every bank must". A
// footnote opens so too, but is in smaller print.
func markProbable(text []*Passage, bodySize float64) {
	for i, p := range text {
		if p.Kind != Body || p.Evidence != Possible || isSmallPrint(p.First(), bodySize) {
			continue
		}
		if !isBareFigure(p.Mark) && p.Mark.Unit.Class != marker.Section {
			continue
		}
		words := p.Opening()
		isAfterBreak := !p.Continues || (i > 0 && endsClause(text[i-1].Last().Text))
		isRule := hasVerb(words) || LeadsIn(p.Last().Text) || (isCapitals(words) && len(p.Mark.Name) == 3)
		if isAfterBreak && isRule && unicode.IsUpper(firstRune(words)) {
			p.Evidence = Probable
		}
	}
}

// isInitial is true of the letter in a signature such as "R. METSOLA".
func isInitial(name, rest string) bool {
	return len(name) == 1 && unicode.IsUpper(firstRune(name)) && rest != "" && !strings.Contains(rest, " ")
}
