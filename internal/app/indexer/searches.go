package indexer

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"time"

	"regstream/internal/app/search"
	"regstream/internal/httpserve"
	"regstream/internal/index"
)

// parametersOf refuses what [url.URL.Query] would leave out in silence.
func parametersOf(r *http.Request) (url.Values, error) {
	parameters, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, httpserve.Refuse(http.StatusBadRequest, "the query string: %w", err)
	}
	return parameters, nil
}

// queryOf also gives the format of a download, or "" for a page of JSON.
func queryOf(r *http.Request) (q index.Query, format string, err error) {
	parameters, err := parametersOf(r)
	if err != nil {
		return q, "", err
	}
	if format = parameters.Get("format"); format == "json" {
		format = ""
	}
	if format != "" && search.ContentType(format) == "" {
		return q, "", &index.FilterError{Name: "format", Problem: "it is not json, jsonl, csv or xlsx"}
	}
	parameters.Del("format")
	q, err = index.ParseQuery(parameters, time.Now())
	return q, format, err
}

func (a *api) provisions(w http.ResponseWriter, r *http.Request) error {
	q, format, err := queryOf(r)
	switch {
	case err != nil:
		return err
	case format != "":
		return a.download(w, r, q, search.Options{Format: format})
	}
	return a.asJSON(func(ctx context.Context, _ *http.Request) (any, error) {
		results, err := a.index.Search(ctx, q)
		a.addCaveat(&results.Page)
		return results, err
	})(w, r)
}

func (a *api) changes(w http.ResponseWriter, r *http.Request) error {
	q, format, err := queryOf(r)
	switch {
	case err != nil:
		return err
	case format != "":
		return a.download(w, r, q, search.Options{Format: format, Changes: true})
	}
	return a.asJSON(func(ctx context.Context, _ *http.Request) (any, error) {
		results, err := a.index.Changes(ctx, q)
		a.addCaveat(&results.Page)
		return results, err
	})(w, r)
}

func (a *api) comparison(w http.ResponseWriter, r *http.Request) error {
	q, format, err := queryOf(r)
	if err != nil {
		return err
	}
	isComparison, err := search.IsComparison(r.Context(), a.index, q, a.Config.Index.QueryTimeout)
	switch {
	case err != nil:
		return err
	case !isComparison:
		return &index.FilterError{Name: "like", Problem: "it must name a whole document"}
	case format != "":
		return a.download(w, r, q, search.Options{Format: format})
	}
	return a.asLong(func() error {
		compare := func(ctx context.Context) (index.Comparison, error) { return a.index.Compare(ctx, q) }
		comparison, err := search.Within(r.Context(), a.comparisonTime(), compare)
		if err == nil {
			a.addCaveat(&comparison.Page)
			httpserve.WriteJSON(w, http.StatusOK, comparison)
		}
		return err
	})
}

// addCaveat keeps a short answer from passing for a whole one.
func (a *api) addCaveat(page *index.Page) {
	if health := a.follower.Health(); health.Problem != "" || !health.CaughtUp {
		page.Notes = append(page.Notes, "The index is behind the topics, so this answer may be out of date.")
	}
}

func (a *api) download(w http.ResponseWriter, r *http.Request, q index.Query, o search.Options) error {
	o.Limit = q.Limit
	o.Timeout = a.Config.Index.QueryTimeout
	o.Risks = a.Risks
	return a.asLong(func() error {
		body := &attachment{w: w, name: path.Base(r.URL.Path), format: o.Format}
		_, err := search.Export(r.Context(), body, a.index, q, o)
		if err != nil && body.hasBegun {
			a.Log.Warn("a download was cut off", "error", cmp.Or(r.Context().Err(), err))
			panic(http.ErrAbortHandler) // so that the client does not take a part for the whole
		}
		if err == nil {
			body.begin()
		}
		return err
	})
}

// attachment sets its headers with its first bytes, so that an error before those can still be the answer.
type attachment struct {
	w            http.ResponseWriter
	name, format string
	hasBegun     bool
}

func (f *attachment) begin() {
	if !f.hasBegun {
		f.hasBegun = true
		f.w.Header().Set("Content-Type", search.ContentType(f.format))
		f.w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s.%s"`, f.name, f.format))
	}
}

func (f *attachment) Write(data []byte) (int, error) {
	f.begin()
	return f.w.Write(data)
}
