package tree_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"regstream/internal/document/tree"
	"regstream/schemas"
)

// piece is a block and its text.
type piece struct {
	text string
	schemas.Block
}

// at is a printed line. It is as wide as its text, up to a column's width.
func at(left, top, size float64, text string) piece {
	right := left + min(float64(len(text))*size/2, 230)
	return piece{text, schemas.Block{BBox: []float64{left, top, right, top + size}, FontSize: size}}
}

func cell(row, column int, text string) piece {
	place := &schemas.Cell{Table: 1, Row: row, Column: column, Header: row == 1}
	return piece{text, schemas.Block{Tag: "td", Cell: place}}
}

func pagesOf(pieces ...[]piece) []*schemas.Page {
	var pages []*schemas.Page
	for i, own := range pieces {
		page := &schemas.Page{PageNumber: i + 1, Width: 600, Height: 800}
		for _, p := range own {
			p.Start = utf8.RuneCountInString(page.Text)
			p.End = p.Start + utf8.RuneCountInString(p.text)
			page.Text += p.text + "\n\n"
			page.Blocks = append(page.Blocks, p.Block)
		}
		pages = append(pages, page)
	}
	return pages
}

func wantText(t *testing.T, clause tree.Clause, want string) {
	t.Helper()
	if clause.Text != want {
		t.Errorf("clause %s has the text %q, want %q", describe(clause), clause.Text, want)
	}
}

func TestAParagraphIsJoinedOverColumnsAndPastAFootnote(t *testing.T) {
	clauses := tree.Build(pagesOf([]piece{
		at(50, 650, 10, "1. A bank must keep a record of each payment"),
		at(50, 720, 7, "1 See the Payments Act."),
		at(320, 90, 10, "that it makes for a customer."),
		at(320, 120, 10, "2. The record is public."),
	}))
	wantClauses(t, clauses, "1", "2", "<footnote>")
	wantText(t, clauses[0], "1. A bank must keep a record of each payment that it makes for a customer.")
}

func TestSmallGuidanceAtThePagesFootIsNoFootnote(t *testing.T) {
	clauses := tree.Build(pagesOf([]piece{
		at(50, 600, 11, "8.1.1 A firm must keep a record of each payment that it makes for a customer."),
		at(70, 660, 10, "Guidance"),
		at(70, 690, 10, "1. It may be electronic."),
		at(70, 720, 10, "2. It should be indexed."),
	}))
	wantClauses(t, clauses, "8.1.1", "8.1.1, Guidance <heading>", "8.1.1, Guidance 1", "8.1.1, Guidance 2")
}

func TestAHangingNumberGoesWithTheLineBesideIt(t *testing.T) {
	clauses := tree.Build(pagesOf([]piece{
		at(50, 100, 10, "1."), at(50, 200, 10, "2."),
		at(80, 100, 10, "A bank must report."), at(80, 200, 10, "A report is public."),
	}))
	wantClauses(t, clauses, "1", "2")
	wantText(t, clauses[1], "2. A report is public.")
}

func TestAMarginalNoteIsInTheClauseBesideIt(t *testing.T) {
	note := at(20, 200, 8, "Publicity")
	note.Note = schemas.NoteMarginal
	clauses := tree.Build(pagesOf([]piece{
		note, at(80, 100, 10, "1. A bank must report."), at(80, 200, 10, "2. A report is public."),
	}))
	wantClauses(t, clauses, "1", "2", "2 <note>")
}

func TestATranslationInAParallelColumnIsNumberedApart(t *testing.T) {
	var left, right []piece
	var want []string
	for i := range 6 {
		top := float64(100 + 50*i)
		left = append(left, at(50, top, 10, fmt.Sprintf("%d. A bank must report.", i+1)))
		right = append(right, at(320, top, 10, fmt.Sprintf("%d. La banque doit déclarer.", i+1)))
		want = append(want, fmt.Sprint(i+1))
	}
	clauses := tree.Build(pagesOf(slices.Concat(left[:3], right[:3]), slices.Concat(left[3:], right[3:])))
	wantClauses(t, clauses, slices.Concat(want, want)...)
	if clauses[5].Translation || !clauses[6].Translation {
		t.Errorf("the translation starts elsewhere than at clause 6, %q", clauses[6].Text)
	}
}

func TestATallHeaderInTwoColumnsIsLeftOutWhole(t *testing.T) {
	var pages [][]piece
	for page := range 4 {
		var pieces []piece
		for _, left := range []float64{50, 320} {
			for i, line := range []string{"Ferries Act", "Bells", "Fog", "Night", "Old text"} {
				pieces = append(pieces, at(left, float64(20+10*i), 6, line))
			}
		}
		pages = append(pages, append(pieces, at(50, 100+20*float64(page), 10, fmt.Sprintf("%d. A ferry must ring.", page+1))))
	}
	wantClauses(t, tree.Build(pagesOf(pages...)), "1", "2", "3", "4")
}

func TestAFooterOfPlainTextIsKnownByItsPageNumber(t *testing.T) {
	var pages []string
	for i, boat := range []string{"ferry", "tug", "yacht"} {
		pages = append(pages, fmt.Sprintf("%d. A %s must ring.\n\nOn the %[2]s        page %[1]d of 3", i+1, boat))
	}
	wantClauses(t, tree.Build(textPages(pages...)), "1", "2", "3")
}

func TestARowHasItsCellsAndItsOwnNumber(t *testing.T) {
	header := []piece{cell(1, 1, "Part"), cell(1, 2, "Systems"), cell(1, 3, "Requirement")}
	first := []piece{cell(2, 1, "1.1"), cell(2, 2, "All"), cell(2, 3, "Log each"), cell(2, 3, "access.")}
	second := []piece{cell(3, 1, "1.2"), cell(3, 3, "Keep the log.")}
	clauses := tree.Build(pagesOf(slices.Concat(header, first), slices.Concat(header, second)))
	wantClauses(t, clauses, "<row>", "1.1 <row>", "1.2 <row>")
	for i, want := range [][]string{{"1.1", "All", "Log each access."}, {"1.2", "", "Keep the log."}} {
		row := clauses[i+1]
		if !slices.Equal(row.Cells, want) || !slices.Equal(row.Columns, clauses[0].Cells) {
			t.Errorf("row %s has %q under %q, want %q under the first row", row.Citation, row.Cells, row.Columns, want)
		}
	}
}

func TestRepeatedEntriesOfAListAreNoContents(t *testing.T) {
	var pieces []piece
	for i := range 12 {
		pieces = append(pieces, at(50, float64(100+20*i), 10, []string{"Proof of address", "Mandatory"}[i%2]))
	}
	for _, clause := range tree.Build(pagesOf(pieces)) {
		if clause.Role == schemas.RoleContents {
			t.Errorf("%q is taken for contents, whose changes are not reported", clause.Text)
		}
	}
}

func TestMarkupSaysHowDeepANumberIs(t *testing.T) {
	unit := func(number string, depth int, words string) piece {
		return piece{number + " " + words, schemas.Block{Tag: "p", Number: number, Depth: depth}}
	}
	clauses := tree.Build(pagesOf([]piece{
		unit("6.", 1, "A bank must record:"), unit("(h)", 2, "the payment;"), unit("(i)", 3, "its payer."),
		unit("9.", 1, "A record is public."),
	}))
	wantClauses(t, clauses, "6", "6(h)", "6(h)(i)", "9")
}

func TestFootnoteMarksAreNotAmongTheWords(t *testing.T) {
	marked := piece{"1. A bank12 must report.", schemas.Block{Tag: "p"}}
	marked.FootnoteMarks = []schemas.FootnoteMark{{Start: 9, End: 11, Label: "12"}}
	wantText(t, tree.Build(pagesOf([]piece{marked}))[0], "1. A bank must report.")
}

func TestOnlyWhatRunsFromPageToPageIsFurniture(t *testing.T) {
	var pages [][]piece
	for i := range 12 {
		page := []piece{
			at(50, 30, 9, "Banking Rules"),
			at(400, 30, 9, []string{"Reports", "Copies", "Fees", "Forms"}[i%4]+strings.Repeat("s", i)),
			at(50, 100, 10, fmt.Sprintf("%d. A bank must keep a record of each payment that it makes.", i+1)),
			at(300, 770, 9, fmt.Sprint(i+1)),
		}
		if i < 3 {
			footnote := at(50, 740, 8, fmt.Sprintf("1 Circular No. %d of 2016", 7*i+3))
			footnote.Tag = "footnote"
			page = slices.Insert(page, 3, footnote)
		}
		pages = append(pages, page)
	}
	wantClauses(t, tree.Build(pagesOf(pages...)),
		"1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "<footnote>", "<footnote>", "<footnote>")
}

func TestNumberedParagraphsInAPrintedCellHaveTheirOwnCitations(t *testing.T) {
	printed := func(row, column int, top float64, text string) piece {
		p := at(float64(100*column), top, 10, text)
		p.Cell = &schemas.Cell{Table: 1, Row: row, Column: column}
		return p
	}
	clauses := tree.Build(pagesOf([]piece{
		printed(1, 1, 100, "1.1 Protect the customers' data"),
		printed(1, 2, 100, "1.1.1 A bank must encrypt it."), printed(1, 2, 120, "1.1.2 A bank must copy it."),
		printed(2, 1, 160, "1.2 Open an account for a firm"),
		printed(2, 2, 160, "(a) Its deed;"), printed(2, 2, 180, "(b) Its address."),
	}))
	wantClauses(t, clauses, "1.1 <row>", "1.1.1", "1.1.2", "1.2 <row>")
	wantText(t, clauses[2], "1.1.2 A bank must copy it.")
}

func TestARowThatNumbersTheColumnsHasNoNumber(t *testing.T) {
	clauses := tree.Build(pagesOf([]piece{
		cell(1, 1, "Item"), cell(1, 2, "Fee"), cell(2, 1, "(1)"), cell(2, 2, "(2)"), cell(3, 1, "1."), cell(3, 2, "50"),
	}))
	wantClauses(t, clauses, "<row>", "<row>", "1 <row>")
}

func TestAListOnTheCoverIsNumberedApartFromTheText(t *testing.T) {
	text := "1. Banks\n\n2. Funds\n\n3. Brokers\n\nContents\n\nScope ........ 1\n\nFees ........ 2\n\nFines ........ 3"
	want := []string{"1", "2", "3", "<contents>", "<contents>", "<contents>", "<contents>"}
	for i := 1; i <= 20; i++ {
		text += fmt.Sprintf("\n\n%d. A firm must keep a record of each payment that it makes for a customer.", i)
		want = append(want, fmt.Sprint(i))
	}
	wantClauses(t, tree.Build(textPages(text)), want...)
}

func TestALongQuotationThatOpensWithNoNumberIsCitedAsItsInstruction(t *testing.T) {
	text := "(1) The following heading is inserted:\n\n‘Records of payments"
	want := []string{"(1)", "(1)"}
	for i := 1; i <= 40; i++ {
		text += fmt.Sprintf("\n\n%d. A firm must keep a record.", i)
		want = append(want, "(1)")
	}
	wantClauses(t, tree.Build(textPages(text+"’;\n\n(2) Article 3 is deleted.")), append(want, "(2)")...)
}

func TestAQuotationEndsBeforeAConjunctionOnALineOfItsOwn(t *testing.T) {
	clauses := tree.Build(textPages("(1) by inserting the following:\n\n" +
		"“(D) A bank must report each payment that it makes.”;\nand\n\n(2) by striking “boat”.\n\n" +
		"(3) by adding the following:\n\nA fund must pay.”."))
	wantClauses(t, clauses, "(1)", "(1)", "(2)", "(3)", "(3)")
}

func TestALineBreakInARangeStartsNoClause(t *testing.T) {
	for _, rest := range []string{"15 days.", "15 Business Days.", "15."} {
		clauses := tree.Build(textPages("1. A bank must answer in 10-\n" + rest))
		wantClauses(t, clauses, "1")
		wantText(t, clauses[0], "1. A bank must answer in 10-"+rest)
	}
}
