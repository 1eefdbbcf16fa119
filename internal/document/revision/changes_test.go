package revision_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"regstream/schemas"
)

const act = `⟪Reports⟫
⟦1 A bank may report a doubtful payment to the Authority within 30 days.⟧
⟦2 A bank shall keep the following records:
(a) the name of each customer; and
(b) the amount of each payment.⟧
` + "\f" + `⟦3 A bank shall tell its customers how their data is used.⟧
⟦4 A person who gives false information commits an offence. The court may impose a fine.⟧`

func edited(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func TestEachEditIsReportedAsWhatItIs(t *testing.T) {
	first := after(t, nil, given(act))
	if got := summary(first); got != "added >1; added >2; added >3; added >4" {
		t.Errorf("a first version gave %s", got)
	}
	for want, pairs := range map[string][]string{
		"amended 1 del(may) ins(must)":                {"bank may", "bank must"},
		"amended 1 del(30) ins(10)":                   {"30", "10"},
		"amended 3 ins(not)":                          {"shall tell", "shall not tell"},
		"amended 2 del(and) ins(or)":                  {"; and", "; or"},
		"amended 4 del(The court may impose a fine.)": {" The court may impose a fine.", ""},
		"amended 3 ins(It shall do so in writing.)":   {"used.", "used. It shall do so in writing."},
		"removed 3":                                        {third, ""},
		"added note >3; removed 3":                         {third, "⟦3 [Repealed, 2026, c. 4]⟧\n"},
		"renumbered 4 >3; removed 3":                       {third, "", "⟦4", "⟦3"},
		"added >3; renumbered 3 >4; renumbered 4 >5":       {"⟦3", "⟦3 An insurer shall appoint an actuary.⟧\n⟦4", "⟦4", "⟦5"},
		"added >3A":                                        {third, third + edited(third, "⟦3", "⟦3A")},
		"amended 4 >5 del(4) ins(5) del(fine) ins(charge)": {"⟦4", "⟦5", "fine", "charge"},
		"amended 3 ins(The court may impose a fine.); amended 4 del(The court may impose a fine.)": {
			" The court may impose a fine.", "", "used.", "used. The court may impose a fine.",
		},
		// The model misses the provision in the version that amends it.
		"amended 3 del(customers) ins(clients)":       {third, "3 A bank shall tell its clients how their data is used.\n"},
		"amended heading del(Reports) ins(Reporting)": {"⟪Reports⟫", "⟪Reporting⟫"},
	} {
		second := after(t, first, given(edited(act, pairs...)))
		if got := summary(second); got != want {
			t.Errorf("%q: got %s, want %s", pairs, got, want)
		}
		for _, c := range second.Changes {
			kept := ""
			for _, e := range c.Diff {
				kept += map[bool]string{true: e.Text}[e.Op != "delete"]
			}
			if c.Before != nil && c.After != nil &&
				(c.Before.ID != c.After.ID || (c.Diff != nil && kept != c.After.Text)) {
				t.Errorf("%q: the id went from %s to %s, and the diff gives %q", pairs, c.Before.ID, c.After.ID, kept)
			}
		}
	}
}

func TestAMostlyNewSubsectionIsAddedAndItsSectionLosesTheWordsThatItTook(t *testing.T) {
	const (
		appoint = "The Minister shall name a surveyor to inspect each ferry that has run aground in the strait"
		assess  = "fix, under the harbour rules, the sum that is due to the owner of the cargo"
		finding = "If a surveyor finds that its master sailed too fast, too late or without any pilot on board, " +
			"and no storm can excuse this, then she shall "
	)
	first := after(t, nil, given("⟦1 "+appoint+" and "+assess+".⟧\n"+third))
	want := "amended 1 >1(1) del(1) ins(1 (1)) del(and " + assess + "); added >1(2)"
	for _, tail := range []string{assess, edited(assess, "the cargo", "a hull")} {
		second := after(t, first, given("⟦1 (1) "+appoint+".⟧\n⟦(2) "+finding+tail+".⟧\n"+third))
		if got := summary(second); got != want {
			t.Errorf("with %q: got %s, want %s", tail, got, want)
		}
	}
}

// wobble marks the act's provisions as another model might: it misses some, joins some and splits some.
func wobble(rng *rand.Rand, text string) string {
	text = regexp.MustCompile(`⟧\n⟦|\. The|⟦[^⟧]*⟧`).ReplaceAllStringFunc(text, func(found string) string {
		switch {
		case rng.IntN(3) > 0:
			return found
		case rng.IntN(2) == 0:
			return edited(found, "⟦", "", "⟧", "")
		}
		return edited(found, ". The", ".⟧ ⟦The")
	})
	return regexp.MustCompile(`⟧\n⟦`).
		ReplaceAllStringFunc(text, func(found string) string { return []string{found, found, "\n"}[rng.IntN(3)] })
}

func TestTheModelsWobbleIsNoChangeAndHidesNoEdit(t *testing.T) {
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 0))
		old, same, amended := wobble(
			rng,
			act,
		), wobble(
			rng,
			act,
		), wobble(
			rng,
			edited(act, "shall tell", "shall not tell"),
		)
		first := after(t, nil, given(old))
		if got := summary(after(t, first, given(same))); got != "" {
			t.Fatalf("%s\n\n%s\n\ngave %s", old, same, got)
		}
		if got := after(
			t,
			first,
			given(amended),
		); len(got.Changes) != 1 ||
			!strings.HasSuffix(summary(got), " ins(not)") {
			t.Fatalf("%s\n\n%s\n\ngave %s", old, amended, summary(got))
		}
	}
}

func TestTheSameVersionsGiveTheSameChangesAmongCopiesOfOneText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	copies := func() (text string) {
		for range 30 {
			text += fmt.Sprintf("⟦A bank shall keep %d ledgers.⟧\n", rng.IntN(6))
		}
		return text
	}
	first, text, seen := after(t, nil, given(copies())), copies(), map[string]bool{}
	for range 20 {
		var order []string
		for _, p := range after(t, first, given(text)).Version.Provisions {
			order = append(order, p.ID)
		}
		seen[fmt.Sprint(order)] = true
	}
	if len(seen) != 1 {
		t.Errorf("the ids came out in %d ways", len(seen))
	}
}

func TestANewModelOnTheSameTextGivesNoChangeAndKeepsEveryID(t *testing.T) {
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 0))
		old, now := wobble(rng, act), wobble(rng, act)
		pages := given(now)
		for _, page := range pages {
			page.Model = "new"
		}
		r := revised(t, given(old), pages)
		isStale := func(p *schemas.Provision) bool { return p.Model != "new" }
		if r.Changes != nil || r.Gone != nil || r.GoneClauses != nil ||
			slices.ContainsFunc(r.Version.Provisions, isStale) {
			t.Fatalf("%s\n\n%s\n\ngave %q, and dropped %v and %v", old, now, summary(r), r.Gone, r.GoneClauses)
		}
	}
}

func TestAnIncompleteVersionRemovesNothingAndLaterOnesSeeAllItLacked(t *testing.T) {
	cut := edited(act, "(b) the amount of each payment.⟧\n\f", "⟧\f⟦(b) the amount of each payment.⟧\n")
	first, amended := after(t, nil, given(cut)), edited(cut, "30", "10", "fine", "charge")
	second := after(t, first, given(amended)[:1])
	d := second.Document
	lacksSecondPage := d.State == schemas.StateIncomplete && slices.Equal(d.MissingPages, []int{2})
	if summary(second) != "amended 1 del(30) ins(10)" || second.Gone != nil || !lacksSecondPage || d.Provisions != 4 {
		t.Errorf("got %s, and %+v", summary(second), d)
	}
	if third := after(
		t,
		second,
		given(amended),
	); summary(third) != "amended 4 del(fine) ins(charge)" ||
		!maps.Equal(ids(third), ids(first)) {
		t.Errorf("got %s", summary(third))
	}
}

func TestAMissingPageHidesNoEditAndLendsNoId(t *testing.T) {
	const cut = "⟦1 A bank must keep its records for five years.⟧\n" +
		"⟦2 A bank must report a breach within 30 days to the⟧\f⟦regulator, unless the breach is trivial.⟧"
	first, amended := after(t, nil, given(cut)), edited(cut, "30", "10", "unless", "even if")
	second := after(t, first, given(amended)[:1])
	got := summary(second) + " | " + summary(after(t, second, given(amended)))
	if got != "amended 2 del(30) ins(10) | amended 2 del(unless) ins(even if)" {
		t.Errorf("got %s", got)
	}
	alike := given(cut + "\n⟦3 A broker must keep its records for five years.⟧")[1:]
	if got := summary(after(t, first, alike)); got != "added >3" {
		t.Errorf("got %s", got)
	}
	if blank := after(t, first, given(" ")); blank.Changes != nil || blank.Document.State != schemas.StateIncomplete {
		t.Errorf("a blank version gave %s", summary(blank))
	}
}

func TestNoFigureIsTakenForFurnitureOrForAnother(t *testing.T) {
	fees := "⟦1 A bank must pay a fee of\nEUR 500 a year⟧\f⟦2 A fund must pay a fee of\nEUR 500 a year⟧\f" +
		"⟦3 A broker must pay a fee of\nEUR 500 a year⟧"
	for _, c := range [][3]string{
		{"⟦1 A bank needs at least\n2 of 3\nof the votes of its members.⟧", "2 of 3", "3 of 4"},
		{"⟦1 A bank must report a loss within⟧\f30\n⟦days after it is found.⟧", "30", "10"},
		{fees, "500", "900"},
		{"⟦1 A bank must hold 1 1/2 per cent of its assets.⟧", "1 1/2", "11/2"},
		{"⟦1 A bank must hold 10⁶ euros of its assets.⟧", "10⁶", "106"},
		{"⟦1 A bank must hold at least -$500 of its assets.⟧", "-$", "$"},
		{"⟦1 A rail must be 5' above the deck.⟧", "5'", `5"`},
	} {
		if r := after(
			t,
			after(t, nil, given(c[0])),
			given(edited(c[0], c[1], c[2])),
		); r.Document.Amended == 0 ||
			r.Document.Amended != r.Document.Changes {
			t.Errorf("%s to %s gave %q", c[1], c[2], summary(r))
		}
	}
}

func TestAnotherQuotationMarkAfterAFigureIsNoChange(t *testing.T) {
	const text = "⟦1 A bank must put “Form 5” on each report.⟧"
	if r := after(t, after(t, nil, given(text)), given(edited(text, "“", "'", "”", "'"))); r.Changes != nil {
		t.Errorf("got %q, want no change", summary(r))
	}
}
