package align_test

import (
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"regstream/internal/labels/align"
	"regstream/internal/labels/labelled"
	"regstream/internal/source"
	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

var pagesFile = flag.String("align.pages", fixture.PagesFile, "labelled pages, whose regions are corrupted")

// corrupt changes, drops or adds to 5% of the characters.
func corrupt(text []rune, rng *rand.Rand) (out []rune) {
	for _, char := range text {
		noise := rune("abcdefghijklmnopqrstuvwxyz0123456789 .,"[rng.IntN(39)])
		switch rng.IntN(60) {
		case 0:
			out = append(out, noise)
		case 1:
			out = append(out, char, noise)
		case 2:
		default:
			out = append(out, char)
		}
	}
	return out
}

func TestCorruptedRegionsArePlaced(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	var total, placed int
	fixture.Must(t, source.EachRecord(*pagesFile, nil, func(line []byte) error {
		page, err := labelled.Parse(line)
		for range 5 {
			var texts []align.Wanted
			for _, r := range page.Regions {
				texts = append(texts, align.Wanted{Text: string(corrupt([]rune(page.Text)[r.Start:r.End], rng))})
			}
			for i, span := range align.Place(page.Text, texts, nil) {
				r := page.Regions[i]
				total++
				shared := min(span.End, r.End) - max(span.Start, r.Start)
				union := max(span.End, r.End) - min(span.Start, r.Start)
				if 10*shared >= 9*union {
					placed++
				} else {
					t.Logf("%s: %d-%d was placed at %v: %.80q",
						labelled.KeyOf(page.Page), r.Start, r.End, span, texts[i].Text)
				}
			}
		}
		return err
	}))
	t.Logf("placed %d of %d", placed, total)
	if total == 0 || 1000*placed < 999*total {
		t.Error("want at least 99.9% to be placed")
	}
}

func TestPlace(t *testing.T) {
	const page = "1.1 A bank must keep records. A bank must report.\n" +
		"1.2 A ﬁrm must verify the “identity” of each cus-\ntomer.\n" +
		"(a) A bank must report.\nDitto, as before.\nDitto, as before."
	for name, c := range map[string]struct{ texts, want []string }{
		"another reader's": {
			[]string{`A firm must verify the "identity" of each customer.`},
			[]string{"1.2 A ﬁrm must verify the “identity” of each cus-\ntomer."},
		},
		"a whole line first": {
			[]string{"A bank must report."},
			[]string{"(a) A bank must report."},
		},
		"not inside another": {
			[]string{"must keep records", "1.1 A bank must keep records."},
			[]string{"", "1.1 A bank must keep records."},
		},
		"twice, but no more": {
			slices.Repeat([]string{"Ditto, as before."}, 3),
			[]string{"Ditto, as before.", "Ditto, as before.", ""},
		},
		"not a near namesake": {
			[]string{"1.1 A bank must never keep records.", "1.1 A bank must keep records."},
			[]string{"", "1.1 A bank must keep records."},
		},
		"what isn't there": {
			[]string{"An insurer must publish its accounts each year.", "", " ", strings.Repeat("long ", 500)},
			[]string{"", "", "", ""},
		},
		"with misread ends": {
			[]string{"l.1 A bamk must keep rec0rds,"},
			[]string{"1.1 A bank must keep records."},
		},
	} {
		var got []string
		var wanted []align.Wanted
		for _, text := range c.texts {
			wanted = append(wanted, align.Wanted{Text: text})
		}
		for _, span := range align.Place(page, wanted, nil) {
			got = append(got, string([]rune(page)[span.Start:span.End]))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: Place gave %q, want %q", name, got, c.want)
		}
	}
}

func TestARepeatedTextGoesByItsOffsetOrItsNeighbour(t *testing.T) {
	const page, item = "Part A\n(a) Keep records.\nPart B\n(a) Keep records.", "(a) Keep records."
	for _, wanted := range [][]align.Wanted{{{}, {Text: item, Near: new(33)}}, {{Text: "Part B"}, {Text: item}}} {
		if got := align.Place(page, wanted, nil)[1]; got.Start != 32 {
			t.Errorf("Place(%v) gave %v, want it to start at 32", wanted, got)
		}
	}
}

// run gives a line for each region and each refusal.
func run(t *testing.T, input string, pages map[labelled.Key]*schemas.Page) (got []string) {
	t.Helper()
	var out strings.Builder
	refuse := func(place string, err error) { got = append(got, fmt.Sprint(place, ": ", err)) }
	job := align.Job{Pages: pages, Out: &out, Log: slog.New(slog.DiscardHandler), Refuse: refuse}
	if err := job.Read("in", strings.NewReader(input)); err != nil {
		return []string{err.Error()}
	}
	for line := range strings.Lines(out.String()) {
		page, err := labelled.Parse([]byte(line))
		fixture.Must(t, err)
		for _, r := range page.Regions {
			text := string([]rune(page.Text)[r.Start:r.End])
			got = append(got, fmt.Sprintf("%s %s %s %v: %s", page.DocumentID, r.Kind, r.Label, r.Continues, text))
		}
	}
	return got
}

func TestJSONLinesAndOtherPages(t *testing.T) {
	const record = `{"document_id":"d","page_number":1,"text":"A bank must pay.",` +
		`"regions":[{"start":0,"end":16,"kind":"o","label":"a-b-c"}],"unplaced":[{"text":"Nothing like it"}]}`
	pages := map[labelled.Key]*schemas.Page{{DocumentID: "d", PageNumber: 1}: {Text: "Rules\nA bank\nmust pay."}}
	want := []string{
		`in:1: cannot place a region in d page 1; it is not there, or overlaps another: "Nothing like it"`,
		"in:2: a page needs document_id and page_number",
		"in:3: e page 1 is not in --pages; --id or --publisher gives a document its id",
		"d o a-b-c false: A bank\nmust pay.",
	}
	if got := run(t, record+"\n{}\n"+strings.Replace(record, `"d"`, `"e"`, 1), pages); !slices.Equal(got, want) {
		t.Errorf("Read gave %q, want %q", got, want)
	}
}

func TestLabelStudiosExport(t *testing.T) {
	// Its offsets here count UTF-16 units, and it has written a line break as two characters.
	const span = `"start":6,"end":23,"text":"A bank\\nmust pay. "`
	export := `[{"id":7,"data":{"document_id":"d","page_number":2,
		"text":"𝟙 𝟚\nA bank\nmust pay. A firm may wait."},
		"predictions":[12],"annotations":[
		{"updated_at":"2026-01-01","result":[]},
		{"updated_at":"2026-01-02","result":[
			{"id":"x","from_name":"kind","type":"labels","value":{` + span + `,"labels":["obligation"]}},
			{"id":"x","from_name":"label","type":"taxonomy","value":{` + span + `,"taxonomy":[["a","b","c"]]}},
			{"id":"x","from_name":"flags","type":"choices","value":{` + span + `,"choices":["continues"]}},
			{"id":"y","from_name":"tag","type":"rectanglelabels","value":{"x":1.5,"rectanglelabels":["a-b-d"]}},
			{"id":"y","from_name":"transcription","type":"textarea","value":{"x":1.5,"text":["A f1rm may wait."]}},
			{"id":"z","from_name":"quality","type":"choices","value":{"choices":["good"]}},
			{"type":"textarea","value":{"text":["Checked"]}}, {"type":"relation"}]},
		{"updated_at":"2026-01-03","was_cancelled":true,"result":[]}]},
		{"id":8,"data":{"text":"Unread."},"annotations":[],"predictions":[{"result":[{"value":{"start":0,"end":7}}]}]}]`
	want := []string{"d obligation a-b-c true: A bank\nmust pay.", "d  a-b-d false: A firm may wait."}
	if got := run(t, export, nil); !slices.Equal(got, want) {
		t.Errorf("Read gave %q, want %q", got, want)
	}
	if got := run(t, `[{"text":"x","label":[]}]`, nil); !strings.Contains(got[0], "JSON-MIN") {
		t.Errorf("Read gave %q, want an error that names JSON-MIN", got)
	}
}

func FuzzPlace(f *testing.F) {
	f.Add("1. A ﬁrm must pay.\n(a) It may wait.", "A firm must pay", "a) lt may wait.")
	f.Fuzz(func(t *testing.T, page, a, b string) {
		spans := align.Place(page, []align.Wanted{{Text: a}, {Text: b, Near: new(len(a))}}, nil)
		x, y := spans[0], spans[1]
		outside := max(x.End, y.End) > len([]rune(page))
		overlap := min(x.End, y.End) > max(x.Start, y.Start)
		if x.Start > x.End || outside || overlap {
			t.Errorf("Place gave %v, want spans in the page that do not overlap", spans)
		}
	})
}
