package evaluate

import (
	"strings"

	"regstream/internal/labels/labelled"
)

// addLikeness compares each snippet with the region whose words are most like its own, which is FRIDAY's method.
func (c comparison) addLikeness(n *counts) {
	if len(c.regions) == 0 {
		return
	}
	var candidates [][]string
	for _, r := range c.regions {
		candidates = append(candidates, c.words(r))
	}
	for _, s := range c.snippets {
		got := c.words(s.Region)
		best, likeness := mostLike(got, candidates)
		both := float64(len(got) + len(best))
		n[compared]++
		n[jaccard] += likeness
		n[rouge1] += ratio(2*commonGrams(got, best, 1), both)
		n[rouge2] += ratio(2*commonGrams(got, best, 2), max(both-2, 0))
		n[rougeL] += ratio(2*longestCommon(got, best), both)
	}
}

func (c comparison) words(r labelled.Region) []string {
	return strings.FieldsFunc(string(c.text[r.Start:r.End]), isSpace)
}

// mostLike gives the first candidate with the highest Jaccard index, and that index.
func mostLike(words []string, candidates [][]string) (best []string, most float64) {
	best = candidates[0]
	for _, candidate := range candidates {
		common := commonGrams(words, candidate, 1)
		union := float64(len(words)+len(candidate)) - common
		if likeness := ratio(common, union); likeness > most {
			best = candidate
			most = likeness
		}
	}
	return best, most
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
			if word == other {
				row[j+1] = diagonal + 1
			} else {
				row[j+1] = max(above, row[j])
			}
			diagonal = above
		}
	}
	return float64(row[len(b)])
}
