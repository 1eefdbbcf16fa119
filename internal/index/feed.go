package index

import (
	"context"
	"time"

	"regstream/schemas"
)

// ChangeResults is a page of changes.
type ChangeResults struct {
	Changes []*schemas.Change `json:"changes"`
	// First is a cursor that gives the query's first page. If this is that page, it leaves out newer changes.
	First string `json:"-"`
	Page
}

// Changes finds the changes whose old or new text fits a query, from the newest. It leaves out those that only bring a
// document's first version, unless the query asks for them.
func (x *Index) Changes(ctx context.Context, q Query) (ChangeResults, error) {
	results := ChangeResults{Changes: []*schemas.Change{}, Page: Page{Notes: []string{}}}
	if err := q.checkForChanges(); err != nil {
		return results, err
	}
	at, err := q.position()
	if err != nil {
		return results, err
	}
	f, err := x.filterOf(ctx, q)
	if err != nil {
		return results, err
	}
	if !q.FirstVersions {
		f.match = allOf(f.match, has(facetLaterVersion))
	}
	if q.Cursor == "" { // a time such as "7d" must not move from page to page
		at.Since = firstChangeSeq(q.Since)
	}
	s := f.selection(x.dialect, changeTerms)
	s.where(s.seq+" >= ?", at.Since)
	if at.After > 0 {
		s.where(s.seq+" < ?", at.After)
	}
	if !q.AsOf.IsZero() {
		s.where(s.seq+" < ?", firstChangeSeq(q.AsOf.Add(time.Millisecond)))
	}
	seqs, err := column[int64](ctx, x.session, s.statement("t.seq", "order by "+s.seq+" desc limit ?"),
		append(s.values, q.limit()+1)...)
	if err != nil {
		return results, err
	}
	first := position{Query: at.Query, Since: at.Since}
	if q.Cursor == "" && len(seqs) > 0 {
		first.After = seqs[0] + 1
	}
	results.First = first.String()
	if len(seqs) > q.limit() {
		seqs = seqs[:q.limit()]
		at.After = seqs[len(seqs)-1]
		results.Next = at.String()
	}
	if results.Changes, err = eventsAt[*schemas.Change](ctx, x.session, "changes", seqs); err != nil {
		return results, err
	}
	if q.Cursor == "" {
		results.Notes, err = x.notesOnAnswer(ctx, q, len(seqs))
	}
	return results, err
}
