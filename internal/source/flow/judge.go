package flow

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/marker"
)

// Row is what it takes to judge a table's row.
type Row struct {
	Cells  []Value // those that have text, of which there is one at least
	Marked bool    // as a header, by the markup
	Bold   bool
}

// Value is the text in a column.
type Value struct {
	Column int
	Text   string
}

const unitNumber = `^(?:§+ ?|(?i:art(?:icle|\.)|sec(?:tion|\.)|rule|regulation|paragraph|clause|part|chapter) )` +
	`(?:\d[\w.()-]*|[IVXL]+\b)`

var (
	unitAlone   = regexp.MustCompile(unitNumber + `[.:]?$`)
	unitOpening = regexp.MustCompile(unitNumber)
)

func isNumbering(text string) bool {
	return marker.Is(text) || (len(text) < 32 && unitAlone.MatchString(text))
}

func opensUnit(text string) bool { return marker.Opens(text) || unitOpening.MatchString(text) }

// IsData tells a table from paragraphs that only have their numbers in a column.
func IsData(rows []Row) bool {
	if len(rows) == 0 {
		return false
	}
	if len(rows) > 1 && (rows[0].Marked || (rows[0].hasColumns() && rows[0].couldBeHeader())) {
		return true
	}
	tabular := 0
	for _, row := range rows {
		if row.hasColumns() {
			tabular++
		}
	}
	if len(rows) == 1 {
		const longestValue = 300
		isLong := func(cell Value) bool { return len(cell.Text) > longestValue }
		return tabular == 1 && !slices.ContainsFunc(rows[0].Cells, isLong)
	}
	return 2*tabular > len(rows)
}

// hasColumns is false of a row that is one text, with or without numbers in front of it.
func (r Row) hasColumns() bool {
	last := len(r.Cells) - 1
	if last == 0 {
		return false
	}
	isText := func(cell Value) bool { return !isNumbering(cell.Text) }
	endsInValue := !isText(r.Cells[last]) || !strings.ContainsFunc(r.Cells[last].Text, unicode.IsLetter)
	return endsInValue || slices.ContainsFunc(r.Cells[:last], isText)
}

func (r Row) couldBeHeader() bool {
	const longestHeading = 120
	return !slices.ContainsFunc(r.Cells, func(cell Value) bool {
		isAbbreviation := !strings.Contains(cell.Text, " ")
		return len(cell.Text) > longestHeading || (endsSentence(cell.Text) && !isAbbreviation)
	})
}

func endsSentence(text string) bool { return strings.ContainsRune(".;", lastRune(text)) }

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// HeaderRows gives how many of the first rows are column headings. Where the markup doesn't say, they are those that
// are bold, or one that lacks the figures or the sentences that a column has below it.
func HeaderRows(rows []Row) int {
	const mostHeaderRows = 3
	if rows[0].Marked {
		return max(slices.IndexFunc(rows, func(row Row) bool { return !row.Marked }), 1)
	}
	bold := slices.IndexFunc(rows, func(row Row) bool { return !row.Bold })
	if bold > 0 && bold <= mostHeaderRows {
		return bold
	}
	if len(rows) < 2 || len(rows[0].Cells) < 2 || !rows[0].couldBeHeader() {
		return 0
	}
	if standsApart(rows, hasDigit) || standsApart(rows, endsSentence) {
		return 1
	}
	return 0
}

// standsApart reports whether the first row lacks a trait that most of a column has, and never shares it with one.
func standsApart(rows []Row, trait func(string) bool) bool {
	lead := map[int]int{} // by column, of the cells that have it over those that don't
	for _, row := range rows[1:] {
		for _, cell := range row.Cells {
			if trait(cell.Text) {
				lead[cell.Column]++
			} else {
				lead[cell.Column]--
			}
		}
	}
	apart := false
	for _, cell := range rows[0].Cells {
		if lead[cell.Column] <= 0 {
			continue
		}
		if !strings.ContainsFunc(cell.Text, unicode.IsLetter) {
			return false
		}
		apart = apart || !trait(cell.Text)
	}
	return apart
}
