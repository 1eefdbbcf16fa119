package revision_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"regstream/schemas"
)

const (
	third  = "⟦3 A bank shall tell its customers how their data is used.⟧\n"
	fourth = "⟦4 A person who gives false information commits an offence. The court may impose a fine.⟧"
)

// unreadable marks the pages with no text as a reader marks a scan that it can't read.
func unreadable(pages []*schemas.PageResult) []*schemas.PageResult {
	for _, page := range pages {
		if page.Text == "" {
			page.TextSource = "unreadable"
		}
	}
	return pages
}

func uncounted(pages []*schemas.PageResult) []*schemas.PageResult {
	for _, page := range pages {
		page.PageCount = 0
	}
	return pages
}

func TestOnlyWhatCouldStandOnAMissingPageIsWithheld(t *testing.T) {
	repealed := edited(act, third, "", "⟦4", "⟦3")
	onePage := strings.ReplaceAll(repealed, "\f", "")
	first := "⟦1 A bank may report a doubtful payment to the Authority within 30 days.⟧\n"
	for name, c := range map[string]struct {
		pages              []*schemas.PageResult
		changes, citations string
	}{
		"a scanned cover":             {unreadable(given("\f" + repealed)), "renumbered 4 >3; removed 3", "1 2 3"},
		"a logo on the last page":     {unreadable(given(repealed + "\f")), "renumbered 4 >3; removed 3", "1 2 3"},
		"no page count":               {uncounted(given(onePage)), "renumbered 4 >3; removed 3", "1 2 3"},
		"a heading after the cover":   {unreadable(given("\f" + edited(act, first, ""))), "removed 1", "2 3 4"},
		"a scan where it stood":       {unreadable(given(edited(act, third, "\f"))), "", "1 2 3 4"},
		"the end, with no page count": {uncounted(given(edited(act, fourth, ""))), "", "1 2 3 4"},
		"the end, with a page count":  {unreadable(given("\f" + edited(act, fourth, ""))), "removed 4", "1 2 3"},
		"a sentence far from the scan": {
			unreadable(given(edited(act, "\f", "\f\f", " how their data is used.", "."))),
			"amended 3 del(how their data is used)", "1 2 3 4",
		},
	} {
		r := revised(t, given(act), c.pages)
		var citations []string
		for _, p := range r.Version.Provisions {
			citations = append(citations, p.Citation)
		}
		if got := strings.Join(citations, " "); summary(r) != c.changes || got != c.citations || r.Unrelated() {
			t.Errorf(
				"%s: got %q, the provisions %s and %.2f kept, want %q and %s",
				name,
				summary(r),
				got,
				r.Kept,
				c.changes,
				c.citations,
			)
		}
	}
}

// Each page has the same header, which says nothing of where a missing page was.
func TestLosingPagesNeverRemovesWhatWasOnThemNorHidesARepealAmongThoseThatCame(t *testing.T) {
	words := strings.Fields("ledger audit notice payment branch officer register loan deposit account record transfer")
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 0))
		const pageCount, perPage = 6, 3
		var pages, provisions []string
		for n := range pageCount * perPage {
			rng.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
			provisions = append(
				provisions,
				fmt.Sprintf("⟦%d A bank shall keep each %s.⟧\n", n+1, strings.Join(words[:8], " ")),
			)
		}
		for own := range slices.Chunk(provisions, perPage) {
			pages = append(pages, "⟪Verrania Gazette⟫\n"+strings.Join(own, ""))
		}
		whole, shown := strings.Join(pages, "\f"), rng.IntN(pageCount)
		repealed := shown*perPage + 1 // the middle one of its page
		amended := edited(whole, provisions[repealed], "")
		some := slices.DeleteFunc(
			given(amended),
			func(p *schemas.PageResult) bool { return p.PageNumber != shown+1 && rng.IntN(2) == 0 },
		)

		second := revised(t, given(whole), some)
		if got, want := summary(second), fmt.Sprint("removed ", repealed+1); got != want || second.Unrelated() {
			t.Fatalf(
				"seed %d, lacking pages %v: got %q and %.2f kept, want %q",
				seed,
				second.Document.MissingPages,
				got,
				second.Kept,
				want,
			)
		}
		if got := summary(revised(t, given(whole), some, given(amended))); got != "" {
			t.Fatalf("seed %d: the pages that were missing gave %q, want no change", seed, got)
		}
	}
}

func TestAPageThatLostItsTextCountsAsMissingUnlessItIsConfirmed(t *testing.T) {
	emptied := edited(act, third, "", fourth, "")
	confirmed := given(emptied)
	confirmed[1].Replace = true
	withBlank := edited(act, "\f", "\f\f")
	for name, c := range map[string]struct {
		old     string
		pages   []*schemas.PageResult
		changes string
		missing []int
	}{
		"an emptied page":           {act, given(emptied), "", []int{2}},
		"one that is confirmed":     {act, confirmed, "removed 3; removed 4", nil},
		"a blank page put in":       {act, given(withBlank), "", nil},
		"one far from a repeal":     {act, given(edited(withBlank, fourth, "")), "removed 4", nil},
		"one that was always blank": {withBlank, given(edited(withBlank, third, "")), "removed 3", nil},
	} {
		r := revised(t, given(c.old), c.pages)
		if got := summary(r); got != c.changes || !slices.Equal(r.Document.MissingPages, c.missing) {
			t.Errorf("%s: got %q and the missing pages %v, want %q and %v",
				name, got, r.Document.MissingPages, c.changes, c.missing)
		}
	}
}
