package indexer

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"regstream/internal/index"
	"regstream/schemas"
)

// only gives a request's parameters, and refuses any but some.
func only(r *http.Request, names ...string) (url.Values, error) {
	parameters, err := parametersOf(r)
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		if !slices.Contains(names, name) {
			return nil, &index.FilterError{Name: fmt.Sprintf("%.50s", name), Problem: "this route has no such parameter"}
		}
	}
	return parameters, err
}

type documentList struct {
	Documents []*schemas.Document `json:"documents"`
	Next      string              `json:"next,omitempty"`
}

func (a *api) documents(ctx context.Context, r *http.Request) (any, error) {
	parameters, err := only(r, "limit", "cursor")
	if err != nil {
		return nil, err
	}
	after, err := base64.RawURLEncoding.DecodeString(parameters.Get("cursor"))
	if err != nil {
		return nil, &index.FilterError{Name: "cursor", Problem: "it is not one that this route gave"}
	}
	q, err := index.ParseQuery(url.Values{"limit": parameters["limit"]}, time.Now())
	if err != nil {
		return nil, err
	}
	limit := cmp.Or(q.Limit, index.DefaultLimit)
	var list documentList
	list.Documents, err = a.index.Documents(ctx, string(after), limit+1)
	if len(list.Documents) > limit {
		list.Documents = list.Documents[:limit]
		list.Next = base64.RawURLEncoding.EncodeToString([]byte(list.Documents[limit-1].DocumentID))
	}
	return list, err
}

type documentDetail struct {
	Document  *schemas.Document `json:"document"`
	Revisions []index.Revision  `json:"revisions"`
	AmendedBy []index.Amendment `json:"amended_by"`
}

func (a *api) document(ctx context.Context, r *http.Request) (_ any, err error) {
	if _, err := only(r); err != nil {
		return nil, err
	}
	id := r.PathValue("id")
	var d documentDetail
	if d.Document, err = a.index.Document(ctx, id); err != nil {
		return nil, err
	}
	if d.Revisions, err = a.index.Revisions(ctx, id); err != nil {
		return nil, err
	}
	amendments, err := a.index.AmendedBy(ctx, id)
	d.AmendedBy = append([]index.Amendment{}, amendments...)
	return d, err
}

func (a *api) clauses(ctx context.Context, r *http.Request) (any, error) {
	parameters, err := only(r, "document", "revision")
	if err != nil {
		return nil, err
	}
	if parameters.Get("document") == "" {
		return nil, &index.FilterError{Name: "document", Problem: "it needs a document's id"}
	}
	revision, err := strconv.ParseUint(cmp.Or(parameters.Get("revision"), "0"), 10, 31)
	if err != nil {
		return nil, &index.FilterError{Name: "revision", Problem: "it is not a revision's number"}
	}
	clauses, err := a.index.Clauses(ctx, parameters.Get("document"), int64(revision))
	return map[string]any{"clauses": clauses}, err
}

type status struct {
	index.Health
	Documents  int64    `json:"documents"`
	Waiting    []string `json:"waiting"`
	Unreadable int64    `json:"unreadable"`
}

func (a *api) status(ctx context.Context, _ *http.Request) (_ any, err error) {
	s := status{Health: a.follower.Health()}
	if s.Documents, err = a.index.CountDocuments(ctx); err != nil {
		return nil, err
	}
	if s.Unreadable, _, err = a.index.Unreadable(ctx); err != nil {
		return nil, err
	}
	waiting, err := a.index.Waiting(ctx)
	s.Waiting = append([]string{}, waiting...)
	return s, err
}
