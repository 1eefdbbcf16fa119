package inference

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"regstream/config"
	"regstream/internal/fixture"
)

func TestTokensAndWindowsAreThoseThatPythonTrainedOn(t *testing.T) {
	var golden struct {
		Texts []struct {
			Text              string
			IDs, Layout       []int64
			Start, End, Edges []int
		}
		Windows []struct {
			Tokens, Size, Overlap int
			Plan                  [][4]int
		}
	}
	fixture.Must(t, json.Unmarshal(fixture.Read(t, fixture.Path("testdata", "golden", "tokens.json")), &golden))
	if len(golden.Texts) == 0 || len(golden.Windows) == 0 {
		t.Fatal("the golden file is empty")
	}
	m := open(t, config.Default())
	for _, want := range golden.Texts {
		got, err := m.Tokenize(want.Text)
		fixture.Must(t, err)
		if !slices.Equal(got.ids, want.IDs) || !slices.Equal(got.layout, want.Layout) ||
			!slices.Equal(got.Tokens.Start, want.Start) || !slices.Equal(got.Tokens.End, want.End) {
			t.Errorf("%.30q:\ngot  %v %v %v\nwant %v %v %v", want.Text, got.ids, got.layout, got.Tokens.End, want.IDs, want.Layout, want.End)
		}
		if !slices.Equal(got.edges, want.Edges) {
			t.Errorf("%.30q has the groups\n%v, want\n%v", want.Text, got.edges, want.Edges)
		}
	}
	for _, want := range golden.Windows {
		var got [][4]int
		for _, w := range planWindows(want.Tokens, want.Size, want.Overlap) {
			got = append(got, [4]int{w.start, w.end, w.keepStart, w.keepEnd})
		}
		if !slices.Equal(got, want.Plan) {
			t.Errorf("got %v, want %+v", got, want)
		}
	}
}

func TestRowsHaveTheTokensThatPythonTrainedOn(t *testing.T) {
	var golden []struct {
		Texts         []string
		Input, Layout []int64
	}
	fixture.Must(t, json.Unmarshal(fixture.Read(t, fixture.Path("testdata", "golden", "pieces.json")), &golden))
	tokenizer := open(t, config.Default()).companions.Headings.(*tagger).model.tokenizer
	for _, want := range golden {
		ids, layout, err := tokenizer.slots(want.Texts)
		if err != nil || len(ids) == 0 || !slices.Equal(ids, want.Input) || !slices.Equal(layout, want.Layout) {
			t.Errorf("%q: %v\ngot  %v %v\nwant %v %v", want.Texts, err, ids, layout, want.Input, want.Layout)
		}
	}
}

func TestEachTokenIsKeptOnceFromTheWindowWhereItHasMostContext(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		size := 1 + rng.IntN(40)
		n, overlap := rng.IntN(200), rng.IntN(size)
		windows, next := planWindows(n, size, overlap), 0
		context := func(w *Window, i int) int { return min(i-w.start, w.end-1-i) }
		for k, w := range windows {
			if w.keepStart != next || w.end-w.start > size || w.start > w.keepStart || w.keepEnd > w.end || w.end > n ||
				(k > 0 && windows[k-1].end-w.start != overlap) {
				t.Fatalf("%d tokens, size %d, overlap %d: window %d is %+v", n, size, overlap, k, w)
			}
			for ; next < w.keepEnd; next++ {
				// Windows differ in length by up to a token, and so may their contexts.
				if slices.ContainsFunc(windows, func(other *Window) bool { return context(other, next) > context(w, next)+1 }) {
					t.Fatalf("%d tokens, size %d, overlap %d: token %d has more context elsewhere", n, size, overlap, next)
				}
			}
		}
		if next != n {
			t.Fatalf("%d of %d tokens are covered", next, n)
		}
	}
}

var pieces = []string{
	"firm", "MUST", " ", "\n", "\r\n", "\x00", "\t", "İ", "𝟙", "€5.", "e\u0301", "\u0301", "ﬁ", "[SEP]", "</s>", "\u200b", "\ufeff",
	"\u00a0", "\u2028", "漢", "\uf0b7", "\ufffd", "👩‍⚖️", "한",
}

func TestTheWordCacheChangesNoTokenAndStaysBounded(t *testing.T) {
	tokenizer, rng := open(t, config.Default()).tokenizer, rand.New(rand.NewPCG(2, 0))
	for range 2000 {
		var text strings.Builder
		for range rng.IntN(30) {
			text.WriteString(pieces[rng.IntN(len(pieces))] + []string{"", " "}[rng.IntN(2)])
		}
		cleaned, _ := clean(text.String())
		want, err := tokenizer.tokenize(cleaned)
		fixture.Must(t, err)
		if got, err := tokenizer.cache.encode(cleaned, tokenizer.tokenize); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q gave %v, %v, want %v", cleaned, got, err, want)
		}
	}
	for i := range cachedWords + 10 {
		tokenizer.cache.keep("unseen"+strconv.Itoa(i), nil)
	}
	if n := len(tokenizer.cache.words); n == 0 || n > cachedWords {
		t.Errorf("it holds %d words", n)
	}
}

func TestAnyTextIsTokenizedToItsEndWithSpansInOrder(t *testing.T) {
	roberta := config.Default()
	roberta.Model = fixture.Path("testdata", "roberta")
	for _, m := range []*Model{open(t, config.Default()), open(t, roberta)} {
		rng := rand.New(rand.NewPCG(1, 0))
		for range 500 {
			var text strings.Builder
			for range rng.IntN(30) {
				text.WriteString(pieces[rng.IntN(len(pieces))])
			}
			_, err := m.Tokenize(text.String())
			fixture.Must(t, err)
			text.WriteString(" end")
			page, err := m.Tokenize(text.String())
			fixture.Must(t, err)
			tokens := page.Tokens
			if !slices.IsSorted(tokens.Start) || !slices.IsSorted(tokens.End) || slices.Max(tokens.End) != len([]rune(text.String())) ||
				slices.Contains(page.ids, m.tokenizer.suffix[0]) {
				t.Fatalf("%q gave %v at %v to %v", &text, page.ids, tokens.Start, tokens.End)
			}
		}
	}
}
