package pipeline_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

func TestTheEmbeddedModelFindsTheProvisions(t *testing.T) {
	pages := fixture.Pages(t)
	var regions, snippets, exact, kinds, topics, flags int
	for i, out := range process(t, open(t, nil), records(pages)...) {
		regions, snippets = regions+len(pages[i].Regions), snippets+len(out.Result.Snippets)
		for _, want := range pages[i].Regions {
			for _, got := range out.Result.Snippets {
				if got.Start == want.Start && got.End == want.End {
					exact++
					kinds += count(got.Kind == want.Kind)
					topics += count(got.Topic == strings.Split(want.Label, "-")[1])
					flags += count(got.Continued == want.Continued && got.Continues == want.Continues)
				}
			}
		}
	}
	// The model has never seen these pages, but they are easy ones.
	if 2*exact*100 < 85*(regions+snippets) || kinds*100 < 85*exact || topics*100 < 70*exact || flags < exact-1 {
		t.Errorf(
			"%d snippets for %d regions: %d exact, and of those %d kinds, %d topics and %d flags right",
			snippets,
			regions,
			exact,
			kinds,
			topics,
			flags,
		)
	}
}

func count(right bool) int {
	if right {
		return 1
	}
	return 0
}

func TestAHuggingFaceExportGivesTheSnippetsThatItLearned(t *testing.T) {
	pages := fixture.Pages(t)
	outputs := process(
		t,
		open(t, func(c *config.Config) { c.Model = fixture.Path("testdata", "roberta") }),
		records(pages)...)
	for i := 1; i < len(pages); i++ { // it has not learned the first, which only has to run
		same := func(got schemas.Finding, want fixture.Region) bool {
			return got.Start == want.Start && got.End == want.End && got.Kind == want.Kind && got.Label == ""
		}
		if got := outputs[i].Result.Snippets; !slices.EqualFunc(got, pages[i].Regions, same) {
			t.Errorf("page %d: got %+v, want %+v", i, got, pages[i].Regions)
		}
	}
}

func TestAwkwardCharactersKeepTheirOffsets(t *testing.T) {
	pages := fixture.Pages(t)
	page := pages[len(pages)-1]
	got := process(t, open(t, nil), records(pages[len(pages)-1:])...)[0].Snippets()
	if len(got) != len(page.Regions) {
		t.Fatalf("got %d snippets, want %d", len(got), len(page.Regions))
	}
	for i, region := range page.Regions {
		if want := string(
			[]rune(page.Page.Text)[region.Start:region.End],
		); got[i].Text != want ||
			got[i].Start != region.Start {
			t.Errorf("got %q at %d, want %q at %d", got[i].Text, got[i].Start, want, region.Start)
		}
	}
}

func TestLigaturesAndCRLFChangeNothingButOffsets(t *testing.T) {
	plain := fixture.Pages(t)[0].Page.Text
	outputs := process(t, open(t, nil), texts(plain, strings.NewReplacer("fi", "ﬁ", "\n", "\r\n").Replace(plain))...)
	same := func(a, b *schemas.Snippet) bool {
		return a.Text == strings.NewReplacer("ﬁ", "fi", "\r", "").Replace(b.Text) && a.Label == b.Label &&
			a.Confidence == b.Confidence
	}
	if a, b := outputs[0].Snippets(), outputs[1].Snippets(); len(a) == 0 || !slices.EqualFunc(a, b, same) {
		t.Errorf("got %+v, want %+v", outputs[1].Result.Snippets, outputs[0].Result.Snippets)
	}
}

func TestProvisionsAcrossWindowEdgesComeOutWholeToThePagesEnd(t *testing.T) {
	var provisions []string
	for i := range 60 { // some 3,000 tokens with nothing between the provisions, so every seam falls in one
		provisions = append(
			provisions,
			fmt.Sprintf("%d. A bank must, for each account of class %d:\n(a) verify the identity of the holder;\n"+
				"(b) record the source of the funds; and\n(c) report any suspicious transaction to the Authority.", i+1, i+7),
		)
	}
	var got []string
	for _, s := range process(t, open(t, nil), texts(strings.Join(provisions, "\n\n"))...)[0].Snippets() {
		got = append(got, s.Text)
	}
	if !slices.Equal(got, provisions) {
		t.Errorf("got %d snippets: %.30q", len(got), got)
	}
}

func TestABlankPageGivesAnEmptyResult(t *testing.T) {
	for _, out := range process(t, open(t, nil), texts("", " \r\n\t", "\x00", "\u200b")...) {
		if out.Fault != nil || len(out.Result.Snippets) != 0 || out.Result.Model == "" {
			t.Errorf("%q gave %+v, %v", out.Page.Text, out.Result, out.Fault)
		}
	}
}

func TestResultsAreTheSameAtAnyBatchSizeAndWorkerCount(t *testing.T) {
	inputs := slices.Repeat(records(fixture.Pages(t)), 2)
	var want []*schemas.PageResult
	for _, c := range []struct{ workers, tokens int }{{1, 1}, {2, 700}, {7, 100_000}} {
		var got []*schemas.PageResult
		p := open(t, func(cfg *config.Config) {
			cfg.Workers, cfg.Batch = c.workers, config.Batch{Tokens: c.tokens, Wait: 20 * time.Millisecond}
		})
		for _, out := range process(t, p, inputs...) {
			got = append(got, out.Result)
		}
		if want == nil {
			want = got
		} else if !reflect.DeepEqual(got, want) {
			t.Errorf("%+v gives other results", c)
		}
	}
}

func TestAnIDChangesWithThePageOrTheSettingsButNotTheStamps(t *testing.T) {
	inputs := slices.Concat(texts(duty), texts(duty), texts(duty))
	inputs[1].Page.PublicationID, inputs[1].Page.ObservedAt = "again", time.Now()
	inputs[2].Page.Title = "corrected"
	var ids []string
	outputs := process(t, open(t, nil), inputs...)
	outputs = append(outputs, process(t, open(t, func(c *config.Config) { c.MinSnippetLength = 1 }), inputs[0])...)
	outputs = append(outputs, process(t, open(t, func(c *config.Config) { c.Overlap = 7 }), inputs[0])...)
	for _, out := range outputs {
		ids = append(ids, out.Result.Snippets[0].ID)
	}
	if ids[0] != ids[1] || len(slices.Compact(slices.Sorted(slices.Values(ids)))) != 4 {
		t.Errorf("got %q, want only the first two the same", ids)
	}
}
