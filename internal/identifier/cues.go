package identifier

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/marker"
	"regstream/internal/tagging"
	"regstream/schemas"
)

var cueWords = strings.Fields("shall must should may not means")

// withCues appends to each embedding what the mean of uncased tokens loses: the segment's size, place, edges, case and
// modal verbs. A bundle names this scheme, as embedding-cues/1.
func withCues(segments []Segment, text []rune, blocks []schemas.Span) []Segment {
	opens, closes := map[int]bool{}, map[int]bool{}
	for _, block := range blocks {
		opens[block.Start], closes[block.End] = true, true
	}
	for i, s := range segments {
		own, before := text[s.Start:s.End], 0
		if i > 0 {
			before = segments[i-1].End
		}
		words, first, last := tagging.Words(text, s.Span), own[0], own[len(own)-1]
		lower := strings.FieldsFunc(strings.ToLower(words), func(r rune) bool { return !unicode.IsLetter(r) })
		share := func(is func(rune) bool) float32 {
			return float32(len(slices.DeleteFunc(slices.Clone(own), func(r rune) bool { return !is(r) }))) / float32(len(own))
		}
		facts := []bool{
			i == 0, i == len(segments)-1, opens[s.Start], closes[s.End], slices.Contains(text[before:s.Start], '\n'), slices.Contains(own, '\n'),
			marker.Is(words), marker.Opens(words), marker.Numbered(words),
			unicode.IsLower(first), unicode.IsUpper(first), unicode.IsDigit(first), first == '(', strings.ContainsRune(`"'“‘`, first),
			last == '.', strings.ContainsRune(":-–—", last), last == ';', last == ',', unicode.IsLetter(last), unicode.IsDigit(last),
			strings.HasSuffix(words, " and") || strings.HasSuffix(words, " or"),
		}
		for _, word := range cueWords {
			facts = append(facts, slices.Contains(lower, word))
		}
		cues := []float32{float32(math.Log(float64(len(own)) / 100)), float32(s.Start) / float32(len(text)), share(unicode.IsUpper), share(unicode.IsDigit)}
		for _, fact := range facts {
			if cues = append(cues, 0); fact {
				cues[len(cues)-1] = 1
			}
		}
		segments[i].Vector = slices.Concat(s.Vector, cues)
	}
	return segments
}
