package evaluate

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

// The kind, the theme, the topic and the subtopic.
const levels = 4

// A word's tag.
const (
	outside = iota
	begin
	inside
	tags
)

// What is counted. Every figure comes from sums of these, so that pages can be grouped and resampled freely.
// "said" is of the snippets, "true" of the regions, and "ink" is characters other than white space.
const (
	pages = iota
	regions
	snippets
	paired
	exact
	saidInk
	trueInk
	bothInk
	compared
	jaccard
	rouge1
	rouge2
	rougeL
	words
	bothWords
	sameTags
	probes
	wrongProbes
	trueHeadings
	saidHeadings
	pairedHeadings
	saidTags
	trueTags   = saidTags + tags
	rightPairs = trueTags + tags
	rightWords = rightPairs + levels
	counted    = rightWords + levels
)

type counts [counted]float64

func (n *counts) add(other counts) {
	for i := range n {
		n[i] += other[i]
	}
}

func (n *counts) addIf(what int, holds bool) {
	if holds {
		n[what]++
	}
}

func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// rounded rounds as Python does, by the number's exact value.
func rounded(value float64) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'f', 3, 64), 64)
	return value
}

type figure struct {
	name  string
	value float64
}

// figures are defined in docs/training.md.
func (n *counts) figures() []figure {
	found := n[snippets] + n[regions]
	saidWords := n[words] - n[saidTags+outside]
	trueWords := n[words] - n[trueTags+outside]
	var chance float64
	for tag := range tags {
		chance += ratio(n[saidTags+tag], n[words]) * ratio(n[trueTags+tag], n[words])
	}
	all := []figure{
		{"region_f1", ratio(2*n[paired], found)},
		{"region_precision", ratio(n[paired], n[snippets])},
		{"region_recall", ratio(n[paired], n[regions])},
		{"exact_f1", ratio(2*n[exact], found)},
		{"text_f1", ratio(2*n[bothInk], n[saidInk]+n[trueInk])},
		{"text_precision", ratio(n[bothInk], n[saidInk])},
		{"text_recall", ratio(n[bothInk], n[trueInk])},
		{"rouge_1", ratio(n[rouge1], n[compared])},
		{"rouge_2", ratio(n[rouge2], n[compared])},
		{"rouge_l", ratio(n[rougeL], n[compared])},
		{"jaccard", ratio(n[jaccard], n[compared])},
		{"token_f1", ratio(2*n[bothWords], saidWords+trueWords)},
		{"token_precision", ratio(n[bothWords], saidWords)},
		{"token_recall", ratio(n[bothWords], trueWords)},
		{"kappa", ratio(ratio(n[sameTags], n[words])-chance, 1-chance)},
		{"pk", ratio(n[wrongProbes], n[probes])},
	}
	for level, name := range []string{"kind", "theme", "topic", "subtopic"} {
		all = append(all,
			figure{name, ratio(n[rightPairs+level], n[paired])},
			figure{name + "_f1", ratio(2*n[rightWords+level], saidWords+trueWords)})
	}
	if n[trueHeadings]+n[saidHeadings] > 0 {
		all = append(all,
			figure{"heading_f1", ratio(2*n[pairedHeadings], n[trueHeadings]+n[saidHeadings])},
			figure{"heading_precision", ratio(n[pairedHeadings], n[saidHeadings])},
			figure{"heading_recall", ratio(n[pairedHeadings], n[trueHeadings])})
	}
	return all
}

// intervals gives each figure's 95% interval, by drawing as many documents as there are, with replacement. The pages
// of a document are alike, so drawing pages would make the intervals too narrow.
func intervals(documents []counts) map[string][2]float64 {
	const draws = 1000
	if len(documents) < 2 {
		return nil
	}
	rng := rand.New(rand.NewPCG(1, 0))
	values := map[string][]float64{}
	for range draws {
		var n counts
		for range documents {
			n.add(documents[rng.IntN(len(documents))])
		}
		for _, f := range n.figures() {
			values[f.name] = append(values[f.name], f.value)
		}
	}
	bounds := map[string][2]float64{}
	for name, drawn := range values {
		slices.Sort(drawn)
		tail := len(drawn) / 40 // 2.5% at each end
		bounds[name] = [2]float64{rounded(drawn[tail]), rounded(drawn[len(drawn)-1-tail])}
	}
	return bounds
}
