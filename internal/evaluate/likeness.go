package evaluate

import (
	"strings"

	"regstream/internal/labelled"
)

// addLikeness compares each snippet with the region whose words are most like its own, which is FRIDAY's method.
func (c comparison) addLikeness(n *counts) {
	wordsOf := func(r labelled.Region) []string { return strings.FieldsFunc(string(c.text[r.Start:r.End]), isSpace) }
	var candidates [][]string
	for _, r := range c.regions {
		candidates = append(candidates, wordsOf(r))
	}
	for _, s := range c.snippets {
		if len(candidates) == 0 {
			break
		}
		got, best, most := wordsOf(s.Region), candidates[0], 0.0
		for _, candidate := range candidates {
			common := commonGrams(got, candidate, 1)
			if likeness := ratio(common, float64(len(got)+len(candidate))-common); likeness > most {
				best, most = candidate, likeness
			}
		}
		both := float64(len(got) + len(best))
		n[compared]++
		n[jaccard] += most
		n[rouge1] += ratio(2*commonGrams(got, best, 1), both)
		n[rouge2] += ratio(2*commonGrams(got, best, 2), max(both-2, 0))
		n[rougeL] += ratio(2*longestCommon(got, best), both)
	}
}

// commonGrams counts the runs of one or two words that both have, each as often as both have it.
func commonGrams(a, b []string, size int) (common float64) {
	left := make(map[[2]string]int, len(a))
	for i := 0; i+size <= len(a); i++ {
		left[[2]string{a[i], a[i+size-1]}]++
	}
	for i := 0; i+size <= len(b); i++ {
		if gram := [2]string{b[i], b[i+size-1]}; left[gram] > 0 {
			left[gram]--
			common++
		}
	}
	return common
}

// longestCommon is the length of the longest common subsequence.
func longestCommon(a, b []string) float64 {
	row := make([]int, len(b)+1)
	for _, word := range a {
		diagonal := 0
		for j, other := range b {
			above := row[j+1]
			if row[j+1] = max(above, row[j]); word == other {
				row[j+1] = diagonal + 1
			}
			diagonal = above
		}
	}
	return float64(row[len(b)])
}
