package revision_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"regstream/internal/document"
	"regstream/internal/document/revision"
	"regstream/schemas"
)

const lending = `Article 1
Statements

⟦1. A lender must keep a register of loans.⟧

⟦2. A lender must give a statement every year. It must not charge a fee for the statement.⟧

Article 2
Thresholds

⟦1. A bank must report each payment of over EUR 2,000,000 in:
(a) cash of any kind; or
(b) precious metals and stones.⟧

Currency	Threshold
USD	10,000
EUR	10,000

Article 3
Countries

The countries are as follows:

• Atlantis and its islands

• Borduria

• Carpania

Les documents sont conservés pendant cinq ans.`

func TestAllTextIsWatched(t *testing.T) {
	const statement = "⟦2. A lender must give a statement every year. It must"
	first := revised(t, given(lending))
	for want, pairs := range map[string][]string{
		"amended row Article 2(1) del(10,000) ins(3,000)":             {"USD\t10,000", "USD\t3,000"},
		"amended Article 2(1) del(2,000,000) ins(3,000,000)":          {"2,000,000", "3,000,000"},
		"amended heading Article 3 del(Countries) ins(States)":        {"\nCountries", "\nStates"},
		"amended paragraph Article 3 del(cinq) ins(dix)":              {"cinq", "dix"},
		"amended paragraph Article 3 del(• Borduria) ins(• Syldavia)": {"Borduria", "Syldavia"},
		"removed paragraph Article 3":                                 {"• Borduria\n\n", ""},
		"added paragraph >Article 3":                                  {"• Borduria", "• Borduria\n\n• Syldavia"},
		"renumbered paragraph Article 3":                              {"Borduria", "Carpania", "Carpania", "Borduria"},
		"amended Article 2(1) ins((c) works of art.)":                 {"stones.⟧", "stones.\n(c) works of art.⟧"},

		"added note >Article 1(1); removed Article 1(1)": {"A lender must keep a register of loans.", "[Repealed]"},

		// Split word for word:
		"renumbered Article 1(2) >Article 1(3)": {statement, edited(statement, ". It", ".⟧\n\n⟦3. It")},
		// Merged:
		"amended Article 1(1) del(2.)": {"loans.⟧\n\n⟦2.", "loans."},
		// Only the layout:
		"": {"year. It", "year.\n\nIt", "•", "-", "a register", "a\fregister", "loans.⟧", "loans.", "⟦1. A lender", "1. A lender"},
	} {
		if got := summary(after(t, first, given(edited(lending, pairs...)))); got != want {
			t.Errorf("%q: got %q, want %q", pairs, got, want)
		}
	}
}

func TestAFirstVersionAddsOnlyItsProvisionsThoughItsPagesComeApart(t *testing.T) {
	pages := given(edited(lending, "Article 2", "\fArticle 2"))
	first := revised(t, pages[:1])
	second := after(t, first, pages)
	all := slices.Concat(first.Changes, second.Changes)
	isLater := func(c *schemas.Change) bool { return !c.FirstVersion || c.Role != schemas.RoleProvision }
	if len(all) != 3 || slices.ContainsFunc(all, isLater) {
		t.Errorf("got %q and then %q, want three provisions of a first version", summary(first), summary(second))
	}
	third := after(t, second, given(lending+"\n\n⟦A bank must list them.⟧"))
	if len(third.Changes) != 1 || third.Changes[0].FirstVersion {
		t.Errorf("the next version gave %q, want one change that is not of a first version", summary(third))
	}
}

func TestAChangeToAClauseHasItsLastingIDAndNoKind(t *testing.T) {
	first := revised(t, given(lending))
	second := after(t, first, given(edited(lending, "Article 3", "Article 2a", "cinq", "dix")))
	old, now := first.Version.Events(&first.Document), second.Version.Events(&second.Document)
	sameIDs := func(a, b *schemas.Clause) bool {
		return a.ID == b.ID && a.ParentID == b.ParentID && a.ProvisionID == b.ProvisionID
	}
	if !slices.EqualFunc(old, now, sameIDs) || second.Document.Clauses != len(now) {
		t.Errorf("the ids have changed, or %d is not the count of %d clauses", second.Document.Clauses, len(now))
	}
	c, last := second.Changes[len(second.Changes)-1], now[len(now)-1]
	if c.ProvisionID != last.ID || c.Before.ID != last.ID || c.After.Text != last.Text ||
		c.After.Kind+c.After.Label != "" {
		t.Errorf("the change to %+v is %+v, with after %+v", last, c, c.After)
	}
}

func TestOnlyANumberInTheTextRenumbers(t *testing.T) {
	first := revised(t, given(lending))
	for i := range first.Version.Clauses {
		first.Version.Clauses[i].Citation = "Schedule, " + first.Version.Clauses[i].Citation
	}
	if got := summary(after(t, first, given(lending))); got != "" {
		t.Errorf("a corrected citation gave %q", got)
	}
	got := summary(revised(t, given(lending), given(edited(lending, "Article 1\n", "Article 1a\n"))))
	want := "renumbered heading Article 1 >Article 1a; " +
		"renumbered Article 1(1) >Article 1a(1); renumbered Article 1(2) >Article 1a(2)"
	if got != want {
		t.Errorf("a new number gave %q, want %q", got, want)
	}
}

// withFootnotes takes the lines that start with ^ for footnotes.
func withFootnotes(text string) []*schemas.PageResult {
	page := given("")[0]
	for line := range strings.Lines(text) {
		own, isFootnote := strings.CutPrefix(line, "^")
		block := schemas.Block{Start: len(page.Text), End: len(page.Text) + len(own), Tag: "p"}
		if isFootnote {
			block.Tag = "footnote"
		}
		page.Text += own
		page.Blocks = append(page.Blocks, block)
	}
	return []*schemas.PageResult{page}
}

func TestAFootnotesWordsAreWatchedAndItsNumberIsNot(t *testing.T) {
	const text = "A bank must report a loss.1 It has 1 day, under the Act2 of that name.\n" +
		"^1 Losses are counted every six months.\n^2 See the Gazette of 4 May.\n"
	for want, pairs := range map[string][]string{
		"":                                      {".1", ".2", "Act2", "Act3", "^1", "^2", "^2", "^3"},
		"amended footnote del(six) ins(twelve)": {"six", "twelve"},
		"amended paragraph del(1) ins(2)":       {"1 day", "2 day", "^1", "^2", "^2", "^3"},
		"removed footnote":                      {".1", ".", "Act2", "Act1", "^1 Losses are counted every six months.\n", "", "^2", "^1"},
	} {
		if got := summary(revised(t, withFootnotes(text), withFootnotes(edited(text, pairs...)))); got != want {
			t.Errorf("%q: got %q, want %q", pairs, got, want)
		}
	}
}

func TestACallThatOnlyOneReaderMarksIsNoChange(t *testing.T) {
	const text = "A bank must obey the Act (1) and paragraph (1) of the Code.\n^(1) See the Gazette of 4 May.\n"
	for want, call := range map[string]string{"": "Act (1)", "amended paragraph del((1))": "paragraph (1)"} {
		marked := withFootnotes(edited(text, call, strings.TrimSuffix(call, " (1)")))
		marked[0].Blocks[0].FootnoteMarks = []schemas.FootnoteMark{{Start: 24, End: 24, Label: "1"}}
		if got := summary(revised(t, withFootnotes(text), marked)); got != want {
			t.Errorf("without %q: got %q, want %q", call, got, want)
		}
	}
}

func TestContentsAreNoChangeUnlessTheyHaveWordsOfTheirOwn(t *testing.T) {
	const text = "Contents\n\nArticle 1 Statements ........ 2\nArticle 2 Thresholds ........ 2\n" +
		"Article 3 Countries ........ 3\nForms for use by banks ........ 4\n\f" + lending
	for want, pairs := range map[string][]string{
		"": {". 2", ". 5", ". 3", ". 7"},
		"amended heading Article 3 del(Countries) ins(States)": {"Countries", "States"},
		"amended contents del(banks) ins(insurers)":            {"by banks", "by insurers"},
	} {
		if got := summary(revised(t, given(text), given(edited(text, pairs...)))); got != want {
			t.Errorf("%q: got %q, want %q", pairs, got, want)
		}
	}
}

// printed gives each line a block of its own, one under another.
func printed(pages []string) []*schemas.PageResult {
	results := given(strings.Join(pages, "\f"))
	for _, page := range results {
		page.Width, page.Height = 600, 800
		start := 0
		for i, line := range strings.Split(page.Text, "\n") {
			top := float64(20 + 40*i)
			box := []float64{50, top, 500, top + 10}
			page.Blocks = append(
				page.Blocks,
				schemas.Block{Start: start, End: start + len(line), BBox: box, FontSize: 10},
			)
			start += len(line) + 1
		}
	}
	return results
}

func TestALineAmongTheHeadersIsWatchedIfItsWordsAreItsOwn(t *testing.T) {
	var pages []string
	for i, duty := range strings.Split(onReports+"\n"+onOutsourcing, "\n") {
		pages = append(pages, fmt.Sprintf("Term and meaning\n%d. %s", i+1, duty))
	}
	first := revised(t, printed(pages))
	pages[3] = edited(pages[3], "meaning", "penalty")
	r := after(t, first, printed(pages))
	if len(r.Changes) != 1 || r.Changes[0].After.Text != "Term and penalty" {
		t.Errorf("got %q, want a change for the one line", summary(r))
	}
}

// Whatever is done to the words, silence means the same text, and the changes have every word that came or went.
func TestNoEditIsSilent(t *testing.T) {
	first := revised(t, given(lending))
	plain := edited(lending, "⟦", "", "⟧", "")
	for seed := range uint64(600) {
		rng := rand.New(rand.NewPCG(seed, 0))
		lines := strings.Split(plain, "\n")
		at, other := rng.IntN(len(lines)), rng.IntN(len(lines))
		words := strings.Split(lines[at], " ")
		word := rng.IntN(len(words))
		switch seed % 5 {
		case 0:
			lines[at] = strings.Join(slices.Insert(words, word+1, "zebra"), " ")
		case 1:
			lines[at] = strings.Join(slices.Delete(words, word, word+1), " ")
		case 2:
			lines[at] = ""
		case 3:
			lines[at], lines[other] = lines[other], lines[at]
		case 4:
			lines[at] += "\n" + lines[other]
		}
		text := strings.Join(lines, "\n")
		r := after(t, first, given(text))
		isSame := slices.Equal(strings.Fields(edited(text, "•", "")), strings.Fields(edited(plain, "•", "")))
		hasWord := func(c *schemas.Change) bool { return c.After != nil && strings.Contains(c.After.Text, "zebra") }
		if isSame != (r.Changes == nil) || (seed%5 == 0 && !slices.ContainsFunc(r.Changes, hasWord)) {
			t.Fatalf("seed %d gave %q for:\n%s", seed, summary(r), text)
		}
		checkChanges(t, r)
	}
}

// checkChanges holds that each id has one change, and that each redline spells the new text.
func checkChanges(t *testing.T, r *revision.Revision) {
	t.Helper()
	seen := map[string]bool{}
	for _, c := range r.Changes {
		var kept strings.Builder
		for _, e := range c.Diff {
			if e.Op != "delete" {
				kept.WriteString(e.Text)
			}
		}
		if seen[c.ProvisionID] || (c.Type == schemas.ChangeAmended && kept.String() != c.After.Text) {
			t.Fatalf("%s has two changes, or a redline that spells %q, in %q", c.ProvisionID, kept.String(), summary(r))
		}
		seen[c.ProvisionID] = true
	}
}

func TestAStoredVersionComparesAsItDidBefore(t *testing.T) {
	first, amended := revised(t, given(lending)), given(edited(lending, "cinq", "dix", "Article 2", "Article 1a"))
	data, err := json.Marshal(first.Version)
	if err != nil {
		t.Fatal(err)
	}
	stored := &revision.Revision{Document: first.Document, Reading: first.Reading}
	if err := json.Unmarshal(data, &stored.Version); err != nil {
		t.Fatal(err)
	}
	got, _ := json.Marshal(after(t, stored, amended))
	want, _ := json.Marshal(after(t, first, amended))
	if string(got) != string(want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAVersionStoredWithoutClausesGetsThemAndKeepsItsProvisions(t *testing.T) {
	stored := &document.Version{Paragraphs: []document.Paragraph{{Text: "Reports"}}}
	for i, p := range revised(t, given(act)).Version.Provisions {
		p.ID, p.Citation = fmt.Sprint("old ", i+1), "Schedule, "+p.Citation
		stored.Paragraphs = append(stored.Paragraphs, document.Paragraph{Provision: p, Lead: 2})
	}
	for name, c := range map[string]struct {
		pages   []*schemas.PageResult
		missing []int
	}{
		"whole":      {given(act), nil},
		"incomplete": {given(act)[:1], []int{2}},
	} {
		first := &revision.Revision{Document: schemas.Document{DocumentID: "d", Revision: 2, MissingPages: c.missing}}
		first.Version = revision.Upgrade(&first.Document, stored, c.pages)
		var got []string
		for _, clause := range first.Version.Events(&first.Document) {
			got = append(got, clause.ProvisionID)
		}
		if want := []string{"", "old 1", "old 2", "old 2", "old 2", "old 3", "old 4"}; !slices.Equal(got, want) {
			t.Errorf("%s: the clauses are in %q, want %q", name, got, want)
		}
		second := after(t, first, given(edited(act, "30", "10")))
		if got := summary(second); got != "amended Schedule, 1 >1 del(30) ins(10)" || second.Gone != nil {
			t.Errorf("%s: the next version gave %q, and dropped %q", name, got, second.Gone)
		}
	}
}
