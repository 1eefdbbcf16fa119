package tree_test

import (
	"fmt"
	"strings"
	"testing"

	"regstream/internal/document"
	"regstream/internal/document/tree"
	"regstream/schemas"
)

// sectionsOn gives the number of the first section on a page of a code, and the text of its two sections.
func sectionsOn(page int) (number, first, second string) {
	words := " A ferry must ring " + strings.Repeat("and ring ", page)
	number = fmt.Sprintf("412.%02d", 2*page-1)
	return number, number + words + "its bell.", fmt.Sprintf("412.%02d%sits gong.", 2*page, words)
}

func textOn(page int) string {
	_, first, second := sectionsOn(page)
	return first + "\n\n" + second
}

func wantOnlySections(t *testing.T, pages []*schemas.Page) {
	t.Helper()
	var want []string
	for i := range 2 * len(pages) {
		want = append(want, fmt.Sprintf("412.%02d", i+1))
	}
	wantClauses(t, tree.Build(pages), want...)
}

func TestAHeaderWithItsPagesSectionNumberIsNoClause(t *testing.T) {
	titles := strings.Fields("Bells Horns Lamps Oars Ropes Sails Flags Boats")
	for name, header := range map[string]func(page int, number string) []piece{
		"alone and large": func(page int, number string) []piece {
			return []piece{at(50, 30, 14, number), at(200, 32, 10, "FERRY CODE"), at(500, 32, 10, fmt.Sprint(page))}
		},
		"before a stop": func(_ int, number string) []piece {
			return []piece{at(50, 30, 10, number+" FERRY CODE Updated 2031 Stats.")}
		},
		"with its title": func(page int, number string) []piece {
			return []piece{at(50, 30, 10, number+" "+titles[page-1])}
		},
	} {
		var pages [][]piece
		for i := range titles {
			number, first, second := sectionsOn(i + 1)
			top := 200 + 40*float64(i)
			pages = append(pages, append(header(i+1, number), at(50, top, 10, first), at(50, top+30, 10, second)))
		}
		t.Run(name, func(t *testing.T) { wantOnlySections(t, pagesOf(pages...)) })
	}
}

func TestAHeaderOfPlainTextMayHaveTheSectionNumberAtEitherEnd(t *testing.T) {
	var pages []string
	for page := 1; page <= 8; page++ {
		number, _, _ := sectionsOn(page)
		header := fmt.Sprintf("%s FERRY CODE    Updated 2031 Stats. %d", number, page)
		if page%2 == 1 {
			header = fmt.Sprintf("%d Updated 2031 Stats.    FERRY CODE %s", page, number)
		}
		pages = append(pages, header+"\n\n"+textOn(page))
	}
	wantOnlySections(t, textPages(pages...))
}

func TestAHeadingThatOpensEachPageIsNoHeader(t *testing.T) {
	var pages [][]piece
	var want []string
	for i, title := range strings.Fields("Bells Horns Lamps Oars Ropes Sails") {
		number := fmt.Sprint("4.", i+1)
		text := "A ferry must have " + title + "."
		pages = append(pages, []piece{at(50, 60, 14, number+" "+title), at(50, 200+40*float64(i), 10, text)})
		want = append(want, number+" <heading>", number)
	}
	wantClauses(t, tree.Build(pagesOf(pages...)), want...)
}

func TestLettersThatNumberAFootersPageOrItemAreNoWordsOfItsOwn(t *testing.T) {
	for name, footer := range map[string]func(page int) string{
		"Roman": func(page int) string {
			return "Current to May    " + strings.Fields("ii iii iv 1 2 3")[page-1] + "    En vigueur en mai"
		},
		"cited": func(page int) string { return fmt.Sprintf("Current 412.1(%c)    page %d of 6", 'a'+page, page) },
	} {
		var pages []*schemas.PageResult
		for page := 1; page <= 6; page++ {
			text := textOn(page) + "\n\n" + footer(page)
			pages = append(pages, &schemas.PageResult{Page: schemas.Page{PageNumber: page, Text: text}})
		}
		for _, c := range document.Read(pages).Clauses {
			if strings.Contains(c.Text, "Current") {
				t.Errorf("%s: the clause %q has the footer", name, c.Text)
			}
		}
	}
}

func TestAHeaderOfPlainTextMayHaveAnAnnexsTitleOnTwoLines(t *testing.T) {
	var pages []string
	for page := 1; page <= 12; page++ {
		part := fmt.Sprintf("PART %d Bells\nGeneral", (page+2)/3)
		if page > 9 {
			part = "SCHEDULE 1 Principles of the Model Code\nfor Ferries"
		}
		pages = append(pages, "Ferries Act\n"+part+"\n\n"+textOn(page))
	}
	wantOnlySections(t, textPages(pages...))
}
