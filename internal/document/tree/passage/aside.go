package passage

import (
	"regexp"
	"slices"
	"strings"

	"regstream/internal/text/marker"
	"regstream/schemas"
)

// footnoteNumber opens a footnote: "12 See", "(12) OJ L", "12See" or "* See".
var footnoteNumber = regexp.MustCompile(
	`^(?:\( ?(?:\d{1,3}|\*+) ?\)|\d{1,3}(?:\.? |\.?$|\pL\pL|[“‘"])|[*†‡]+|[⁰¹²³⁴-⁹]+)`)

// markAsides finds the footnotes, notes and table rows among the lines of a page. The tables that are prose
// have no rows.
func markAsides(lines []*Line, bodySize float64, prose map[int]bool) {
	for _, line := range lines {
		switch block := line.Block; {
		case block.Tag == "footnote":
			line.kind = Footnote
		case block.Note != "":
			line.kind = Note
		case block.Cell != nil && !prose[block.Cell.Table] && !isHeadingAfterTable(line):
			line.kind = Row
		}
	}
	markTabbedRows(lines)
	markPlainFootnotes(lines)
	for start, end := 0, 1; end <= len(lines); end++ {
		if end == len(lines) || startsColumn(lines[end-1], lines[end]) {
			markFootnotes(lines[start:end], bodySize)
			start = end
		}
	}
}

// isHeadingAfterTable is true of a bold "Part B" or "Annex 2" that was taken for a printed table's last cell.
func isHeadingAfterTable(line *Line) bool {
	if line.mark == nil || line.rest != "" || line.Box == nil || !line.Block.Bold || line.Block.Cell.Header {
		return false
	}
	return line.mark.Unit.Class == marker.Annex || line.mark.Unit.Class == marker.Division
}

func startsColumn(before, line *Line) bool {
	return before.Box != nil && line.Box != nil && line.Box[3] < before.Box[1]-10*line.Em()
}

// markTabbedRows finds the rows of a table in plain text. A tab after a paragraph's number makes no table.
func markTabbedRows(lines []*Line) {
	for _, line := range lines {
		if line.kind == Body && strings.Contains(line.rest, "\t") {
			line.kind = Row
		}
	}
}

// markFootnotes finds the footnotes of a column: small print from a number down to its foot, or under a rule.
func markFootnotes(column []*Line, bodySize float64) {
	for end := len(column); end > 0; end-- {
		start := end
		for start > 0 && isSmallPrint(column[start-1], bodySize) {
			start--
		}
		if start == end {
			continue
		}
		small := column[start:end]
		isRuled := start > 0 && isRule(column[start-1].Text) && footnoteNumber.MatchString(small[0].Text)
		if isRuled {
			setFootnotes(column[start-1 : end])
		} else if end == len(column) && start > 0 && hasLargerPrint(column[:start], column[end-1]) {
			setFootnotes(small[firstFootnote(small, column[start-1], bodySize):])
		}
		end = start + 1
	}
}

func isSmallPrint(line *Line, bodySize float64) bool {
	return line.Box != nil && line.kind != Row && line.Block.FontSize > 0 && line.Block.FontSize <= 0.93*bodySize
}

// firstFootnote gives where the footnotes start in the small print under a line, or its length.
func firstFootnote(small []*Line, above *Line, bodySize float64) int {
	for i, line := range small {
		isUnder := above.Box != nil && line.Box[1] > above.Box[1]
		// Guidance and quotations are set a little smaller than the text, and have numbers such as "1." and "(1)".
		isTiny := line.Block.FontSize <= 0.86*bodySize
		isListed := line.mark != nil && !isBareFigure(line.mark)
		isNumbered := footnoteNumber.MatchString(line.Text) && !line.Block.Bold && (isTiny || !isListed)
		goesOn := startsLower(line.Text) && line.apart && i == 0 && isTiny && !isListed // from the page before
		if isUnder && line.Start <= line.Block.Start+1 && (isNumbered || goesOn) {
			return i
		}
	}
	return len(small)
}

// markCarriedFootnotes finds the footnotes that run on from one page to the top of the next, as in a printed web page.
func markCarriedFootnotes(before, lines []*Line) {
	if len(before) == 0 || before[len(before)-1].kind != Footnote || before[len(before)-1].Box == nil {
		return
	}
	last := before[len(before)-1]
	end := 0
	for end < len(lines) && lines[end].kind == Body && lines[end].Block.FontSize == last.Block.FontSize {
		end++
	}
	hasRule := slices.ContainsFunc(before, func(line *Line) bool { return line.kind == Footnote && isRule(line.Text) })
	if hasRule || before[0].kind == Footnote {
		setFootnotes(lines[:end])
	}
}

func setFootnotes(lines []*Line) {
	for _, line := range lines {
		if line.kind == Body {
			line.kind = Footnote
		}
	}
}

// hasLargerPrint tells footnotes from a page that is all in small print, as an annex may be.
func hasLargerPrint(above []*Line, footnote *Line) bool {
	larger := 0
	for _, line := range above {
		if line.Block.FontSize > 1.05*footnote.Block.FontSize && !line.Block.Bold {
			larger++
		}
	}
	return larger >= min(3, len(above))
}

func isRule(text string) bool { return len(text) >= 5 && strings.Trim(text, "_-— ") == "" }

func opensFootnote(before, line *Line) bool {
	if line.IsMarkup() {
		return line.Block != before.Block
	}
	if isRule(before.Text) || isRule(line.Text) {
		return true
	}
	isLone := footnoteNumber.FindString(before.Text) == before.Text
	isNew := line.Block != before.Block || line.Page != before.Page || endsClause(before.Text) || !before.full
	return footnoteNumber.MatchString(line.Text) && isNew && !isLone
}

var (
	// stub is what is left in the place of a provision that is gone.
	stub = regexp.MustCompile(`^(?i)(?:[^.\[]{0,80}\.? ?\[` + gone + `[^\]]*\]|[\[(* ]*` + gone +
		`(?:[\])]|,? (?:by|vide|par|durch|por|przez|w\.e\.f|with effect|\d).{0,200})?)[.;\] ]*$`)
	// credit says where a provision came from.
	credit = regexp.MustCompile(`^(?:\[(?:\d+ FR \d|Note:|(?:Act|L\.N\.|S\.I\.) No|[Ss]\. ?\d).*\]\.?` +
		`|\[?` + amendmentWords + `.*` +
		`|(?:R\.S\., )?\d{4}, ch?\. \d+.*|SOR/\d.*)$`)
	amendedBy = regexp.MustCompile(`^` + amendmentWords)
)

const amendmentWords = `(?:Inserted|Substituted|Amended|Added|Ins\.|Subs\.) (?:by|vide) `

const gone = `(?:repealed|revoked|reserved|deleted|omitted|removed|rep\.|abrogée?s?|supprimée?s?` +
	`|aufgehoben|weggefallen|derogad[oa]s?|suprimid[oa]s?|uchylon[ya]|skreślon[ya])`

// markEditorial finds the notes that have no number and that the reader has not marked.
func markEditorial(text []*Passage) {
	for _, p := range text {
		isNumbered := p.Mark != nil && p.Evidence > Unlikely
		if isNumbered && isAmendmentNote(p) {
			p.Kind, p.Mark = Note, nil
		}
		if p.Kind != Body || isNumbered || p.Continues || p.Quoted || len(p.Lines) > 3 {
			continue
		}
		words := p.First().Text
		for _, line := range p.Lines[1:] {
			words += " " + line.Text
		}
		if IsEditorial(words) {
			p.Kind, p.Mark = Note, nil
		}
	}
}

// isAmendmentNote is true of "3. Substituted by Act 20 of 1950", whose number is a footnote's in any print.
func isAmendmentNote(p *Passage) bool {
	if p.Kind != Body || p.Quoted || p.Evidence == Stated || p.Mark.Form != marker.Stop || p.Mark.Name[0] > '9' {
		return false
	}
	return len(p.Mark.Readings[0].Counts) == 1 && amendedBy.MatchString(p.First().rest)
}

// IsEditorial reports whether a text, without its number, is an editor's and not the law's: "Repealed by Act 18 of
// 2000", "[Reserved]", or a note of the amendments that made a provision.
func IsEditorial(text string) bool {
	const longestNote = 400
	if len(text) > longestNote || text == "" {
		return false
	}
	start := strings.ToLower(text[:min(len(text), 4)])
	mayBe := strings.Contains(text, "[") || text[0] <= '9' || editorialStarts[start]
	return mayBe && (stub.MatchString(text) || credit.MatchString(text))
}

var editorialStarts = wordSet("repe revo rese dele omit remo rep. abro supp aufg wegg dero supr uchy skre inse subs " +
	"amen adde ins. r.s. sor/")

// isMarginal reports whether a line is in a note beside the text.
func isMarginal(line *Line) bool { return line.Block.Note == schemas.NoteMarginal }

// isLoneMark is true of a line that has a list's number and nothing else.
func isLoneMark(line *Line) bool {
	return line.mark != nil && line.rest == "" && line.mark.Unit.Class != marker.Annex
}
