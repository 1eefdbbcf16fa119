package pdf_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"regstream/config"
	"regstream/internal/source/pdf"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/sample"
)

func read(ctx context.Context, data []byte, change func(*config.Files)) (pdf.Document, error) {
	limits := config.Default().Files
	limits.PageTimeout = 10 * time.Minute
	if change != nil {
		change(&limits)
	}
	return pdf.Read(ctx, data, limits, func(int, int) {})
}

func mustRead(t *testing.T, pages ...sample.Page) pdf.Document {
	t.Helper()
	document, err := read(t.Context(), sample.PDF(pages...), nil)
	fixture.Must(t, err)
	return document
}

var provision = []string{
	"A firm must keep a record of",
	"each order that it takes from",
	"a customer, and produce it to",
	"the Authority on request.",
}

func TestColumnsComeInOrderWithTheirHangingNumbersHoweverTheyWereDrawn(t *testing.T) {
	type piece struct {
		x, y float64
		text string
	}
	for _, columns := range []int{1, 2, 3} {
		pieces := []piece{{40, 40, "Rulebook"}, {500, 40, "Part 1"}}
		want := "Rulebook Part 1"
		for column := range columns {
			for paragraph := range 3 {
				x, y := 20+float64(column*570/columns), 120+float64(paragraph)*60
				number := fmt.Sprintf("1.%d.%d", column+1, paragraph+1)
				pieces = append(pieces, piece{x, y, number})
				want += "\n\n" + number + " " + strings.Join(provision, "\n")
				for i, line := range provision {
					pieces = append(pieces, piece{x + 36, y + 12*float64(i), line})
				}
			}
		}
		pieces = append(pieces, piece{530, 810, "Page 4"})
		want += "\n\nPage 4"
		for order, arrange := range map[string]func([]piece){
			"by column": func([]piece) {},
			"by row":    func(p []piece) { slices.SortStableFunc(p, func(a, b piece) int { return int(a.y - b.y) }) },
			"backwards": slices.Reverse[[]piece],
			"numbers first": func(p []piece) {
				slices.SortStableFunc(p, func(a, b piece) int { return min(len(a.text), 6) - min(len(b.text), 6) })
			},
			"shuffled": func(p []piece) {
				rand.New(rand.NewPCG(1, 0)).Shuffle(len(p), func(i, j int) { p[i], p[j] = p[j], p[i] })
			},
		} {
			drawn := slices.Clone(pieces)
			arrange(drawn)
			var page sample.Page
			for _, p := range drawn {
				page.Content += sample.Text(p.x, p.y, p.text)
			}
			if got := mustRead(t, page).Pages[0].Text; got != want {
				t.Errorf("%d columns drawn %s gave\n%s\nwant\n%s", columns, order, got, want)
			}
		}
	}
}

func TestTablesAndLooseLines(t *testing.T) {
	text := sample.Text
	for _, c := range []struct{ name, content, want string }{
		{
			"a table",
			text(72, 120, "Term") + text(200, 120, "Meaning") +
				text(72, 132, "bank") + text(200, 132, "a licensed body") +
				text(72, 144, "day") + text(200, 144, "a business day"),
			"Term Meaning\nbank a licensed body\nday a business day",
		},
		{
			"cells that wrap",
			text(72, 120, "senior") + text(72, 132, "manager") +
				text(200, 120, "means a person who runs") + text(200, 132, "a part of the business."),
			"senior\nmanager\n\nmeans a person who runs\na part of the business.",
		},
		{
			"a centred label",
			text(72, 132, "1-5-4") + text(120, 120, "A firm must review") +
				text(120, 132, "its policies at least") + text(120, 144, "once in each year."),
			"1-5-4 A firm must review\nits policies at least\nonce in each year.",
		},
		{
			"a loose line",
			text(72, 120, "a firm must keep a record") + text(400, 120, "of") +
				text(72, 132, "each order that it takes,") + text(72, 144, "from any customer, and") +
				text(72, 156, "produce it on request."),
			"a firm must keep a record of\neach order that it takes,\nfrom any customer, and\nproduce it on request.",
		},
		{
			"a superscript",
			"BT /F 10 Tf 72 700 Td (section 12) Tj /F 7 Tf 3.5 Ts (34) Tj /F 10 Tf 0 Ts ( applies) Tj ET",
			"section 12³⁴ applies",
		},
		{
			"a watermark",
			text(72, 120, "A firm must pay.") + "BT /F 60 Tf .7 .7 -.7 .7 60 640 Tm (DRAFT) Tj ET",
			"A firm must pay.\n\nDRAFT",
		},
		{
			"ligatures and hyphens",
			sample.Lines("A ﬁrm's veriﬁcation of ﬂows must be risk-", "based, and meet the require-", "ments.").Content,
			"A firm's verification of flows must be risk-\nbased, and meet the require-\nments.",
		},
	} {
		if got := mustRead(t, sample.Page{Content: c.content}).Pages[0].Text; got != c.want {
			t.Errorf("%s: Read gave %q, want %q", c.name, got, c.want)
		}
	}
}

func TestBoxesAreFromTheTopLeftOfThePageAsItIsShown(t *testing.T) {
	content := sample.Bold(72, 96, "Records") + sample.Lines(provision...).Content
	const left, top, right, bottom = 72, 111, 203, 158
	for name, c := range map[string]struct {
		page sample.Page
		want []float64 // the page's size, and the paragraph's box
	}{
		"upright": {
			sample.Page{Content: content},
			[]float64{595, 842, left, top, right, bottom},
		},
		"cropped": {
			sample.Page{Content: content + sample.Text(5, 20, "trimmed"), Entries: "/CropBox [50 42 545 792]"},
			[]float64{495, 750, left - 50, top - 50, right - 50, bottom - 50},
		},
		"turned": {
			sample.Page{Content: content, Rotate: 90},
			[]float64{842, 595, 842 - bottom, left, 842 - top, right},
		},
		"upside down": {
			sample.Page{Content: content, Rotate: 180},
			[]float64{595, 842, 595 - right, 842 - bottom, 595 - left, 842 - top},
		},
		"turned back": {
			sample.Page{Content: content, Rotate: 270},
			[]float64{842, 595, top, 595 - right, bottom, 595 - left},
		},
		"landscape, upright": {
			sample.Page{Content: "0 1 -1 0 842 0 cm\n" + content, Rotate: 90},
			[]float64{842, 595, left, top, right, bottom},
		},
	} {
		page := mustRead(t, c.page).Pages[0]
		if page.Text != "Records\n\n"+strings.Join(provision, "\n") || len(page.Blocks) != 2 {
			t.Fatalf("%s: got %q in %d blocks", name, page.Text, len(page.Blocks))
		}
		heading, body := page.Blocks[0], page.Blocks[1]
		got := append([]float64{page.Width, page.Height}, body.BBox...)
		if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 3 }) {
			t.Errorf("%s: the size and box are %v, want %v", name, got, c.want)
		}
		isPlain := !body.Bold && body.Font == "Helvetica" && body.FontSize == 10
		if !heading.Bold || !isPlain || len(body.Lines) != len(provision) {
			t.Errorf("%s: the blocks are %+v and %+v, want a bold one and four plain lines", name, heading, body)
		}
	}
}

func scans() []sample.Page {
	lines := []string{
		"2.1 A bank must verify the identity of each customer before",
		"it opens an account, and keep a record for five years.",
		"2.2 A bank must not open an anonymous account for anyone.",
	}
	stamped := sample.Scanned(slices.Repeat(lines, 8)...)
	stamped.Content += sample.Text(72, 820, "Received")
	sideways := sample.Scanned(slices.Repeat(lines, 3)...)
	sideways.Rotate = 90
	return []sample.Page{sample.Scanned(lines...), stamped, {}, sample.Lines("Native text."), sideways}
}

func TestScannedPagesAreUnreadableWithoutTesseractAndNeverEmpty(t *testing.T) {
	for program, want := range map[string]string{
		"no-such-program": "install Tesseract",
		"false":           "OCR failed: exit status 1",
		"off":             "is off",
	} {
		document, err := read(t.Context(), sample.PDF(scans()...), func(l *config.Files) { l.Tesseract = program })
		fixture.Must(t, err)
		var sources []string
		for _, page := range document.Pages {
			sources = append(sources, page.TextSource)
		}
		wantSources := []string{"unreadable", "unreadable", "", "", "unreadable"}
		if !slices.Equal(sources, wantSources) {
			t.Errorf("with %s the text sources are %q, want %q", program, sources, wantSources)
		}
		warning := strings.Join(document.Warnings, "\n")
		if !strings.HasPrefix(warning, "pages 1-2, 5 are unreadable") || !strings.Contains(warning, want) {
			t.Errorf("with %s Read warned %q, want pages 1-2, 5 and %q", program, warning, want)
		}
	}
}

func TestScannedPagesGoThroughTesseract(t *testing.T) {
	if _, err := exec.LookPath("tesseract"); err != nil {
		t.Skip("Tesseract is not installed; .ci/run installs it")
	}
	pages := mustRead(t, scans()...).Pages
	for _, i := range []int{0, 1, 4} {
		page := pages[i]
		if page.TextSource != "ocr" || !strings.Contains(page.Text, "each customer before\nit opens an account") {
			t.Errorf("page %d is %q from %q", i+1, page.Text, page.TextSource)
		}
	}
	if box := pages[0].Blocks[0].BBox; math.Abs(box[0]-72) > 4 || math.Abs(box[1]-110) > 6 {
		t.Errorf("the first block's box is %v, want it to start near 72, 110", box)
	}
}

func TestBadFilesAreRefusedAndTheNextIsRead(t *testing.T) {
	good := sample.PDF(sample.Lines("One."), sample.Lines("Two."))
	for want, c := range map[string]struct {
		data   []byte
		change func(*config.Files)
	}{
		"needs a password":         {data: sample.LockedPDF()},
		"truncated":                {data: good[:len(good)*2/3]},
		"damaged":                  {data: []byte("%PDF-1.4\nnonsense\n%%EOF")},
		"no pages":                 {data: sample.PDF()},
		"2 pages, over the limit":  {good, func(l *config.Files) { l.MaxPages = 1 }},
		"read (files.page_timeout": {good, func(l *config.Files) { l.PageTimeout = time.Nanosecond }},
	} {
		if _, err := read(t.Context(), c.data, c.change); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Read gave %v, want %s", err, want)
		}
		if document, err := read(t.Context(), good, nil); err != nil || document.Pages[1].Text != "Two." {
			t.Fatalf("after %s: %+v, %v", want, document, err)
		}
	}
}

func TestADocumentThatIsGivenUpLeavesNoPageForTheNext(t *testing.T) {
	dense := sample.Page{Content: sample.Text(72, 120, "x")}
	for i := range 60 {
		dense.Content += sized(0.001, 72, 130+10*float64(i), strings.Repeat("x", 10_000))
	}
	_, err := read(t.Context(), sample.PDF(dense, sample.Lines("Old."), sample.Lines("Old.")), nil)
	if err == nil || !strings.Contains(err.Error(), "characters on one page") {
		t.Fatalf("Read gave %v, want a refusal of the first page", err)
	}
	if got := mustRead(t, sample.Lines("New.")).Pages[0].Text; got != "New." {
		t.Errorf("the next document was read as %q, want New.", got)
	}
}

func TestAPageThatTakesLongIsInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	endless := sample.Scanned("Drawn a million times.")
	endless.Content = strings.Repeat(endless.Content, 1_000_000)
	cancelSoon := func(int, int) { time.AfterFunc(100*time.Millisecond, cancel) }
	_, err := pdf.Read(ctx, sample.PDF(endless), config.Default().Files, cancelSoon)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("Read gave %v, want context.Canceled", err)
	}
}
