package risk

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/dmitryikh/leaves"
)

// Scheme names the features, which a ranker is trained on. They are computed only here.
const Scheme = "signals-gaps/1"

// candidates is how many risks the trees see, chosen by a sum of signals.
const candidates = 64

// Ranker is a LightGBM model in its text form, and the weights that make its score a probability: of a constant, the
// score, and the statement's best cosine with any description.
type Ranker struct {
	Trees       []byte
	Calibration [3]float64
}

// Mapper is safe for concurrent use.
type Mapper struct {
	*index
	trees       *leaves.Ensemble
	calibration [3]float64
}

// New embeds every description and example.
func New(ctx context.Context, risks []Risk, examples []Example, encoder Encoder, ranker Ranker) (*Mapper, error) {
	trees, err := leaves.LGEnsembleFromReader(bufio.NewReader(bytes.NewReader(ranker.Trees)), false)
	if err != nil {
		return nil, fmt.Errorf("the ranker: %w", err)
	}
	if trees.NFeatures() != len(Features) {
		return nil, fmt.Errorf("the ranker takes %d features, and there are %d", trees.NFeatures(), len(Features))
	}
	x, err := newIndex(ctx, risks, examples, encoder)
	return &Mapper{x, trees, ranker.Calibration}, err
}

// Features names them: each signal, and then how far it is below the statement's best risk by that signal.
var Features = func() (names []string) {
	for _, suffix := range []string{"", "_gap"} {
		for _, name := range signalNames {
			names = append(names, name+suffix)
		}
	}
	return names
}()

// Ranked is a risk, and the probability that it is one of a statement's.
type Ranked struct {
	ID       string    `json:"id"`
	Score    float64   `json:"score"`
	Features []float64 `json:"signals"`
}

// Rank gives a statement's likeliest risks, from the likeliest. A text with no letter has none.
func (m *Mapper) Rank(ctx context.Context, text string, top int) ([]Ranked, error) {
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		return nil, nil
	}
	s, err := m.signals(ctx, text)
	if err != nil {
		return nil, err
	}
	var best [signalCount]float32
	for signal, values := range s {
		best[signal] = slices.Max(values)
	}
	promise := make([]float32, len(m.risks))
	for i := range promise {
		promise[i] = s[description][i] + max(s[meanExample][i]-best[meanExample]+best[description], s[description][i]) +
			s[descriptionWords][i]/2 + max(s[neighbours][i], 0) + max(s[wordNeighbours][i], 0)
	}
	var ranked []Ranked
	for _, risk := range largest(promise, max(top, candidates)) {
		features := make([]float64, 2*signalCount)
		for signal, values := range s {
			features[signal] = float64(values[risk])
			features[signalCount+signal] = float64(values[risk] - best[signal])
			if values[risk] == absent {
				features[signalCount+signal] = absent
			}
		}
		score := m.trees.PredictSingle(features, 0)
		odds := m.calibration[0] + m.calibration[1]*score + m.calibration[2]*float64(best[description])
		ranked = append(ranked, Ranked{m.risks[risk].ID, 1 / (1 + math.Exp(-odds)), features})
	}
	slices.SortStableFunc(ranked, func(a, b Ranked) int { return cmp.Compare(b.Score, a.Score) })
	return ranked[:min(len(ranked), top)], nil
}
