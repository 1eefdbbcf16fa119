package pipeline_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/onnx"
	"regstream/internal/page"
	"regstream/internal/page/annotate"
	"regstream/internal/text/tagging"
	"regstream/pipeline"
	"regstream/schemas"
)

var errBroken = errors.New("broken")

// failingTagger is the real span tagger, but it fails on texts with some word, or with "" on all.
type failingTagger struct {
	annotate.SpanTagger
	word string
}

func (f failingTagger) Tag(ctx context.Context, texts ...[]rune) ([]annotate.Tagged, error) {
	if strings.Contains(string(slices.Concat(texts...)), f.word) {
		return nil, errBroken
	}
	return f.SpanTagger.Tag(ctx, texts...)
}

type failingRows struct{ annotate.RowTagger }

func (failingRows) TagRows(context.Context, []string, []int64) (map[string]tagging.Head, error) {
	return nil, errBroken
}

type failingRisks struct{ annotate.RiskMapper }

func (failingRisks) Digest() onnx.Digest { return onnx.Digest{} }

func (failingRisks) Map(context.Context, string, int, float64) ([]schemas.Risk, error) {
	return nil, errBroken
}

// changed gives the real models, with some of them replaced.
func changed(model pipeline.Model, change func(*page.Models)) *page.Models {
	models := *model.(*page.Models)
	change(&models)
	return &models
}

// withFakeClock runs a subtest in which the pauses between tries take no time.
func withFakeClock(t *testing.T, name string, test func(*testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func TestASmallerModelThatFailsOnAllTextStopsThePipelineAndBlamesNoPage(t *testing.T) {
	opened := open(t, nil)
	for name, c := range map[string]struct {
		change func(*page.Models)
		config func(*config.Config)
		want   string
	}{
		"the span tagger": {
			change: func(s *page.Models) { s.Annotators.Spans = failingTagger{SpanTagger: s.Annotators.Spans} },
			want:   "run the model: broken",
		},
		"the heading tagger": {
			change: func(s *page.Models) { s.Annotators.Headings = failingRows{s.Annotators.Headings} },
			want:   "run the model: broken",
		},
		"the risk ranker": {
			change: func(s *page.Models) { s.Annotators.Risks = failingRisks{} },
			config: func(c *config.Config) { c.Risk.Register = "register.csv" },
			want:   "run the model: broken",
		},
		"the word model": {
			change: func(s *page.Models) {
				s.Identifier.Words = func(_, _ []int64) func(int, int) []float64 {
					return func(int, int) []float64 { panic(errBroken) }
				}
			},
			want: "run the model: post-process panicked",
		},
	} {
		withFakeClock(t, name, func(t *testing.T) { //nolint:thelper // it is the test
			p := opened
			p.Model = changed(p.Model, c.change)
			if c.config != nil {
				c.config(&p.Config)
			}
			var outputs []*pipeline.Output
			err := p.Run(t.Context(), from(texts(duty)...), into(&outputs))
			if err == nil || !strings.Contains(err.Error(), c.want) || len(outputs) != 0 {
				t.Errorf("Run gave %v and %d outputs, want %q and none", err, len(outputs), c.want)
			}
		})
	}
}

// failingTokenizer is the real model, but for an error on texts with some word.
type failingTokenizer struct {
	pipeline.Model
	word string
}

func (m failingTokenizer) Tokenize(text string) (*inference.Page, error) {
	if strings.Contains(text, m.word) {
		return nil, errBroken
	}
	return m.Model.Tokenize(text)
}

func TestAnErrorOnOnePageIsThatPagesModelError(t *testing.T) {
	opened := open(t, nil)
	for name, model := range map[string]pipeline.Model{
		"in the tokenizer": failingTokenizer{opened.Model, "insurer"},
		"in a tagger": changed(opened.Model, func(s *page.Models) {
			s.Annotators.Spans = failingTagger{s.Annotators.Spans, "insurer"}
		}),
	} {
		withFakeClock(t, name, func(t *testing.T) { //nolint:thelper // it is the test
			p := opened
			p.Model = model
			outputs := process(t, p, texts(strings.Replace(duty, "A bank", "An insurer", 1), duty)...)
			want := schemas.RecordError{Reason: "model_error", Message: "the model fails on this page only: broken"}
			if got := outputs[0].Fault; got == nil || *got != want {
				t.Errorf("the bad page has the fault %+v, want %+v", got, want)
			}
			if outputs[1].Result == nil {
				t.Errorf("the good page has the fault %+v, want a result", outputs[1].Fault)
			}
		})
	}
}
