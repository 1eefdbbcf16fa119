package layout_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"regstream/internal/source/layout"
	"regstream/internal/testkit/fixture"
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
			font := layout.Font{Size: float64(b[2] / 16)}
			words = append(words, layout.Word{Text: text, Box: box, Font: font, Direction: max(int(b[3])-251, 0)})
			want = append(want, text)
		}
		page := schemas.Page{DocumentID: "d", PageNumber: 1}
		page.Text, page.Blocks = layout.Arrange(layout.Page{Width: 595, Height: 842, Words: words}, new(layout.Carry))
		fixture.Must(t, page.Validate(1<<30))
		var got []string
		for _, block := range page.Blocks {
			got = append(got, strings.Fields(string([]rune(page.Text)[block.Start:block.End]))...)
			b := block.BBox
			if b[0] < 0 || b[1] < 0 || b[0] > b[2] || b[1] > b[3] || b[2] > 595 || b[3] > 842 {
				t.Errorf("the box %v is off the page", b)
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%q came out as %q", want, got)
		}
	})
}

// Tables of any shape, with some of their lines and cells missing, over several pages, keep every letter.
func TestRuledPagesKeepEveryLetter(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	var carry layout.Carry
	for range 1500 {
		printed, want := randomTable(rng)
		page := schemas.Page{DocumentID: "d", PageNumber: 1}
		page.Text, page.Blocks = layout.Arrange(printed, &carry)
		fixture.Must(t, page.Validate(1<<30))
		if got := strings.Count(page.Text, "x"); got != want {
			t.Fatalf("%d words came out as %d:\n%s", want, got, page.Text)
		}
	}
}

// randomTable also counts the words that have an x.
func randomTable(rng *rand.Rand) (page layout.Page, words int) {
	page = layout.Page{Width: 595, Height: 842}
	ruled, filled := rng.Float64()*1.5-0.3, rng.Float64()*1.5
	columns, top := 1+rng.IntN(4), []float64{40, 640}[rng.IntN(2)]
	for row := range 1 + rng.IntN(8) {
		for column := range columns {
			x, y := 60+100*float64(column), top+20*float64(row)
			cell := layout.Box{Left: x, Top: y, Right: x + 100, Bottom: y + 20}
			sides := []layout.Box{cell, cell, cell, cell}
			sides[0].Right, sides[1].Bottom, sides[2].Left, sides[3].Top = x, y, cell.Right, cell.Bottom
			for _, side := range sides {
				if rng.Float64() < ruled {
					page.Rules = append(page.Rules, side.Grown(0.3))
				}
			}
			if rng.Float64() > filled {
				continue
			}
			text := []string{"Tax", "tax", "x.", "", "(a)", "7"}[rng.IntN(6)]
			words += strings.Count(text, "x")
			page.Words = append(page.Words, layout.Word{
				Text: text,
				Box:  layout.Box{Left: x + 3, Top: y + 4, Right: x + 20 + 90*rng.Float64(), Bottom: y + 15},
				Font: layout.Font{Size: 10, Bold: row == 0 && columns > 2},
			})
		}
	}
	return page, words
}
