package document_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"regstream/internal/document"
	"regstream/internal/testkit/marked"
	"regstream/schemas"
)

// read gives each clause's citation, with a ? if it is not certain, its role if it is an aside, and its text.
func read(text string) (clauses []string) {
	for _, c := range document.Read(marked.Pages(text)).Clauses {
		name := c.Citation
		if c.IsAside() {
			name = c.Role
		} else if !c.Certain {
			name += "?"
		}
		clauses = append(clauses, name+": "+c.Text)
	}
	return clauses
}

func wantClauses(t *testing.T, text string, want []string) {
	t.Helper()
	if got := read(text); !slices.Equal(got, want) {
		t.Errorf("%s\nwas read as\n%s\nwant\n%s", text, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// bill gives the lines of twelve sections, each of which has a line that starts with a figure of its own.
func bill() (lines []string) {
	for i, boat := range strings.Fields("ferry barge yacht canoe tug sloop punt ketch raft skiff dhow junk") {
		lines = append(lines,
			fmt.Sprintf("Section %d. The master of a %s must report to the", i+1, boat),
			fmt.Sprintf("harbour office on the %s and its load in no more than", boat),
			fmt.Sprintf("%d days, and must keep the log of the %s on board", 41+i, boat),
			fmt.Sprintf("for as long as the %s is in the waters of the state.", boat))
	}
	return lines
}

// printed sets lines on pages of 23, so that the last page has two.
func printed(lines []string, format func(page, onPage, inAll int, line string) string) string {
	const pageLines = 23
	var text strings.Builder
	for i, line := range lines {
		if i > 0 && i%pageLines == 0 {
			text.WriteString("\f")
		}
		text.WriteString(format(i/pageLines+1, i%pageLines+1, i+1, line) + "\n")
	}
	return text.String()
}

func fifth(n int) string {
	if n%5 != 0 {
		return ""
	}
	return fmt.Sprint(n)
}

func TestLineNumbersAreInNoClause(t *testing.T) {
	var want []string
	for section := range slices.Chunk(bill(), 4) {
		want = append(want, fmt.Sprintf("Section %d: %s", len(want)+1, strings.Join(section, " ")))
	}
	for name, format := range map[string]func(page, onPage, inAll int, line string) string{
		"throughout":     func(_, _, n int, line string) string { return fmt.Sprintf("%3d   %s", n, line) },
		"on each page":   func(_, n, _ int, line string) string { return fmt.Sprintf("%d %s", n, line) },
		"after a word":   func(_, n, _ int, line string) string { return fmt.Sprintf(" line %d  %s", n, line) },
		"after the page": func(page, n, _ int, line string) string { return fmt.Sprintf("%d.%d  %s", page, n, line) },
		"above the line": func(_, _, n int, line string) string { return fmt.Sprintf("%d\n%s", n, line) },
		"each fifth":     func(_, n, _ int, line string) string { return fmt.Sprintf("%2s  %s", fifth(n), line) },
		"on the right":   func(_, n, _ int, line string) string { return fmt.Sprintf("%-70s%s", line, fifth(n)) },
	} {
		t.Run(name, func(t *testing.T) { wantClauses(t, printed(bill(), format), want) })
	}
}

func TestNumbersThatCountNoLinesStay(t *testing.T) {
	for _, line := range []string{
		"%d The master of a ferry must keep a log of each crossing.",
		"%d the name of each passenger and the fare that was paid",
		"%d days must pass before the master of a ferry\nmay apply to the harbour office for a licence, or for the",
		"fee for a boat of the next class, in crowns     %d",
	} {
		var lines []string
		for n := range 20 {
			lines = append(lines, fmt.Sprintf(line, n+1))
		}
		got := strings.Join(read(strings.Join(lines, "\n")), " ")
		for _, line := range lines {
			if want := strings.Join(strings.Fields(line), " "); !strings.Contains(got, want) {
				t.Errorf("the clauses lack %q: %s", want, got)
			}
		}
	}
}

func TestASentenceUnderThePagesNumberIsAFooter(t *testing.T) {
	const footer = "\n\nPage %d of 3\n\nWords in brackets are struck out."
	wantClauses(t, fmt.Sprintf(
		"1. A ferry must carry a"+footer+"\fbell.\n2. A tug must carry a"+footer+"\fhorn."+footer, 1, 2, 3,
	), []string{"1: 1. A ferry must carry a bell.", "2: 2. A tug must carry a horn."})
}

func TestPlainFootnotesAreKnownByTheirCalls(t *testing.T) {
	const text = "1. A ferry must carry these things%s:\n(a) a bell;\n\n2 Added in 2031.\n3 See the Horns Order.\f(b) a horn."
	wantClauses(t, fmt.Sprintf(text, "2"), []string{
		"1: 1. A ferry must carry these things2:", "1(a): (a) a bell;", "1(b): (b) a horn.",
		"footnote: 2 Added in 2031.", "footnote: 3 See the Horns Order.",
	})
	isFootnote := func(clause string) bool { return strings.HasPrefix(clause, schemas.RoleFootnote) }
	if got := read(fmt.Sprintf(text, " under section2")); slices.ContainsFunc(got, isFootnote) {
		t.Errorf("a page with no call was read as %q, want no footnote", got)
	}
}

func TestWordsBesideThePlainTextsColumnAreNotes(t *testing.T) {
	var pages, want []string
	for i, boat := range []string{"ferry", "barge", "yacht"} {
		lines := []string{
			fmt.Sprintf("%d. The master of a %s must report to the harbour", i+1, boat),
			fmt.Sprintf("office on the %s and its load, and must keep the log", boat),
			fmt.Sprintf("of the %s on board for as long as it is in the state", boat),
			fmt.Sprintf("or in any waters to which a %s may be sent by law.", boat),
		}
		page := ""
		for j, note := range []string{"Log of a", boat, "", ""} {
			if i%2 == 0 {
				page += fmt.Sprintf("%-14s%s\n", note, lines[j])
			} else {
				page += fmt.Sprintf("%-60s%s\n", lines[j], note)
			}
		}
		pages = append(pages, page)
		want = append(want, fmt.Sprintf("%d: %s", i+1, strings.Join(lines, " ")), "note: Log of a "+boat)
	}
	wantClauses(t, strings.Join(pages, "\f"), want)
}
