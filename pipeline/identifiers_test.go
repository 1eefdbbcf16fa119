package pipeline_test

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"regstream/config"
	"regstream/internal/page"
	"regstream/internal/testkit/fixture"
	"regstream/pipeline"
	"regstream/schemas"
)

// classifier gives one of the golden bundles, with the encoder that it was trained on.
func classifier(t *testing.T, name string) string {
	t.Helper()
	dir := t.TempDir()
	fixture.Must(t, os.CopyFS(dir, os.DirFS(fixture.Path("testdata", "golden", "bundles", name))))
	fixture.Must(t, os.Symlink(fixture.Path("testdata", "golden", "bundles", "encoder"), filepath.Join(dir, "encoder")))
	return dir
}

// hardPages have cuts in every awkward place.
func hardPages() (inputs []pipeline.Input) {
	rng := rand.New(rand.NewPCG(1, 0))
	pieces := []string{
		duty,
		"\n",
		"\n\n",
		"\r\n",
		" ",
		"(a) ",
		"2.1 ",
		"Done.Next",
		"𝟙é\u0301",
		"\u200b",
		"\x00",
		"Contents ....... 4",
		"漢字。",
	}
	for i := range 12 {
		page := &schemas.Page{DocumentID: "hard", PageNumber: i + 1}
		for range rng.IntN(40) {
			page.Text += pieces[rng.IntN(len(pieces))]
		}
		for n := len([]rune(page.Text)) + 1; len(page.Blocks) < i%3*4; { // out of order, overlapping and inside words
			a, b := rng.IntN(n), rng.IntN(n)
			page.Blocks = append(page.Blocks, schemas.Block{Start: min(a, b), End: max(a, b)})
		}
		inputs = append(inputs, pipeline.Input{Page: page})
	}
	return inputs
}

func wantValidSpans(t *testing.T, out *pipeline.Output) {
	t.Helper()
	if out.Fault != nil {
		t.Fatal(out.Describe())
	}
	text, spans := []rune(out.Result.Text), []schemas.Span{}
	for _, s := range out.Result.Snippets {
		if spans = append(
			spans,
			schemas.Span{Start: s.Start, End: s.End},
		); s.ID == "" ||
			!(s.Confidence > 0 && s.Confidence <= 1) {
			t.Errorf("%.80q has %+v", out.Result.Text, s)
		}
	}
	order := func(a, b schemas.Span) int { return a.Start - b.Start }
	if !slices.IsSortedFunc(spans, order) {
		t.Errorf("%.80q has snippets out of order: %v", out.Result.Text, spans)
	}
	for _, role := range out.Result.Roles {
		spans = append(spans, schemas.Span{Start: role.Start, End: role.End})
	}
	end := 0
	for _, s := range slices.SortedFunc(slices.Values(spans), order) {
		if s.Start < end || s.Start >= s.End || s.End > len(text) || unicode.IsSpace(text[s.Start]) ||
			unicode.IsSpace(text[s.End-1]) {
			t.Fatalf("%.80q has the spans %v", out.Result.Text, spans)
		}
		end = s.End
	}
}

func TestEveryIdentifierKeepsTheContract(t *testing.T) {
	pages, models := fixture.Pages(t), map[string]bool{}
	var huge strings.Builder
	for i := range 400 {
		fmt.Fprintf(&huge, "%d. A bank must keep record %d.\n\n", i+1, i)
	}
	for _, c := range []struct {
		identifier, bundle string
		recall             float64 // the least share of the fixture's regions that it finds
	}{
		{"token", "", 0.9}, {"rules", "", 0.5}, {"blocks", "blocks", 0.6}, {"graphseg", "graphseg", 0.08},
		{"sentence", "transformer", 0.8}, {"sentence", "bilstm-crf", 0.8}, {"ensemble", "bilstm-crf", 0.8},
	} {
		t.Run(c.identifier+" "+c.bundle, func(t *testing.T) {
			with := func(workers, tokens int) pipeline.Pipeline {
				return open(t, func(cfg *config.Config) {
					cfg.Identifier, cfg.Workers, cfg.Batch = c.identifier, workers, config.Batch{
						Tokens: tokens,
						Wait:   5 * time.Millisecond,
					}
					cfg.Annotate = []string{"headings"}
					if c.bundle != "" {
						cfg.IdentifierModel = classifier(t, c.bundle)
					}
					if c.identifier == "token" || c.identifier == "ensemble" {
						cfg.Model = fixture.Path("testdata", "golden", "bundles", "token")
					}
				})
			}
			p, inputs := with(1, 1), slices.Concat(records(pages), hardPages())
			alone, regions, found := process(t, p, inputs...), 0.0, 0.0
			for i, out := range process(t, with(5, 100_000), inputs...) {
				if wantValidSpans(t, out); !reflect.DeepEqual(out.Result, alone[i].Result) {
					t.Errorf("page %d has another result in a batch", i)
				}
			}
			for i, page := range pages {
				for _, r := range page.Regions {
					if regions++; slices.ContainsFunc(alone[i].Result.Snippets, func(s schemas.Finding) bool {
						return 2*(min(s.End, r.End)-max(s.Start, r.Start)) >= max(s.End, r.End)-min(s.Start, r.Start)
					}) {
						found++
					}
				}
			}
			if model := alone[0].Result.Model; found < c.recall*regions || models[model] {
				t.Errorf("%s finds %g of %g regions, or shares its name", model, found, regions)
			}
			models[alone[0].Result.Model] = true

			for _, out := range process(t, p, texts("", " \r\n\t", "\x00", "\u200b")...) {
				if wantValidSpans(t, out); len(out.Result.Snippets) > 0 {
					t.Errorf("%q has a snippet", out.Page.Text)
				}
			}
			limit := int(p.Config.Limits.PageBytes)
			for _, out := range process(t, p, texts(huge.String(), strings.Repeat("x", limit), strings.Repeat("word ", limit/20))...) {
				wantValidSpans(t, out)
			}
		})
	}
}

func TestTheRulesCutByThePagesNumberingOrElseBySize(t *testing.T) {
	p := open(t, func(c *config.Config) { c.Identifier, c.Annotate = "rules", []string{"none"} })
	prose := strings.Repeat("Banks vary. ", 30) + "So it is."
	for text, want := range map[string][]string{
		"Part é\n2.1 Keep:\n(a) this;\n1. an aside\n2.2 Tell.\n2.3 Pay.":       {"Part é", "2.1 Keep:\n(a) this;\n1. an aside", "2.2 Tell.", "2.3 Pay."},
		"Article 4\nScope.\nArticle 5\nSee\nArticle 4 of it.":                  {"Article 4\nScope.", "Article 5\nSee\nArticle 4 of it."},
		"1 Fees\n1.1 Pay.\n1.2 Tell.\n2 End\n2.1 Keep.":                        {"1 Fees", "1.1 Pay.", "1.2 Tell.\n2 End", "2.1 Keep."},
		"(a) pay by\n31 May;\n(b) tell.":                                       {"(a) pay by\n31 May;", "(b) tell."},
		strings.Repeat("Fee .... 5\n", 4) + "4.1 A bank must pay.":             {strings.Repeat("Fee .... 5\n", 4)[:43], "4.1 A bank must pay."},
		"(a) this;\r\n(b) that.":                                               {"(a) this;", "(b) that."},
		prose + "\n\n" + prose:                                                 {prose, prose},
		"1. Scope .... 2\n2. Duties .... 3\n3. Fines .... 9\n4. Annex .... 12": nil,
	} {
		var got []string
		for _, s := range process(t, p, texts(text)...)[0].Snippets() {
			got = append(got, s.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheEnsemblesWeightMovesItBetweenItsModels(t *testing.T) {
	page := records(fixture.Pages(t)[1:2])
	confidences := func(identifier string, weight float64) (all []float64) {
		p := open(t, func(c *config.Config) {
			c.Identifier, c.IdentifierModel, c.EnsembleWeight = identifier, classifier(t, "transformer"), weight
		})
		for _, s := range process(t, p, page...)[0].Result.Snippets {
			all = append(all, s.Confidence)
		}
		return all
	}
	if own, none, all := confidences(
		"sentence",
		config.Default().EnsembleWeight,
	), confidences(
		"ensemble",
		0,
	), confidences(
		"ensemble",
		1,
	); !slices.Equal(own, none) || slices.Equal(own, all) ||
		len(all) == 0 {
		t.Errorf("the sentence model has %v, and the ensemble from %v to %v", own, none, all)
	}
}

func TestABundleForAnotherIdentifierIsRefused(t *testing.T) {
	for want, change := range map[string]func(*config.Config){
		"trained for blocks, and not for sentence": func(c *config.Config) {
			c.Identifier = "ensemble"
			c.IdentifierModel = classifier(t, "blocks")
		},
		"trained for another job": func(c *config.Config) {
			c.Identifier = "blocks"
			c.IdentifierModel = fixture.Path("models", "spans")
		},
		"name it in identifier_model": func(c *config.Config) { c.Model = classifier(t, "blocks") },
		"encoder: no such folder": func(c *config.Config) {
			c.Identifier, c.IdentifierModel = "blocks", fixture.Path("testdata", "golden", "bundles", "blocks")
		},
	} {
		cfg := config.Default()
		change(&cfg)
		if _, err := page.Open(
			t.Context(),
			cfg,
			slog.New(slog.DiscardHandler),
		); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
