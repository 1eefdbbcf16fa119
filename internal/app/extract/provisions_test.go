package extract_test

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"

	"regstream/config"
	"regstream/internal/document/revision"
	"regstream/internal/page"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/marked"
	"regstream/pipeline"
	"regstream/schemas"
)

var model = sync.OnceValues(func() (*page.Models, error) {
	cfg := config.Default()
	cfg.Device = "cpu"
	return page.Open(context.Background(), cfg, slog.New(slog.DiscardHandler))
})

// read runs the model on a document whose pages are parted by form feeds.
func read(t *testing.T, text string) (results []*schemas.PageResult) {
	t.Helper()
	m, err := model()
	fixture.Must(t, err)
	feed := func(ctx context.Context, submit pipeline.Submit) error {
		for _, blank := range marked.Pages(text) {
			fixture.Must(t, submit(ctx, pipeline.Input{Page: &blank.Page}))
		}
		return nil
	}
	collect := func(_ context.Context, outputs []*pipeline.Output) error {
		for _, out := range outputs {
			results = append(results, out.Result)
		}
		return nil
	}
	fixture.Must(t, pipeline.Pipeline{Config: config.Default(), Model: m}.Run(t.Context(), feed, collect))
	return results
}

// revise gives a document's first revision, with the model for a judge.
func revise(t *testing.T, pages []*schemas.PageResult) *revision.Revision {
	t.Helper()
	m, err := model()
	fixture.Must(t, err)
	judge, err := m.Judge(config.Default())
	fixture.Must(t, err)
	r, err := revision.Next(t.Context(), nil, pages, judge)
	fixture.Must(t, err)
	return r
}

func TestAProvisionCutByAPageAndItsFooterIsOneProhibition(t *testing.T) {
	for _, text := range []string{
		"A firm must\n\nPage 4 of 9\fnot accept deposits.",
		"4.1 A firm must keep records of each payment.\n\n4.2 A firm must\nPage 4 of 9\f" +
			"Vale Authority Handbook\n\nnot accept deposits.\n\n4.3 A firm may lend to its members.",
	} {
		var got []string
		for _, p := range revise(t, read(t, text)).Version.Provisions {
			if strings.Contains(p.Text, "deposits") {
				got = append(
					got,
					p.Kind,
					strings.TrimPrefix(p.Text, "4.2 "),
					p.Actor.Text,
					strings.Repeat("part ", len(p.Parts)),
				)
			}
		}
		if want := []string{
			"prohibition",
			"A firm must not accept deposits.",
			"firm",
			"part part ",
		}; !slices.Equal(
			got,
			want,
		) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestCleanTextJoinsBrokenWordsAndKeepsRealHyphens(t *testing.T) {
	p := revise(t, read(t, "1. A ﬁrm must take a risk-\nbased view of the require-\nments "+
		"of section 5 of the Anti-\nMoney Laundering Act, for pre-\nand post-trade checks, with\u00ad\nin 10-\n15 days.")).Version.Provisions[0]
	want := "1. A firm must take a risk-based view of the requirements of section 5 " +
		"of the Anti-Money Laundering Act, for pre- and post-trade checks, within 10-15 days."
	if p.Text != want {
		t.Errorf("got %q", p.Text)
	}
	if r := p.References[0]; string([]rune(p.Text)[r.Start:r.End]) != "section 5" || p.Sentences[0].End != len(p.Text) {
		t.Errorf("the annotations are at %+v and %+v", r, p.Sentences)
	}
}

func TestAProvisionHasItsSectionsItsSourceAndTheProvisionsThatItCites(t *testing.T) {
	pages := read(t, `CHAPTER II

Due diligence

Article 5

Checks on customers

1. A firm shall verify the identity of each customer before it opens an account.

2. A firm shall keep a record of the checks under paragraph 1 for five years.
`+"\f"+`Article 6

Penalties

1. A firm that breaches Article 5(2) of this Regulation, or Article 5 of Directive 2014/65/EU, shall be liable to a fine.`)
	for _, page := range pages {
		page.URL, page.Width = "https://example.org/act#top", 595
	}
	r := revise(t, pages)
	all, id := r.Version.Provisions, map[string]string{}
	for _, p := range all {
		id[p.Citation] = p.ID
	}
	last := all[len(all)-1]
	if want := []string{
		"CHAPTER II Due diligence",
		"Article 6 Penalties",
	}; !slices.Equal(last.SectionPath, want) ||
		last.SourceURL != "https://example.org/act#page=2" {
		t.Errorf("got %q and %s", last.SectionPath, last.SourceURL)
	}
	got := [][]string{all[1].References[0].ProvisionIDs, last.References[0].ProvisionIDs, last.References[1].ProvisionIDs}
	if want := [][]string{
		{id["Article 5(1)"]},
		{id["Article 5(2)"]},
		nil,
	}; len(id) != 3 ||
		!slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %q of %q", got, id)
	}
}

func TestAPolishActIsLinkedUnderDefaultSettings(t *testing.T) {
	const act = `USTAWA o przewozach promowych

Art. 4. Przewoźnik jest obowiązany prowadzić dziennik podróży dla każdego promu, którym wykonuje przewozy.

Art. 5. 1. Przewoźnik przechowuje dziennik przez pięć lat od dnia zakończenia ostatniej podróży.

2. Dziennik udostępnia się na każde żądanie właściwego organu nadzoru.

Art. 6. Kto nie wykonuje obowiązku, o którym mowa w art. 5 ust. 2, podlega karze grzywny.`
	var got []string
	for _, p := range revise(t, read(t, act)).Version.Provisions {
		got = append(got, p.Citation+p.Kind)
		for _, link := range p.References {
			got = append(got, link.Text+" → "+strings.Join(link.Citations, ", "))
		}
	}
	want := []string{"Art. 4", "Art. 5(1)", "Art. 5(2)", "Art. 6", "art. 5 → Art. 5", "ust. 2 → Art. 5(2)"}
	if !slices.Equal(got, want) {
		t.Errorf("the provisions and their links are %q, want %q", got, want)
	}
}

func TestAnEUActCommencesFromTheDayOfItsJournal(t *testing.T) {
	d := revise(t, read(t, `1.3.2031 EN Official Journal of the European Union L 9/1

COMMISSION REGULATION (EU) 2031/77 of 2 February 2031 on ferries

Article 1

This Regulation shall enter into force on the twentieth day following that of its publication.`)).Document
	isDated := d.Commencement != nil && d.Commencement.Date == "2031-03-21"
	if !isDated || !slices.Equal(d.Identifiers, []string{"32031R0077"}) {
		t.Errorf("the document is %q and commences %+v, want 32031R0077 and 2031-03-21", d.Identifiers, d.Commencement)
	}
}
