package passage

import (
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/marker"
)

// findMissed looks for the number that a list lacks in the middle of the passage before the gap, and cuts that there.
// If the list is all run into a sentence, it doubts the number that only happens to open a line.
func findMissed(text []*Passage) []*Passage {
	all := make([]*Passage, 0, len(text))
	for _, p := range text {
		if len(all) > 0 {
			if missed := cutMissed(all, p); missed != nil {
				all = append(all, missed)
			}
		}
		all = append(all, p)
	}
	return all
}

// cutMissed gives the passage that should come between some earlier ones and p, or nil.
func cutMissed(earlier []*Passage, p *Passage) *Passage {
	const near = 40 // passages
	before := earlier[len(earlier)-1]
	if p.Kind != Body || before.Kind != Body || p.Mark == nil || p.Inline || p.Quoted || before.Quoted {
		return nil
	}
	if p.Evidence == Unlikely || p.Evidence == Stated || (p.Mark.Form == marker.Bare && p.Mark.Unit.Class == 0) {
		return nil
	}
	earlier = earlier[max(len(earlier)-near, 0):]
	for _, reading := range p.Mark.Readings {
		wanted := markBefore(p.Mark, reading, 1)
		line, at := before.indexInside(wanted)
		if at < 0 || isLatest(earlier, p.Mark, wanted) {
			continue
		}
		isListed := isLatest(earlier, p.Mark, markBefore(p.Mark, reading, 2))
		text := before.Lines[line].Text
		opensSentence := unicode.IsUpper(firstRune(text[at+len(wanted)+1:]))
		isAfterStop := endsClause(strings.TrimSpace(text[:at]))
		switch {
		case (isListed && (opensSentence || isAfterStop)) || (opensSentence && isAfterStop):
			missed := before.cutAt(line, at, p.Evidence)
			if missed != nil {
				missed.Inline = false
				before.Notes, missed.Notes = missed.Notes, nil
			}
			return missed
		case !isListed && p.Continues && before.Last().full && startsLower(p.Opening()):
			p.Evidence = Unlikely
		}
	}
	return nil
}

// markBefore writes the mark that comes some steps before another, or "".
func markBefore(mark *marker.Mark, reading marker.Reading, steps int) string {
	count := reading.Counts[0]
	if len(reading.Counts) > 1 || count.Insert != "" || count.Value <= steps || len(reading.Style) > 1 {
		return ""
	}
	at := strings.LastIndex(mark.Text, mark.Name)
	if at < 0 {
		return ""
	}
	return mark.Text[:at] + marker.Format(count.Value-steps, reading.Style) + mark.Text[at+len(mark.Name):]
}

// isLatest reports whether a number has opened one of some passages since the last that had a mark's own.
func isLatest(earlier []*Passage, mark *marker.Mark, number string) bool {
	for _, p := range slices.Backward(earlier) {
		if p.Mark != nil && p.Evidence > Unlikely && (p.Mark.Text == number || p.Mark.Text == mark.Text) {
			return p.Mark.Text == number
		}
	}
	return false
}

// indexInside gives the line and the byte at which a number last stands between two words, other than as a reference.
// The byte is -1 if it doesn't.
func (p *Passage) indexInside(number string) (line, at int) {
	if number == "" {
		return 0, -1
	}
	for i, own := range slices.Backward(p.Lines) {
		space := strings.LastIndex(own.Text, " "+number+" ")
		if space < 0 || (i == 0 && p.Mark != nil && space < len(own.Text)-len(own.rest)) {
			continue
		}
		if !endsInReference(own.Text[:space]) || unicode.IsUpper(firstRune(own.Text[space+len(number)+2:])) {
			return i, space + 1
		}
	}
	return 0, -1
}
