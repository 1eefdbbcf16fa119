package index

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"regstream/schemas"
)

const (
	// A comparison takes documents of up to so many provisions.
	mostCompared = 5000
	// leastCounterpart is the lowest score at which two provisions are taken to be on the same matter.
	leastCounterpart = 0.5
)

// Pair is a provision, and the one that is most like it in the other document.
type Pair struct {
	Provision *schemas.Provision `json:"provision"`
	// Counterpart is nil if none is near enough.
	Counterpart *schemas.Provision `json:"counterpart"`
	// These are of the nearest provision, even so.
	Score           float64 `json:"score"`
	NearestCitation string  `json:"nearest_citation"`
}

// Comparison has each provision of one document in order, and then those of the other that have no counterpart.
type Comparison struct {
	Pairs []Pair `json:"pairs"`
	Page
}

// IsComparison reports whether a query's Like names a whole document.
func (x *Index) IsComparison(ctx context.Context, q Query) (bool, error) {
	if q.Like == "" {
		return false, nil
	}
	_, citation, err := x.splitPlace(ctx, q.Like)
	return citation == "", err
}

// Compare sets the document that Like names against the only one of Documents. The other filters choose the provisions
// that are listed, and a counterpart need not fit them.
func (x *Index) Compare(ctx context.Context, q Query) (Comparison, error) {
	c := Comparison{Pairs: []Pair{}, Page: Page{Notes: []string{}}}
	if len(q.Documents) != 1 {
		return c, badFilter("like", "it needs DOCUMENT#CITATION, or else one other document to compare the whole with")
	}
	name, _, err := x.splitPlace(ctx, q.Like)
	if err != nil {
		return c, err
	}
	own, err := x.sideOf(ctx, q, "like", name)
	if err != nil {
		return c, err
	}
	other, err := x.sideOf(ctx, q, "document", q.Documents[0])
	if err != nil {
		return c, err
	}
	if err := x.pairUp(ctx, own, other); err != nil {
		return c, err
	}
	for _, p := range own {
		if p.isListed {
			c.Pairs = append(c.Pairs, p.pair())
		}
	}
	for _, p := range other {
		if p.isListed && p.pair().Counterpart == nil {
			c.Pairs = append(c.Pairs, p.pair())
		}
	}
	return c, nil
}

// compared is a provision on one side of a comparison.
type compared struct {
	*schemas.Provision
	isListed bool
	nearest  *compared
	score    float64
}

func (p *compared) consider(other *compared, score float64) {
	if score > p.score {
		p.nearest = other
		p.score = score
	}
}

func (p *compared) pair() Pair {
	pair := Pair{Provision: p.Provision, Score: roundScore(p.score)}
	if p.nearest != nil {
		pair.NearestCitation = p.nearest.Citation
	}
	if p.score >= leastCounterpart {
		pair.Counterpart = p.nearest.Provision
	}
	return pair
}

// sideOf reads the document that one of a query's filters names.
func (x *Index) sideOf(ctx context.Context, q Query, filter, name string) ([]*compared, error) {
	id, err := x.oneDocument(ctx, filter, name)
	if err != nil {
		return nil, err
	}
	q.Documents = []string{id}
	q.Cursor = ""
	s, err := x.newSearch(ctx, q)
	if err != nil {
		return nil, err
	}
	all, err := s.unfiltered().seqs(ctx, has(facetDocument, id), 0, mostCompared+1)
	switch {
	case err != nil:
		return nil, err
	case len(all) == 0:
		return nil, badFilter(filter, "%.200s has no provision to compare", id)
	case len(all) > mostCompared:
		return nil, badFilter(filter, "%.200s has over %d provisions, which is too many to compare", id, mostCompared)
	}
	listed, err := s.seqs(ctx, match{}, 0, mostCompared)
	if err != nil {
		return nil, err
	}
	provisions, err := x.provisionsAt(ctx, all)
	side := make([]*compared, len(provisions))
	for i, p := range provisions {
		side[i] = &compared{Provision: p, isListed: slices.Contains(listed, all[i])}
	}
	return side, err
}

// pairUp scores each provision of one side against each of the other. A pair has one score, whichever side asks.
func (x *Index) pairUp(ctx context.Context, own, other []*compared) error {
	var texts []string
	for _, p := range slices.Concat(own, other) {
		texts = append(texts, describe(p.Provision))
	}
	meanings, err := x.embed(ctx, texts)
	if err != nil {
		return err
	}
	wordings := wordingsOf(texts)
	for i, a := range own {
		if err := ctx.Err(); err != nil {
			return fmt.Errorf("compare: %w", err)
		}
		for j, b := range other {
			j += len(own)
			score := blend(wordings[i].cosine(wordings[j]), meanings[i], meanings[j])
			a.consider(b, score)
			b.consider(a, score)
		}
	}
	return nil
}

// wording is a text's stems in the order of their numbers, with weights whose squares add up to 1.
type wording []weightedStem

type weightedStem struct {
	number int
	weight float64
}

// wordingsOf weighs each stem by how rare it is among the texts.
func wordingsOf(texts []string) []wording {
	counts := make([]map[string]int, len(texts))
	rows := map[string]int{}
	for i, text := range texts {
		counts[i] = stemsOf(text)
		for stem := range counts[i] {
			rows[stem]++
		}
	}
	known := slices.Sorted(maps.Keys(rows))
	wordings := make([]wording, len(texts))
	for i := range texts {
		length := 0.0
		for _, stem := range slices.Sorted(maps.Keys(counts[i])) {
			number, _ := slices.BinarySearch(known, stem)
			own := weight(counts[i][stem], rows[stem], len(texts))
			wordings[i] = append(wordings[i], weightedStem{number, own})
			length = math.Hypot(length, own)
		}
		for j := range wordings[i] {
			wordings[i][j].weight /= length
		}
	}
	return wordings
}

func (a wording) cosine(b wording) (sum float64) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].number < b[0].number:
			a = a[1:]
		case a[0].number > b[0].number:
			b = b[1:]
		default:
			sum += a[0].weight * b[0].weight
			a, b = a[1:], b[1:]
		}
	}
	return sum
}
