package console

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"regstream/internal/app/search"
	"regstream/internal/index"
	"regstream/internal/page/risk"
	"regstream/schemas"
)

// offers is the answer to GET /api/offers: the values that the filters can take.
type offers struct {
	Kinds         []string    `json:"kinds"`
	Topics        []string    `json:"topics"`
	Jurisdictions []string    `json:"jurisdictions"`
	Publishers    []string    `json:"publishers"`
	Risks         []risk.Risk `json:"risks"`
}

func (s *server) offers(r *http.Request) (any, error) {
	jurisdictions, publishers, err := s.index.Origins(r.Context())
	bundle := s.model.Info().Bundle
	return offers{
		Kinds:         append([]string{}, bundle.Classes("kind")...),
		Topics:        append([]string{}, bundle.Classes("topic")...),
		Jurisdictions: append([]string{}, jurisdictions...),
		Publishers:    append([]string{}, publishers...),
		Risks:         append([]risk.Risk{}, s.risks...),
	}, err
}

// queryOf reads the filters of the page's address. They are the index's, but for the names of the cursor and of the
// provision that others should be like.
func queryOf(r *http.Request) (index.Query, error) {
	given := r.URL.Query()
	if given.Has("like") {
		given.Set("like", given.Get("like")+"#"+given.Get("provision"))
		given.Del("provision")
	}
	given.Set("cursor", given.Get("after"))
	given.Del("after")
	if given.Get("since") == "all" {
		given.Del("since")
	}
	return index.ParseQuery(given, time.Now())
}

// found is the answer to GET /api/search.
type found struct {
	Hits  []index.Hit          `json:"hits"`
	Like  *index.Hit           `json:"like"`
	Risks map[string]risk.Risk `json:"risks"`
	First string               `json:"first"` // the cursor with which a download has what the screen has
	index.Page
}

func (s *server) search(r *http.Request) (any, error) {
	q, err := queryOf(r)
	if err != nil {
		return nil, err
	}
	results, err := s.provisions(r.Context(), q)
	if err != nil {
		return nil, err
	}
	f := found{Hits: results.Hits, First: results.First, Page: s.withCaveat(results.Page)}
	var sources index.Results
	if q.Like != "" {
		own := index.Query{Documents: []string{r.FormValue("like")}, Provision: r.FormValue("provision"), AsOf: q.AsOf}
		if sources, err = s.provisions(r.Context(), own); err != nil {
			return nil, err
		}
	}
	if len(sources.Hits) > 0 {
		f.Like = &sources.Hits[0]
	}
	var shown []*schemas.Provision
	for _, hit := range slices.Concat(sources.Hits, f.Hits) {
		shown = append(shown, hit.Provision)
	}
	f.Risks = describedRisks(s.risks, shown)
	return f, nil
}

func (s *server) provisions(ctx context.Context, q index.Query) (index.Results, error) {
	return search.Within(ctx, s.client.Config.Index.QueryTimeout, func(ctx context.Context) (index.Results, error) {
		return s.index.Search(ctx, q)
	})
}

// changeList is the answer to GET /api/feed.
type changeList struct {
	Changes []*schemas.Change    `json:"changes"`
	Risks   map[string]risk.Risk `json:"risks"`
	First   string               `json:"first"`
	index.Page
}

func (s *server) feed(r *http.Request) (any, error) {
	q, err := queryOf(r)
	if err != nil {
		return nil, err
	}
	changes := func(ctx context.Context) (index.ChangeResults, error) { return s.index.Changes(ctx, q) }
	results, err := search.Within(r.Context(), s.client.Config.Index.QueryTimeout, changes)
	if err != nil {
		return nil, err
	}
	var sides []*schemas.Provision
	for _, c := range results.Changes {
		sides = append(sides, cmp.Or(c.Before, c.After), cmp.Or(c.After, c.Before))
	}
	return changeList{results.Changes, describedRisks(s.risks, sides), results.First, s.withCaveat(results.Page)}, nil
}

func (s *server) withCaveat(p index.Page) index.Page {
	p.Notes = append([]string{}, p.Notes...)
	if caveat := s.caveat(); caveat != "" {
		p.Notes = append(p.Notes, "This list may be short. "+caveat)
	}
	return p
}
