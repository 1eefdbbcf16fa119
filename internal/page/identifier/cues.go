package identifier

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/chars"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

var cueWords = strings.Fields("shall must should may not means")

// withCues appends to each embedding what the mean of uncased tokens loses: the segment's size, place, edges, case and
// modal verbs. A bundle names this scheme, as embedding-cues/1.
func withCues(segments []Segment, text []rune, blocks []schemas.Span) []Segment {
	opensBlock, closesBlock := map[int]bool{}, map[int]bool{}
	for _, block := range blocks {
		opensBlock[block.Start] = true
		closesBlock[block.End] = true
	}
	previousEnd := 0
	for i, s := range segments {
		own := text[s.Start:s.End]
		measures := []float32{
			float32(math.Log(float64(len(own)) / 100)),
			float32(s.Start) / float32(len(text)),
			share(own, unicode.IsUpper),
			share(own, unicode.IsDigit),
		}
		place := []bool{
			i == 0, i == len(segments)-1,
			opensBlock[s.Start], closesBlock[s.End],
			slices.Contains(text[previousEnd:s.Start], '\n'), slices.Contains(own, '\n'),
		}
		segments[i].Vector = slices.Concat(s.Vector, measures, asNumbers(place), asNumbers(wording(own)))
		previousEnd = s.End
	}
	return segments
}

// wording says how a segment starts and ends, and which of the cue words it has.
func wording(segment []rune) []bool {
	words := chars.OneLine(string(segment))
	first, last := segment[0], segment[len(segment)-1]
	facts := []bool{
		marker.Is(words), marker.Opens(words), marker.Numbered(words),
		unicode.IsLower(first), unicode.IsUpper(first), unicode.IsDigit(first),
		first == '(', strings.ContainsRune(`"'“‘`, first),
		last == '.', strings.ContainsRune(":-–—", last), last == ';', last == ',',
		unicode.IsLetter(last), unicode.IsDigit(last),
		strings.HasSuffix(words, " and") || strings.HasSuffix(words, " or"),
	}
	lower := strings.FieldsFunc(strings.ToLower(words), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range cueWords {
		facts = append(facts, slices.Contains(lower, word))
	}
	return facts
}

func share(text []rune, is func(rune) bool) float32 {
	count := 0
	for _, r := range text {
		if is(r) {
			count++
		}
	}
	return float32(count) / float32(len(text))
}

func asNumbers(facts []bool) []float32 {
	numbers := make([]float32, len(facts))
	for i, fact := range facts {
		if fact {
			numbers[i] = 1
		}
	}
	return numbers
}
