package pdf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"regstream/internal/testkit/sample"
)

func column(x, y float64, lines ...string) (content string) {
	for i, line := range lines {
		content += sample.Text(x, y+12*float64(i), line)
	}
	return content
}

func TestColumnsEndAtAFigureOnlyIfTheyWereDrawnSo(t *testing.T) {
	part := func(name string, x, y float64) string {
		return column(x, y, slices.Concat([]string{name + " firms must do as follows."}, provision)...)
	}
	parts := map[rune]string{
		'A': part("A", 72, 200), 'B': part("B", 300, 200), 'C': part("C", 72, 500), 'D': part("D", 300, 500),
	}
	for _, order := range []string{"ABCD", "ACBD"} {
		var content, got string
		for _, name := range order {
			content += parts[name]
		}
		for line := range strings.Lines(mustRead(t, sample.Page{Content: content}).Pages[0].Text) {
			if name, _, opens := strings.Cut(line, " firms must do"); opens {
				got += name
			}
		}
		if got != order {
			t.Errorf("parts that were drawn as %s were read as %s", order, got)
		}
	}
}

func TestATitleInTwoLanguagesIsTheFirstOne(t *testing.T) {
	large := func(x, y float64, text string) string { return sized(17, x, y, text) }
	content := column(72, 650, "Current to the first of March", "Last amended in the autumn") +
		column(330, 650, "Valable au premier jour de mars", "Modifie pendant cet automne") +
		sample.Text(130, 240, "CONSOLIDATION") +
		large(60, 300, "Removed Vehicles and Towing") + large(70, 319, "Charges Recovery Act") +
		sample.Text(400, 240, "CODIFICATION") +
		large(350, 300, "Loi sur les vehicules") + large(326, 319, "enleves et sur le recouvrement") +
		large(332, 338, "des frais de remorquage") +
		sample.Text(140, 400, "Chapter 9") + sample.Text(410, 400, "Chapitre 9")
	const want = "Removed Vehicles and Towing Charges Recovery Act"
	if got := mustRead(t, sample.Page{Content: content}).Title; got != want {
		t.Errorf("the document is called %q, want %q", got, want)
	}
}

func TestNarrowJustifiedCellsKeepTheirWords(t *testing.T) {
	// Each of these words is 22.24 points wide. The two of a full line stand at the edges of a cell of 62.
	cell := func(x, y float64, text string) (content string) {
		for i, word := range strings.Fields(text) {
			content += sample.Text(x+39.76*float64(i%2), y+12*float64(i/2), word)
		}
		return content
	}
	rows := [][]string{
		{"bond done upon open band", "need hand open deed bond", "gone upon node"},
		{"open pond head", "bend node upon hope gone", "done upon deed hand bond"},
	}
	content := sample.Bold(72, 200, "Firm") + sample.Bold(144, 200, "Duty") + sample.Bold(216, 200, "Time")
	want := []string{"1.1 Firm", "1.2 Duty", "1.3 Time"}
	for r, row := range rows {
		for c, text := range row {
			content += cell(72+72*float64(c), 220+44*float64(r), text)
			want = append(want, fmt.Sprintf("%d.%d %s", r+2, c+1, text))
		}
	}
	page := mustRead(t, sample.Page{Content: content}).Pages[0]
	var got []string
	for _, block := range page.Blocks {
		text := strings.Join(strings.Fields(textOf(page, block)), " ")
		if block.Cell != nil {
			text = fmt.Sprintf("%d.%d %s", block.Cell.Row, block.Cell.Column, text)
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the blocks are %q, want %q", got, want)
	}
}

func TestStackedScriptsAreWrittenSideBySide(t *testing.T) {
	// "Allow RW" ends at 115.3 points.
	before, after := sample.Text(72, 120, "Allow RW"), sample.Text(130, 120, "in all.")
	power, index := sized(7, 115.4, 116, "23"), sized(7, 115.4, 122, "10")
	mass := sample.Text(72, 120, "Allow") + sized(7, 100, 116, "235")
	element := sample.Text(111.7, 120, "U in all.")
	for _, c := range []struct{ content, want string }{
		{before + power + index + after, "Allow RW₁₀²³ in all."},
		{before + index + power + after, "Allow RW₁₀²³ in all."},
		{mass + sized(7, 103.9, 122, "92") + element, "Allow ²³⁵₉₂U in all."},
		{before + sized(7, 115.4, 116, "10") + sized(5, 123.3, 113, "3") + after, "Allow RW^(10³) in all."},
		{mass + element, "Allow ²³⁵U in all."},
	} {
		if got := mustRead(t, sample.Page{Content: c.content}).Pages[0].Text; got != c.want {
			t.Errorf("Read gave %q, want %q", got, c.want)
		}
	}
}

func TestMarginsOfSeveralLinesStayOutOfTheColumns(t *testing.T) {
	content := sample.Text(200, 20, "Certified as in force on the first of March") +
		sample.Text(72, 48, "7.1 Towing") + sample.Text(400, 48, "Statutes of Avalon") + sample.Text(520, 48, "4") +
		sized(6, 72, 800, "Current to March") + sized(6, 280, 800, "4") + sized(6, 460, 800, "Valable en mars") +
		sized(6, 72, 812, "Last amended in May")
	lines := slices.Repeat(provision, 14)
	content += column(72, 72, lines...) + column(320, 72, lines...)
	want := strings.Join(lines, "\n") + "\n\n" + strings.Join(lines, "\n")
	if got := mustRead(t, sample.Page{Content: content}).Pages[0].Text; !strings.Contains(got, want) {
		t.Errorf("Read gave\n%s\nwant nothing between the columns", got)
	}
}
