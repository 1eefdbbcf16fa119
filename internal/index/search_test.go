package index

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/laws"
	"regstream/schemas"
)

func init() {
	contract["words, phrases and citations"] = testWords
	contract["headings, and both spellings"] = testHeadingsAndSpellings
	contract["numbers in words and in figures"] = testNumbersInWords
	contract["any text is only text"] = testAnyText
	contract["filters"] = testFilters
	contract["a bad filter is named"] = testBadFilters
	contract["deadlines"] = testDeadlines
	contract["changes"] = testChanges
	contract["texts on a date"] = testAsOf
	contract["the first release's deadlines and references are found"] = testReleasedFields
	contract["a new text with the old dates leaves the past as it was"] = testAsOfWithOneDate
	contract["6(1) is not 6.1"] = testPointsAndBrackets
	contract["pages stay the same while the index grows"] = testPaging
}

func by(text, kind string, covers ...string) func(*schemas.Provision) {
	return func(p *schemas.Provision) { p.Actor = &schemas.Actor{Text: text, Type: kind, Covers: covers} }
}

func risking(id string) func(*schemas.Provision) {
	return func(p *schemas.Provision) { p.Risks = append(p.Risks, schemas.Risk{ID: id, Score: 0.5}) }
}

func testWords(t *testing.T, w *world) {
	w.send(laws.New("act", "Ledgers Act", "XA").Revise("2024-01-01",
		rule("Article 1", "A dealer keeps the customer’s records, and reports on them to the Café Board."),
		rule("Article 2(1)", "Records of keeping bees are exempt from Article 1."),
		rule("Article 2(2)", "Keep records. Keep records well."),
		rule("Article 21", "Form 2015/849 is for the customer's use."),
	))
	w.finds("q=records keeping", "act#Article 1", "act#Article 2(1)", "act#Article 2(2)")
	w.finds("q=REPORTED the cafe", "act#Article 1")
	w.finds(`q="keeping records"`, "act#Article 2(2)")
	w.finds("q=“records of keeping” bee", "act#Article 2(1)")
	w.finds(`q="customer's records"`, "act#Article 1")
	w.finds(`q="customer’s use"`, "act#Article 21")
	w.finds("q=2015/849", "act#Article 21")
	w.finds("q=art. 2", "act#Article 2(1)", "act#Article 2(2)")
	w.finds("q=2(2) records", "act#Article 2(2)")
	w.finds("q=records wasps")
	for query, want := range map[string][]string{
		"q=Article 1":            {"act#Article 1", "act#Article 2(1)"}, // itself, and then what mentions it
		"q=keep records&limit=1": {"act#Article 2(2)"},
	} {
		if got := places(w.search(query).Hits); !slices.Equal(got, want) {
			t.Errorf("a search for %q gave %q, want %q in that order", query, got, want)
		}
	}
}

func testHeadingsAndSpellings(_ *testing.T, w *world) {
	under := func(p *schemas.Provision) { p.SectionPath = []string{"Part 1 Bees", "30 Record keeping"} }
	w.send(laws.New("act", "Act", "XA").Revise("2024-01-01",
		rule("1", "Retain each ledger for a day.", under),
		rule("2", "An organization needs a license and the center’s authorization for such behavior."),
		rule("3", "The authority analyses the programmes of licensed organisations."),
	))
	w.finds(`q="record keeping" ledgers`, "act#1")
	w.finds(`q="keeping retain"`)
	w.finds("q=30 days")
	w.finds("q=organisation licence", "act#2", "act#3")
	w.finds("q=authorised centres behaviour", "act#2")
	w.finds("q=analyze program", "act#3")
	w.finds("q=authority", "act#3")
}

func testNumbersInWords(_ *testing.T, w *world) {
	under := func(p *schemas.Provision) { p.SectionPath = []string{"30 The four-eyes check"} }
	w.send(laws.New("act", "Act", "XA").Revise("2024-01-01",
		rule("1", "Report within thirty days."),
		rule("2", "Report within 30 days."),
		rule("3", "Report within thirty (30) days."),
		rule("4", "Report within (30) thirty days."),
		rule("5", "Report within thirty-one days, or pay five million."),
		rule("6", "Report within one hundred and eighty days."),
		rule("7", "Sign each report.", under),
	))
	for _, query := range []string{"q=30 days", "q=days thirty", `q="within 30 days"`, `q="within thirty (30) days"`} {
		w.finds(query, "act#1", "act#2", "act#3", "act#4")
	}
	w.finds(`q="31 days" "5 million"`, "act#5")
	w.finds("q=million", "act#5")
	w.finds("q=180", "act#6")
	w.finds(`q="four eyes"`, "act#7")
}

func testAnyText(t *testing.T, w *world) {
	const odd = "it's \"a\" ?; -- % \\ \x00 $1"
	var long strings.Builder // more different words than PostgreSQL indexes in one row
	for i := range 12_000 {
		fmt.Fprintf(&long, "%090d ", i)
	}
	w.send(laws.New(`a'"?#%`, odd, odd).Revise("2024-01-01",
		rule("1", "Sell or not, near "+odd, by(odd, "")),
		rule("2", "Lengthy "+long.String())))
	w.says(`document=a'"?#%&citation=1`, "Sell or not, near "+odd)
	w.finds("q=sell OR NOT near*", `a'"?#%#1`)
	w.finds("q=lengthy", `a'"?#%#2`)
	w.finds("q=sell OR lengthy")
	w.finds("q=words:sell")
	w.finds("q=*")

	pieces := []string{`"`, "'", "’", "(", ")", "*", ":", "!", "|", "^", "-", "#", "\\", "\x00", "\xff", "?", " ", "NEAR", "AND",
		"_", "1", "§", "sell", "東", "%", "{words}", "31 CFR", "Annex"}
	filters := []string{"q", "actor", "document", "cites", "amends", "like", "citation", "provision", "kind", "risk"}
	random := rand.New(rand.NewPCG(22, 2))
	for range 100 {
		query := filters[random.IntN(len(filters))] + "="
		for range 1 + random.IntN(6) {
			query += pieces[random.IntN(len(pieces))]
		}
		if _, err := w.Search(t.Context(), w.query(query)); err != nil && !errors.As(err, new(*FilterError)) {
			t.Errorf("a search for %q failed: %v", query, err)
		}
	}
}

func testFilters(t *testing.T, w *world) {
	if notes := w.search("").Notes; !slices.Equal(notes, []string{"The index has no documents yet."}) {
		t.Errorf("the notes of an empty index are %q, want one that says so", notes)
	}
	labelled := func(p *schemas.Provision) { p.Kind, p.Theme, p.Topic = "prohibition", "aml", "records" }
	w.send(
		laws.New("in", "Know Your Client Direction 2016", "IN").Revise("2024-01-01",
			rule("1", "REs keep files.", by("REs", "firm", "Scheduled Commercial Banks", "insurers"), risking("R-1")),
			rule("2", "The Reserve Bank may inspect.", by("Reserve Bank", "authority")),
			rule("3", "A non-bank lender registers.", by("non-bank lender", "firm"), risking("R-2"))),
		laws.New("us", "Lending Code", "US-CA").Revise("2024-01-01",
			rule("1", "No bank shreds files.", by("bank", "firm"), labelled),
			rule("2", "Credit institutions count.", by("Credit institutions", "firm"))),
	)
	w.finds("actor=bank", "in#1", "us#1", "us#2")
	w.finds("actor=commercial bank", "in#1")
	w.finds("actor=reserve bank", "in#2")
	w.finds("actor=authority", "in#2")
	w.finds("actor=bank&actor=lenders&jurisdiction=in", "in#1", "in#3")
	w.finds("kind=Prohibition&theme=aml&topic=records", "us#1")
	w.finds("jurisdiction=US", "us#1", "us#2")
	w.finds("jurisdiction=US-NY")
	w.finds("publisher=us-ca gazette", "us#1", "us#2")
	w.finds("document=the know your client direction&q=files", "in#1")
	w.finds("risk=r-2", "in#3")
	w.finds("risk=any", "in#1", "in#3")
	w.finds("risk=R-1, R-2", "in#1", "in#3")
	for query, offer := range map[string]string{
		"kind=duty": "Try: obligation, prohibition.", "jurisdiction=India": "Try: IN, US-CA.", "document=lending": "Try: us.",
	} {
		if notes := w.search(query).Notes; len(notes) != 1 || !strings.HasSuffix(notes[0], offer) {
			t.Errorf("the notes on %q are %q, want one that ends in %q", query, notes, offer)
		}
	}
	notes := strings.Join(w.search("kind=duty&document=nowhere&actor=bnak&cites=LC#1").Notes, " ")
	for _, slip := range []string{`kind "duty"`, `"nowhere"`, `actor "bnak"`, `"LC"`} {
		if !strings.Contains(notes, slip) {
			t.Errorf("the notes on some slips are %q, want %s named", notes, slip)
		}
	}
}

func testBadFilters(t *testing.T, w *world) {
	for _, query := range []string{
		"colour=red", "limit=0", "limit=1001", "as_of=yesterday", "since=7d", "deadline_within=soon", "cursor=abc",
		"cites=#13", "cites=act#article", "like=nowhere#1", "like=act", "citation=?", "q=a&q=b", "first_versions=perhaps",
		"publisher=%", "jurisdiction=*", "as_of=3m", "deadline_within=1m",
		"q=" + strings.Repeat("a", mostBytes+1),
	} {
		q, err := parse(query)
		if err == nil {
			_, err = w.Search(t.Context(), q)
		}
		want, _, _ := strings.Cut(query, "=")
		if bad, ok := errors.AsType[*FilterError](err); !ok || bad.Name != want {
			t.Errorf("a search for %.30q gave %v, want an error that names %s", query, err, want)
		}
	}
}

func testDeadlines(t *testing.T, w *world) {
	limited := func(citation, relation, duration string, businessDays bool) *schemas.Provision {
		return rule(citation, "Report.", func(p *schemas.Provision) {
			p.TimeLimits = []schemas.TimeLimit{{Relation: relation, Duration: duration, BusinessDays: businessDays}}
		})
	}
	w.send(laws.New("act", "Act", "XA").Revise("2024-01-01",
		limited("1", "within", "PT72H", false), limited("2", "within", "P30D", false), limited("3", "within", "P1M", false),
		limited("4", "within", "P31D", false), limited("5", "within", "P30D", true), limited("6", "for", "P5D", false),
		limited("7", "every", "P1W", false), rule("8", "Report."),
		rule("9", "It comes into force on the ninth day.", func(p *schemas.Provision) {
			p.TimeLimits = []schemas.TimeLimit{
				{Span: schemas.Span{Start: 20, End: 36}, Text: "on the ninth day", Relation: "within", Duration: "P9D"},
			}
		}),
		rule("10", "Report in an hour, and pay in a year.", func(p *schemas.Provision) {
			p.TimeLimits = []schemas.TimeLimit{
				{Text: "in a year", Relation: "within", Duration: "P1Y"},
				{Text: "in an hour", Relation: "within", Duration: "PT1H", Trigger: &schemas.Trigger{Text: "a sting"}},
			}
		}),
	))
	want := []Deadline{{Text: "in an hour", Trigger: "a sting"}}
	if hits := w.search("deadline_within=2h").Hits; len(hits) != 1 || !slices.Equal(hits[0].Deadlines, want) {
		t.Errorf("within two hours there is %+v, want one provision with the deadlines %+v", hits, want)
	}
	w.finds("deadline_within=P30D", "act#1", "act#2", "act#3", "act#10")
	w.finds("deadline_within=3d", "act#1", "act#10")
	w.finds("deadline_within=PT71H", "act#10")
	w.finds("deadline_within=P6W&q=report", "act#1", "act#2", "act#3", "act#4", "act#5", "act#10")
}

func testReleasedFields(_ *testing.T, w *world) {
	limited := func(text string) func(*schemas.Provision) {
		return func(p *schemas.Provision) { p.TimeLimits = []schemas.TimeLimit{{Text: text, Duration: "P5D"}} }
	}
	linked := func(p *schemas.Provision) { p.References = []schemas.Link{{ProvisionIDs: []string{"1"}}} }
	w.send(laws.New("act", "Act", "XA").Revise("2024-01-01", rule("1", "Report.", limited("within five days")),
		rule("2", "Wait.", limited("for five days")), rule("3", "Pay.", limited("No later than 5 days"), linked)))
	w.finds("deadline_within=P30D", "act#1", "act#3")
	w.finds("cites=act#1", "act#3")
}

func testChanges(_ *testing.T, w *world) {
	act, code := laws.New("act", "Act", "XA"), laws.New("code", "Code", "XB")
	w.send(
		act.Revise("2026-01-01", rule("1", "Shred files.", risking("R1")), rule("2", "Lock doors.")),
		act.Revise("2026-06-01", rule("1", "Burn files.", risking("R1")), rule("2", "Lock doors.")),
		act.Revise("2026-06-28", rule("1", "Bury files."), rule("2", "Lock gates.")),
		code.Revise("2026-06-29", rule("1", "Keep files.", risking("R1"))),
	)
	w.changed("since=7d", "amended act#1 in 3", "amended act#2 in 3")
	w.changed("since=7d&risk=R1", "amended act#1 in 3") // its old text had the risk
	w.changed("since=7d&risk=any&first_versions=true", "added code#1 in 1", "amended act#1 in 3")
	w.changed("q=burn", "amended act#1 in 3", "amended act#1 in 2")
	w.changed("since=2026-06-01&as_of=2026-06-27", "amended act#1 in 2")
	w.changed("jurisdiction=XB")
}

func testAsOf(_ *testing.T, w *world) {
	act := laws.New("act", "Act", "XA")
	first := act.Revise("2024-01-01", rule("1", "Pay ten."))
	act.EffectiveFrom = laws.Day("2025-07-01")
	moved := rule("1", "Pay twenty.", func(p *schemas.Provision) { p.Citation = "4" })
	second := act.Revise("2025-01-01", moved)
	w.send(first, second)
	w.says("citation=1&as_of=2023-12-31")
	w.says("citation=1&as_of=2025-06-30", "Pay ten.") // the new text is published, and not yet in force
	w.says("provision=1&as_of=2025-07-01", "Pay twenty.")
	w.says("q=ten")
	act.State = schemas.StateWithdrawn
	w.send(act.Revise("2026-01-01"))
	w.says("")
	w.says("as_of=2025-12-31", "Pay twenty.")
	w.says("as_of=2026-01-01")
}

func testAsOfWithOneDate(_ *testing.T, w *world) {
	act := laws.New("act", "Act", "XA")
	seen := func(date, publication, text string) []schemas.Event {
		act.ObservedAt = laws.Day(date)
		act.PublicationID = publication
		all := act.Revise("2015-06-05", rule("1", text))
		only[*schemas.Document](all)[0].(*schemas.Document).AssembledAt = laws.Day(date)
		return all
	}
	w.send(
		seen("2020-01-01", "first", "Pay tin."),
		seen("2020-02-01", "first", "Pay ten."), // a corrected page
		seen("2024-01-01", "consolidated", "Pay twenty."),
		seen("2025-01-01", "read again", "Pay twenty."),
	)
	w.says("as_of=2016-01-01", "Pay ten.")
	w.says("as_of=2023-12-31", "Pay ten.")
	w.says("as_of=2024-01-01", "Pay twenty.")
}

func testPointsAndBrackets(_ *testing.T, w *world) {
	w.send(
		laws.New("act", "Act", "XA").Revise("2024-01-01",
			rule("6(1)", "A."), rule("6.1(1)", "B."), rule("Annex I, 6.1", "C.")),
		laws.New("treaty", "Treaty", "XB").Revise("2024-01-01", rule("Article 7(1)", "D."), rule("Article 8.1", "E.")),
	)
	for citation, want := range map[string]string{
		"6(1)": "act#6(1)", "s.6(1)": "act#6(1)", "6.1": "act#6.1(1)", "section 6.1 (1)": "act#6.1(1)",
		"Annex 1, 6.1": "act#Annex I, 6.1", "Art. 7.1": "treaty#Article 7(1)", "art.7": "treaty#Article 7(1)",
		"Article 8(1)": "treaty#Article 8.1", "8.1": "treaty#Article 8.1",
	} {
		w.finds("citation="+citation, want)
	}
}

func testPaging(t *testing.T, w *world) {
	w.rankedTogether = 7
	rules := func(word string) (all []*schemas.Provision) {
		for i := range 10 {
			all = append(all, rule(fmt.Sprint(i), word+strings.Repeat(" fee", 1+i%3)))
		}
		return all
	}
	pair := []*laws.Law{laws.New("a", "A", "XA"), laws.New("bb", "B", "XA")}
	w.send(pair[0].Revise("2024-01-01", rules("old")...), pair[1].Revise("2024-01-01", rules("old")...))
	for i, query := range []string{"", "q=fee", "as_of=2030-01-01"} {
		want := w.search(query).Hits
		page := w.search(query + "&limit=3")
		got := page.Hits
		w.send(pair[1].Revise(fmt.Sprintf("2025-0%d-01", i+1), rules(fmt.Sprint("new", i))...))
		for page.Next != "" {
			page = w.search(query + "&limit=3&cursor=" + page.Next)
			got = append(got, page.Hits...)
		}
		if len(want) != 20 || !reflect.DeepEqual(got, want) {
			t.Errorf("the pages of %q have %q, want the 20 of %q as they were", query, places(got), places(want))
		}
	}

	q := w.query("limit=4")
	var got []*schemas.Change
	for isFirst := true; isFirst || q.Cursor != ""; isFirst = false {
		page, err := w.Changes(t.Context(), q)
		fixture.Must(t, err)
		got = append(got, page.Changes...)
		q.Cursor = page.Next
		if isFirst {
			w.send(pair[0].Revise("2026-01-01", rules("late")...))
		}
	}
	w.changed("document=bb", describeChanges(got)...)
}
