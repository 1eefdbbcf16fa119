package pdf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/sample"
	"regstream/schemas"
)

// In 10-point Helvetica at 72 points from the left, "within " ends at 100.3 and "30" at 111.5.
const deadline = "within 30 14 days"

// box fills a rectangle, in points from the top left, with a grey from 0 for black to 1 for white.
func box(grey, left, top, right, bottom float64) string {
	return fmt.Sprintf("q %g g %g %g %g %g re f Q\n", grey, left, 842-bottom, right-left, bottom-top)
}

func rule(left, top, right, bottom float64) string {
	return fmt.Sprintf("q .5 w %g %g m %g %g l S Q\n", left, 842-top, right, 842-bottom)
}

// dashes draws a broken line, piece by piece.
func dashes(length, left, right, top float64) (content string) {
	for x := left; x+length <= right; x += length + 1 {
		content += box(0, x, top, x+length, top+0.8)
	}
	return content
}

// wave draws a wavy line, as one curve.
func wave(left, right, middle float64) string {
	y := 842 - middle
	content := fmt.Sprintf("q .5 w %g %g m ", left, y)
	for x := left; x+4 <= right; x += 4 {
		content += fmt.Sprintf("%g %g %g %g %g %g c ", x+2, y+2, x+2, y-2, x+4, y)
	}
	return content + "S Q\n"
}

func sized(size, x, y float64, text string) string {
	return strings.Replace(sample.Text(x, y, text), " 10 Tf", fmt.Sprintf(" %g Tf", size), 1)
}

func with(state, content string) string { return "q " + state + "\n" + content + "Q\n" }

func textOf(page schemas.Page, block schemas.Block) string {
	return string([]rune(page.Text)[block.Start:block.End])
}

func TestStruckAndInvisibleTextIsLeftOutAndCounted(t *testing.T) {
	line := sample.Text(72, 120, deadline)
	draft := sample.Text(72, 160, "a draft levy")
	const struck = "left out 2 characters that are struck out, on page 1"
	const invisible = "left out 10 characters that are invisible, on page 1"
	const both = deadline + "\n\na draft levy"
	for name, c := range map[string]struct {
		page          sample.Page
		want, warning string
	}{
		"a stroked strike": {sample.Page{Content: line + rule(100, 117, 112, 117)}, "within 14 days", struck},
		"a filled strike":  {sample.Page{Content: box(0, 100, 116.5, 112, 117) + line}, "within 14 days", struck},
		"a strike on a turned page": {
			sample.Page{Content: line + rule(100, 117, 112, 117), Rotate: 90}, "within 14 days", struck,
		},
		"a strike-out annotation": {
			sample.Page{Content: line, Entries: "/Annots [<</Subtype /StrikeOut /Rect [100 719 112 731] " +
				"/QuadPoints [100 731 112 731 100 719 112 719]>>]"},
			"within 14 days", struck,
		},
		"a dashed strike":       {sample.Page{Content: line + dashes(2, 100, 112, 116.5)}, "within 14 days", struck},
		"a dotted strike":       {sample.Page{Content: line + dashes(.8, 100, 112, 116.5)}, "within 14 days", struck},
		"a wavy strike":         {sample.Page{Content: line + wave(100, 112, 117)}, "within 14 days", struck},
		"a slanted strike":      {sample.Page{Content: line + rule(100, 119, 112, 114)}, "within 14 days", struck},
		"a band over the text":  {sample.Page{Content: line + box(.2, 100, 115, 112, 119)}, "within 14 days", struck},
		"a band under the text": {sample.Page{Content: box(.8, 100, 115, 112, 119) + line}, deadline, ""},
		"a wavy underline":      {sample.Page{Content: line + wave(100, 112, 122)}, deadline, ""},
		"slashes typed over it": {
			sample.Page{Content: sample.Text(72, 120, "within 30") + sample.Text(100.3, 120, "////") +
				sample.Text(114.3, 120, "14 days")},
			"within 14 days", "left out 6 characters that are struck out, on page 1",
		},
		"a dashed rule":  {sample.Page{Content: line + dashes(4, 60, 500, 116.5)}, deadline, ""},
		"an underline":   {sample.Page{Content: line + rule(100, 121.5, 112, 121.5)}, deadline, ""},
		"a table's rule": {sample.Page{Content: line + rule(60, 117, 500, 117)}, deadline, ""},
		"a line that is painted over": {
			sample.Page{Content: rule(100, 117, 112, 117) + box(1, 60, 100, 300, 130) + line}, deadline, "",
		},
		"white on white": {sample.Page{Content: line + with("1 g", draft)}, deadline, invisible},
		"grey on its grey": {
			sample.Page{Content: line + box(.5, 60, 145, 200, 170) + with(".5 g", draft)}, deadline, invisible,
		},
		"white on black": {sample.Page{Content: line + box(0, 60, 145, 200, 170) + with("1 g", draft)}, both, ""},
		"covered":        {sample.Page{Content: line + draft + box(1, 60, 145, 200, 170)}, deadline, invisible},
		"blacked out":    {sample.Page{Content: line + draft + box(0, 60, 145, 200, 170)}, deadline, invisible},
		"covered and written over": {
			sample.Page{Content: line + draft + box(1, 60, 145, 200, 170) + sample.Text(72, 160, "the final fees")},
			deadline + "\n\nthe final fees", invisible,
		},
		"framed":    {sample.Page{Content: line + draft + "60 672 140 25 re S"}, both, ""},
		"clipped":   {sample.Page{Content: line + with("0 0 50 50 re W n", draft)}, deadline, invisible},
		"unpainted": {sample.Page{Content: line + with("3 Tr", draft)}, deadline, invisible},
	} {
		document := mustRead(t, c.page)
		if got := document.Pages[0].Text; got != c.want {
			t.Errorf("%s: Read gave %q, want %q", name, got, c.want)
		}
		if got := strings.Join(document.Warnings, "\n"); got != c.warning {
			t.Errorf("%s: Read warned %q, want %q", name, got, c.warning)
		}
	}
}

func TestTextInALayerThatIsOffIsLeftOutAndCounted(t *testing.T) {
	in := func(layer, content string) string { return "/OC /" + layer + " BDC\n" + content + "EMC\n" }
	line := sample.Text(72, 120, deadline)
	draft := sample.Text(72, 160, "a draft levy")
	final := sample.Text(72, 160, "a final levy")
	const invisible = "left out 10 characters that are invisible, on page 1"
	for name, c := range map[string]struct{ content, want, warning string }{
		"beside a layer of its name": {in("On", line) + in("Off", draft), deadline, invisible},
		"under other text":           {line + in("Off", draft) + final, deadline + "\n\na final levy", invisible},
		"under the same text":        {line + in("Off", draft) + draft, deadline + "\n\na draft levy", invisible},
		"in a form":                  {line + "/Form Do", deadline, invisible},
		"a strike that is off":       {line + in("Off", rule(100, 117, 112, 117)), deadline, ""},
	} {
		document, err := read(t.Context(), sample.LayeredPDF(c.content, draft), nil)
		fixture.Must(t, err)
		got, warning := document.Pages[0].Text, strings.Join(document.Warnings, "\n")
		if got != c.want || warning != c.warning {
			t.Errorf("%s: Read gave %q and warned %q, want %q and %q", name, got, warning, c.want, c.warning)
		}
	}
}

func TestAStruckLineLeavesItsParagraphWhole(t *testing.T) {
	page := sample.Lines(provision...)
	page.Content += rule(72, 129, 199, 129)
	want := strings.Join(slices.Delete(slices.Clone(provision), 1, 2), "\n")
	if got := mustRead(t, page).Pages[0]; got.Text != want || len(got.Blocks) != 1 {
		t.Errorf("Read gave %q in %d blocks, want %q in one", got.Text, len(got.Blocks), want)
	}
}

func TestTheOCRLayerOfAScanStays(t *testing.T) {
	lines := slices.Repeat(provision, 2)
	layer := sample.Lines(lines...).Content
	over, under := sample.Scanned(lines...), sample.Scanned(lines...)
	over.Content += with("3 Tr", layer)
	under.Content = layer + under.Content
	document := mustRead(t, over, under)
	for _, page := range document.Pages {
		if page.Text != strings.Join(lines, "\n") || page.TextSource != "" || document.Warnings != nil {
			t.Errorf("Read gave %q from %q, and warned %q", page.Text, page.TextSource, document.Warnings)
		}
	}
}

var bill = []string{
	"A licensed operator shall notify the owner of a vehicle in writing",
	"within ten days after the vehicle is removed, and shall state the",
	"place where it is held, the hours at which it can be fetched, and",
	"the charges that are due. The operator shall keep a copy of each",
	"notice for three years, and shall produce it to an inspector of the",
	"department on request, together with the receipt for its postage",
	"and the record that section 4 requires. The operator shall not sell",
	"a vehicle until the time for an appeal has passed, and shall pay to",
	"the owner whatever is left of the price after all lawful charges,",
	"within thirty days after the sale.",
}

func TestLineNumbersAreLeftOut(t *testing.T) {
	for _, c := range []struct {
		x           float64
		first, step int
	}{{45, 1, 1}, {45, 51, 1}, {55, 1, 5}, {400, 1, 5}, {45, 1, 2}} {
		var pages []sample.Page
		for _, lines := range [][]string{bill, bill[:5]} {
			page := sample.Lines(lines...)
			for i := range lines {
				if number := c.first + len(pages)*len(bill) + i; number%c.step == 0 {
					page.Content += sample.Text(c.x, 120+12*float64(i), fmt.Sprint(number))
				}
			}
			pages = append(pages, page)
		}
		got := mustRead(t, pages...).Pages
		if got[0].Text != strings.Join(bill, "\n") || got[1].Text != strings.Join(bill[:5], "\n") {
			t.Errorf("with numbers %+v Read gave\n%s\n\n%s", c, got[0].Text, got[1].Text)
		}
	}
}

func TestLineNumbersInAGutterAreLeftOut(t *testing.T) {
	var page sample.Page
	column := slices.Repeat(provision, 3)[:10]
	for i, line := range slices.Concat(column, column) {
		x, y := 100+220*float64(i/10), 200+12*float64(i%10)
		page.Content += sample.Text(x, y, line)
		if (i+1)%5 == 0 {
			page.Content += sample.Text(x-20, y, fmt.Sprint(i+1))
		}
	}
	want := strings.Join(column, "\n") + "\n\n" + strings.Join(column, "\n")
	if got := mustRead(t, page).Pages[0].Text; got != want {
		t.Errorf("Read gave\n%s\nwant\n%s", got, want)
	}
}

func TestADropCapStaysWithItsWord(t *testing.T) {
	content := sample.Text(92, 120, "he operator shall keep") + sample.Text(92, 132, "a copy of each notice.") +
		sized(30, 72, 132, "T")
	if got := mustRead(t, sample.Page{Content: content}).Pages[0].Text; !strings.HasPrefix(got, "The operator") {
		t.Errorf("Read gave %q, want it to start with \"The operator\"", got)
	}
}

func TestTheNumbersOfOneLineParagraphsStay(t *testing.T) {
	var page sample.Page
	var want []string
	for i := range 6 {
		const text = "A licensed operator shall keep the record that this item names."
		y := 120 + 12*float64(i)
		page.Content += sample.Text(50, y, fmt.Sprint(i+1)) + sample.Text(72, y, text)
		want = append(want, fmt.Sprint(i+1, " ", text))
	}
	if got := mustRead(t, page).Pages[0].Text; got != strings.Join(want, "\n") {
		t.Errorf("Read gave\n%s", got)
	}
}

func TestMarginalNotesAreBlocksBeforeTheirSections(t *testing.T) {
	for _, c := range []struct{ x, size float64 }{{20, 8}, {450, 8}, {450, 10}} {
		var page sample.Page
		var want []string
		for section := range 2 {
			lines := slices.Clone(bill[:4])
			lines[0] = fmt.Sprint(section+4, ". ", lines[0])
			note := []string{"Notice to", "an owner."}
			for i, line := range lines {
				y := 200 + 70*float64(section) + 12*float64(i)
				page.Content += sample.Text(90, y, line)
				if i < len(note) {
					page.Content += sized(c.size, c.x, y, note[i])
				}
			}
			want = append(want, "marginal: "+strings.Join(note, "\n"), ": "+strings.Join(lines, "\n"))
		}
		read := mustRead(t, page).Pages[0]
		var got []string
		for _, block := range read.Blocks {
			got = append(got, block.Note+": "+textOf(read, block))
		}
		if !slices.Equal(got, want) {
			t.Errorf("with notes %+v the blocks are %q, want %q", c, got, want)
		}
	}
}

// raised draws a line in which what stands between carets is a superscript.
func raised(size, y float64, line string) string {
	content := fmt.Sprintf("BT 72 %g Td ", 842-y)
	escapes := strings.NewReplacer("(", `\(`, ")", `\)`)
	for i, part := range strings.Split(escapes.Replace(line), "^") {
		if i%2 == 0 {
			content += fmt.Sprintf("/F %g Tf 0 Ts (%s) Tj ", size, part)
		} else {
			content += fmt.Sprintf("/F %g Tf %g Ts (%s) Tj ", 0.65*size, 0.35*size, part)
		}
	}
	return content + "ET\n"
}

func TestFootnoteMarksAreKeptApartFromTheirWords(t *testing.T) {
	for line, want := range map[string]string{
		"Tell the Registrar^7^ at once.":      "Tell the Registrar[7] at once.",
		"Tell the Registrar^7^.":              "Tell the Registrar[7].",
		"Tell the Registrar.^7,8^":            "Tell the Registrar.[7][8]",
		"Tell the Council (^7^), and wait.":   "Tell the Council[7], and wait.",
		"Pay a fee of $500^7^ each year.":     "Pay a fee of $500[7] each year.",
		"Pay a fee^*^ each year.":             "Pay a fee[*] each year.",
		"Allow 10^6^ cells in 5 m^2^ of it.":  "Allow 10⁶ cells in 5 m² of it.",
		"Allow 10^-6^ of it by the 1^st^ day": "Allow 10⁻⁶ of it by the 1st day",
		"Allow 2^n+1^ of it.":                 "Allow 2^(n+1) of it.",
		"Tell the Registrar^iv^ by 2026^v^.":  "Tell the Registrar[iv] by 2026[v].",
		"^2^The bank must tell its auditor.":  "2 The bank must tell its auditor.",
	} {
		content := raised(10, 120, line) + sample.Text(72, 200, bill[0]) + raised(8, 700, "^7^ As amended.")
		page := mustRead(t, sample.Page{Content: content}).Pages[0]
		got := []rune(textOf(page, page.Blocks[0]))
		for _, mark := range slices.Backward(page.Blocks[0].FootnoteMarks) {
			got = slices.Insert(got, mark.Start, []rune("["+mark.Label+"]")...)
		}
		if string(got) != want {
			t.Errorf("%s was read as %q, want %q", line, string(got), want)
		}
		footnote := page.Blocks[len(page.Blocks)-1]
		isCalled := strings.Contains(want, "[7]")
		if textOf(page, footnote) != "7 As amended." || (footnote.Tag == "footnote") != isCalled {
			t.Errorf("under %s the last block is %q with the tag %q", line, textOf(page, footnote), footnote.Tag)
		}
	}
}

func TestAFootnoteMarkThatIsDrawnLastStaysWithItsWord(t *testing.T) {
	content := sample.Text(72, 120, "within 30") + sample.Text(118, 120, "days") + sample.Text(72, 200, bill[0]) +
		raised(8, 700, "^7^ As amended.") + sized(6.5, 111.6, 116.5, "7")
	page := mustRead(t, sample.Page{Content: content}).Pages[0]
	got, marks := textOf(page, page.Blocks[0]), page.Blocks[0].FootnoteMarks
	want := []schemas.FootnoteMark{{Start: 9, End: 9, Label: "7"}}
	if got != "within 30 days" || !slices.Equal(marks, want) {
		t.Errorf("Read gave %q with the marks %v, want \"within 30 days\" with %v", got, marks, want)
	}
}

// A browser draws text that has position: relative after the rest of the page.
func TestPowersAndIndexesThatAreDrawnLastStayInTheirPlaces(t *testing.T) {
	content := sample.Text(72, 120, "Allow 10") + sample.Text(117.5, 120, "cells, 10") +
		sample.Text(160, 120, "more, log") + sample.Text(210, 120, "5 and H") +
		sample.Text(249.4, 120, "O.") + sample.Text(72, 200, bill[0]) +
		sized(8, 110.4, 116, "6") + sized(8, 153.7, 116, "3") + sized(7, 201.7, 122, "10") + sized(7, 245.1, 122, "2")
	page := mustRead(t, sample.Page{Content: content}).Pages[0]
	const want = "Allow 10⁶ cells, 10³ more, log₁₀5 and H₂O."
	if got := textOf(page, page.Blocks[0]); got != want {
		t.Errorf("Read gave %q, want %q", got, want)
	}
}

func TestAHeaderFarFromTheEdgeStaysOutOfTheColumns(t *testing.T) {
	content := sample.Bold(140, 180, "Federal Trade Commission") + sample.Bold(410, 180, "Part 703")
	for _, x := range []float64{140, 310} {
		for i, line := range slices.Repeat(provision, 3) {
			content += sample.Text(x, 200+12*float64(i), line)
		}
	}
	column := strings.Join(slices.Repeat(provision, 3), "\n")
	want := "Federal Trade Commission Part 703\n\n" + column + "\n\n" + column
	if got := mustRead(t, sample.Page{Content: content}).Pages[0].Text; got != want {
		t.Errorf("Read gave\n%s\nwant\n%s", got, want)
	}
}

func TestANumberThatIsDrawnEarlyStaysWithItsOwnParagraph(t *testing.T) {
	content := sample.Text(50, 200, "(a)") + sample.Text(72, 200, provision[0]) + sample.Text(50, 236, "(b)")
	for i, line := range slices.Concat(provision[1:3], provision) {
		content += sample.Text(72, 212+12*float64(i), line)
	}
	got := mustRead(t, sample.Page{Content: content}).Pages[0].Text
	if !strings.Contains(got, provision[2]+"\n(b) "+provision[0]) {
		t.Errorf("Read gave\n%s", got)
	}
}

func TestANumberWithALineToItselfStaysInItsPlace(t *testing.T) {
	content := sample.Text(72, 200, bill[0]) + sample.Text(72, 212, bill[1]) + sample.Text(72, 224, bill[2]) +
		sample.Text(45, 236, "(b)") + sample.Text(72, 248, bill[3]) + sample.Text(72, 260, bill[4])
	got := strings.Fields(mustRead(t, sample.Page{Content: content}).Pages[0].Text)
	want := strings.Fields(strings.Join(slices.Insert(slices.Clone(bill[:5]), 3, "(b)"), " "))
	if !slices.Equal(got, want) {
		t.Errorf("Read gave %q, want %q", got, want)
	}
}

func TestTheTitleIsTheFilesOwnOnlyIfThePagesBearItOut(t *testing.T) {
	const printed = "Guidance on Reporting Suspicious Transactions"
	cover := sample.Lines(bill...)
	cover.Content = sized(20, 72, 40, "Ministry of Finance") + sized(16, 72, 70, "Guidance on Reporting") +
		sized(16, 72, 88, "Suspicious Transactions") + cover.Content
	for own, want := range map[string]string{
		"":                                  printed,
		"Publications Office":               printed,
		"Microsoft Word - guidance v2.docx": printed,
		"Reporting Suspicious Transactions": "Reporting Suspicious Transactions",
	} {
		document, err := read(t.Context(), sample.TitledPDF(own, cover), nil)
		if err != nil || document.Title != want {
			t.Errorf("a file titled %q is called %q, %v, want %q", own, document.Title, err, want)
		}
	}
	if got := mustRead(t, sample.Lines(bill...)).Title; got != "" {
		t.Errorf("a page of running text is called %q, want no title", got)
	}
}

func TestTheTitleOfALetterIsItsSubjectEvenOnTheSecondPage(t *testing.T) {
	addressees := sample.Lines(bill...)
	addressees.Content += sized(16, 72, 70, "Master Circular")
	const want = "Records of removed vehicles"
	if got := mustRead(t, addressees, sample.Lines("Subject: "+want)).Title; got != want {
		t.Errorf("the letter is called %q, want %q", got, want)
	}
}
