package index

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"regstream/schemas"
)

// Matches are ranked in groups of so many, which bounds what a search for a common word costs.
const defaultRankedTogether = 1000

// Results is a page of provisions.
type Results struct {
	Hits []Hit `json:"provisions"`
	// First is a cursor that gives the query's first page, from the index as this page saw it.
	First string `json:"-"`
	Page
}

// Search finds provisions. With words or Like, the best come first. Otherwise they come document by document, in
// reading order. All the pages of a query show the index as it was when the first was made.
func (x *Index) Search(ctx context.Context, q Query) (Results, error) {
	results := Results{Hits: []Hit{}, Page: Page{Notes: []string{}}}
	s, err := x.newSearch(ctx, q)
	if err != nil {
		return results, err
	}
	results.First = position{Query: s.at.Query, Snapshot: s.at.Snapshot}.String()
	var found []candidate
	switch {
	case q.Like != "":
		found, err = s.similar(ctx)
	case s.filter.words.IsEmpty():
		found, err = s.inOrder(ctx)
	default:
		found, err = s.ranked(ctx)
	}
	if err != nil {
		return results, err
	}
	if s.hasMore {
		results.Next = s.at.String()
	}
	if results.Hits, err = s.hits(ctx, found); err != nil {
		return results, err
	}
	if q.Cursor == "" {
		results.Notes, err = s.notes(ctx, len(found))
	}
	return results, err
}

// search is the making of one page.
type search struct {
	*Index
	query   Query
	filter  filter
	current match // spares a look at replaced revisions, if none of them can be in the answer
	lastSeq int64 // with AsOf, no row after it was valid by then

	at      position // moves to the next page
	hasMore bool
	// isInGroups says that there were too many matches to rank together.
	isInGroups bool
}

// candidate is a row of terms.
type candidate struct {
	seq   int64
	score float64
}

func (x *Index) newSearch(ctx context.Context, q Query) (s *search, err error) {
	s = &search{Index: x, query: q}
	if err := q.checkForProvisions(); err != nil {
		return nil, err
	}
	if s.at, err = q.position(); err != nil {
		return nil, err
	}
	if s.filter, err = x.filterOf(ctx, q); err != nil {
		return nil, err
	}
	if q.Cursor == "" {
		if err := x.row(ctx, `select coalesce(max(seq), 0) from revisions`).Scan(&s.at.Snapshot); err != nil {
			return nil, err
		}
	}
	if q.AsOf.IsZero() {
		s.current = has(facetCurrent)
		return s, nil
	}
	var lastValid int64
	const query = `select coalesce(max(seq + 0), 0) from revisions where valid_from <= ?` // by the index of dates
	if err := x.row(ctx, query, q.AsOf).Scan(&lastValid); err != nil {
		return nil, err
	}
	s.lastSeq, err = x.lastRowUpTo(ctx, lastValid)
	return s, err
}

// lastRowUpTo gives the seq of the last provision of the revisions up to one, or 0.
func (s session) lastRowUpTo(ctx context.Context, revisionSeq int64) (seq int64, err error) {
	const query = `select coalesce(max(seq), 0) from provision_terms
		where revision_seq = (select max(revision_seq) from provision_terms where revision_seq <= ?)`
	err = s.row(ctx, query, revisionSeq).Scan(&seq)
	return seq, err
}

// unfiltered gives a search of the same revisions.
func (s *search) unfiltered() *search {
	return &search{Index: s.Index, query: Query{AsOf: s.query.AsOf}, at: s.at, lastSeq: s.lastSeq}
}

// read visits the rows that fit the query and one more match, in the order of seq, from after one.
func (s *search) read(
	ctx context.Context, columns string, also match, after int64, limit int, newPass func(), visit func(*sql.Rows) error,
) error {
	for {
		f := s.filter
		f.match = allOf(f.match, also, s.current)
		rows := f.selection(s.dialect, provisionTerms)
		rows.from += " cross join revisions r"
		rows.where("r.seq = t.revision_seq")
		rows.where(rows.seq+" > ?", after)
		s.whereValid(&rows)
		newPass()
		err := s.each(ctx, rows.statement(columns, "order by "+rows.seq+" limit ?"), append(rows.values, limit), visit)
		if err != nil || s.current.isEmpty() {
			return err
		}
		// A revision that has been replaced since the snapshot is no longer marked as current.
		replaced, err := column[int64](ctx, s.session,
			`select seq from revisions where replaced_by > ? and seq + 0 <= ? limit 1`, s.at.Snapshot, s.at.Snapshot)
		if err != nil || replaced == nil {
			return err
		}
		s.current = match{}
	}
}

// whereValid keeps one revision r of each document: the one that the query is about.
func (s *search) whereValid(rows *selection) {
	snapshot, asOf := s.at.Snapshot, s.query.AsOf
	rows.where("r.seq <= ?", snapshot)
	if asOf.IsZero() {
		rows.where("(r.replaced_by is null or r.replaced_by > ?)", snapshot)
		return
	}
	rows.where(rows.seq+" <= ?", s.lastSeq)
	rows.where("r.valid_from <= ?", asOf)
	rows.where(`(r.valid_to is null or r.valid_to > ? or not exists (select 1 from revisions later
		where later.document_id = r.document_id and later.seq > r.seq and later.seq <= ? and later.valid_from <= ?))`,
		asOf, snapshot, asOf)
}

// seqs is read for the rows' keys alone.
func (s *search) seqs(ctx context.Context, also match, after int64, limit int) (found []candidate, err error) {
	err = s.read(ctx, "t.seq", also, after, limit, func() { found = nil }, func(rows *sql.Rows) error {
		var c candidate
		err := rows.Scan(&c.seq)
		found = append(found, c)
		return err
	})
	return found, err
}

func (s *search) inOrder(ctx context.Context) ([]candidate, error) {
	limit := s.query.limit()
	found, err := s.seqs(ctx, match{}, s.at.After, limit+1)
	if len(found) > limit {
		found = found[:limit]
		s.at.After = found[limit-1].seq
		s.hasMore = true
	}
	return found, err
}

func (s *search) ranked(ctx context.Context) ([]candidate, error) {
	var page []candidate
	for len(page) < s.query.limit() {
		group, err := s.scoreGroup(ctx)
		if err != nil {
			return nil, err
		}
		isLast := len(group) <= s.rankedTogether
		group = group[:min(len(group), s.rankedTogether)]
		end := s.at.After
		if !isLast {
			end = group[len(group)-1].seq
			s.isInGroups = true
		}
		sortByScore(group)
		page = append(page, s.take(group, s.query.limit()-len(page))...)
		if s.hasMore || isLast {
			break
		}
		s.at.After = end
		s.at.Skip = 0
		s.hasMore = true
	}
	return page, nil
}

// scoreGroup gives the matches of the cursor's group in the order of seq, and one more if there is another group.
func (s *search) scoreGroup(ctx context.Context) (group []candidate, err error) {
	ranker := newRanker(s.filter.words)
	columns := "t.seq, t.words, ''"
	if s.filter.words.Citations != nil {
		columns = "t.seq, t.words, t.facets"
	}
	limit := s.rankedTogether + 1
	err = s.read(ctx, columns, match{}, s.at.After, limit, func() { group = nil }, func(rows *sql.Rows) error {
		var seq int64
		var words, facets string
		err := rows.Scan(&seq, &words, &facets)
		group = append(group, candidate{seq, ranker.score(words, facets)})
		return err
	})
	return group, err
}

// take gives the next results of a ranked list, and moves the cursor past them.
func (s *search) take(ranked []candidate, most int) []candidate {
	rest := ranked[min(s.at.Skip, len(ranked)):]
	taken := rest[:min(most, len(rest))]
	s.at.Skip += len(taken)
	s.hasMore = len(taken) < len(rest)
	return taken
}

func sortByScore(found []candidate) {
	slices.SortFunc(found, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.seq, b.seq))
	})
}

func seqsOf(found []candidate) []int64 {
	seqs := make([]int64, len(found))
	for i, c := range found {
		seqs[i] = c.seq
	}
	return seqs
}

func (s session) provisionsAt(ctx context.Context, found []candidate) ([]*schemas.Provision, error) {
	return eventsAt[*schemas.Provision](ctx, s, "provision_history", seqsOf(found))
}
