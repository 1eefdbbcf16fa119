package index

import (
	"math"
	"strings"

	"regstream/internal/index/terms"
)

// The usual constants of BM25, and a provision's usual length in words.
const (
	saturation   = 1.2
	lengthEffect = 0.75
	usualLength  = 70
)

// What a match gains, beside about 1 for each word.
const (
	inHeading   = 0.7
	sideBySide  = 0.7
	isTheCited  = 100
	holdsTheOne = 50
)

// ranker scores the rows that have all of a search's words. A score depends on its row alone, so the order of results
// stays the same while the index grows.
type ranker struct {
	needles, pairs []string
	cited, holders []string // facets
}

func newRanker(words terms.Search) ranker {
	var r ranker
	for i, stem := range words.Stems {
		r.needles = append(r.needles, " "+stem+" ")
		if i > 0 {
			r.pairs = append(r.pairs, terms.Line(words.Stems[i-1:i+1]))
		}
	}
	for _, stems := range words.Phrases {
		r.needles = append(r.needles, terms.Line(stems))
	}
	for _, c := range words.Citations {
		r.needles = append(r.needles, terms.Line(c.Mention))
		r.cited = append(r.cited, facet(facetOwn, "", placeIn, c.Path.String()))
		r.holders = append(r.holders, facet(facetOwn, "", placeStem, c.Path.String()))
		for _, outer := range c.Path.SureUnits() {
			r.holders = append(r.holders, facet(facetOwn, "", placeAt, outer.String()))
		}
	}
	return r
}

func (r ranker) score(column, facets string) float64 {
	heading, words, _ := strings.Cut(column, betweenTexts)
	length := strings.Count(words, " ")
	score := inHeading*countFound(heading, r.needles) + sideBySide*countFound(words, r.pairs)
	for _, needle := range r.needles {
		score += frequencyWeight(strings.Count(words, needle), length)
	}
	return score + max(isTheCited*countFound(facets, r.cited), holdsTheOne*min(countFound(facets, r.holders), 1))
}

func countFound(text string, needles []string) (count float64) {
	for _, needle := range needles {
		if strings.Contains(text, needle) {
			count++
		}
	}
	return count
}

// roundScore gives a score as it is shown.
func roundScore(score float64) float64 { return math.Round(1e4*score) / 1e4 }

// frequencyWeight is BM25's weight for a word that a text of some length has so many times.
func frequencyWeight(count, length int) float64 {
	norm := 1 - lengthEffect + lengthEffect*float64(length)/usualLength
	return float64(count) * (saturation + 1) / (float64(count) + saturation*norm)
}
