package annotate_test

import (
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/trace/noop"

	"regstream/config"
	"regstream/internal/page/annotate"
	"regstream/internal/page/annotate/heading"
	"regstream/internal/testkit/fixture"
	"regstream/internal/text/chars"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

func open(t *testing.T, chosen ...string) annotate.Annotator {
	t.Helper()
	cfg := config.Default()
	cfg.Annotate = chosen
	models, err := annotate.OpenModels(t.Context(), cfg, slog.New(slog.DiscardHandler))
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, models.Close()) })
	a, err := annotate.New(cfg, models, noop.Tracer{})
	fixture.Must(t, err)
	return a
}

func find(t *testing.T, a annotate.Annotator, text string) annotate.Found {
	t.Helper()
	found, err := a.Text(t.Context(), heading.Page{Text: []rune(text)}, schemas.Metadata{})
	fixture.Must(t, err)
	return found
}

func TestSentencesCopeWithAbbreviationsCitationsListsAndLineBreaks(t *testing.T) {
	a := open(t, "sentences")
	for _, want := range [][]string{
		{"Under Art. 5 of Reg. No. 575/2013, firms must report."},
		{"1. A firm must tell the\nAuthority of each breach.", "It must do so in\nwriting, e.g. by letter."},
		{"6.2 A bank shall keep:\n(a) its files; and\n(b) its logs.", "The board shall review them."},
		{"A firm must hold the assets in the U.S.", "The custodian must be a U.S. Treasury dealer."},
		{"The rule covers \"any person . . . who sells.\"", "See Smith v. Jones, 512 U.S. 100, 104 (1994).", "It is broad."},
	} {
		text := strings.Join(want, " ")
		var got []string
		for _, s := range find(t, a, text).Sentences {
			got = append(got, string([]rune(text)[s.Start:s.End]))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReferencesAreFoundWhole(t *testing.T) {
	a := open(t, "references")
	for text, want := range map[string][]string{
		"17 CFR § 240.10b-5":                                   {"17 CFR § 240.10b-5"},
		"The DFSA may waive GEN Rule 5.3.24.":                  {"GEN Rule 5.3.24"},
		"See 46 U. S. C. App. § 1705 and 44 U.S.C. 3501 note.": {"46 U. S. C. App. § 1705", "44 U.S.C. 3501 note"},
		"It is in the Fifth Schedule to the Banking (Amendment) Act, 2009 (18 of 2009).": {
			"Fifth Schedule", "Banking (Amendment) Act, 2009",
		},
		"Przepis art. 5 ust. 2 ustawy o własności lokali stosuje się odpowiednio.": {
			"art. 5", "ust. 2", "ustawy o własności lokali",
		},
		"Check it under Rule \u200e4.1.1(4).": {"Rule 4.1.1(4)"},
		"§ 1028A":                             {"§ 1028A"},
		"50 U.S.C. 1701":                      {"50 U.S.C. 1701"},
		"A dealer who breaks 17 CFR § 240.10b-5, § 1028A or 50 U.S.C. 1701 must tell the SEC.": {
			"17 CFR § 240.10b-5", "§ 1028A", "50 U.S.C. 1701",
		},
		"4.2 “Société” 𝟙 must apply Article 13(1) of Directive (EU)\n2015/849 under this section.": {
			"Article 13(1)", "Directive (EU) 2015/849",
		},
	} {
		var got []string
		for _, r := range find(t, a, text).References {
			got = append(got, tagging.Words([]rune(strings.ReplaceAll(text, "\u200e", " ")), r.Span))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSentencesCoverAnyTextAndNothingOverlaps(t *testing.T) {
	a, rng := open(t, "all"), rand.New(rand.NewPCG(6, 0))
	parts := strings.Split("Article |5|(a)|. |\n|\r\n\r\n| of the |Bank Act| A firm must |within 3 days|"+
		"𝟙|İ|e\u0301|\x00|[SEP]|\u200b|§ |PART II|ﬁ|)|—|\u00a0|, and ", "|")
	for range 150 {
		var text string
		for range rng.IntN(40) {
			text += parts[rng.IntN(len(parts))]
		}
		found, runes := find(t, a, text), []rune(text)
		ends, left := map[string]int{}, slices.Clone(runes)
		check := func(kind string, start, end int) {
			if start < ends[kind] || start >= end || end > len(runes) {
				t.Fatalf("%q: %s at %d-%d", text, kind, start, end)
			}
			ends[kind] = end
		}
		for _, s := range found.Sentences {
			check("sentence", s.Start, s.End)
			clear(left[s.Start:s.End])
		}
		for _, r := range found.References {
			check("reference", r.Start, r.End)
		}
		for _, h := range found.Headings {
			check("heading", h.Start, h.End)
		}
		if slices.ContainsFunc(left, func(r rune) bool { return !chars.IsBlank(r) }) {
			t.Fatalf("%q: no sentence has %q", text, string(left))
		}
	}
}
