package index

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"regstream/internal/page/annotate/duty"
	"regstream/internal/testkit/laws"
	"regstream/schemas"
)

func init() {
	contract["a duty that a state must pass on is found by its party"] = testOtherParties
	contract["a party's definition may point at a list"] = testPartyListedElsewhere
	contract["6.1 is in 6 only where the tree has it there"] = testInsertedSections
	contract["an amendment is cited by its own clause"] = testAmendingClause
}

// nested numbers the clauses of a revision, and gives some a parent. It takes pairs of a citation and its parent's.
func nested(revision []schemas.Event, pairs ...string) []schemas.Event {
	parents := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		parents[pair[0]] = "clause " + pair[1]
	}
	for _, event := range only[*schemas.Clause](revision) {
		c := event.(*schemas.Clause)
		c.Number, _, _ = strings.Cut(c.Text, " ")
		c.ParentID = parents[c.Citation]
		c.CitationCertain = true
	}
	return revision
}

func testOtherParties(t *testing.T, w *world) {
	read := func(p *schemas.Provision) { p.Actor = duty.Actor([]rune(p.Text)) }
	act := laws.New("dir", "Honey Directive", "EU")
	revise := func(date, kept string) []schemas.Event {
		return nested(act.Revise(date,
			rule("1", "1. This Directive shall apply to the following listed entities:"),
			rule("1(a)", "(a) credit institutions;"),
			rule("1(b)", "(b) honey dealers."),
			rule("2", "2. Member States shall require listed entities to keep "+kept+".", read),
			rule("3", "3. Member States and listed entities shall count hives.", read),
			rule("4", "4. Member States shall inspect listed entities.", read),
			rule("5", "5. “Bank” means the Bank of Canada."),
			rule("6", "6. The Bank or a person may open a hive.", read),
		), "1(a)", "1", "1(b)", "1")
	}
	w.send(revise("2024-01-01", "jars"), revise("2025-01-01", "lids"))
	w.finds("actor=bank", "dir#2", "dir#3")
	w.finds("actor=member state", "dir#2", "dir#3", "dir#4")
	w.changed("actor=bank", "amended dir#2 in 2")
	want := []Party{{Text: "listed entities", Type: "firm", Covers: []string{"credit institutions", "honey dealers"}}}
	if got := w.search("citation=2").Hits[0].AlsoBinds; !reflect.DeepEqual(got, want) {
		t.Errorf("paragraph 2 also binds %+v, want %+v", got, want)
	}
}

func testPartyListedElsewhere(_ *testing.T, w *world) {
	read := func(p *schemas.Provision) { p.Actor = duty.Actor([]rune(p.Text)) }
	w.send(nested(laws.New("dir", "Honey Directive", "EU").Revise("2024-01-01",
		rule("1", "1. There are these categories of lender:"),
		rule("1(a)", "(a) credit institutions;"),
		rule("1(b)", "(b) honey dealers."),
		rule("2", "2. ‘lender’ means a body referred to in paragraph 1."),
		rule("3", "3. Member States shall require lenders to keep jars.", read),
	), "1(a)", "1", "1(b)", "1"))
	w.finds("actor=bank", "dir#3")
}

func testInsertedSections(t *testing.T, w *world) {
	section := func(instrument, target string) func(*schemas.Provision) {
		return func(p *schemas.Provision) {
			to := schemas.Reference{Instrument: instrument, Unit: "section", Targets: []string{target}}
			p.References = append(p.References, schemas.Link{Reference: to})
		}
	}
	deletes := func(p *schemas.Provision) {
		for _, name := range []string{"Hives Act", "Wax Code"} {
			p.Amends = append(p.Amends, schemas.Amendment{Instrument: name, Targets: []string{"6.1"}, Action: "delete"})
		}
	}
	act, code := laws.New("act", "Hives Act", "XA"), laws.New("code", "Wax Code", "XA")
	rules := func(text string) []*schemas.Provision {
		return []*schemas.Provision{
			rule("6", "6 "+text), rule("6.1", "6.1 Weigh.", section("Absent Act", "6.1")),
			rule("Schedule 1, 6", "6 Sizes."), rule("Schedule 1, 6.1", "6.1 Small."),
		}
	}
	w.send(
		laws.New("guide", "Guide", "XA").Revise("2024-01-01",
			rule("1", "A.", section("Hives Act", "6"), section("Wax Code", "6")),
			rule("2", "B.", section("Hives Act", "6.1(2)"), section("Wax Code", "6.1(2)")),
			rule("3", "C.", deletes)),
		nested(act.Revise("2024-01-01", rules("Count.")...), "Schedule 1, 6.1", "Schedule 1, 6"),
		nested(act.Revise("2025-01-01", rules("Count twice.")...), "Schedule 1, 6.1", "Schedule 1, 6"),
		nested(code.Revise("2024-01-01", rules("Melt.")[:2]...), "6.1", "6"),
	)
	w.finds("cites=act#6", "guide#1")
	w.finds("cites=Hives Act#6.1", "guide#2", "guide#3")
	w.finds("cites=code#6", "guide#1", "guide#2", "guide#3")
	w.finds("cites=code#6.1", "guide#1", "guide#2", "guide#3")
	w.finds("cites=Absent Act#6", "code#6.1")
	w.finds("citation=6", "act#6", "code#6", "code#6.1")
	w.finds("citation=Schedule 1, 6", "act#Schedule 1, 6", "act#Schedule 1, 6.1")
	w.changed("citation=6", "amended act#6 in 2")
	w.changed("citation=6.1")
	amended := slices.DeleteFunc(w.search("").Hits, func(h Hit) bool { return h.AmendedBy == nil })
	got := slices.Sorted(slices.Values(places(amended)))
	if want := []string{"act#6.1", "code#6", "code#6.1"}; !slices.Equal(got, want) {
		t.Errorf("the deletion of 6.1 shows on %q, want %q", got, want)
	}
}

func testAmendingClause(t *testing.T, w *world) {
	amends := func(p *schemas.Provision) {
		for _, words := range []string{"Weigh the wax.", "Lids Count the lids.", "the", ""} {
			p.Amends = append(p.Amends, schemas.Amendment{Identifier: "32031L0077", Action: "insert", Text: words})
		}
	}
	amending := laws.New("new", "New Directive", "EU").Revise("2025-01-01",
		rule("1", "It gains these words:", amends), rule("1(a)", "‘Weigh the wax.’"),
		rule("1(b)", "‘Lids"), rule("1(b)(i)", "Count the lids.’"))
	for _, event := range only[*schemas.Clause](amending) {
		event.(*schemas.Clause).ProvisionID = "1"
	}
	w.send(directive(), amending)
	amendments, err := w.AmendedBy(t.Context(), "dir")
	var got []string
	for _, a := range amendments {
		got = append(got, a.Citation)
	}
	if want := []string{"1(a)", "1(b)", "1", "1"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("AmendedBy() cites %q, %v, want %q", got, err, want)
	}
}
