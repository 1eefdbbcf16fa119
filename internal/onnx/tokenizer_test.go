package onnx

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/text/chars"
	"regstream/models"
)

func openTokenizer(t *testing.T, dir string) *Tokenizer {
	t.Helper()
	fixture.Must(t, Load(""))
	bundle, err := OpenBundle(dir, models.Regions(), TokenClassification)
	fixture.Must(t, err)
	tokenizer, err := bundle.OpenTokenizer()
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, tokenizer.Close()) })
	return tokenizer
}

var pieces = []string{
	"firm", "MUST", " ", " ", " ", "\n", "\r\n", "\x00", "\t", "İ", "𝟙", "€5.", "e\u0301", "\u0301", "ﬁ", "[SEP]", "</s>",
	"\u200b", "\ufeff", "\u00a0", "\u2028", "漢", "\uf0b7", "\ufffd", "👩‍⚖️", "한",
}

func awkwardText(rng *rand.Rand) string {
	var text strings.Builder
	for range rng.IntN(40) {
		text.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return text.String()
}

func TestTheWordCacheChangesNoTokenAndStaysBounded(t *testing.T) {
	vocabulary := openTokenizer(t, "").vocabulary
	rng := rand.New(rand.NewPCG(2, 0))
	for range 2000 {
		cleaned, _ := chars.Clean(awkwardText(rng))
		want, err := vocabulary.tokenize(cleaned)
		fixture.Must(t, err)
		got, err := vocabulary.encode(cleaned)
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q gave %v, %v, want %v", cleaned, got, err, want)
		}
	}
	const mostWords = cacheBytes / entryBytes
	for i := range mostWords + 10 {
		vocabulary.cache.keep("unseen"+strconv.Itoa(i), nil)
	}
	if n := len(vocabulary.cache.words); n == 0 || n > mostWords {
		t.Errorf("it holds %d words", n)
	}
}

func TestAnyTextIsTokenizedToItsEndWithSpansInOrder(t *testing.T) {
	for _, dir := range []string{"", fixture.Path("testdata", "roberta")} {
		tokenizer := openTokenizer(t, dir)
		rng := rand.New(rand.NewPCG(1, 0))
		for range 500 {
			text := awkwardText(rng)
			_, err := tokenizer.Encode(text)
			fixture.Must(t, err)
			text += " end"
			encoding, err := tokenizer.Encode(text)
			fixture.Must(t, err)
			starts, ends := encoding.Tokens.Start, encoding.Tokens.End
			hasSpecial := slices.Contains(encoding.IDs, tokenizer.Suffix()[0])
			if !slices.IsSorted(starts) || !slices.IsSorted(ends) || slices.Max(ends) != len([]rune(text)) || hasSpecial {
				t.Fatalf("%q gave %v at %v to %v", text, encoding.IDs, starts, ends)
			}
		}
	}
}
