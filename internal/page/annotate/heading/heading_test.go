package heading

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

func TestPiecesAndCuesAreThoseThatPythonTrainedOn(t *testing.T) {
	var golden []struct {
		Page  schemas.Page
		Texts []string
		Cue   []int64
	}
	fixture.Must(t, json.Unmarshal(fixture.Read(t, fixture.Path("testdata", "golden", "pieces.json")), &golden))
	if len(golden) == 0 {
		t.Fatal("the golden file is empty")
	}
	for _, want := range golden {
		page := Page{Text: []rune(want.Page.Text), Blocks: want.Page.Blocks}
		pieces := split(page.Text)
		var texts []string
		for _, p := range pieces {
			texts = append(texts, abridged(page.Text[p.Start:p.End]))
		}
		if cues := cuesOf(page, pieces); !slices.Equal(texts, want.Texts) || !slices.Equal(cues, want.Cue) {
			t.Errorf("got  %q %v\nwant %q %v", texts, cues, want.Texts, want.Cue)
		}
	}
}

// sure is a tagger that takes every piece for one part.
func sure(part string) Tagger {
	return func(_ context.Context, texts []string, _ []int64) (map[string]tagging.Head, error) {
		all := slices.Repeat([]float32{1}, len(texts))
		return map[string]tagging.Head{
			"part":  {Classes: []string{part}, Probabilities: all},
			"depth": {Classes: []string{"1"}, Probabilities: all},
		}, nil
	}
}

func TestFurnitureFootnotesAndContentsAreNeverHeadings(t *testing.T) {
	page := Page{
		Text: []rune("Header\nEntry\nScope\nNote\nMarked"), Blocks: []schemas.Block{{Start: 24, End: 30, Tag: "footnote"}},
		Roles: []schemas.Role{
			{Start: 0, End: 6, Role: "furniture"}, {Start: 7, End: 12, Role: "contents"},
			{Start: 19, End: 23, Role: "footnote"},
		},
	}
	got, err := Find(t.Context(), page, sure(partTitle))
	want := []schemas.Heading{{Span: schemas.Span{Start: 13, End: 18}, Depth: 1, Title: "Scope"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMarkupMakesAHeadingAndGivesItsDepth(t *testing.T) {
	page := Page{
		Text:   []rune("2.1 Who is covered\n\nAll are."),
		Blocks: []schemas.Block{{End: 18, Tag: "h3"}, {Start: 20, End: 28, Tag: "p"}},
	}
	got, err := Find(t.Context(), page, sure("body"))
	want := []schemas.Heading{{Span: schemas.Span{End: 18}, Depth: 3, Number: "2.1", Title: "Who is covered"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
