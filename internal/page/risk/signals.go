package risk

import (
	"context"
	"math"
	"slices"
	"strings"

	"regstream/internal/page/encoder"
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
	"description", "mean_example", "nearest_example", "neighbours",
	"description_words", "example_words", "word_neighbours", "same_type", "frequency",
}

// absent is a signal of examples, for a risk that has none. Every other value is larger.
const absent = -2

// So many of the nearest examples vote, each with a softmax of its cosine at this temperature. A rival votes for no
// risk, so that examples which are all far away give little.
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
	embedder Encoder
	types    []int // a number for each risk's type
	counts   []int // of each risk's examples

	descriptions, statements, means vectors
	words                           vocabulary
	described, stated, profiles     inverted
}

func newIndex(ctx context.Context, risks []Risk, examples []Example, embedder Encoder) (*index, error) {
	x := &index{risks: risks, examples: examples, embedder: embedder}
	var texts []string
	types := map[string]int{}
	for _, risk := range risks {
		name := strings.ToLower(risk.Type)
		if _, known := types[name]; !known {
			types[name] = len(types)
		}
		texts = append(texts, risk.Description)
		x.types = append(x.types, types[name])
	}
	for _, example := range examples {
		texts = append(texts, example.Text)
	}
	embedded, err := embedder.EmbedAll(ctx, texts)
	if err != nil {
		return nil, err
	}
	stemmed := make([]map[string]int, len(texts))
	for i, text := range texts {
		encoder.Unit(embedded[i])
		stemmed[i] = stems(text)
	}
	x.words = newVocabulary(stemmed)
	lexical := make([][]weighted, len(texts))
	for i := range texts {
		lexical[i] = x.words.vector(stemmed[i])
	}
	n := len(risks)
	x.descriptions, x.statements = embedded[:n], embedded[n:]
	x.described, x.stated = invert(lexical[:n]), invert(lexical[n:])
	x.average(lexical[n:])
	return x, nil
}

// average gives each risk the mean of its examples' embeddings, and of their words.
func (x *index) average(lexical [][]weighted) {
	x.counts = make([]int, len(x.risks))
	x.means = make(vectors, len(x.risks))
	sums := make([]map[int]float32, len(x.risks))
	for i, example := range x.examples {
		for _, risk := range example.Risks {
			if x.counts[risk] == 0 {
				x.means[risk] = make([]float32, len(x.statements[i]))
				sums[risk] = map[int]float32{}
			}
			x.counts[risk]++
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
		encoder.Unit(x.means[risk])
		profiles[risk] = unit(sums[risk])
	}
	x.profiles = invert(profiles)
}

// signals are each signal's value for each risk.
type signals [signalCount][]float32

func (x *index) signals(ctx context.Context, text string) (s signals, err error) {
	embedding, err := x.embedder.Embed(ctx, text)
	if err != nil {
		return s, err
	}
	encoder.Unit(embedding)
	words := x.words.vector(stems(text))
	byExample := x.statements.search(embedding)

	s[description] = x.descriptions.search(embedding)
	s[meanExample] = x.means.search(embedding)
	s[nearestExample] = x.nearest(byExample)
	s[neighbours] = x.vote(byExample, rivalByMeaning)
	s[descriptionWords] = x.described.search(words)
	s[exampleWords] = x.profiles.search(words)
	s[wordNeighbours] = x.vote(x.stated.search(words), rivalByWords)
	s[sameType] = x.meanByType(s[description])
	s[frequency] = make([]float32, len(x.risks))
	for risk, count := range x.counts {
		s[frequency][risk] = float32(count)
		if count > 0 {
			continue
		}
		for _, signal := range []int{meanExample, neighbours, exampleWords, wordNeighbours} {
			s[signal][risk] = absent
		}
	}
	return s, nil
}

// nearest gives each risk the largest cosine among its examples.
func (x *index) nearest(cosines []float32) []float32 {
	best := slices.Repeat([]float32{absent}, len(x.risks))
	for i, example := range x.examples {
		for _, risk := range example.Risks {
			best[risk] = max(best[risk], cosines[i])
		}
	}
	return best
}

// meanByType gives each risk the mean score of the risks of its type.
func (x *index) meanByType(scores []float32) []float32 {
	sums := make([]float32, len(x.risks))
	sizes := make([]float32, len(x.risks))
	for risk, kind := range x.types {
		sums[kind] += scores[risk]
		sizes[kind]++
	}
	means := make([]float32, len(x.risks))
	for risk, kind := range x.types {
		means[risk] = sums[kind] / sizes[kind]
	}
	return means
}

// vote gives each risk its share among the examples with the largest cosines.
func (x *index) vote(cosines []float32, rival float64) []float32 {
	shares := make([]float32, len(x.risks))
	nearest := largest(cosines, voters)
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
