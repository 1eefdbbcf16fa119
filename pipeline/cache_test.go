package pipeline_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"regstream/config"
	"regstream/internal/page"
	"regstream/internal/testkit/fixture"
	"regstream/pipeline"
	"regstream/schemas"
)

// edits each change one thing about a page. Some change what is found on it, and some only whose it is.
var edits = []func(p *schemas.Page, rng *rand.Rand){
	func(p *schemas.Page, rng *rand.Rand) { p.DocumentID = fmt.Sprint("d", rng.IntN(9)) },
	func(p *schemas.Page, rng *rand.Rand) { p.PageNumber = 1 + rng.IntN(9) },
	func(p *schemas.Page, rng *rand.Rand) { p.Version = fmt.Sprint(rng.IntN(9)) },
	func(p *schemas.Page, rng *rand.Rand) { p.PublishedAt = time.Unix(rng.Int64N(1e9), 0).UTC() },
	func(p *schemas.Page, rng *rand.Rand) { p.Attributes = map[string]string{"a": fmt.Sprint(rng.IntN(9))} },
	func(p *schemas.Page, rng *rand.Rand) { p.Title = either(rng, "", "Cyber Security Guidelines") },
	func(p *schemas.Page, rng *rand.Rand) { p.Jurisdiction = either(rng, "US", "AU") },
	func(p *schemas.Page, rng *rand.Rand) { p.Language = either(rng, "", "pl") },
	func(p *schemas.Page, rng *rand.Rand) {
		box := []float64{0, 0, 10, either(rng, 10.0, 20.0)}
		p.Blocks = []schemas.Block{{End: len([]rune(p.Text)), BBox: box}}
	},
}

func either[T any](rng *rand.Rand, a, b T) T { return []T{a, b}[rng.IntN(2)] }

// oneAtATime keeps a page out until the one before it is written, and so in the cache.
func oneAtATime(c *config.Config) { c.Limits.InFlightBytes = 1 }

// countingRuns has the pipeline count its calls of the token model.
func countingRuns(p *pipeline.Pipeline) *atomic.Int64 {
	runs := new(atomic.Int64)
	p.Model = changed(p.Model, func(m *page.Models) {
		m.TokenModel = &troubled{Model: m.TokenModel, run: func(context.Context, bool) error {
			runs.Add(1)
			return nil
		}}
	})
	return runs
}

func eventsOf(t *testing.T, out *pipeline.Output) string {
	t.Helper()
	if out.Fault != nil {
		t.Fatal(out.Describe())
	}
	events, err := json.Marshal([]any{out.Result, out.Snippets()})
	fixture.Must(t, err)
	return string(events)
}

func TestTheCacheChangesNoEvent(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 0))
	pages := []schemas.Page{
		{DocumentID: "d", PageNumber: 1, Text: annotatedPage},
		{DocumentID: "d", PageNumber: 2, Text: "4. A bank must pay $5,000 under section 3 by 03/04/2027."},
		{DocumentID: "d", PageNumber: 3, Text: "Les établissements doivent conserver les documents pendant cinq ans."},
	}
	var inputs []pipeline.Input
	for i := range 120 {
		edited := &pages[rng.IntN(len(pages))]
		edits[rng.IntN(len(edits))](edited, rng)
		inputs = append(inputs, pipeline.Input{Page: new(*edited), Topic: "t", Offset: int64(i)})
	}
	p := open(t, oneAtATime)
	runs := countingRuns(&p)
	p.Config.Limits.CacheBytes = 0
	want := process(t, p, inputs...)
	runsBefore := runs.Swap(0)

	for _, size := range []config.Bytes{2 * config.KiB, config.MiB} {
		p.Config.Limits.CacheBytes = size
		for i, got := range process(t, p, inputs...) {
			if got, want := eventsOf(t, got), eventsOf(t, want[i]); got != want {
				t.Fatalf("with a cache of %d, input %d gave %s, want %s", size, i, got, want)
			}
		}
		if runs.Load() >= runsBefore {
			t.Errorf("with a cache of %d, the model ran %d times, want fewer than %d", size, runs.Load(), runsBefore)
		}
		runsBefore = runs.Swap(0)
	}
}

func TestANewVersionRunsTheModelOnlyOnItsChangedPages(t *testing.T) {
	t.Parallel()
	var inputs []pipeline.Input
	for _, version := range []string{"1", "2"} {
		for number := 1; number <= 20; number++ {
			text := fmt.Sprintf("%d. A bank must keep its records.", number)
			if version == "2" && number%10 == 0 {
				text = strings.Replace(text, "must", "may", 1)
			}
			about := schemas.Metadata{Version: version, URL: "https://example.org/" + version}
			page := &schemas.Page{DocumentID: "d", PageNumber: number, Text: text, Metadata: about}
			inputs = append(inputs, pipeline.Input{Page: page})
		}
	}
	p := open(t, oneAtATime)
	runs := countingRuns(&p)
	process(t, p, inputs...)
	if runs.Load() != 22 {
		t.Errorf("the model ran %d times, want once for each of 20 pages and of 2 changed ones", runs.Load())
	}
}

func TestASinkThatEditsAResultDoesNotEditTheCache(t *testing.T) {
	t.Parallel()
	edit := func(_ context.Context, outputs []*pipeline.Output) error {
		actor := outputs[0].Result.Snippets[0].Actor
		if actor.Text != "bank" {
			return fmt.Errorf("the actor is %q, want bank", actor.Text)
		}
		actor.Text = "edited"
		return nil
	}
	fixture.Must(t, open(t, oneAtATime).Run(t.Context(), from(texts(duty, duty, duty)...), edit))
}
