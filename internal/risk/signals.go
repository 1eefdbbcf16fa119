package risk

import (
	"context"
	"math"
	"slices"
	"strings"

	"regstream/internal/vector"
)

// Encoder gives embeddings, at any scale. It is safe for concurrent use.
type Encoder interface {
	Embed(ctx context.Context, text string) ([]float32, error)
	EmbedAll(ctx context.Context, texts []string) ([][]float32, error)
}

// The signals, which docs/risks.md describes. Each scores every risk.
const (
	description = iota
	meanExample
	nearestExample
	neighbours
	descriptionWords
	exampleWords
	wordNeighbours
	sameType
	frequency
	signalCount
)

var signalNames = [signalCount]string{
	"description", "mean_example", "nearest_example", "neighbours", "description_words", "example_words", "word_neighbours", "same_type", "frequency",
}

// absent is a signal of examples, for a risk that has none. Every other value is larger.
const absent = -2

// So many of the nearest examples vote, each with a softmax of its cosine at this temperature. A rival votes for no risk,
// so that examples which are all far away give little.
const (
	voters          = 20
	voteTemperature = 0.07
	rivalByMeaning  = 0.5
	rivalByWords    = 0.2
)

// index is a register and its examples, ready to be searched.
type index struct {
	risks    []Risk
	examples []Example
	encoder  Encoder
	types    []int // a number for each risk's type
	counts   []int // of each risk's examples

	descriptions, statements, means vectors
	words                           vocabulary
	described, stated, profiles     inverted
}

func newIndex(ctx context.Context, risks []Risk, examples []Example, encoder Encoder) (*index, error) {
	x := &index{risks: risks, examples: examples, encoder: encoder, counts: make([]int, len(risks)), means: make(vectors, len(risks))}
	var texts []string
	types := map[string]int{}
	for _, risk := range risks {
		name := strings.ToLower(risk.Type)
		if _, known := types[name]; !known {
			types[name] = len(types)
		}
		texts, x.types = append(texts, risk.Description), append(x.types, types[name])
	}
	for _, example := range examples {
		texts = append(texts, example.Text)
	}
	embedded, err := encoder.EmbedAll(ctx, texts)
	if err != nil {
		return nil, err
	}
	stemmed := make([]map[string]int, len(texts))
	for i, text := range texts {
		embedded[i], stemmed[i] = vector.Unit(embedded[i]), stems(text)
	}
	x.words = newVocabulary(stemmed)
	lexical := make([][]weighted, len(texts))
	for i := range texts {
		lexical[i] = x.words.vector(stemmed[i])
	}
	n := len(risks)
	x.descriptions, x.statements, x.described, x.stated = embedded[:n], embedded[n:], invert(lexical[:n]), invert(lexical[n:])
	x.average(lexical[n:])
	return x, nil
}

// average gives each risk the mean of its examples' embeddings, and of their words.
func (x *index) average(lexical [][]weighted) {
	sums := make([]map[int]float32, len(x.risks))
	for i, example := range x.examples {
		for _, risk := range example.Risks {
			if x.counts[risk]++; x.counts[risk] == 1 {
				x.means[risk], sums[risk] = make([]float32, len(x.statements[i])), map[int]float32{}
			}
			for j, value := range x.statements[i] {
				x.means[risk][j] += value
			}
			for _, w := range lexical[i] {
				sums[risk][w.index] += w.weight
			}
		}
	}
	profiles := make([][]weighted, len(x.risks))
	for risk := range profiles {
		x.means[risk], profiles[risk] = vector.Unit(x.means[risk]), unit(sums[risk])
	}
	x.profiles = invert(profiles)
}

// signals are each signal's value for each risk.
type signals [signalCount][]float32

func (x *index) signals(ctx context.Context, text string) (s signals, err error) {
	embedding, err := x.encoder.Embed(ctx, text)
	if err != nil {
		return s, err
	}
	embedding, words := vector.Unit(embedding), x.words.vector(stems(text))
	near := x.statements.search(embedding)
	s[description], s[meanExample], s[neighbours] = x.descriptions.search(embedding), x.means.search(embedding), x.vote(near, rivalByMeaning)
	s[descriptionWords], s[exampleWords], s[wordNeighbours] = x.described.search(words), x.profiles.search(words), x.vote(x.stated.search(words), rivalByWords)

	n := len(x.risks)
	s[nearestExample], s[sameType], s[frequency] = slices.Repeat([]float32{absent}, n), make([]float32, n), make([]float32, n)
	for i, example := range x.examples {
		for _, risk := range example.Risks {
			s[nearestExample][risk] = max(s[nearestExample][risk], near[i])
		}
	}
	sums, sizes := make([]float32, n), make([]float32, n)
	for risk, kind := range x.types {
		sums[kind], sizes[kind] = sums[kind]+s[description][risk], sizes[kind]+1
	}
	for risk, kind := range x.types {
		s[sameType][risk], s[frequency][risk] = sums[kind]/sizes[kind], float32(x.counts[risk])
		if x.counts[risk] == 0 {
			s[meanExample][risk], s[neighbours][risk], s[exampleWords][risk], s[wordNeighbours][risk] = absent, absent, absent, absent
		}
	}
	return s, nil
}

// vote gives each risk its share among the examples with the largest cosines.
func (x *index) vote(cosines []float32, rival float64) []float32 {
	shares, nearest := make([]float32, len(x.risks)), largest(cosines, voters)
	total := float32(math.Exp(rival / voteTemperature))
	for _, i := range nearest {
		total += float32(math.Exp(float64(cosines[i]) / voteTemperature))
	}
	for _, i := range nearest {
		for _, risk := range x.examples[i].Risks {
			shares[risk] += float32(math.Exp(float64(cosines[i])/voteTemperature)) / total
		}
	}
	return shares
}
