package index

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/laws"
	"regstream/schemas"
)

func init() {
	contract["what cites a provision, under any name"] = testCites
	contract["an amendment shows, whichever document came first"] = testAmends
	contract["similar provisions, and a comparison"] = testSimilar
}

func citing(instrument, identifier string, targets ...string) func(*schemas.Provision) {
	return func(p *schemas.Provision) {
		to := schemas.Reference{Instrument: instrument, Identifier: identifier, Unit: "article", Targets: targets}
		p.References = append(p.References, schemas.Link{Reference: to})
	}
}

func directive() []schemas.Event {
	l := laws.New("dir", "Directive (EU) 2031/77", "EU")
	l.Identifiers = []string{"32031L0077"}
	l.Aliases = []string{"Ledgers Directive"}
	within := func(p *schemas.Provision) { p.References = []schemas.Link{{Citations: []string{"Article 13(2)"}}} }
	return l.Revise("2024-01-01", rule("Article 13(1)", "Count."), rule("Article 13(2)", "Count again."),
		rule("Article 14", "See above.", within))
}

func testCites(t *testing.T, w *world) {
	w.send(
		laws.New("eu", "Guide", "EU").Revise("2024-01-01",
			rule("1", "A.", citing("Directive (EU) 2031/77", "32031L0077", "13(1)")),
			rule("2", "B.", citing("the Ledgers Directive", "", "13")),
			rule("3", "C.", citing("Directive 2031/77/EU", "", "130")),
			rule("4", "D.", citing("Directive (EU) 2031/78", "32031L0078", "13"))),
		laws.New("xb", "Circular", "XB").Revise("2024-01-01",
			rule("1", "Its own has the same short name.", citing("Ledgers Directive", "", "13"))),
	)
	w.finds("cites=Directive 2031/77#Article 13", "eu#1") // which is not yet in the index
	w.send(directive())
	for _, name := range []string{"dir", "32031L0077", "Directive 2031/77", "2031/77", "directive (eu) 2031/77"} {
		w.finds("cites="+name+"#Article 13", "eu#1", "eu#2", "dir#Article 14")
	}
	for _, words := range []string{"Art 13 of Directive 2031/77", "Ledgers Directive, Article 13", "32031L0077 art. 13"} {
		w.finds("q="+words, "dir#Article 13(1)", "dir#Article 13(2)")
	}
	code := laws.New("code", "Rules for Banks", "US")
	code.Identifiers = []string{"99 CFR 12"}
	w.send(code.Revise("2024-01-01", rule("§ 12.3(a)", "Count."), rule("§ 12.4", "Weigh.")))
	w.finds("q=99 CFR 12.3", "code#§ 12.3(a)")
	w.finds("cites=dir#13(1)(a)", "eu#1", "eu#2")
	w.finds("cites=dir", "eu#1", "eu#2", "eu#3")
	mentions, err := w.CitedBy(t.Context(), "dir", 10)
	if err != nil || len(mentions) != 3 || !slices.Equal(mentions[0].Targets, []string{"article 13(1)"}) {
		t.Errorf("CitedBy() = %+v, %v, want three, from article 13(1)", mentions, err)
	}
	for jurisdiction, want := range map[string]string{"EU": "dir", "XB": ""} {
		if id, err := w.Resolve(t.Context(), "Ledgers Directive", "", jurisdiction); err != nil || id != want {
			t.Errorf("in %s the short name is of %q, %v, want %q", jurisdiction, id, err, want)
		}
	}
}

func testAmends(t *testing.T, w *world) {
	amending := laws.New("new", "Directive (EU) 2033/5", "EU").Revise("2025-05-05",
		rule("Article 1(8)", "It is replaced.", func(p *schemas.Provision) {
			p.Amends = []schemas.Amendment{{
				Part:       "the last sentence",
				Instrument: "Directive (EU) 2031/77", Identifier: "32031L0077", Targets: []string{"Article 13(1)(a)"},
				Action: schemas.ActionReplace, Text: "Weigh.",
			}}
		}))
	want := []Amendment{{
		Part:   "the last sentence",
		Action: "replace", Targets: []string{"Article 13(1)(a)"}, Text: "Weigh.", DocumentID: "new",
		Title: "Directive (EU) 2033/5", ProvisionID: "Article 1(8)", Citation: "Article 1(8)", Date: laws.Day("2025-05-05"),
	}}
	for _, order := range [][][]schemas.Event{{amending, directive()}, {directive(), amending}} {
		w.space = nil
		w.useNewIndex()
		w.send(order[0])
		w.send(order[1])
		hits := w.search("document=2031/77&citation=Article 13").Hits
		if len(hits) != 2 || !reflect.DeepEqual(hits[0].AmendedBy, want) || hits[1].AmendedBy != nil {
			t.Errorf("Article 13 is %+v, want only its first paragraph amended by %+v", hits, want)
		}
	}
	w.finds("amends=Ledgers Directive#Article 13", "new#Article 1(8)")
	w.finds("amends=dir#Article 14")
	w.send(laws.New("abroad", "Exit Regulations 2034", "XB").Revise("2026-01-01",
		rule("1", "Our copy is repealed.", func(p *schemas.Provision) {
			p.Amends = []schemas.Amendment{{Identifier: "32031L0077", Action: schemas.ActionRepeal}}
		})))
	if got, err := w.AmendedBy(t.Context(), "dir"); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("after another country's repeal, AmendedBy() = %+v, %v, want %+v", got, err, want)
	}
	if earlier := w.search("document=dir&as_of=2025-05-04").Hits[0].AmendedBy; earlier != nil {
		t.Errorf("the day before, it is amended by %+v, want nothing", earlier)
	}
}

// testSimilar has no encoder, so it goes by words. The tests of the command have the real one.
func testSimilar(t *testing.T, w *world) {
	w.send(
		laws.New("a", "A", "XA").Revise("2024-01-01",
			rule("1", "A keeper shall notify the warden of any escape of bees."),
			rule("2", "A keeper shall paint each hive white."),
			rule("3", "The warden is told of an escape of bees in writing.")),
		laws.New("bb", "B", "XB").Revise("2024-01-01",
			rule("7", "Honey is weighed by the warden."),
			rule("8", "On any escape of bees, the keeper notifies the warden.")),
	)
	if got, want := places(w.search("like=a#1").Hits), []string{"bb#8", "bb#7"}; !slices.Equal(got, want) {
		t.Errorf("those like a#1 are %q, want %q", got, want)
	}
	w.finds("like=a#1&jurisdiction=XA")

	for query, want := range map[string][]string{
		"like=a&document=bb":         {"a#1 8", "a#2 near 8", "a#3 near 8", "bb#7 near 1"},
		"like=bb&document=a&q=paint": {"a#2 near 8"},
	} {
		comparison, err := w.Compare(t.Context(), w.query(query))
		fixture.Must(t, err)
		var got []string
		for _, pair := range comparison.Pairs {
			other := "near " + pair.NearestCitation
			if pair.Counterpart != nil {
				other = pair.Counterpart.Citation
			}
			got = append(got, fmt.Sprintf("%s#%s %s", pair.Provision.DocumentID, pair.Provision.Citation, other))
		}
		if !slices.Equal(got, want) {
			t.Errorf("the comparison %q gave %q, want %q", query, got, want)
		}
	}
}
