package risk

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// A text is read up to so many bytes, and a longer "word" is none.
const (
	lexicalBytes = 20_000
	longestWord  = 40
)

// stems counts the stems of a text's words, without the commonest.
func stems(text string) map[string]int {
	counts := map[string]int{}
	text = strings.ToLower(text[:min(len(text), lexicalBytes)])
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) > 1 && len(word) <= longestWord && !english.IsStopWord(word) {
			counts[english.Stem(word, true)]++
		}
	}
	return counts
}

// weighted is a stem's weight in a text, or a text's weight under a stem.
type weighted struct {
	index  int
	weight float32
}

// vocabulary makes TF-IDF vectors.
type vocabulary struct {
	indexes  map[string]int
	rarities []float64
}

func newVocabulary(texts []map[string]int) vocabulary {
	counts := map[string]int{}
	for _, text := range texts {
		for stem := range text {
			counts[stem]++
		}
	}
	v := vocabulary{indexes: map[string]int{}}
	for i, stem := range slices.Sorted(maps.Keys(counts)) {
		v.indexes[stem] = i
		v.rarities = append(v.rarities, 1+math.Log(float64(1+len(texts))/float64(1+counts[stem])))
	}
	return v
}

func (v vocabulary) vector(text map[string]int) []weighted {
	weights := map[int]float32{}
	for stem, count := range text {
		if i, known := v.indexes[stem]; known {
			weights[i] = float32((1 + math.Log(float64(count))) * v.rarities[i])
		}
	}
	return unit(weights)
}

// unit scales weights to a length of 1. They are summed in order, so that the result is the same each time.
func unit(weights map[int]float32) (vector []weighted) {
	var squares float64
	for _, i := range slices.Sorted(maps.Keys(weights)) {
		vector = append(vector, weighted{i, weights[i]})
		squares += float64(weights[i] * weights[i])
	}
	for i := range vector {
		vector[i].weight /= float32(math.Sqrt(squares))
	}
	return vector
}

// inverted is an index of some vectors by their stems.
type inverted struct {
	size     int
	postings map[int][]weighted
}

func invert(vectors [][]weighted) inverted {
	x := inverted{len(vectors), map[int][]weighted{}}
	for i, vector := range vectors {
		for _, w := range vector {
			x.postings[w.index] = append(x.postings[w.index], weighted{i, w.weight})
		}
	}
	return x
}

// search gives the cosine of each vector with a query.
func (x inverted) search(query []weighted) []float32 {
	cosines := make([]float32, x.size)
	for _, q := range query {
		for _, p := range x.postings[q.index] {
			cosines[p.index] += q.weight * p.weight
		}
	}
	return cosines
}
