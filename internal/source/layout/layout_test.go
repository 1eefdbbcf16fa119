package layout_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"regstream/internal/fixture"
	"regstream/internal/source/layout"
	"regstream/schemas"
)

// FuzzArrange takes four bytes for each word: where it is, and what it is like.
func FuzzArrange(f *testing.F) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 100 {
		seed := make([]byte, rng.IntN(1200))
		for i := range seed {
			seed[i] = byte(rng.IntN(1 + rng.IntN(256)))
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var words []layout.Word
		var want []string
		for b := range slices.Chunk(data[:len(data)/4*4], 4) {
			text := []string{"must", "1.2", "(a)", "Société", "end.", "•", "S", "requirements"}[b[2]%8]
			x, y := float64(b[0])*2.5, float64(b[1])*4
			if len(words) > 0 && b[3]%4 > 0 { // it follows on
				x, y = words[len(words)-1].Right+3, words[len(words)-1].Top
			}
			box := layout.Box{Left: x, Top: y, Right: x + 5*float64(len(text)), Bottom: y + 11}
			words = append(words, layout.Word{Text: text, Box: box, Font: layout.Font{Size: float64(b[2] / 16)}, Direction: max(int(b[3])-251, 0)})
			want = append(want, text)
		}
		page := schemas.Page{DocumentID: "d", PageNumber: 1}
		page.Text, page.Blocks = layout.Arrange(words, 595, 842)
		fixture.Must(t, page.Validate(1<<30))
		var got []string
		for _, block := range page.Blocks {
			got = append(got, strings.Fields(string([]rune(page.Text)[block.Start:block.End]))...)
			if b := block.BBox; b[0] < 0 || b[1] < 0 || b[0] > b[2] || b[1] > b[3] || b[2] > 595 || b[3] > 842 {
				t.Errorf("the box %v is off the page", b)
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%q came out as %q", want, got)
		}
	})
}
