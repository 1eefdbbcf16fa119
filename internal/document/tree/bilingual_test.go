package tree_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"regstream/internal/document/tree"
)

// ferriesAct is four pages of plain text, with English on the left. Each header names the section of its page, and each
// section runs over two pages.
func ferriesAct(first, second string) (pages, citations []string) {
	for page := range 4 {
		section := 1 + page/2
		left := []string{"Ferries Act", fmt.Sprint("Section ", section), ""}
		right := []string{"Loi sur les bacs", fmt.Sprint("Article ", section), ""}
		for i := range 4 {
			subsection := 1 + 4*(page%2) + i
			number := fmt.Sprintf("(%d) ", subsection)
			if subsection == 1 {
				number = fmt.Sprint(section, " ", number)
				citations = append(citations, fmt.Sprint(section))
			}
			left = append(left, number+"The master of any ferry must ring", "the bell of the ship in a thick fog.")
			right = append(right, number+first, second)
			citations = append(citations, fmt.Sprintf("%d(%d)", section, subsection))
		}
		pages = append(pages, sideBySide(left, right))
	}
	return pages, citations
}

const firstInFrench, secondInFrench = "Le capitaine du bac doit faire sonner", "la cloche du navire dans le brouillard."

func TestPlainTextInTwoLanguagesIsCitedAlikeInBoth(t *testing.T) {
	for language, lines := range map[string][2]string{
		"French": {firstInFrench, secondInFrench},
		"Welsh":  {"Rhaid i feistr pob fferi ganu cloch", "ei long bob amser mewn niwl trwchus."},
	} {
		t.Run(language, func(t *testing.T) {
			pages, want := ferriesAct(lines[0], lines[1])
			wantClauses(t, tree.Build(textPages(pages...)), slices.Concat(want, want)...)
		})
	}
}

func TestAPageOfShortLinesIsInColumnsToo(t *testing.T) {
	pages, want := ferriesAct(firstInFrench, secondInFrench)
	pages = append(pages, sideBySide([]string{"SCHEDULE 1", "", "1. Bells."}, []string{"ANNEXE 1", "", "1. Cloches."}))
	wantClauses(t, tree.Build(textPages(pages...)), slices.Concat(
		want, []string{"Schedule 1 <heading>", "Schedule 1, 1"}, want, []string{"Annexe 1 <heading>", "Annexe 1, 1"},
	)...)
}

func TestACitationThatOnlyOneLanguageHasIsNotCertain(t *testing.T) {
	pages, want := ferriesAct(firstInFrench, secondInFrench)
	pages[3] = strings.Replace(pages[3], "(8) Le", "    Le", 1)
	clauses := tree.Build(textPages(pages...))
	if got := describe(clauses[len(want)-2]) + " " + describe(clauses[len(want)-1]); got != "2(7) 2(8)?" {
		t.Errorf("the English ends in %s, want 2(7) 2(8)?", got)
	}
}

func TestNoCitationIsCertainWhereTwoLanguagesShareTheirLines(t *testing.T) {
	pages, _ := ferriesAct(firstInFrench, secondInFrench)
	for i := range pages {
		pages[i] = regexp.MustCompile(` +`).ReplaceAllString(pages[i], " ")
	}
	for _, c := range tree.Build(textPages(pages...)) {
		if c.Certain {
			t.Errorf("%q is certainly %s, want no certain citation", c.Text, c.Citation)
		}
	}
}
