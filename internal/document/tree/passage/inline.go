package passage

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/marker"
)

// A title that is run into its paragraph has at most so many bytes.
const longestRunInTitle = 220

// splitInline gives each number of "9 (1) A bank" and of "7. Licences.—(1) A bank" a passage of its own.
func splitInline(text []*Passage) []*Passage {
	const mostMarks = 8
	all := make([]*Passage, 0, len(text)+len(text)/4)
	for _, p := range text {
		all = append(all, p)
		for range mostMarks {
			if p = cutInline(p); p == nil {
				break
			}
			all = append(all, p)
		}
	}
	return all
}

// cutInline cuts a passage before a second number, and gives the rest. It gives nil if there is none.
func cutInline(p *Passage) *Passage {
	if p.Kind != Body || p.Mark == nil || p.Mark.Form == marker.Bullet {
		return nil
	}
	first := p.First()
	at := len(first.Text) - len(strings.TrimLeft(first.rest, ".—–-: "))
	if isInlineMark(p.Mark, first.Text[at:]) {
		return p.cutAt(0, at, max(p.Evidence, Possible))
	}
	if first.rest == "" && len(p.Lines) > 1 {
		// A number in the margin may leave the letter that tells a rule from guidance on the next line.
		next := p.Lines[1].Text
		_, rest, _ := marker.Cut(first.Text + " " + next)
		if len(rest) < len(next) && isInlineMark(p.Mark, rest) {
			return p.cutAt(1, len(next)-len(rest), Likely)
		}
	}
	if startsLower(first.rest) {
		return nil
	}
	read := 0
	for i, line := range p.Lines {
		if i > 0 {
			at = 0
		}
		for _, end := range titleEnds(line.Text[:min(len(line.Text), at+longestRunInTitle-read)], at) {
			if opensList(line.Text[end:]) {
				return p.cutAt(i, end, Possible)
			}
		}
		if read += len(line.Text) - at; read >= longestRunInTitle {
			break
		}
	}
	return nil
}

// isInlineMark reports whether text, which follows a mark at once, starts with another.
func isInlineMark(outer *marker.Mark, text string) bool {
	mark, rest, ok := marker.Cut(text)
	switch {
	case !ok || isFigure(&mark, rest):
		return false
	case mark.Unit.Class != 0:
		return outer.Unit.Class == marker.Annex && mark.Unit.Class == marker.Annex && mark.Name != ""
	}
	return mark.Form == marker.Brackets || (mark.Form != marker.Bare && rest != "" && opensList(text))
}

// bracketedTitles is what follows the number in "Article 2 (Definitions)".
var bracketedTitles = regexp.MustCompile(`^(?: ?\(\p{Lu}[^()]{2,}\))+$`)

// titleEnds gives the places in a line, from a byte on, that follow a stop, a colon, a dash or a title in brackets.
func titleEnds(line string, from int) (ends []int) {
	afterStop := false
	for i, r := range line[from:] {
		switch {
		case strings.ContainsRune(".:—–-", r):
			afterStop = true
		case r == ')':
			afterStop = bracketedTitles.MatchString(line[from : from+i+1])
		case r == ' ' || r == dropped:
		case afterStop && (r == '(' || (r == '1' && line[from+i-1] == ' ')):
			ends = append(ends, from+i)
			afterStop = false
		default:
			afterStop = false
		}
	}
	return ends
}

// opensList reports whether a text starts with the first number of a list, and then a sentence.
func opensList(text string) bool {
	mark, rest, ok := marker.Cut(text)
	if !ok || mark.Form == marker.Bare || isFigure(&mark, rest) || unicode.IsDigit(firstRune(rest)) {
		return false
	}
	return isFirst(&mark) && !startsLower(rest)
}

// isFirst is true of a mark that may start a list.
func isFirst(mark *marker.Mark) bool {
	return slices.ContainsFunc(mark.Readings, func(reading marker.Reading) bool {
		return slices.Equal(reading.Counts, []marker.Count{{Value: 1}})
	})
}

// cutAt ends a passage before a byte of one of its lines, and gives the rest.
func (p *Passage) cutAt(line, at int, evidence Evidence) *Passage {
	before, after := p.Lines[line].split(at)
	if after.mark == nil || before.Text == "" {
		return nil
	}
	rest := &Passage{Mark: after.mark, Evidence: evidence, Continues: true, Inline: true, Quoted: p.Quoted}
	rest.Lines = append([]*Line{after}, p.Lines[line+1:]...)
	rest.Notes, p.Notes = p.Notes, nil
	p.Lines = append(p.Lines[:line:line], before)
	return rest
}

// Prepend makes the number before a passage on its line a part of the passage's own, so that "(2)" becomes "(b)(2)".
func (p *Passage) Prepend(outer *Passage) {
	first, mark := p.First(), *p.Mark
	if outer.Last().End == first.Start {
		mark.Text = outer.Mark.Text + mark.Text
	} else {
		mark.Text = outer.Mark.Text + " " + mark.Text
	}
	first.endsMark = true
	p.Mark, p.Inline, p.Continues = &mark, outer.Inline, outer.Continues
	p.Lines, p.Notes = slices.Concat(outer.Lines, p.Lines), slices.Concat(outer.Notes, p.Notes)
}
