package systemtest

import (
	"encoding/json"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

func TestPredictionsComeBackFromLabelStudiosFormatUnchanged(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	sh := newShell(t, nil)
	tasks, _ := sh.run(0, "extract", "--format", "label-studio", fixture.PagesFile)
	labelled, _ := sh.fed(tasks).run(0, "align", "-")
	out, _ := sh.fed(labelled).run(0, "eval", "--json", "-")
	var figures struct {
		Regions, Kind, Subtopic float64
		ExactF1                 float64 `json:"exact_f1"`
	}
	fixture.Must(t, json.Unmarshal([]byte(out), &figures))
	if figures.Regions < 10 || figures.ExactF1 != 1 || figures.Kind != 1 || figures.Subtopic != 1 {
		t.Errorf("eval gave %+v, want at least 10 regions and every score at 1", figures)
	}
}

func TestTheCSVHasARowForEachProvision(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	sh := newShell(t, nil)
	register, _ := sh.run(0, "extract", "--format", "csv", fixture.PagesFile)
	provisions, _ := sh.run(0, "extract", "--emit", "provisions", fixture.PagesFile)
	rows := strings.Count(register, "\r\n") - 1
	if want := countLines(provisions); want < 10 || rows != want {
		t.Errorf("extract gave %d rows for %d provisions, want one each and at least 10:\n%s", rows, want, register)
	}
}

func TestEvalScoresTheModelAsItScoresItsSnippets(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	sh := newShell(t, nil)
	snippets, _ := sh.run(0, "extract", fixture.PagesFile)
	direct, _ := sh.run(0, "eval", "--annotate=none", "--errors", "--min-confidence", "0.9", fixture.PagesFile)
	stored, _ := sh.fed(snippets).run(0, "eval", "--errors", "--min-confidence", "0.9", fixture.PagesFile, "-")
	if stored != direct {
		t.Errorf("eval of a file of snippets gave\n%s\nwant what it gave for the model\n%s", stored, direct)
	}
	wantText(t, direct, "region_f1", "kappa", "by publisher", "by kind", "missed")
	annotated, _ := sh.run(0, "eval", fixture.PagesFile)
	wantText(t, annotated, "heading_f1")
}
