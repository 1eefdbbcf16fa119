package index

import (
	"slices"
	"strings"

	"regstream/internal/index/terms"
	"regstream/internal/page/annotate/prose"
	"regstream/schemas"
)

// betweenTexts stands between the texts of one column of words, so that no phrase runs from one into the next.
const betweenTexts = "_"

// wordsOf gives the stems of a provision's heading, and then of as much of its text as is searched. PostgreSQL indexes
// up to 1 MB of a row, and a change has two texts and its facets.
func wordsOf(p *schemas.Provision) string {
	const mostBytes = 300_000
	heading := slices.DeleteFunc(terms.Words(headingOf(p)), prose.StartsWithDigit) // Article 30 is not about 30 days
	line := terms.Line(terms.Stems(strings.Join(heading, " "))) + betweenTexts + terms.Line(terms.Stems(p.Text))
	return line[:strings.LastIndexByte(line[:min(len(line), mostBytes)], ' ')+1]
}

// headingOf gives the words that say what a provision is about: its nearest heading, and the term that it defines.
func headingOf(p *schemas.Provision) string {
	if len(p.SectionPath) == 0 {
		return p.Term
	}
	return strings.TrimSpace(p.SectionPath[len(p.SectionPath)-1] + " " + p.Term)
}

func wordsOfChange(sides []*schemas.Provision) string {
	lines := make([]string, len(sides))
	for i, p := range sides {
		lines[i] = wordsOf(p)
	}
	return strings.Join(lines, betweenTexts)
}
