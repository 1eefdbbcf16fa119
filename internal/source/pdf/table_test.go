package pdf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"regstream/internal/testkit/sample"
	"regstream/schemas"
)

// cells lists a document's cells as "table.row.column text", with their spans and an H for a header.
func cells(pages []schemas.Page) []string {
	var all []string
	for _, page := range pages {
		for _, block := range page.Blocks {
			c := block.Cell
			if c == nil {
				continue
			}
			place := fmt.Sprintf("%d.%d.%d", c.Table, c.Row, c.Column)
			if c.RowSpan > 1 || c.ColumnSpan > 1 {
				place += fmt.Sprintf("+%dx%d", c.RowSpan, c.ColumnSpan)
			}
			if c.Header {
				place += "H"
			}
			all = append(all, place+" "+textOf(page, block))
		}
	}
	return all
}

type tableStyle struct{ across, down, centred, byLine bool }

var columnEdges = []float64{70, 170, 340, 440}

// drawTable sets the first row in bold.
func drawTable(style tableStyle, top float64, rows ...[]string) string {
	type line struct {
		y       float64
		content string
	}
	var lines []line
	var rules string
	y := top
	for r, row := range rows {
		tallest := 0
		for _, cell := range row {
			tallest = max(tallest, strings.Count(cell, "\n")+1)
		}
		for column, cell := range row {
			baseline := y + 13
			if style.centred {
				baseline += 6 * float64(tallest-strings.Count(cell, "\n")-1)
			}
			for text := range strings.SplitSeq(cell, "\n") {
				draw := sample.Text
				if r == 0 {
					draw = sample.Bold
				}
				lines = append(lines, line{baseline, draw(columnEdges[column]+4, baseline, text)})
				baseline += 12
			}
		}
		y += 12*float64(tallest) + 8
		if style.across || style.down && (r == 0 || r == len(rows)-1) {
			rules += rule(columnEdges[0], y, columnEdges[3], y)
		}
	}
	if style.down {
		rules += rule(columnEdges[0], top, columnEdges[3], top)
		for _, x := range columnEdges {
			rules += rule(x, top, x, y)
		}
	}
	if style.byLine {
		slices.SortStableFunc(lines, func(a, b line) int { return int(a.y - b.y) })
	}
	for _, l := range lines {
		rules += l.content
	}
	return rules
}

var (
	feeHeader = []string{"Licence", "Activity", "Fee"}
	fees      = [][]string{
		{"Class A", "Taking deposits from\nthe public, in any\ncurrency", "5,000"},
		{"Class B or\nclass C", "Lending", "1,200"},
		{"Class D", "", "300"},
		{"Class E", "Changing money", "Nil"},
	}
	tableStyles = []tableStyle{
		{across: true, down: true},
		{across: true, down: true, centred: true},
		{across: true, down: true, byLine: true},
		{down: true},
		{down: true, byLine: true},
		{across: true},
		{across: true, centred: true},
		{across: true, byLine: true},
		{},
		{centred: true},
		{byLine: true},
	}
)

func wantedCells(table, firstRow int, rows ...[]string) []string {
	var want []string
	for r, row := range rows {
		for column, text := range row {
			header := ""
			if firstRow+r == 1 {
				header = "H"
			}
			if text != "" {
				want = append(want, fmt.Sprintf("%d.%d.%d%s %s", table, firstRow+r, column+1, header, text))
			}
		}
	}
	return want
}

func TestEachCellSaysItsPlaceHoweverTheTableIsRuledOrDrawn(t *testing.T) {
	rows := append([][]string{feeHeader}, fees...)
	want := slices.Concat(wantedCells(1, 1, rows...), wantedCells(2, 1, rows...))
	for _, style := range tableStyles {
		page := sample.Lines(bill[:3]...)
		page.Content += drawTable(style, 170, rows...)
		page.Content += sample.Text(72, 340, bill[0]) + sample.Text(72, 352, bill[1])
		page.Content += drawTable(style, 370, rows...)
		read := mustRead(t, page).Pages
		if got := cells(read); !slices.Equal(got, want) {
			t.Errorf("in the style %+v the cells are\n%q, want\n%q", style, got, want)
		}
		if !strings.Contains(read[0].Text, "Class E\tChanging money\tNil\n\n"+bill[0]) {
			t.Errorf("in the style %+v the text is\n%s", style, read[0].Text)
		}
	}
}

func TestATableGoesOnOverPagesWithItsHeaderRepeatedAndARowCut(t *testing.T) {
	cut := []string{"Class F", "Keeping the assets of\na client, or arranging", "700"}
	rest := []string{"", "for them to be kept", ""}
	want := slices.Concat(
		wantedCells(1, 1, feeHeader, fees[0], fees[1], cut),
		wantedCells(1, 1, feeHeader),
		wantedCells(1, 4, rest, fees[2], fees[3], fees[0]),
	)
	for _, style := range tableStyles {
		footer := sample.Text(280, 815, "Page 1")
		first := sample.Lines(bill...).Content + drawTable(style, 640, feeHeader, fees[0], fees[1], cut) + footer
		second := sample.Text(72, 30, "Fees Order") + drawTable(style, 60, feeHeader, rest, fees[2], fees[3], fees[0])
		got := cells(mustRead(t, sample.Page{Content: first}, sample.Page{Content: second}).Pages)
		if !slices.Equal(got, want) {
			t.Errorf("in the style %+v the cells are\n%q, want\n%q", style, got, want)
		}
	}
}

func TestMergedCellsSayWhatTheyCover(t *testing.T) {
	text := sample.Bold(74, 223, "Licence") + sample.Bold(174, 213, "Fee in euro, for each year or part of a year") +
		sample.Bold(174, 233, "First") + sample.Bold(344, 233, "Later") +
		sample.Text(74, 253, "Class A") + sample.Text(174, 253, "500") + sample.Text(344, 253, "300") +
		sample.Text(74, 273, "Class B") + sample.Text(174, 273, "200") + sample.Text(344, 273, "100")
	grid := rule(70, 200, 440, 200) + rule(170, 220, 440, 220) + rule(70, 240, 440, 240) + rule(70, 260, 440, 260) +
		rule(70, 280, 440, 280) + rule(70, 200, 70, 280) + rule(170, 200, 170, 280) + rule(340, 220, 340, 280) +
		rule(440, 200, 440, 280)
	want := []string{
		"1.1.1+2x1H Licence", "1.1.2+1x2H Fee in euro, for each year or part of a year", "1.2.2H First", "1.2.3H Later",
		"1.3.1 Class A", "1.3.2 500", "1.3.3 300", "1.4.1 Class B", "1.4.2 200", "1.4.3 100",
	}
	for _, rules := range []string{grid, ""} {
		if got := cells(mustRead(t, sample.Page{Content: rules + text}).Pages); !slices.Equal(got, want) {
			t.Errorf("with %d rules the cells are\n%q, want\n%q", strings.Count(rules, "\n"), got, want)
		}
	}
}

func TestListsContentsAndFramesAreNoTables(t *testing.T) {
	var list, contents string
	for i := range 5 {
		y := 200 + 30*float64(i)
		list += sample.Text(72, y, fmt.Sprintf("(%c)", 'a'+i))
		list += sample.Text(110, y, bill[0]) + sample.Text(110, y+12, bill[1])
		contents += sample.Text(72, y, fmt.Sprint(i+1)) + sample.Text(110, y, "Notice to an owner") +
			sample.Text(480, y, fmt.Sprint(3+2*i))
	}
	frame := "60 400 460 280 re S\n" + rule(60, 182, 520, 182) + list
	for name, content := range map[string]string{"a list": list, "contents": contents, "a frame": frame} {
		if got := cells(mustRead(t, sample.Page{Content: content}).Pages); got != nil {
			t.Errorf("%s has the cells %q", name, got)
		}
	}
}

func TestAStrikeInACellIsNoRule(t *testing.T) {
	const struck = "Taking deposits from the public or a"
	content := drawTable(tableStyle{across: true, down: true}, 200, feeHeader, []string{"", struck}, fees[3]) +
		rule(171, 230, 339, 230)
	want := slices.Concat(wantedCells(1, 1, feeHeader), wantedCells(1, 3, fees[3]))
	if got := cells(mustRead(t, sample.Page{Content: content}).Pages); !slices.Equal(got, want) {
		t.Errorf("the cells are\n%q, want\n%q", got, want)
	}
}

func TestATableMayHaveLinesOnlyAroundItsHeader(t *testing.T) {
	rows := append([][]string{feeHeader}, fees...)
	content := drawTable(tableStyle{}, 200, rows...) + rule(70, 200, 440, 200) + rule(70, 220, 440, 220)
	for _, x := range columnEdges {
		content += rule(x, 200, x, 220)
	}
	content += sample.Text(72, 360, bill[0]) + sample.Text(72, 372, bill[1])
	want := wantedCells(1, 1, rows...)
	if got := cells(mustRead(t, sample.Page{Content: content}).Pages); !slices.Equal(got, want) {
		t.Errorf("the cells are\n%q, want\n%q", got, want)
	}
}

func TestContentsInAGridAreNoTableButAScaleOfFeesIs(t *testing.T) {
	rows := [][]string{{"1", "Licences", "3"}, {"2", "Records", "8"}, {"3", "Appeals", "12"}, {"4", "Offences", "20"}}
	grid := drawTable(tableStyle{across: true, down: true}, 200, rows...)
	contents := mustRead(t, sample.Page{Content: sample.Bold(72, 180, "Table of Contents") + grid}).Pages
	if got := cells(contents); got != nil || !strings.Contains(contents[0].Text, "2 Records 8\n3 Appeals 12") {
		t.Errorf("contents have the cells %q and the text %q, want a line for each entry", got, contents[0].Text)
	}
	scale := mustRead(t, sample.Page{Content: sample.Bold(72, 180, "Fees") + grid}).Pages
	if got := cells(scale); len(got) != 12 {
		t.Errorf("a scale of fees has the cells %q, want 12", got)
	}
}

func TestACellOfSeveralParagraphsStaysInItsRow(t *testing.T) {
	row := []string{"1.1", "Large systems and\ntheir parts\n\nSmall systems and\ntheir parts", "Keep a list\nof them"}
	content := drawTable(tableStyle{across: true, down: true}, 200, feeHeader, row, row)
	got := cells(mustRead(t, sample.Page{Content: content}).Pages)
	for _, want := range []string{"1.2.3 " + row[2], "1.3.1 1.1", "1.3.3 " + row[2]} {
		if !slices.Contains(got, want) {
			t.Errorf("the cells are %q, want %q among them", got, want)
		}
	}
}

func TestANumberedParagraphAfterAPagesLastTableIsNoRowOfIt(t *testing.T) {
	first := sample.Lines(bill...).Content + drawTable(tableStyle{}, 640, feeHeader, fees[0], fees[1], fees[3])
	second := sample.Text(74, 73, "5.") + sample.Text(174, 73, "The fee is due in May, and") +
		sample.Text(74, 85, bill[1]) + sample.Text(74, 97, bill[2])
	pages := mustRead(t, sample.Page{Content: first}, sample.Page{Content: second}).Pages
	if got := cells(pages[1:]); got != nil {
		t.Errorf("the paragraph has the cells %q", got)
	}
}

func TestARowThatPagesCutBetweenParagraphsIsOneRow(t *testing.T) {
	style := tableStyle{across: true, down: true}
	more := []string{"", "Keeping a list of all the\nvehicles that it holds.", ""}
	first := sample.Lines(bill...).Content + drawTable(style, 680, feeHeader, fees[0], []string{"9.1", "Towing:", "20"})
	pages := []sample.Page{
		{Content: first},
		{Content: drawTable(style, 60, feeHeader, more)},
		{Content: drawTable(style, 60, feeHeader, more, fees[0])},
	}
	got := cells(mustRead(t, pages...).Pages[1:])
	want := slices.Concat(
		wantedCells(1, 1, feeHeader), wantedCells(1, 3, more),
		wantedCells(1, 1, feeHeader), wantedCells(1, 3, more, fees[0]))
	if !slices.Equal(got, want) {
		t.Errorf("the cells are\n%q, want\n%q", got, want)
	}
}

func TestARunningHeaderThatIsCloseAboveATableIsNoRowOfIt(t *testing.T) {
	header := sample.Text(74, 55, "Vehicle Fees Order")
	first := header + sample.Lines(bill...).Content + drawTable(tableStyle{}, 640, feeHeader, fees[0], fees[1], fees[3])
	second := header + drawTable(tableStyle{}, 56, feeHeader, fees[0], fees[3])
	got := cells(mustRead(t, sample.Page{Content: first}, sample.Page{Content: second}).Pages[1:])
	want := slices.Concat(wantedCells(1, 1, feeHeader), wantedCells(1, 5, fees[0], fees[3]))
	if !slices.Equal(got, want) {
		t.Errorf("the cells are\n%q, want\n%q", got, want)
	}
}

func TestAWideCellWithOpenLinesIsOneRow(t *testing.T) {
	meaning := []string{bill[0] + " and", bill[1] + " exact", bill[2] + " fees."}
	content := sample.Bold(72, 180, "Term") + sample.Bold(230, 180, "Meaning")
	for row, term := range []string{"Notice to an owner", "Lawful charges", "Sale of a vehicle"} {
		top := 210 + 64*float64(row)
		content += sample.Text(72, top, term)
		for i, line := range meaning {
			content += sample.Text(230, top+16*float64(i), line)
		}
	}
	got := cells(mustRead(t, sample.Page{Content: content}).Pages)
	if want := "1.4.2 " + strings.Join(meaning, "\n"); !slices.Contains(got, want) {
		t.Errorf("the cells are %q, want %q among them", got, want)
	}
}
