package index

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"math"
	"slices"
	"strings"

	"regstream/internal/index/terms"
	"regstream/schemas"
)

const (
	// A provision is looked for by so many of its stems, the rarest first, until so many rows have been seen.
	mostStems    = 200
	mostPostings = 60_000
	// So many of those rows are scored by their words, and so many of these again by their meaning.
	scoredByWords   = 500
	scoredByMeaning = 50
)

// similar gives a page of the provisions in other documents that correspond to the query's Like.
func (s *search) similar(ctx context.Context) ([]candidate, error) {
	source, err := s.likeSource(ctx)
	if err != nil {
		return nil, err
	}
	text := describe(source...)
	weights, counts, err := s.weigh(ctx, text)
	if err != nil {
		return nil, err
	}
	found, err := s.sharingStems(ctx, source[0].DocumentID, weights, counts)
	if err != nil {
		return nil, err
	}
	if err := s.scoreByWords(ctx, found, weights); err != nil {
		return nil, err
	}
	sortByScore(found)
	found = found[:min(len(found), scoredByMeaning)]
	provisions, err := s.provisionsAt(ctx, found)
	if err != nil {
		return nil, err
	}
	texts := []string{text}
	for _, p := range provisions {
		texts = append(texts, describe(p))
	}
	meanings, err := s.embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	best := weights.ownScore(text)
	for i := range found {
		found[i].score = blend(found[i].score/best, meanings[0], meanings[i+1])
	}
	sortByScore(found)
	return s.take(found, s.query.limit()), nil
}

// likeSource gives the provisions that Like names: one, or all those of an article.
func (s *search) likeSource(ctx context.Context) ([]*schemas.Provision, error) {
	document, citation, err := s.splitPlace(ctx, s.query.Like)
	if err != nil {
		return nil, err
	}
	if citation == "" {
		return nil, badFilter("like", "it needs a provision, as DOCUMENT#CITATION")
	}
	id, err := s.oneDocument(ctx, "like", document)
	if err != nil {
		return nil, err
	}
	place := anyOf(has(facetProvision, citation), ownPlaceMatch(terms.PathOf(citation)))
	found, err := s.unfiltered().seqs(ctx, allOf(has(facetDocument, id), place), 0, DefaultLimit)
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, badFilter("like", "%.200s has no provision at %.50q", id, citation)
	}
	return s.provisionsAt(ctx, found)
}

// oneDocument gives the id of the document that a filter names.
func (x *Index) oneDocument(ctx context.Context, filter, text string) (string, error) {
	ids, err := x.documentsCalled(ctx, text)
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", badFilter(filter, "no document in the index has the id or name %.200q", text)
	case len(ids) > 1:
		return "", badFilter(filter, "%.200q is the name of several documents: %s", text, strings.Join(ids, ", "))
	}
	return ids[0], nil
}

// describe gives the text by which provisions are compared.
func describe(provisions ...*schemas.Provision) string {
	texts := []string{headingOf(provisions[0])}
	for _, p := range provisions {
		texts = append(texts, p.Text)
	}
	return strings.TrimSpace(strings.Join(texts, " "))
}

// weights has BM25's weight for each stem of a text that others are compared with.
type weights map[string]float64

// stemsOf counts the words that say something of a text. Numbers and the letters of a list do not.
func stemsOf(text string) map[string]int {
	counts := map[string]int{}
	for _, stem := range terms.Keywords(text) {
		if len(stem) > 1 && strings.Trim(stem, "0123456789") != "" && (len(counts) < mostStems || counts[stem] > 0) {
			counts[stem]++
		}
	}
	return counts
}

// weight is for a stem that a text has so many times, and that is in so many of all rows.
func weight(times, rows, all int) float64 {
	rarity := math.Log(1 + (float64(all-rows)+0.5)/(float64(rows)+0.5))
	return rarity * math.Sqrt(float64(times))
}

func (w weights) score(stems []string) float64 {
	counts := map[string]int{}
	for _, stem := range stems {
		if w[stem] > 0 {
			counts[stem]++
		}
	}
	score := 0.0
	for _, stem := range slices.Sorted(maps.Keys(counts)) { // so that the sum is always the same
		score += w[stem] * frequencyWeight(counts[stem], len(stems))
	}
	return score
}

// ownScore is what the text itself would get.
func (w weights) ownScore(text string) float64 { return max(w.score(terms.Stems(text)), 1e-9) }

// weigh also gives the number of rows that have each stem, as of the search's snapshot.
func (s *search) weigh(ctx context.Context, text string) (w weights, rowCounts map[string]int, err error) {
	last, err := s.lastRowUpTo(ctx, s.at.Snapshot)
	if err != nil {
		return nil, nil, err
	}
	all := int(last)
	w, rowCounts = weights{}, map[string]int{}
	for stem, times := range stemsOf(text) {
		// In a large index, the first rows that have a common stem tell how common it is.
		const sample = 5000
		rows := s.dialect.matching(provisionTerms, phrase(stem))
		rows.where(rows.seq+" <= ?", all)
		query := `select count(*), coalesce(max(seq), 0) from (` +
			rows.statement("t.seq", "order by "+rows.seq+" limit ?") + `) as first_rows`
		var count, reached int
		if err := s.row(ctx, query, append(rows.values, sample)...).Scan(&count, &reached); err != nil {
			return nil, nil, err
		}
		if count == sample {
			count = sample * all / reached
		}
		w[stem] = weight(times, count, all)
		rowCounts[stem] = count
	}
	return w, rowCounts, nil
}

// sharingStems gives the rows outside a document that fit the query, and have most of the rare stems.
func (s *search) sharingStems(
	ctx context.Context, document string, w weights, rows map[string]int,
) ([]candidate, error) {
	own, err := column[int64](ctx, s.session, `select t.seq from revisions r
		join provision_terms t on t.revision_seq = r.seq where r.document_id = ?`, document)
	if err != nil {
		return nil, err
	}
	stems := slices.SortedFunc(maps.Keys(w), func(a, b string) int { return cmp.Or(rows[a]-rows[b], cmp.Compare(a, b)) })
	scores := map[int64]float64{}
	left := mostPostings
	for _, stem := range stems {
		if left <= 0 {
			break
		}
		found, err := s.seqs(ctx, phrase(stem), 0, left)
		if err != nil {
			return nil, err
		}
		left -= len(found)
		for _, c := range found {
			scores[c.seq] += w[stem]
		}
	}
	for _, seq := range own {
		delete(scores, seq)
	}
	var found []candidate
	for seq, score := range scores {
		found = append(found, candidate{seq, score})
	}
	sortByScore(found)
	return found[:min(len(found), scoredByWords)], nil
}

func (s *search) scoreByWords(ctx context.Context, found []candidate, w weights) error {
	for chunk := range slices.Chunk(found, valuesAtOnce) {
		places := map[int64]*candidate{}
		for i := range chunk {
			places[chunk[i].seq] = &chunk[i]
		}
		query := `select seq, words from provision_terms where seq in ` + placeholders(len(chunk))
		err := s.each(ctx, query, asValues(slices.Collect(maps.Keys(places))), func(rows *sql.Rows) error {
			var seq int64
			var words string
			if err := rows.Scan(&seq, &words); err != nil {
				return err
			}
			places[seq].score = w.score(strings.Fields(words))
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
