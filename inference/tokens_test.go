package inference

import (
	"encoding/json"
	"slices"
	"testing"

	"regstream/config"
	"regstream/internal/onnx"
	"regstream/internal/testkit/fixture"
)

func TestTokensAreThoseThatPythonTrainedOn(t *testing.T) {
	var golden struct {
		Texts []struct {
			Text        string
			IDs, Layout []int64
			Start, End  []int
		}
	}
	fixture.Must(t, json.Unmarshal(fixture.Read(t, fixture.Path("testdata", "golden", "tokens.json")), &golden))
	if len(golden.Texts) == 0 {
		t.Fatal("the golden file is empty")
	}
	m := openForTest(t, config.Default())
	for _, want := range golden.Texts {
		got, err := m.Tokenize(want.Text)
		fixture.Must(t, err)
		if !slices.Equal(got.encoding.IDs, want.IDs) || !slices.Equal(got.encoding.Layout, want.Layout) ||
			!slices.Equal(got.Tokens.Start, want.Start) || !slices.Equal(got.Tokens.End, want.End) {
			t.Errorf("%.30q:\ngot  %v %v %v\nwant %v %v %v", want.Text,
				got.encoding.IDs, got.encoding.Layout, got.Tokens.End, want.IDs, want.Layout, want.End)
		}
	}
}

func TestABundleThatSkimsGetsTheGroupsThatItWasTrainedOn(t *testing.T) {
	var golden struct {
		Groups          onnx.Groups
		Window, Overlap int
		Texts           []struct {
			Text  string
			Edges []int
		}
	}
	fixture.Must(t, json.Unmarshal(fixture.Read(t, fixture.Path("testdata", "golden", "groups.json")), &golden))
	if len(golden.Texts) == 0 {
		t.Fatal("the golden file is empty")
	}
	cfg := config.Default()
	cfg.Window, cfg.Overlap = golden.Window, golden.Overlap
	m := openForTest(t, cfg)
	m.bundle.Groups = golden.Groups
	for _, want := range golden.Texts {
		got, err := m.Tokenize(want.Text)
		fixture.Must(t, err)
		if !slices.Equal(got.edges, want.Edges) {
			t.Errorf("%.30q has the groups\n%v, want\n%v", want.Text, got.edges, want.Edges)
		}
	}
}
