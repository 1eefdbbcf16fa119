package revision_test

import (
	"slices"
	"strings"
	"testing"
)

func TestAProvisionCutByAPageAndItsFooterIsOneProhibition(t *testing.T) {
	for _, text := range []string{
		"A firm must\n\nPage 4 of 9\fnot accept deposits.",
		"4.1 A firm must keep records of each payment.\n\n4.2 A firm must\nPage 4 of 9\fVale Authority Handbook\n\nnot accept deposits.\n\n4.3 A firm may lend to its members.",
	} {
		var got []string
		for _, p := range next(t, nil, read(t, text)).Version.Provisions() {
			if strings.Contains(p.Text, "deposits") {
				got = append(got, p.Kind, strings.TrimPrefix(p.Text, "4.2 "), p.Actor.Text, strings.Repeat("part ", len(p.Parts)))
			}
		}
		if want := []string{"prohibition", "A firm must not accept deposits.", "firm", "part part "}; !slices.Equal(got, want) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestAProvisionGoesOnPastAColumnInAnotherLanguage(t *testing.T) {
	pages := given("⟦7 A bank shall keep each record that⟧\n\n7 La banque conserve les documents.\f⟦the Minister names.⟧")
	pages[0].Snippets[0].Continues, pages[1].Snippets[0].Continued = true, true
	if all := next(t, nil, pages).Version.Provisions(); len(all) != 1 || all[0].Text != "7 A bank shall keep each record that the Minister names." {
		t.Errorf("got %+v", all)
	}
}

func TestCleanTextJoinsBrokenWordsAndKeepsRealHyphens(t *testing.T) {
	p := next(t, nil, read(t, "1. A ﬁrm must take a risk-\nbased view of the require-\nments of section 5 of the Anti-\nMoney Laundering Act, for pre-\nand post-trade checks, with\u00ad\nin 10-\n15 days.")).Version.Provisions()[0]
	if want := "1. A firm must take a risk-based view of the requirements of section 5 of the Anti-Money Laundering Act, for pre- and post-trade checks, within 10-15 days."; p.Text != want {
		t.Errorf("got %q", p.Text)
	}
	if r := p.References[0]; string([]rune(p.Text)[r.Start:r.End]) != "section 5" || p.Sentences[0].End != len(p.Text) {
		t.Errorf("the annotations are at %+v and %+v", r, p.Sentences)
	}
}

func TestCitationsAreAsALawyerWritesThem(t *testing.T) {
	for text, want := range map[string]string{
		"⟪CHAPTER II⟫\n⟪Article 13⟫\n⟪Checks⟫\n⟦1. Firms shall check:\n(a) names; and\n(b) dates.⟧\n⟦They shall record it.⟧\n⟦2. States may waive it.⟧": "Article 13(1) | Article 13(1) | Article 13(2)",
		"⟪6 DUE DILIGENCE⟫\n⟦6.1 A bank shall check.⟧\n⟦6.2 A bank shall record.⟧":                                                                      "6.1 | 6.2",
		"⟦9.4 (1) A bank shall check.⟧\n⟪Records⟫\n⟦(2) It shall record.⟧\n⟦(2.1) It may copy.⟧\n⟦10 A bank shall file.⟧":                               "9.4(1) | 9.4(2) | 9.4(2.1) | 10",
		"⟪§ 1005.3 Coverage.⟫\n⟦(h) Banks must file.⟧\n⟦(i) Banks must keep.⟧\n⟦(1) They may copy.⟧\n⟦(i) Copies must last.⟧":                           "§ 1005.3(h) | § 1005.3(i) | § 1005.3(i)(1) | § 1005.3(i)(1)(i)",
		"2 In this Act:\n⟦bank means a lender.⟧\n⟪SCHEDULE 1⟫\n⟦1 A bank shall file.⟧":                                                                  "2 | Schedule 1, 1",
		"⟪Article 9⟫\n(1) Article 2 is replaced by:\n‘Article 2\n⟦1. Firms shall file.’;⟧\n⟦(2) Article 3 is deleted.⟧":                                 "Article 9(1) | Article 9(2)",
	} {
		var got []string
		for _, p := range next(t, nil, given(text)).Version.Provisions() {
			got = append(got, p.Citation)
		}
		if strings.Join(got, " | ") != want {
			t.Errorf("%q: got %q", text, got)
		}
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
	r := next(t, nil, pages)
	all, id := r.Version.Provisions(), ids(r)
	last := all[len(all)-1]
	if want := []string{"CHAPTER II Due diligence", "Article 6 Penalties"}; !slices.Equal(last.SectionPath, want) || last.SourceURL != "https://example.org/act#page=2" {
		t.Errorf("got %q and %s", last.SectionPath, last.SourceURL)
	}
	got := [][]string{all[1].References[0].ProvisionIDs, last.References[0].ProvisionIDs, last.References[1].ProvisionIDs}
	if want := [][]string{{id["Article 5(1)"]}, {id["Article 5(2)"]}, nil}; len(id) != 3 || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %q of %q", got, id)
	}
}
