package numbering

import (
	"strconv"
	"strings"

	"regstream/internal/document/tree/passage"
	"regstream/internal/text/marker"
)

// Rank is how high in an outline a kind of number usually stands.
type Rank uint8

// The ranks, from the highest.
const (
	Annex      Rank = iota // Schedule 2
	Division               // Part II
	Section                // Article 5
	Heading                // "3. Reports" or "B. Reports"
	Dotted                 // 6.2
	Paragraph              // 12.
	Commentary             // Guidance
	Item                   // (a)
)

// candidate is a passage that may be numbered.
type candidate struct {
	index    int
	mark     *marker.Mark
	readings []reading
	evidence passage.Evidence
	rank     Rank

	line    *passage.Line
	heading bool
	inline  bool
	row     bool
	lone    bool // no words follow it
	goesOn  bool // the candidate after it is the next of its series
	stated  int  // its depth in markup, or 0

	mayRestate bool // a level that is open

	// What comes between it and the candidate before:
	afterText    bool // a paragraph or a heading with no number
	afterHeading bool
	afterGap     bool // missing pages, or the document's start
	// How the passage before it ends:
	afterLeadIn bool
	afterItem   bool
	// afterInstruction says that it announces the new words of an amendment, whose numbers start anywhere.
	afterInstruction bool
}

// reading is one way to count a candidate.
type reading struct {
	marker.Reading
	// series is the same for readings that look alike but for their value, and family for those that may differ in
	// punctuation or in how many parts they have.
	series, family int
}

// look is what the members of a series have in common.
type look struct {
	word, style string
	form        marker.Form
	dotted      bool
}

type looks map[look]int

func (all looks) id(l look) int {
	if all[l] == 0 {
		all[l] = len(all) + 1
	}
	return all[l]
}

func candidatesOf(text []*passage.Passage) []*candidate {
	var all []*candidate
	known := looks{}
	next := candidate{afterGap: true}
	for i, p := range text {
		next.afterGap = next.afterGap || p.AfterGap
		if p.Mark == nil || p.Mark.Form == marker.Bullet || p.Quoted {
			isText := p.Kind != passage.Note && !p.Quoted
			next.afterText = next.afterText || isText
			next.afterHeading = next.afterHeading || p.Heading
			continue
		}
		c := new(next)
		c.describe(i, p, known)
		if i > 0 {
			c.afterLeadIn = passage.LeadsIn(text[i-1].Last().Text)
			c.afterItem = passage.EndsItem(text[i-1].Last().Text)
			c.afterInstruction = c.afterLeadIn && text[i-1].AnnouncesNewWords()
		}
		c.mayRestate = mayRestate(text[i:])
		if c.rank == Item && p.Heading && i+1 < len(text) && opensParagraph(text[i+1]) {
			c.rank = Heading
		}
		if len(all) > 0 {
			all[len(all)-1].goesOn = c.isNextAfter(all[len(all)-1])
		}
		all = append(all, c)
		next = candidate{}
	}
	return all
}

func (c *candidate) isNextAfter(other *candidate) bool {
	own, before := c.readings[0], other.readings[0]
	return own.series == before.series && own.Counts[0].Value == before.Counts[0].Value+1
}

func (c *candidate) describe(index int, p *passage.Passage, known looks) {
	c.index, c.mark, c.evidence, c.line = index, p.Mark, p.Evidence, p.First()
	c.heading, c.inline, c.row = p.Heading, p.Inline, p.Kind == passage.Row
	c.lone = len(p.Lines) == 1 && p.Opening() == ""
	// Of the numbers in "6 (1)", the depth is the last one's.
	isInnermost := strings.HasSuffix(strings.TrimRight(c.line.Block.Number, ".—"), strings.TrimSuffix(p.Mark.Text, "."))
	if p.Evidence == passage.Stated && isInnermost {
		c.stated = c.line.Block.Depth
	}
	isBracketed := p.Mark.Form == marker.Brackets || p.Mark.Form == marker.Closed
	for _, own := range p.Mark.Readings {
		// (2.1) was put in after (2), and Part 2.1 after Part 2.
		if (isBracketed || p.Mark.Unit.Class == marker.Division) && len(own.Counts) == 2 {
			own.Counts = []marker.Count{{Value: own.Counts[0].Value, Insert: "." + strconv.Itoa(own.Counts[1].Value)}}
		}
		family := look{word: p.Mark.Unit.Word, style: own.Style}
		if family.word == "§" && len(own.Counts) > 1 {
			family.word = "section" // § 500.2 may follow Section 500.1
		}
		series := family
		series.dotted = len(own.Counts) > 1
		if family.word != "" {
			family = series
			family.style = strings.Replace(own.Style, "I", "1", 1) // Section II may follow the First Section
		} else if !series.dotted {
			series.form = p.Mark.Form
		}
		c.readings = append(c.readings, reading{Reading: own, series: known.id(series), family: known.id(family)})
	}
	c.rank = rankOf(p, c.readings[0].Reading)
}

func rankOf(p *passage.Passage, first marker.Reading) Rank {
	switch p.Mark.Unit.Class {
	case marker.Annex:
		return Annex
	case marker.Division:
		return Division
	case marker.Section:
		return Section
	case marker.Commentary:
		return Commentary
	}
	isFigure := first.Style[len(first.Style)-1] == '1'
	switch {
	case p.Mark.Form == marker.Brackets || p.Mark.Form == marker.Closed:
		return Item
	case len(first.Counts) > 1, isFigure && p.Mark.Name[0] > '9' && strings.Contains(p.Mark.Name, "-"): // as AC-2 is
		return Dotted
	case p.Heading && p.Mark.Name[0] < 'a':
		return Heading
	case isFigure:
		return Paragraph
	}
	return Item
}

// opensParagraph reports whether a passage has a number such as "12." or "6.2" that is not the first of its kind.
func opensParagraph(p *passage.Passage) bool {
	if p.Mark == nil || p.Mark.Form == marker.Bullet || p.Inline {
		return false
	}
	first := p.Mark.Readings[0]
	rank := rankOf(p, first)
	return rank == Dotted || (rank == Paragraph && first.Counts[0].Value > 1)
}
