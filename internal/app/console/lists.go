package console

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"regstream/internal/document/version"
	"regstream/internal/index"
	"regstream/schemas"
)

const listed = 50 // rows in an answer

// The states of a document, besides those of its revision.
const (
	stateArriving = "arriving" // pages have come that may yet make a revision
	stateHeld     = "held"     // its only version is held
)

// row is how a document stands.
type row struct {
	ID         string    `json:"id"`
	Title      string    `json:"title"`
	Publisher  string    `json:"publisher"`
	Updated    time.Time `json:"updated,omitzero"`
	State      string    `json:"state"`
	Revision   int64     `json:"revision"`
	Pages      int       `json:"pages"`
	Provisions int       `json:"provisions"`
	Changes    int       `json:"changes"`
	Held       *hold     `json:"held"`
}

// hold is why a document's last version did not take effect.
type hold struct {
	Version string `json:"version"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

type documentList struct {
	Documents []row `json:"documents"`
	Total     int   `json:"total"`
	Next      int   `json:"next,omitempty"`
}

// windowOf gives the part of a list that a request asks for.
func windowOf(r *http.Request) (index.Window, error) {
	skip, err := wholeNumber(r, "after", 0)
	return index.Window{Search: clip(strings.TrimSpace(r.FormValue("q"))), Skip: int(skip), Limit: listed}, err
}

// next gives where the window after one starts, or 0 if that is the last.
func next(w index.Window, total int) int {
	if w.Skip+w.Limit >= total {
		return 0
	}
	return w.Skip + w.Limit
}

type finder func(context.Context, index.Window) (found []index.Activity, total int, err error)

func (s *server) list(r *http.Request, find finder) (documentList, error) {
	list := documentList{Documents: []row{}}
	window, err := windowOf(r)
	if err != nil {
		return list, err
	}
	found, total, err := find(r.Context(), window)
	if err != nil {
		return list, err
	}
	list.Total = total
	list.Next = next(window, total)
	for _, activity := range found {
		own, err := s.rowOf(r.Context(), activity.ID)
		if errors.Is(err, index.ErrNotFound) { // its pages have just expired
			continue
		}
		if err != nil {
			return list, err
		}
		own.Updated = activity.Time
		list.Documents = append(list.Documents, own)
	}
	return list, nil
}

func (s *server) status(r *http.Request) (any, error) { return s.rowOf(r.Context(), r.FormValue("id")) }

// rowOf gives index.ErrNotFound for a document that has neither an event nor pages.
func (s *server) rowOf(ctx context.Context, id string) (row, error) {
	pages, err := s.index.PagePlaces(ctx, id, 1)
	if err != nil {
		return row{}, err
	}
	d, err := s.index.Document(ctx, id)
	if errors.Is(err, index.ErrNotFound) && pages != nil {
		d = new(schemas.Document)
	} else if err != nil {
		return row{}, err
	}
	own := row{
		ID: id, Title: clip(d.Title), Publisher: clip(d.Publisher), State: cmp.Or(d.State, stateArriving),
		Revision: d.Revision, Pages: d.PageCount, Provisions: d.Provisions, Changes: d.Changes,
	}
	if d.Held != nil {
		own.Held = &hold{clip(d.Held.Version), d.Held.Reason, d.Held.Message}
	}
	if d.Revision == 0 && d.Held != nil {
		own.State = stateHeld
	}
	if pages == nil {
		return own, nil
	}
	if last := &pages[0].Result; d.Revision == 0 {
		own.Title = clip(last.Title)
		own.Publisher = clip(last.Publisher)
		own.Pages = max(last.PageCount, last.PageNumber)
	}
	isWaiting, err := s.isWaiting(ctx, d, pages[0])
	if isWaiting {
		own.State = stateArriving
	}
	return own, err
}

// isWaiting reports whether a document's last page may yet make a revision.
func (s *server) isWaiting(ctx context.Context, d *schemas.Document, last index.PagePlace) (bool, error) {
	if version.Of(&last.Result).Same(version.OfRevision(d)) {
		return false, nil
	}
	groups, _ := s.tiers.state()
	isUnread := groups != nil && groups[1].committed[last.Partition] <= last.Offset
	if !isUnread && time.Since(last.Written) > s.client.Config.Assemble.Quiet {
		return false, nil
	}
	answered, err := s.index.Answered(ctx, last.Result.DocumentID)
	return last.Written.After(answered), err
}

// heldList is the answer to GET /api/held.
type heldList struct {
	documentList
	Problem string `json:"problem"`
}

func (s *server) held(r *http.Request) (any, error) {
	problem := s.caveat()
	list, err := s.list(r, s.index.Held)
	return heldList{list, problem}, err
}

// letterList is the answer to GET /api/letters.
type letterList struct {
	Letters []index.Letter `json:"letters"`
	Total   int            `json:"total"`
	Next    int            `json:"next,omitempty"`
	Problem string         `json:"problem"`
}

func (s *server) letters(r *http.Request) (any, error) {
	window, err := windowOf(r)
	if err != nil {
		return nil, err
	}
	list := letterList{Problem: s.caveat()}
	list.Letters, list.Total, err = s.index.Letters(r.Context(), clip(r.FormValue("reason")), window)
	list.Next = next(window, list.Total)
	return list, err
}
