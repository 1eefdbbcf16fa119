package passage

import (
	"regexp"
	"slices"
	"strconv"
)

var endnotesTitle = regexp.MustCompile(`^(?i)(?:(?:foot|end) ?notes|notes de (?:bas de page|fin)|(?:fuß|end)noten` +
	`|notas al (?:pie|final)|przypisy):?$`)

// cutEndnotes takes from a text the footnotes that are printed together, from 1, under a title such as "Endnotes".
func cutEndnotes(text []*Passage) (rest, notes []*Passage) {
	rest = make([]*Passage, 0, len(text))
	isInContents := false // where that title may be the last entry, before the text's own first number
	for i := 0; i < len(text); i++ {
		p := text[i]
		rest = append(rest, p)
		isInContents = contentsTitle.MatchString(p.First().Text) || (isInContents && !EndsSentence(p.Last().Text))
		if isInContents || p.Kind != Body || p.Mark != nil || !endnotesTitle.MatchString(p.First().Text) {
			continue
		}
		for number := 1; i+1 < len(text) && opensEndnote(text[i+1], number); number++ {
			end := endOfEndnote(text, i+1, number)
			note := &Passage{Kind: Footnote}
			for _, part := range text[i+1 : end] {
				note.Lines = append(note.Lines, part.Lines...)
				rest = append(rest, part.Notes...)
			}
			notes, i = append(notes, note), end-1
		}
	}
	return rest, notes
}

func opensEndnote(p *Passage, number int) bool {
	return p.Kind == Body && p.Mark != nil && p.Mark.Unit.Class == 0 && p.Mark.Name == strconv.Itoa(number)
}

// endOfEndnote gives where the next one starts, if that is near, or else where the note's first paragraph ends.
func endOfEndnote(text []*Passage, start, number int) int {
	const near = 6
	after := text[start+1 : min(start+1+near, len(text))]
	next := slices.IndexFunc(after, func(p *Passage) bool { return p.Kind != Body || opensEndnote(p, number+1) })
	if next >= 0 && after[next].Kind == Body {
		return start + 1 + next
	}
	end := start + 1
	for end < len(text) && text[end].Continues {
		end++
	}
	return end
}
