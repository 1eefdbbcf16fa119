package tagging_test

import (
	"fmt"
	"testing"

	"regstream/internal/text/tagging"
	"regstream/schemas"
)

func TestBoxesCoverOnlyTheLinesOfTheSpan(t *testing.T) {
	blocks := []schemas.Block{
		{Start: 0, End: 29, BBox: []float64{0, 0, 90, 30}, Lines: []schemas.Line{
			{
				Start: 0,
				End:   9,
				BBox:  []float64{0, 0, 90, 10},
			},
			{Start: 10, End: 19, BBox: []float64{5, 10, 80, 20}},
			{Start: 20, End: 29, BBox: []float64{2, 20, 40, 30}},
		}},
		{
			Start: 30,
			End:   39,
		},
		{Start: 40, End: 49, BBox: []float64{100, 0, 190, 10}},
		{Start: 49, End: 60, BBox: []float64{100, 20, 190, 30}},
	}
	if got := fmt.Sprint(tagging.Boxes(blocks, 10, 49)); got != "[[2 10 80 30] [100 0 190 10]]" {
		t.Errorf("got %s", got)
	}
}
