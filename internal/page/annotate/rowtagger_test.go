package annotate

import (
	"encoding/json"
	"log/slog"
	"slices"
	"testing"

	"regstream/config"
	"regstream/internal/onnx"
	"regstream/internal/testkit/fixture"
)

func TestRowsHaveTheTokensThatPythonTrainedOn(t *testing.T) {
	var golden []struct {
		Texts         []string
		Input, Layout []int64
	}
	fixture.Must(t, json.Unmarshal(fixture.Read(t, fixture.Path("testdata", "golden", "pieces.json")), &golden))
	fixture.Must(t, onnx.Load(""))
	tagger, err := openRowTagger(t.Context(), config.Config{Device: "cpu"}, slog.Default())
	fixture.Must(t, err)
	defer tagger.Close()
	for _, want := range golden {
		ids, layout, err := tagger.(rowTagger).slots(want.Texts)
		if err != nil || len(ids) == 0 || !slices.Equal(ids, want.Input) || !slices.Equal(layout, want.Layout) {
			t.Errorf("%q: %v\ngot  %v %v\nwant %v %v", want.Texts, err, ids, layout, want.Input, want.Layout)
		}
	}
}
