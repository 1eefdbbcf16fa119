package tree

import (
	"regexp"
	"strings"

	"regstream/internal/document/tree/passage"
)

// A consolidation may end with sections of other Acts, such as related provisions and amendments that are not in force.
// Each stands under a line that gives its source: "— 2031, c. 3, s. 389".
var (
	appendedTitle = regexp.MustCompile(
		`^(?i)(?:related provisions|amendments not in force|dispositions connexes|modifications non en vigueur)$`)
	sourceLine = regexp.MustCompile(
		`^[—–] ?((?:R\.S\.|L\.R\.|SOR|DORS|\d{4}).{0,40}?), (ss?\.|art\.|par\.) ?(\d+(?:\.\d+)*)`)
)

// appended is a section of another Act.
type appended struct {
	text    []*passage.Passage
	headed  bool   // the text starts with a heading above the line that gives the source
	act     string // such as "2031, c. 3"
	word    string // "s." or "art."
	section string
}

// cutAppended parts a document's own text from the sections of other Acts that follow it.
func cutAppended(text []*passage.Passage) (own []*passage.Passage, others []appended) {
	own = text
	start := 0 // of the last one
	for i, p := range text {
		if i == 0 || p.Quoted || p.Kind == passage.Contents || p.Kind == passage.Row {
			continue
		}
		source := sourceLine.FindStringSubmatch(p.First().Text)
		if source == nil {
			continue
		}
		other := appended{act: source[1], word: "s.", section: source[3]}
		other.headed = appendedTitle.MatchString(text[i-1].Last().Text)
		if source[2][0] != 's' {
			other.word = "art."
		}
		if others == nil && !other.headed {
			continue // an entry in a list of Acts
		}
		end := i
		if other.headed {
			end--
		}
		if others == nil {
			own = text[:end]
		} else {
			others[len(others)-1].text = text[start:end]
		}
		other.text, start = text[end:], end
		others = append(others, other)
	}
	return own, others
}

// addAppended numbers a section of another Act on its own, and cites it with that Act.
func (b *builder) addAppended(other appended) {
	first := len(b.clauses)
	b.addText(other.text)
	if other.headed {
		first++
	}
	for i := first; i < len(b.clauses); i++ {
		c := &b.clauses[i]
		number, _, _ := strings.Cut(c.Citation, "(")
		if number == "" {
			c.Citation = other.section + c.Citation // only a subsection may be printed
		} else if number != other.section {
			c.Citation = other.section // it is one that the section enacts
		}
		c.Certain = c.Certain && number == other.section
		c.Citation = other.act + ", " + other.word + " " + c.Citation
		c.PartTitle, c.Appended = other.act, true
	}
}
