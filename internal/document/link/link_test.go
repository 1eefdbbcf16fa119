package link_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"regstream/internal/document/link"
	"regstream/internal/document/tree"
	"regstream/schemas"
)

const regulation = `CHAPTER I Reports
Section 1 Duties
Article 1
1. A bank must report:
(a) its losses;
(b) its fees.
2. A report is public.
Section 2 Copies
Article 2
1. A bank must keep a copy.
2. A copy is free.
Article 2a
A copy may be electronic.
CHAPTER II Fees
Section 1 Amounts
Article 3
1. A bank must pay:
(a) a yearly fee;
(b) a fee for each report.
2. Fees are due in May.
Section 2 Refunds
Article 4
A fee is not refunded.
ANNEX I
1. The yearly fee is ten euros.
2. The other fee is one euro.`

const act = `1. (1) A bank must report.
(2) It must keep a copy.
2. (1) A bank must pay a fee.
(2) The fee is due in May.
FIRST SCHEDULE
1. The fee is ten dollars.
2. It is paid in cash.`

const guidelines = `Guideline 1 Bells
1. A ferry should carry a bell.
2. It should be of brass.
Guideline 2 Horns
3. A ferry may carry a horn.`

// mention is a reference as the annotator gives it, without its span.
func mention(text, unit, within string, targets ...string) schemas.Reference {
	return schemas.Reference{Text: text, Type: "unit", Unit: unit, Within: within, Targets: targets}
}

func TestReferencesAreResolvedOnTheTree(t *testing.T) {
	theirs := mention("Article 1", "article", "", "1")
	theirs.Instrument = "Directive 2013/34/EU"
	for _, c := range []struct {
		document, from, text string
		references           []schemas.Reference
		want                 []string // each link's citations, or its instrument
	}{
		{
			regulation, "Article 3(2)", "under paragraph 1",
			[]schemas.Reference{mention("paragraph 1", "paragraph", "", "1")}, []string{"Article 3(1)"},
		},
		{
			regulation, "Article 3(1)(b)", "besides point (a)",
			[]schemas.Reference{mention("point (a)", "point", "", "(a)")}, []string{"Article 3(1)(a)"},
		},
		{
			regulation, "Article 4", "under paragraph 2",
			[]schemas.Reference{mention("paragraph 2", "paragraph", "", "2")}, []string{""},
		},
		{
			regulation, "Article 3(2)", "Article 1 applies, but not paragraph 2 of that Article",
			[]schemas.Reference{mention("Article 1", "article", "", "1"), mention("paragraph 2", "paragraph", "", "2")},
			[]string{"Article 1", "Article 1(2)", "Article 1"},
		},
		{
			regulation, "Article 3(2)", "Article 1 of Directive 2013/34/EU, and paragraph 2 of that Article",
			[]schemas.Reference{theirs, mention("paragraph 2", "paragraph", "", "2")},
			[]string{theirs.Instrument, theirs.Instrument, theirs.Instrument},
		},
		{
			regulation, "Article 3(2)", "Section 2 of this Chapter",
			[]schemas.Reference{mention("Section 2", "section", "", "2")}, []string{"Chapter II, Section 2"},
		},
		{
			regulation, "Article 3(2)", "Section 4 of this Chapter",
			[]schemas.Reference{mention("Section 4", "section", "", "4")}, []string{""},
		},
		{
			regulation, "Article 3(2)", "Article 4 of the Treaty",
			[]schemas.Reference{mention("Article 4", "article", "", "4")}, []string{"the Treaty"},
		},
		{
			regulation, "Article 4", "Articles 2 to 3",
			[]schemas.Reference{mention("Articles 2 to 3", "article", "", "2", "3")},
			[]string{"Article 2; Article 2a; Article 3"},
		},
		{
			regulation, "Article 4", "point 2 of Annex I",
			[]schemas.Reference{mention("point 2", "point", "annex I", "2"), mention("Annex I", "annex", "", "I")},
			[]string{"Annex I, 2", "Annex I"},
		},
		{
			act, "2(2)", "paragraph 1 of the First Schedule",
			[]schemas.Reference{mention("paragraph 1", "paragraph", "", "1")},
			[]string{"First Schedule, 1", "First Schedule"},
		},
		{
			act, "First Schedule, 2", "section 1(2) and paragraph 1",
			[]schemas.Reference{
				mention("section 1(2)", "section", "", "1(2)"), mention("paragraph 1", "paragraph", "", "1"),
			},
			[]string{"1(2)", "First Schedule, 1"},
		},
		{
			guidelines, "2", "see Guideline 1 and paragraph 2",
			[]schemas.Reference{
				mention("Guideline 1", "guideline", "", "1"), mention("paragraph 2", "paragraph", "", "2"),
			},
			[]string{"Guideline 1", "2"},
		},
		{
			act, "2(2)", "in breach of Principle 1",
			[]schemas.Reference{mention("Principle 1", "principle", "", "1")}, []string{""},
		},
		{
			guidelines, "1", "as defined in Article 2(1)(a)",
			[]schemas.Reference{mention("Article 2(1)(a)", "article", "", "2(1)(a)")}, []string{""},
		},
		{
			"BOAT 7.1.1 R A firm must sail.\nBOAT 7.1.2 G It should row.", "7.1.2G", "under rule 7.1.1R",
			[]schemas.Reference{mention("rule 7.1.1R", "paragraph", "", "7.1.1R")}, []string{"7.1.1R"},
		},
	} {
		if got := resolve(c.document, c.from, c.text, c.references); !slices.Equal(got, c.want) {
			t.Errorf("in %s, %q points at %q, want %q", c.from, c.text, got, c.want)
		}
	}
}

func TestAReferenceWhoseInstrumentIsImpliedHasNoLink(t *testing.T) {
	chapter := func(number string) schemas.Reference { return mention("Chapter "+number, "chapter", "", number) }
	theirs := mention("Article 4", "article", "", "4")
	theirs.Instrument = "the Law"
	for _, c := range []struct {
		text       string
		references []schemas.Reference
		want       []string
	}{
		{
			"funds under Chapter 15, Chapter 2 or Article 4 of the Law",
			[]schemas.Reference{chapter("15"), chapter("2"), theirs}, []string{"", "", "the Law"},
		},
		{
			"funds under Chapter 15, Chapter 2 above or Article 4 of the Law",
			[]schemas.Reference{chapter("15"), chapter("2"), theirs}, []string{"", "Chapter II", "the Law"},
		},
		{
			"funds under Chapter 2 or Article 4 of the Law",
			[]schemas.Reference{chapter("2"), theirs}, []string{"Chapter II", "the Law"},
		},
	} {
		if got := resolve(regulation, "Article 2a", c.text, c.references); !slices.Equal(got, c.want) {
			t.Errorf("%q points at %q, want %q", c.text, got, c.want)
		}
	}
}

func TestAReferenceIsFirstOfAllToItsOwnTitledPart(t *testing.T) {
	const document = "Article 1. A bank must pay.\nArticle 2. It must save.\nADDENDA\n" +
		"Article 1. A fund must pay.\nArticle 2. It must save."
	for from, want := range map[string]string{"Article 2": "Article 1", "ADDENDA, Article 2": "ADDENDA, Article 1"} {
		references := []schemas.Reference{mention("Article 1", "article", "", "1")}
		if got := resolve(document, from, "under Article 1", references); !slices.Equal(got, []string{want}) {
			t.Errorf("in %s, Article 1 points at %q, want %q", from, got, want)
		}
	}
}

func resolve(document, from, text string, references []schemas.Reference) []string {
	clauses := tree.Build([]*schemas.Page{{PageNumber: 1, Text: strings.ReplaceAll(document, "\n", "\n\n")}})
	pointers := make([]*tree.Clause, len(clauses))
	for i := range clauses {
		pointers[i] = &clauses[i]
	}
	for i := range references {
		r := &references[i]
		before, _, _ := strings.Cut(text, r.Text)
		r.Start = utf8.RuneCountInString(before)
		r.End = r.Start + utf8.RuneCountInString(r.Text)
	}
	at := slices.IndexFunc(clauses, func(c tree.Clause) bool { return c.Citation == from })
	var got []string
	links := link.NewIndex(pointers).Resolve(text, references, func(int) int { return at })
	link.DropImplied([][]link.Link{links})
	for _, l := range links {
		var citations []string
		for _, clause := range l.Clauses {
			citations = append(citations, clauses[clause].Citation)
		}
		got = append(got, strings.Join(citations, "; ")+l.Instrument)
	}
	return got
}
