package systemtest

import (
	"encoding/json"
	"strings"
	"testing"

	"regstream/internal/fixture"
)

func TestPredictionsComeBackFromLabelStudiosFormatUnchanged(t *testing.T) {
	sh := newShell(t, nil)
	tasks, _ := sh.run(0, "extract", "--format", "label-studio", fixture.PagesFile)
	labelled, _ := sh.fed(tasks).run(0, "align", "-")
	out, _ := sh.fed(labelled).run(0, "eval", "--json", "-")
	var figures struct {
		Regions, Kind, Subtopic float64
		ExactF1                 float64 `json:"exact_f1"`
	}
	if fixture.Must(t, json.Unmarshal([]byte(out), &figures)); figures.Regions < 10 || figures.ExactF1*figures.Kind*figures.Subtopic != 1 {
		t.Errorf("got %+v", figures)
	}
	register, _ := sh.run(0, "extract", "--format", "csv", fixture.PagesFile)
	provisions, _ := sh.run(0, "extract", "--emit", "provisions", fixture.PagesFile)
	if n := strings.Count(provisions, "\n"); n < 10 || strings.Count(register, "\r\n") != 1+n {
		t.Errorf("got %s", register)
	}
}

func TestEvalScoresTheModelAsItScoresItsSnippets(t *testing.T) {
	sh := newShell(t, nil)
	snippets, _ := sh.run(0, "extract", fixture.PagesFile)
	direct, _ := sh.run(0, "eval", "--annotate=none", "--errors", "--min-confidence", "0.9", fixture.PagesFile)
	if stored, _ := sh.fed(snippets).run(0, "eval", "--errors", "--min-confidence", "0.9", fixture.PagesFile, "-"); stored != direct {
		t.Errorf("from the model:\n%s\nfrom the file:\n%s", direct, stored)
	}
	wantText(t, direct, "region_f1", "kappa", "by publisher", "by kind", "missed")
	annotated, _ := sh.run(0, "eval", fixture.PagesFile)
	wantText(t, annotated, "heading_f1")
}
